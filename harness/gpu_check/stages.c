#include "gpu_check/stages.h"

#include "base/list.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>

const char *const dat_stage_names[DAT_STAGE_COUNT] = {"detection", "truncation", "forces",   "one step",
                                                      "measure",   "bodies",     "snapshot", "many steps"};

static const double PROPOSAL_BOUND =
    0.0015; // [m] on each axis: some moves pass whole, and planes and the cap cut others.

typedef struct {
    const dat_stage_input *input;
    const dat_world_def *reference, *own;
    dat_world *world;
    size_t coordinates;
    float *scratch;   // [coordinates]
    dat_list *values; // Of double, which holds every float and count exactly.
} stage_run;

static dat_status record(stage_run *run, const double *values, size_t count) {
    for (size_t i = 0; i < count; ++i)
        if (!dat_list_append(run->values, &values[i], sizeof *values)) return DAT_ERR_MEMORY;
    return DAT_OK;
}

static dat_status record_vertices(stage_run *run, dat_status (*get)(dat_world *, float *)) {
    dat_status status = get(run->world, run->scratch);
    for (size_t i = 0; i < run->coordinates && status == DAT_OK; ++i)
        status = record(run, &(double){run->scratch[i]}, 1);
    return status;
}

static dat_status record_state(stage_run *run) {
    dat_status status = record_vertices(run, dat_world_get_positions);
    return status == DAT_OK ? record_vertices(run, dat_world_get_velocities) : status;
}

static dat_status record_pairs(stage_run *run) {
    int64_t count;
    dat_status status = dat_world_get_pairs(run->world, NULL, 0, &count);
    if (status != DAT_OK) return status;
    dat_pair *pairs = calloc((size_t)count + 1, sizeof *pairs);
    if (!pairs) return DAT_ERR_MEMORY;
    status = dat_world_get_pairs(run->world, pairs, count, &count);
    for (const dat_pair *p = pairs; p < pairs + count && status == DAT_OK; ++p) {
        const double values[] = {p->kind,        p->vertices[0], p->vertices[1], p->vertices[2],
                                 p->vertices[3], p->axis[0],     p->axis[1],     p->axis[2]};
        status = record(run, values, sizeof values / sizeof *values);
    }
    free(pairs);
    return status;
}

// All but the timings.
static dat_status record_measures(stage_run *run) {
    dat_world_stats s;
    dat_status status = dat_world_measure(run->world, &s, sizeof s);
    if (status != DAT_OK) return status;
    const double values[] = {(double)s.step,   s.time,
                             s.residual,       s.retention,
                             (double)s.pairs,  s.min_distance,
                             s.kinetic_energy, s.potential_energy,
                             s.momentum[0],    s.momentum[1],
                             s.momentum[2],    s.max_speed,
                             s.pin_lag,        (double)s.capped_vertices,
                             s.residual_l2,    s.residual_max,
                             s.least_j,        (double)s.lock_rounds,
                             (double)s.solves, s.converged,
                             s.imbalance,      s.imbalance_body};
    for (int bin = 0; bin < DAT_SWEEP_BINS && status == DAT_OK; ++bin)
        status = record(run, &(double){(double)s.sweeps[bin]}, 1);
    return status == DAT_OK ? record(run, values, sizeof values / sizeof *values) : status;
}

static dat_status record_body(stage_run *run, const dat_body_stats *b) {
    const double *vectors[] = {b->center, b->velocity, b->angular_momentum, b->angular_velocity, b->force, b->torque};
    const double values[] = {b->mass,         b->kinetic_energy,      b->elastic_energy,      b->contact_energy,
                             b->plastic_work, b->friction_work,       b->load_work,           b->volume,
                             b->least_j,      b->mean_plastic_strain, b->most_plastic_strain, b->lag,
                             b->lag_angle,    b->nearest_body};
    dat_status status = record(run, values, sizeof values / sizeof *values);
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors && status == DAT_OK; ++i)
        status = record(run, vectors[i], 3);
    for (int type = 0; type < DAT_BODY_TYPE_BINS && status == DAT_OK; ++type)
        status = record(run, &(double){(double)b->contacts[type]}, 1);
    return status;
}

static dat_status record_bodies(stage_run *run) {
    int32_t body_count = dat_scene_body_count(run->input->scene), tet_count = dat_scene_tet_count(run->input->scene);
    dat_body_stats *bodies = calloc((size_t)body_count, sizeof *bodies);
    float *strains = calloc((size_t)tet_count + 1, sizeof *strains);
    dat_status status =
        bodies && strains ? dat_world_measure_bodies(run->world, bodies, sizeof *bodies) : DAT_ERR_MEMORY;
    if (status == DAT_OK) status = dat_world_get_plastic_strains(run->world, strains);
    for (int32_t body = 0; body < body_count && status == DAT_OK; ++body) status = record_body(run, &bodies[body]);
    for (int32_t tet = 0; tet < tet_count && status == DAT_OK; ++tet) status = record(run, &(double){strains[tet]}, 1);
    free(strains);
    free(bodies);
    return status;
}

static dat_status detect(stage_run *run) {
    dat_status status = dat_world_move(run->world, run->scratch);
    return status == DAT_OK ? record_pairs(run) : status;
}

