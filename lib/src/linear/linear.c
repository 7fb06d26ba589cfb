// What to do for each solve. Every choice rests on counts of operations and iterations, and none on a clock.
#include "linear/linear.h"

#include "linear/drift.h"
#include "linear/free_flight.h"
#include "linear/gradients.h"
#include "linear/relaxation.h"

#include <stdlib.h>

#define MOST_COUPLINGS (1 << 26)
#define LEAST_ITERATIONS 60 // That a cut part gets
#define FIRST_REVIEW 16     // Of their rate; a power of two.
#define MOST_ITERATIONS 1000
#define MOST_REFINEMENTS 20         // Of the solution from a factor that rounding has spoiled
#define DOUBT_IF_CUT 1e3            // See dat_linear_control.
#define DOUBT_IF_CUT_AND_LINKED 1e5 // Couplings make slow motions that the coarse level lacks.
#define DOUBT_IF_SPOILED 1e2
#define MOST_DRIFT 0.5 // At which an old factor is tried
#define LEAST_SAVING 5 // A factor that costs fewer iterations than this is never used twice.

// For relaxation. Past this ratio of a diagonal to its inertia, floats would lose the inertia. A node with
// thousands of contacts may lose it sooner. That costs iterations, since balance is judged in double.
#define MOST_RATIO 2e6
#define COUPLED_SHARE (1.0 / 16) // Of the stiffest node's ratio, which few others are near: see dat_linear_control.
#define MOST_RELAXED 400         // Iterations
// Costs, for each block: of an iteration, of preparing for those, and of planning a factor.
#define RELAXING_COST 4
#define PREPARING_COST 30
#define PLANNING_COST 60
#define ADDED_LINK_COST 3e3 // About what a link between two meshes adds to a factor's

// What a program does, in this order. The first changes ROUND and START, and RELAXED changes the two after it.
enum {
    REFINING = 1,
    ASSEMBLE = 2,
    ROUND = 4,
    MEASURE = 8,
    FACTOR = 16,
    ACCEPT = 32,
    LIST = 64,
    RELAXED = 128,
    START = 256,
    ITERATE = 512,
    FINISH = 1024,
    FLY = 2048
};
#define MOST_PROGRAMS 16 // The sets of those that are ever run.

typedef struct dat_linear_work {
    dat_device *device;
    dat_pool pool, parts_pool;
    dat_assembly assembly;
    dat_ordering ordering;
    dat_preconditioner preconditioner;
    dat_relaxation relaxation;
    dat_gradients gradients;
    dat_drift drift;
    struct {
        int steps;
        dat_program program;
    } programs[MOST_PROGRAMS];

    uint8_t *held, *new_held, *is_cut;
    int32_t *part_of, *new_part_of, *queue;
    dat_sets parts;
    dat_linear_control control, *device_control;
    dat_accuracy accuracy;
    double *stage_ms;
    dat_linear_report report;
    double factored_pivot; // The factor's least

    bool has_parts;         // They are those of the graph and the held nodes.
    bool has_plan;          // Likewise the preconditioner's.
    bool has_rows;          // And the relaxation's.
    bool has_gradients;     // They are planned for the parts and the cuts.
    bool is_plan_inherited; // From earlier solves, so that it must be forgotten.
    // Since the last dat_linear_forget:
    bool has_order, has_factor, has_cutting_failed, has_relaxing_failed;
    double most_drift;
} dat_linear_work;

static dat_status allocate_couplings(dat_buffer *buffer) {
    dat_couplings *couplings = (dat_couplings *)buffer;
    DAT_ALLOCATE(buffer->device, couplings->nodes, buffer->capacity);
    DAT_ALLOCATE(buffer->device, couplings->at, buffer->capacity);
    DAT_ALLOCATE(buffer->device, couplings->arms, buffer->capacity);
    DAT_ALLOCATE(buffer->device, couplings->forces, buffer->capacity);
    return DAT_OK;
}

