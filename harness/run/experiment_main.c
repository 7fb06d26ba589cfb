// From an experiment and its flags to the plan of a run.
#include "base/command_line.h"
#include "base/failure.h"
#include "run/experiment.h"
#include "run/memory.h"
#include "run/run.h"
#include "run/start_frame.h"
#include "setup/help.h"
#include "setup/settings.h"
#include "values/world_parameters.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct dat_build_notes {
    int exit_status;
    char remarks[8192]; // Lines
};

dat_status dat_build_status(const dat_setup *setup, int exit_status) {
    setup->notes->exit_status = exit_status;
    return exit_status ? DAT_ERR_ARGUMENT : DAT_OK;
}

void dat_build_remark(const dat_setup *setup, const char *format, ...) {
    char line[sizeof setup->notes->remarks / 2], *remarks = setup->notes->remarks;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    warnx("note: %s", line);
    size_t length = strlen(remarks);
    snprintf(remarks + length, sizeof setup->notes->remarks - length, "%s%s", length ? "\n" : "", line);
}

static int count_steps_before_start(const dat_options *options, const dat_setup *setup, dat_run_plan *plan) {
    if (!options->start) return DAT_EXIT_DONE;
    double time = options->start_time, dt = setup->world.dt, steps = round(time / dt);
    if (steps > DAT_MAX_STEPS || fabs(time / dt - steps) > DAT_START_SLACK)
        return DAT_FAIL(DAT_EXIT_INPUT,
                        "--start-time is %.9g s, expected a whole number of steps of %.9g s, at most %d", time, dt,
                        DAT_MAX_STEPS);
    if (options->steps < 0 && steps > round(setup->duration / dt))
        return DAT_FAIL(DAT_EXIT_INPUT, "--start-time is %g s, but the run ends at %g s", time, setup->duration);
    plan->first_step = (int64_t)steps;
    return DAT_EXIT_DONE;
}

static int count_steps(const dat_options *options, const dat_setup *setup, dat_run_plan *plan) {
    double dt = setup->world.dt;
    if (dt <= 0) return DAT_FAIL(DAT_EXIT_INPUT, "dt is %g, expected > 0", dt);
    DAT_RETURN_IF_FAILED(count_steps_before_start(options, setup, plan));
    double steps =
        options->steps >= 0 ? (double)options->steps : round(setup->duration / dt) - (double)plan->first_step;
    if (steps > DAT_MAX_STEPS)
        return DAT_FAIL(DAT_EXIT_INPUT, "%g s at dt %g s is %g steps, more than the limit of %d", setup->duration, dt,
                        steps, DAT_MAX_STEPS);
    plan->steps = (int64_t)steps;
    plan->save_every = options->save_every ? options->save_every
                                           : (int64_t)fmin(fmax(round(setup->save_interval / dt), 1), DAT_MAX_STEPS);
    return DAT_EXIT_DONE;
}

static json_t *describe_values(const dat_options *options, const dat_experiment *experiment, const double *values) {
    json_t *object = json_pack("{ss}", "size", dat_size_names[options->size]);
    for (int i = 0; object && i < experiment->parameter_count; ++i) {
        const dat_parameter *parameter = &experiment->parameters[i];
        json_t *value = parameter->whole ? json_integer((json_int_t)values[i]) : json_real(values[i]);
        if (json_object_set_new(object, parameter->name, value) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

static int build_and_run(const dat_options *options, const dat_experiment *experiment, const dat_setup *setup) {
    dat_run_plan plan = {.options = options,
                         .experiment = experiment,
                         .setup = setup,
                         .body_names = experiment->body_names,
                         .logs_bodies = experiment->measure_state != NULL};
    DAT_RETURN_IF_FAILED(count_steps(options, setup, &plan));
    if (experiment->least_size) DAT_RETURN_IF_FAILED(dat_memory_check(&setup->world, experiment->least_size(setup)));
    plan.check_findings = setup->world.method == DAT_METHOD_PLANAR && options->size != DAT_SIZE_SMOKE &&
                          !options->any_set && options->steps < 0 && !options->start && !options->mesh;
    plan.parameters = describe_values(options, experiment, setup->values);
    if (!plan.parameters) return DAT_FAIL_MEMORY();

    dat_scene *scene = NULL;
    dat_status built = dat_scene_create(&scene);
    if (built == DAT_OK) built = experiment->build(setup, scene);
    plan.scene = scene;
    plan.remarks = *setup->notes->remarks ? setup->notes->remarks : NULL;
    int status = setup->notes->exit_status;
    if (!status && built != DAT_OK)
        status = DAT_FAIL(dat_exit_status(built, DAT_EXIT_INPUT), "cannot build the scene: %s", dat_last_error());
    if (!status) status = dat_run(&plan);
    dat_scene_destroy(scene);
    json_decref(plan.parameters);
    return status;
}

static int act_on_options(const dat_options *options, const dat_experiment *experiment, double *values) {
    if (options->version) {
        dat_print_version();
        return DAT_EXIT_DONE;
    }
    if (options->mesh && !experiment->mesh_help) return DAT_FAIL(DAT_EXIT_INPUT, "this experiment takes no --mesh");
    dat_setup setup = {.values = values,
                       .seed = (uint64_t)options->seed,
                       .size = options->size,
                       .mesh = options->mesh,
                       .notes = &(dat_build_notes){0}};
    dat_world_def_init(&setup.world, sizeof setup.world);
    setup.world.fit_radius = 0; // The scene is built to suit the radius.
    DAT_RETURN_IF_FAILED(dat_settings_apply_to_experiment(options, experiment, values));
    experiment->configure(&setup);
    DAT_RETURN_IF_FAILED(dat_settings_apply_to_world(options, experiment, &setup.world));
    if (options->help) {
        dat_print_help(experiment, &setup, false);
        return DAT_EXIT_DONE;
    }
    return build_and_run(options, experiment, &setup);
}

int dat_experiment_main(const dat_experiment *experiment, int argc, char **argv) {
    double *values = calloc((size_t)experiment->parameter_count + 1, sizeof *values);
    if (!values) return DAT_FAIL_MEMORY();
    dat_options options;
    int status = dat_options_parse(argc, argv, false, &options);
    if (!status) status = act_on_options(&options, experiment, values);
    dat_options_free(&options);
    free(values);
    return status;
}
