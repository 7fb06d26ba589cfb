#include "run/run_log.h"

#include "run/failure.h"
#include "run/git_commit.h"
#include "run/hardware.h"
#include "run/world_parameters.h"

#include <stdlib.h>

// X(field of dat_world_stats, units, stored as an integer); the momentum and the sweeps follow these.
#define SCALAR_COLUMNS(X)           \
    X(time, "s", false)             \
    X(step_ms, "ms", false)         \
    X(detect_ms, "ms", false)       \
    X(solve_ms, "ms", false)        \
    X(truncate_ms, "ms", false)     \
    X(residual, "N", false)         \
    X(residual_l2, "N", false)      \
    X(residual_max, "N", false)     \
    X(retention, "1", false)        \
    X(pairs, "1", true)             \
    X(min_distance, "m", false)     \
    X(kinetic_energy, "J", false)   \
    X(potential_energy, "J", false) \
    X(max_speed, "m/s", false)      \
    X(pin_lag, "m", false)          \
    X(capped_vertices, "1", true)

#define COLUMN(field, units, integer) {#field, units, 1, integer},
static const dat_run_column STATS_COLUMNS[] = {SCALAR_COLUMNS(COLUMN){"momentum", "kg m/s", 3, false},
                                               {"sweeps", "1", DAT_SWEEP_BINS, true}};

static bool logs_sweeps(const dat_run_plan *plan) {
    return plan->setup->world.method == DAT_METHOD_SLIDE || plan->setup->world.method == DAT_METHOD_DAP;
}

static int count_stats_columns(const dat_run_plan *plan) {
    return (int)(sizeof STATS_COLUMNS / sizeof *STATS_COLUMNS) - !logs_sweeps(plan);
}

int dat_run_log_stats_width(const dat_run_plan *plan) {
    int width = 0;
    for (int i = 0; i < count_stats_columns(plan); ++i) width += STATS_COLUMNS[i].width;
    return width;
}

void dat_run_log_fill_row(const dat_run_plan *plan, const dat_world_stats *stats, double *row) {
#define STORE(field, units, integer) *row++ = (double)stats->field;
    SCALAR_COLUMNS(STORE)
    for (int axis = 0; axis < 3; ++axis) *row++ = stats->momentum[axis];
    for (int bin = 0; bin < DAT_SWEEP_BINS && logs_sweeps(plan); ++bin) *row++ = (double)stats->sweeps[bin];
}

static dat_run_column *list_columns(const dat_run_plan *plan) {
    const dat_experiment *experiment = plan->experiment;
    int count = count_stats_columns(plan);
    dat_run_column *columns = calloc((size_t)count + (size_t)experiment->metric_count, sizeof *columns);
    if (!columns) return NULL;
    for (int i = 0; i < count; ++i) columns[i] = STATS_COLUMNS[i];
    for (int i = 0; i < experiment->metric_count; ++i)
        columns[count + i] = (dat_run_column){experiment->metrics[i].name, experiment->metrics[i].units, 1, false};
    return columns;
}

static const char **list_body_names(const dat_run_plan *plan, const dat_mesh *mesh) {
    const char **names = calloc((size_t)mesh->body_count, sizeof *names);
    for (int32_t body = 0; names && body < mesh->body_count; ++body) {
        const char *given = plan->body_names ? plan->body_names[body] : NULL;
        names[body] = given ? given : dat_body_type_name(mesh->bodies[body].type);
    }
    return names;
}

static char *describe_parameters(const dat_run_plan *plan) {
    json_t *all = json_pack("{sIsIsIsIsb}", "first_step", (json_int_t)plan->first_step, "steps",
                            (json_int_t)plan->steps, "save_every", (json_int_t)plan->save_every, "seed",
                            (json_int_t)plan->options->seed, "audit_legs", plan->options->audit_legs);
    bool whole =
        dat_world_parameters_to_json(&plan->setup->world, all) && json_object_update(all, plan->parameters) == 0;
    char *text = whole ? json_dumps(all, 0) : NULL;
    json_decref(all);
    return text;
}

int dat_run_log_create(const char *path, const dat_run_plan *plan, const dat_world *world, const dat_mesh *mesh,
                       dat_run_writer **writer) {
    dat_run_column *columns = list_columns(plan);
    const char **body_names = list_body_names(plan, mesh);
    char *parameters = describe_parameters(plan);
    int status = columns && body_names && parameters ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
    if (!status) {
        dat_hardware hardware = dat_world_hardware(world);
        dat_run_header header = {
            .experiment = plan->experiment->name,
            .method = dat_method_name(plan->setup->world.method),
            .backend = dat_backend_name(dat_world_backend(world)),
            .device = hardware.text,
            .git_commit = dat_git_commit,
            .command = plan->options->command,
            .parameters = parameters,
            .mesh = mesh,
            .body_names = body_names,
            .columns = columns,
            .column_count = count_stats_columns(plan) + plan->experiment->metric_count,
        };
        *writer = dat_run_writer_create(path, &header);
        if (!*writer) status = DAT_FAIL(DAT_EXIT_RESOURCE, "%s", dat_run_file_error());
    }
    free(parameters);
    free(body_names);
    free(columns);
    return status;
}