static dat_status allocate(dat_linear_work *work, dat_equations *equations) {
    int32_t n = equations->node_count;
    double *zeros;
    DAT_TAKE(&work->parts_pool, zeros, n);
    DAT_TAKE(&work->pool, work->held, n);
    DAT_TAKE(&work->pool, work->new_held, n);
    DAT_TAKE(&work->pool, work->is_cut, n);
    DAT_TAKE(&work->pool, work->part_of, n);
    DAT_TAKE(&work->pool, work->new_part_of, n);
    DAT_TAKE(&work->pool, work->queue, n);
    DAT_ALLOCATE(work->device, equations->blocks, equations->block_count);
    DAT_ALLOCATE(work->device, equations->right_side, n);
    DAT_ALLOCATE(work->device, equations->solution, n);
    DAT_ALLOCATE(work->device, equations->longest_parts, n);
    DAT_ALLOCATE_COPY(work->device, equations->inertias, zeros, n);
    DAT_ALLOCATE_COPY(work->device, equations->held, work->held, n);
    DAT_ALLOCATE(work->device, work->drift.factored, n);
    DAT_TRY(dat_gradients_create(&work->gradients, work->device, n));
    DAT_ALLOCATE(work->device, work->device_control, 1);
    work->gradients.recurrence.control = work->relaxation.recurrence.control = work->device_control;
    work->drift.most = &work->device_control->drift;
    return DAT_OK;
}

dat_status dat_linear_create(dat_linear *linear, dat_device *device, const dat_pattern *pattern) {
    static const dat_buffer_kind kind = {1, MOST_COUPLINGS, "use a smaller contact radius", allocate_couplings};
    dat_linear_work *work = linear->work = calloc(1, sizeof *work);
    if (!work) return DAT_FAIL_MEMORY();
    work->device = device;
    linear->limits = (dat_linear_limits){
        .cost_per_node = 2e4, .coarse_cost_per_node = 3e4, .fill = 4e7, .least_relaxed = 1000, .subdomain = 400};
    linear->equations.node_count = pattern->node_count;
    linear->equations.block_count = pattern->node_count + pattern->link_count;
    dat_linear_forget(linear);
    DAT_TRY(dat_assembly_create(&work->assembly, pattern));
    DAT_TRY(allocate(work, &linear->equations));
    DAT_TRY(dat_ordering_create(&work->ordering, &work->assembly.fixed, pattern->places));
    return dat_buffer_create(&linear->couplings.buffer, device, &kind, 64);
}

static void clear_programs(dat_linear_work *work) {
    for (int i = 0; i < MOST_PROGRAMS; i++)
        dat_program_clear(&work->programs[i].program, work->device), work->programs[i].steps = 0;
}

void dat_linear_destroy(dat_linear *linear, dat_device *device) {
    (void)device;
    dat_linear_work *work = linear->work;
    if (!work) return;
    clear_programs(work);
    dat_assembly_destroy(&work->assembly), dat_preconditioner_destroy(&work->preconditioner);
    dat_pool_free(&work->relaxation.pool);
    dat_pool_free(&work->ordering.pool), dat_pool_free(&work->parts_pool), dat_pool_free(&work->pool);
    free(work);
    linear->work = NULL;
}

void dat_linear_forget(dat_linear *linear) {
    dat_linear_work *work = linear->work;
    if (!work) return;
    if (work->is_plan_inherited) work->has_plan = false;
    work->has_order = work->has_factor = work->has_cutting_failed = work->has_relaxing_failed = false;
    work->most_drift = MOST_DRIFT;
}

static double iteration_cost(const dat_linear_work *work) {
    return work->preconditioner.applying_cost + 5.0 * work->assembly.block_count;
}

static double affordable_iterations(const dat_linear_work *work) {
    return work->preconditioner.has_cuts ? 0 : work->preconditioner.factoring_cost / iteration_cost(work);
}