static dat_status truncate_proposal(stage_run *run) {
    dat_random random = {run->input->seed};
    for (size_t i = 0; i < run->coordinates; ++i) run->scratch[i] = (float)dat_random_within(&random, PROPOSAL_BOUND);
    dat_status status = dat_world_move(run->world, run->scratch);
    return status == DAT_OK ? record_vertices(run, dat_world_get_positions) : status;
}

// First of a strained state that no kernel made; then after a step, since friction and damping need motion.
static dat_status find_forces(stage_run *run) {
    dat_random random = {run->input->seed};
    float *velocities = calloc(run->coordinates, sizeof *velocities);
    if (!velocities) return DAT_ERR_MEMORY;
    for (size_t i = 0; i < run->coordinates; ++i) {
        run->scratch[i] = dat_scene_positions(run->input->scene)[i] + (float)dat_random_within(&random, 1e-4);
        velocities[i] = (float)dat_random_within(&random, 0.05);
    }
    dat_status status = dat_world_set_state(run->world, run->scratch, velocities, 1);
    free(velocities);
    if (status == DAT_OK) status = record_vertices(run, dat_world_get_forces);
    if (status == DAT_OK) status = dat_world_step(run->world);
    return status == DAT_OK ? record_vertices(run, dat_world_get_forces) : status;
}

static dat_status step_and_record(stage_run *run, int64_t steps, dat_status (*record_result)(stage_run *)) {
    dat_status status = DAT_OK;
    for (int64_t step = 0; step < steps && status == DAT_OK; ++step) status = dat_world_step(run->world);
    return status == DAT_OK ? record_result(run) : status;
}

// Goes on from a snapshot, in a fresh world.
static dat_status hand_over(stage_run *run, const dat_world_def *def) {
    size_t size = dat_world_snapshot_size(run->world);
    void *snapshot = malloc(size);
    dat_status status = snapshot ? dat_world_snapshot(run->world, snapshot) : DAT_ERR_MEMORY;
    dat_world_destroy(run->world);
    run->world = NULL;
    if (status == DAT_OK) status = dat_world_create(def, run->input->scene, &run->world);
    if (status == DAT_OK) status = dat_world_restore(run->world, snapshot, size);
    free(snapshot);
    return status;
}

// A step here, one on the reference's back end, and one here again.
static dat_status step_by_turns(stage_run *run) {
    dat_status status = dat_world_step(run->world);
    if (status == DAT_OK) status = hand_over(run, run->reference);
    if (status == DAT_OK) status = step_and_record(run, 1, record_state);
    if (status == DAT_OK) status = hand_over(run, run->own);
    return status == DAT_OK ? step_and_record(run, 1, record_state) : status;
}

static dat_status run_stage(dat_stage stage, stage_run *run) {
    switch (stage) {
    case DAT_STAGE_DETECTION:
        return detect(run);
    case DAT_STAGE_TRUNCATION:
        return truncate_proposal(run);
    case DAT_STAGE_FORCES:
        return find_forces(run);
    case DAT_STAGE_ONE_STEP:
        return step_and_record(run, 1, record_state);
    case DAT_STAGE_MEASURE:
        return step_and_record(run, 1, record_measures);
    case DAT_STAGE_BODIES:
        return step_and_record(run, 1, record_bodies);
    case DAT_STAGE_SNAPSHOT:
        return step_by_turns(run);
    default:
        return step_and_record(run, run->input->steps, record_state);
    }
}

static dat_status run_in_fresh_world(dat_stage stage, const dat_stage_input *input, const dat_world_def *reference,
                                     dat_world_def def, dat_list *values) {
    if (stage == DAT_STAGE_MANY_STEPS) {
        def.list_capacity = 8; // The lists grow in mid-step.
        def.predict_legs = 2;
        if (def.solver == DAT_SOLVER_CONVERGED) def.integrator = DAT_INTEGRATOR_BDF2;
    }
    stage_run run = {.input = input,
                     .reference = reference,
                     .own = &def,
                     .coordinates = 3 * (size_t)dat_scene_vertex_count(input->scene),
                     .values = values};
    run.scratch = calloc(run.coordinates, sizeof *run.scratch);
    dat_status status = run.scratch ? dat_world_create(&def, input->scene, &run.world) : DAT_ERR_MEMORY;
    if (status == DAT_OK) status = run_stage(stage, &run);
    dat_world_destroy(run.world);
    free(run.scratch);
    return status;
}

static dat_difference compare(const dat_list *expected, const dat_list *actual) {
    size_t count = expected->count > actual->count ? expected->count : actual->count;
    dat_difference difference = {.values = (int64_t)count};
    for (size_t i = 0; i < count; ++i) {
        double a = i < expected->count ? ((const double *)expected->items)[i] : NAN;
        double b = i < actual->count ? ((const double *)actual->items)[i] : NAN;
        if (a == b && signbit(a) == signbit(b)) continue;
        difference.differing += 1;
        difference.largest = isnan(a - b) ? INFINITY : fmax(difference.largest, fabs(a - b));
    }
    return difference;
}

dat_status dat_stage_compare(dat_stage stage, const dat_stage_input *input, const dat_world_def *reference,
                             const dat_world_def *candidate, dat_difference *difference) {
    dat_list expected = {0}, actual = {0};
    dat_status status = run_in_fresh_world(stage, input, reference, *reference, &expected);
    if (status == DAT_OK) status = run_in_fresh_world(stage, input, reference, *candidate, &actual);
    *difference = compare(&expected, &actual);
    free(actual.items);
    free(expected.items);
    return status;
}
