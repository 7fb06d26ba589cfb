// dat-validation: a solver against theory, on several meshes and time steps.
#include "base/command_line.h"
#include "base/failure.h"
#include "base/git_commit.h"
#include "base/hardware.h"
#include "base/interrupt.h"
#include "run/summary.h"
#include "run_file/earlier_run.h"
#include "run_file/output_path.h"
#include "setup/settings.h"
#include "validation/study.h"
#include "values/world_parameters.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const dat_case *const CASES[] = {
    &dat_hanging_strip,  &dat_hanging_bar, &dat_small_deflection, &dat_large_deflection, &dat_threshold,
    &dat_slide,          &dat_hertz,       &dat_ball_on_cloth,    &dat_two_balls,        &dat_ring_period,
    &dat_ring_amplitude, &dat_bounce,      &dat_taylor_bar};

enum { CASE_COUNT = sizeof CASES / sizeof CASES[0], LEVELS = CASE_COUNT, VALUE_COUNT };

// A switch for each case, and the number of levels.
static void list_parameters(dat_parameter parameters[VALUE_COUNT]) {
    for (int i = 0; i < CASE_COUNT; i++) parameters[i] = (dat_parameter){CASES[i]->name, "", {0, 0, 0}, 0, 1, true};
    parameters[LEVELS] = (dat_parameter){"levels", "", {1, 3, DAT_CASE_LEVELS}, 1, DAT_CASE_LEVELS, true};
}

static void print_help(void) {
    puts("Usage: dat-validation [FLAG]...\n"
         "Measures a solver against theory, on several meshes and time steps.\n\n"
         "Flags:\n"
         "  --out FILE        the study file (default validation.h5); an earlier one is kept as FILE.~N~\n"
         "  --force           replaces the earlier one instead\n"
         "  --resume          leaves a finished study be; any other starts over\n"
         "  --size SIZE       smoke, quick (the default) or paper: 1, 3 or 5 meshes and time steps\n"
         "  --set levels=N    that number, from 1 to 5\n"
         "  --set CASE=1      runs only the cases so named\n"
         "  --set KEY=VALUE   solver, integrator, or any other of dat-run's parameters but dt, gravity and friction\n"
         "  --method NAME, --backend NAME, --threads N\n"
         "  --quiet           prints only warnings and errors\n"
         "  --help, --version\n\n"
         "Cases:");
    for (int i = 0; i < CASE_COUNT; i++) printf("  %s\n", CASES[i]->name);
    puts("\nExit status: 0 done, however large the errors; 1 the audit failed; 2 bad usage or input;\n"
         "3 out of memory, disk or device; 128 + signal when interrupted.");
}

static int read_options(const dat_options *options, double values[VALUE_COUNT], dat_validation *study) {
    if (options->mesh || options->checkpoint_every >= 0 || options->steps >= 0 || options->save_every > 0 ||
        options->start || options->audit_legs)
        return DAT_FAIL(DAT_EXIT_INPUT, "this study takes only the flags that --help lists");
    for (int i = 0; i < options->setting_count; i++) {
        const char *key = options->settings[i].key;
        if (strcmp(key, "dt") == 0 || strcmp(key, "gravity") == 0 || strcmp(key, "friction") == 0)
            return DAT_FAIL(DAT_EXIT_INPUT, "%s does not apply: each case has its own", key);
    }
    dat_parameter parameters[VALUE_COUNT];
    list_parameters(parameters);
    const dat_experiment own = {.parameters = parameters, .parameter_count = VALUE_COUNT};
    DAT_RETURN_IF_FAILED(dat_settings_apply_to_experiment(options, &own, values));
    bool any_named = false;
    for (int i = 0; i < CASE_COUNT; i++) any_named |= values[i] > 0;
    for (int i = 0; i < CASE_COUNT && !any_named; i++) values[i] = 1;
    *study = (dat_validation){.world = dat_trial_defaults(), .levels = (int)values[LEVELS], .quiet = options->quiet};
    return dat_settings_apply_to_world(options, &own, &study->world);
}