static void write_program(dat_linear *linear, dat_program *program, int steps) {
    dat_linear_work *work = linear->work;
    const dat_matrix *matrix = &work->assembly.matrix;
    const dat_equations *equations = &linear->equations;
    dvec *residual = work->gradients.residual;
    if (steps & ASSEMBLE) dat_linear_launch_summing(program, linear);
    if (steps & ROUND) {
        if (steps & REFINING) dat_relaxation_launch_residual(program, &work->relaxation, residual);
        dat_assembly_launch_rounded(program, &work->assembly, equations, &linear->couplings,
                                    steps & REFINING ? residual : NULL);
        dat_relaxation_launch_weighing(program, matrix, equations, &work->device_control->ratios);
    }
    if (steps & MEASURE) dat_drift_launch_measure(program, &work->drift, matrix, equations);
    if (steps & FACTOR) {
        work->preconditioner.cholesky.factor.blocks = matrix->blocks;
        if (affordable_iterations(work) >= LEAST_SAVING)
            dat_drift_launch_record(program, &work->drift, matrix, equations);
        dat_preconditioner_launch_factoring(program, &work->preconditioner, matrix);
    }
    if (steps & (ACCEPT | START) && !(steps & REFINING)) {
        bool has_held = work->parts.first[work->parts.count] < equations->node_count;
        dat_gradients_launch_residual(program, &work->gradients, matrix, equations, has_held && !(steps & RELAXED));
        if (has_held && steps & RELAXED) dat_relaxation_launch_holding(program, matrix, equations, residual);
    }
    if (steps & LIST) dat_relaxation_launch_listing(program, &work->relaxation, matrix);
    if (steps & RELAXED) {
        if (steps & START) dat_relaxation_launch_start(program, &work->relaxation, matrix, residual);
        dat_relaxation_launch_iteration(program, &work->relaxation);
        return;
    }
    if (steps & (ACCEPT | START)) dat_preconditioner_launch(program, &work->preconditioner);
    if (steps & ACCEPT) dat_gradients_launch_acceptance(program, &work->gradients, equations);
    if (steps & START) dat_gradients_launch_start(program, &work->gradients, equations);
    if (steps & ITERATE)
        dat_gradients_launch_iteration(program, &work->gradients, matrix, equations, &work->preconditioner);
    if (steps & FINISH) dat_relaxation_launch_adding(program, &work->relaxation, equations);
    if (steps & FLY) dat_free_flight_launch(program, matrix, equations, work->device_control);
}

// A program is written when it is first needed.
static dat_status run(dat_linear *linear, int steps) {
    dat_linear_work *work = linear->work;
    dat_linear_control *control = &work->control;
    if (steps & START && !(steps & RELAXED) && !work->has_gradients) {
        clear_programs(work);
        DAT_TRY(dat_recurrence_plan(&work->gradients.recurrence, work->device, &work->parts,
                                    linear->equations.node_count, work->is_cut));
        work->has_gradients = true;
    }
    int i = 0;
    while (work->programs[i].steps != 0 && work->programs[i].steps != steps) i++;
    dat_program *program = &work->programs[i].program;
    work->programs[i].steps = steps;
    if (program->ops.count == 0) write_program(linear, program, steps);
    control->least_pivot = bits_of(1), control->drift = control->shortfall = control->longest = 0;
    control->ratios = (dat_stiffness_ratios){0, 0};
    control->refines = steps & REFINING;
    if ((steps & ~RELAXED) != ITERATE) control->has_broken_down = false;
    DAT_TRY(dat_upload(work->device, work->device_control, control, 1, sizeof *control));
    DAT_TRY(dat_program_run(program, work->device, work->stage_ms));
    return dat_download(work->device, control, work->device_control, 1, sizeof *control);
}

// A factor outlasts a change of the graph that leaves the parts as they are.
static dat_status update_structure(dat_linear *linear) {
    dat_linear_work *work = linear->work;
    size_t n = (size_t)linear->equations.node_count;
    bool is_changed = false;
    dat_status status = dat_assembly_update(&work->assembly, work->device, &linear->couplings, &is_changed);
    if (is_changed) work->has_parts = false;
    DAT_TRY(status);
    DAT_TRY(dat_download(work->device, work->new_held, linear->equations.held, (int64_t)n, 1));
    if (work->has_parts && memcmp(work->held, work->new_held, n) == 0) return DAT_OK;

    clear_programs(work);
    work->has_parts = work->has_plan = work->has_rows = work->has_gradients = false;
    memcpy(work->held, work->new_held, n);
    int32_t count = dat_graph_find_parts(&work->assembly.graph, work->held, work->queue, work->new_part_of);
    if (memcmp(work->part_of, work->new_part_of, n * sizeof *work->part_of) != 0) work->has_factor = false;
    memcpy(work->part_of, work->new_part_of, n * sizeof *work->part_of);
    dat_pool_free(&work->parts_pool);
    DAT_TRY(dat_sets_collect(work->part_of, (int32_t)n, count, &work->parts_pool, &work->parts));
    work->has_parts = true;
    return DAT_OK;
}

static dat_status plan(dat_linear *linear) {
    dat_linear_work *work = linear->work;
    dat_gradients *gradients = &work->gradients;
    if (!work->has_plan) {
        dat_preconditioner_def def = {
            &work->assembly,
            &work->parts,
            &work->ordering,
            !work->has_order,
            work->has_cutting_failed,
            linear->limits,
            {gradients->residual, gradients->preconditioned, &work->device_control->least_pivot}};

        clear_programs(work);
        work->has_gradients = false, work->is_plan_inherited = work->has_order;
        DAT_TRY(dat_preconditioner_plan(&work->preconditioner, work->device, &def, work->is_cut));
    }
    work->has_plan = work->has_order = true;
    return DAT_OK;
}

// Leaves a shortfall if `most` iterations were too few. With `may_give_up` it stops as soon as they seem so, at the
// rate of the latter half so far. The bits of a float serve as its logarithm.
static dat_status iterate(dat_linear *linear, int how, double most, bool may_give_up) {
    dat_linear_work *work = linear->work;
    const dat_linear_control *control = &work->control;
    double before = INFINITY;
    for (int32_t done = 1;; done++) {
        DAT_TRY(run(linear, done == 1 ? how | START : how & ~REFINING));
        work->report.iterations++;
        if (control->shortfall == 0 || done >= most) break;
        if (!may_give_up || done < FIRST_REVIEW / 2 || (done & (done - 1)) != 0) continue;
        double left = (double)control->shortfall - bits_of(1);
        if ((before - left) * most < left * done / 2) break;
        before = left;
    }
    work->report.is_accurate = control->shortfall == 0 && !control->has_broken_down;
    return DAT_OK;
}

// About the condition number of the factored matrix, once that is scaled to a diagonal of ones. The least pivot shows
// the stiffness of a whole body's softest motion against that of one node.
static double condition_of(const dat_linear_work *work) {
    return work->preconditioner.cholesky.column_count / work->factored_pivot;
}

// The old factor may be stiff where the matrix no longer is. That hides error from the residual, by up to the drift
// times the condition number. Each iteration should shrink the error's energy by the square of half the drift.
static dat_status try_old_factor(dat_linear *linear) {
    dat_linear_work *work = linear->work;
    dat_linear_control *control = &work->control;
    DAT_TRY(run(linear, ASSEMBLE | MEASURE));
    double drift = float_of(control->drift), most = affordable_iterations(work);
    if (drift >= work->most_drift) return DAT_OK;
    double error = control->doubt_if_whole = 1 + (drift + DBL_EPSILON) * condition_of(work);
    for (int32_t i = 0; i < most - 1; i++) error *= drift * drift / 4;
    if (!(error < control->accuracy * control->accuracy)) return DAT_OK;
    DAT_TRY(iterate(linear, ITERATE, most, false));
    if (!work->report.is_accurate) work->most_drift = drift / 8;
    return DAT_OK;
}

// Iterations on a part that is cut may cost half of what its exact factor would.
static dat_status factor_and_solve(dat_linear *linear, int first_steps) {
    dat_linear_work *work = linear->work;
    const dat_preconditioner *preconditioner = &work->preconditioner;
    work->has_factor = false;
    DAT_TRY(plan(linear));
    DAT_TRY(run(linear, first_steps | FACTOR | (preconditioner->has_cuts ? 0 : ACCEPT)));
    work->report.factorings++;
    work->factored_pivot = float_of(work->control.least_pivot);
    work->has_factor = affordable_iterations(work) >= LEAST_SAVING;
    work->control.doubt_if_whole = DOUBT_IF_SPOILED;
    work->control.doubt_if_cut = work->assembly.added_count > 0 ? DOUBT_IF_CUT_AND_LINKED : DOUBT_IF_CUT;
    if (work->control.has_broken_down) return DAT_OK;
    if (!preconditioner->has_cuts) {
        work->report.is_accurate = DBL_EPSILON * condition_of(work) < work->control.accuracy;
        return work->report.is_accurate ? DAT_OK : iterate(linear, ITERATE, MOST_REFINEMENTS, false);
    }
    double most = fmax(0.5 * preconditioner->exact_cost / iteration_cost(work), LEAST_ITERATIONS);
    DAT_TRY(iterate(linear, ITERATE, most < INFINITY ? most : MOST_ITERATIONS, most < INFINITY));
    if (work->control.shortfall == 0 || most == INFINITY) return DAT_OK;
    work->has_cutting_failed = true, work->has_plan = false;
    return factor_and_solve(linear, 0);
}

// How many iterations would cost as much as a factor, which is too dear to plan just for this. A lone node, such as a
// rigid body's, is eliminated last, so its links add little.
static double affordable_relaxations(const dat_linear *linear) {
    const dat_linear_work *work = linear->work;
    const dat_assembly *assembly = &work->assembly;
    const int32_t *first = assembly->fixed.first;
    if (work->has_relaxing_failed || work->parts.first[work->parts.count] < linear->limits.least_relaxed) return 0;
    double cost = 0;
    for (const dat_couple *link = assembly->added; link < assembly->added + assembly->added_count; link++)
        cost += first[link->a] < first[link->a + 1] && first[link->b] < first[link->b + 1] ? ADDED_LINK_COST : 0;
    if (cost == 0) return 0;
    for (int32_t a = 0; a < assembly->fixed.count; a++) cost += work->held[a] ? 0 : work->ordering.fixed.costs[a];
    return fmin((cost / assembly->block_count + PLANNING_COST - PREPARING_COST) / RELAXING_COST, MOST_RELAXED);
}