// Tries the settings on a small scene, which checks them and shows which solver and hardware they take.
static int probe(dat_world_def *world, dat_backend *backend, dat_hardware *hardware) {
    dat_trial trial;
    dat_trial_open(&trial, world);
    dat_trial_add(&trial, dat_material(DAT_BODY_CLOTH, 1, 1, 0), (dat_shape){{1, 1, 0}, .size = {0.1, 0.1, 0}});
    dat_trial_run_until(&trial, 0);
    if (trial.world) {
        dat_warn_of_fallback(dat_world_fallback_reason(trial.world));
        *backend = dat_world_backend(trial.world), *hardware = dat_world_hardware(trial.world);
        if (dat_world_def_resolve(&trial.def, trial.scene) == DAT_OK) world->solver = trial.def.solver;
    }
    dat_trial_clear(&trial);
    return trial.failure[0] ? DAT_FAIL(dat_exit_status(trial.status, DAT_EXIT_INPUT), "%s", trial.failure)
                            : DAT_EXIT_DONE;
}

// NULL when out of memory. The caller frees it.
static char *describe(dat_size size, const double values[VALUE_COUNT], const dat_validation *study) {
    json_t *object = json_pack("{sssi}", "size", dat_size_names[size], "levels", study->levels);
    bool whole = dat_world_parameters_to_json(&study->world, object);
    for (int i = 0; i < CASE_COUNT; i++)
        whole &= json_object_set_new(object, CASES[i]->name, json_integer(values[i] > 0)) == 0;
    char *text = whole ? json_dumps(object, 0) : NULL;
    json_decref(object);
    return text;
}

static const char *name_outcome(int status) {
    if (status >= DAT_EXIT_SIGNAL) return "interrupted";
    return status == DAT_EXIT_DONE ? "complete" : status == DAT_EXIT_CHECK ? "audit failed" : "failed";
}

static int run_and_save(const dat_options *options, const dat_run_header *header, const double values[VALUE_COUNT],
                        dat_validation *study) {
    const char *path = options->out ? options->out : "validation.h5";
    if (options->resume && dat_earlier_run_finished(path))
        return dat_earlier_run_accept(path, header->experiment, header->parameters, options->quiet);
    DAT_RETURN_IF_FAILED(dat_output_path_check(path));
    dat_catch_interrupts();
    char place[PATH_MAX];
    DAT_RETURN_IF_FAILED(dat_earlier_run_make_way(path, options->force, place));
    study->writer = dat_run_writer_create(place, header);
    if (!study->writer) return DAT_FAIL(DAT_EXIT_RESOURCE, "%s", dat_run_file_error());
    if (!options->quiet)
        printf("validation: solver %s, integrator %s, back end %s (%s)\n%-17s %5s %9s %11s %11s %14s %7s %8s\n",
               dat_solver_name(study->world.solver), dat_integrator_name(study->world.integrator), header->backend,
               header->device, "case", "cells", "1 / dt", "theory", "measured", "error [%]", "solves", "time [s]");
    int status = DAT_EXIT_DONE;
    for (int i = 0; i < CASE_COUNT && !status; i++)
        if (values[i] > 0) status = dat_validate(study, CASES[i]);
    if (!dat_run_writer_close(study->writer, name_outcome(status)) && !status)
        status = DAT_FAIL(DAT_EXIT_RESOURCE, "%s", dat_run_file_error());
    if (!options->quiet) dat_summary_print_file(path, name_outcome(status));
    return status;
}

static int carry_out(const dat_options *options) {
    double values[VALUE_COUNT];
    dat_validation study;
    dat_backend backend = DAT_BACKEND_AUTO;
    dat_hardware hardware;
    DAT_RETURN_IF_FAILED(read_options(options, values, &study));
    DAT_RETURN_IF_FAILED(probe(&study.world, &backend, &hardware));
    if (study.world.threads > 0) omp_set_num_threads(study.world.threads);
    char *parameters = describe(options->size, values, &study);
    const dat_run_header header = {.experiment = "validation",
                                   .method = dat_method_name(study.world.method),
                                   .backend = dat_backend_name(backend),
                                   .device = hardware.text,
                                   .git_commit = dat_git_commit,
                                   .command = options->command,
                                   .parameters = parameters};
    const int status = parameters ? run_and_save(options, &header, values, &study) : DAT_FAIL_MEMORY();
    free(parameters);
    return status;
}

int main(int argc, char **argv) {
    dat_options options;
    int status = dat_options_parse(argc, argv, false, &options);
    if (!status && options.version)
        dat_print_version();
    else if (!status && options.help)
        print_help();
    else if (!status)
        status = carry_out(&options);
    dat_options_free(&options);
    return status;
}