// The ratios stand for the condition number, and the iterations go with its root.
static dat_status try_relaxing(dat_linear *linear, int how, double most) {
    dat_linear_work *work = linear->work;
    dat_linear_control *control = &work->control;
    DAT_TRY(run(linear, how | ROUND));
    double whole = float_of(control->ratios.whole),
           doubt = fmax(float_of(control->ratios.fixed), COUPLED_SHARE * whole);
    if (whole > MOST_RATIO || sqrt(doubt) > most) return DAT_OK;
    if (!work->has_rows) {
        clear_programs(work);
        DAT_TRY(dat_relaxation_plan(&work->relaxation, work->device, &work->assembly.graph, &work->parts));
        DAT_TRY(run(linear, LIST));
        work->has_rows = true;
    }
    control->doubt_if_whole = doubt, control->accuracy = work->accuracy.relaxed;
    DAT_TRY(iterate(linear, how | RELAXED | ITERATE, 2 * most, false));
    work->report.is_relaxed = work->report.is_accurate, work->has_relaxing_failed = !work->report.is_accurate;
    if (!work->report.is_accurate) return DAT_OK;
    DAT_TRY(run(linear, FINISH));
    work->report.longest = float_of(control->longest);
    return DAT_OK;
}

// Only before a first factor, and where that is dear.
static dat_status try_free_flight(dat_linear *linear) {
    dat_linear_work *work = linear->work;
    int32_t count = linear->equations.node_count;
    if (work->has_order || count < linear->limits.least_relaxed || work->assembly.starts[count].own > 0) return DAT_OK;
    DAT_TRY(run(linear, FLY));
    work->report.is_accurate = work->control.shortfall == 0;
    return DAT_OK;
}

static dat_status solve(void *context) {
    dat_linear *linear = context;
    dat_linear_work *work = linear->work;
    DAT_TRY(update_structure(linear));
    double most = affordable_relaxations(linear);
    if (most > 0) DAT_TRY(try_relaxing(linear, 0, most));
    if (work->report.is_accurate) return DAT_OK;
    work->control.accuracy = work->accuracy.factored;
    DAT_TRY(try_free_flight(linear));
    if (work->report.is_accurate) return DAT_OK;
    if (!work->has_factor) return factor_and_solve(linear, ASSEMBLE);
    DAT_TRY(try_old_factor(linear));
    return work->report.is_accurate ? DAT_OK : factor_and_solve(linear, 0);
}

static dat_status refine(void *linear) { return try_relaxing(linear, REFINING, affordable_relaxations(linear)); }

static dat_status undertake(dat_linear *linear, dat_errand *errand, dat_accuracy accuracy, double *stage_ms,
                            dat_linear_report *report) {
    dat_linear_work *work = linear->work;
    work->accuracy = accuracy, work->stage_ms = stage_ms, work->report = (dat_linear_report){0};
    dat_status status = dat_keep_threads(work->device, errand, linear);
    *report = work->report;
    return status;
}

dat_status dat_linear_solve(dat_linear *linear, dat_accuracy accuracy, double *stage_ms, dat_linear_report *report) {
    return undertake(linear, solve, accuracy, stage_ms, report);
}

dat_status dat_linear_refine(dat_linear *linear, double accuracy, double *stage_ms, dat_linear_report *report) {
    return undertake(linear, refine, (dat_accuracy){accuracy, accuracy}, stage_ms, report);
}

const dat_matrix *dat_linear_matrix(const dat_linear *linear) { return &linear->work->assembly.matrix; }

void dat_linear_launch_summing(dat_program *program, const dat_linear *linear) {
    dat_assembly_launch(program, &linear->work->assembly, &linear->equations, &linear->couplings);
}

dat_status dat_linear_view_blocks(dat_linear *linear, dat_matrix *matrix) {
    bool is_changed = false;
    DAT_TRY(dat_assembly_update(&linear->work->assembly, linear->work->device, &linear->couplings, &is_changed));
    *matrix = *dat_linear_matrix(linear);
    matrix->blocks = linear->equations.blocks;
    return DAT_OK;
}
