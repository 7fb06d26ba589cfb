// The order of a step's work, and of the world's other jobs, as programs for a back end.
#include "world/world.h"

#include <stdlib.h>

// It runs twice: first with no room, to count.
typedef struct {
    const dat_world *world;
    const dat_sim *sim;
    dat_op *ops;
    int64_t count;
    const int32_t *gate; // Of the operations being written.
    dat_pass pass;       // Likewise.
} writer;

static void emit(writer *w, dat_op op) {
    op.gate = w->gate;
    if (w->ops) w->ops[w->count] = op;
    w->count++;
}

static void launch(writer *w, dat_kernel kernel, int64_t limit, const int64_t *count, int32_t which) {
    w->pass.which = which;
    emit(w, (dat_op){.type = DAT_OP_KERNEL, .kernel = kernel, .limit = limit, .count = count, .pass = w->pass});
}

static void launch_on_pass(writer *w, dat_kernel kernel) { launch(w, kernel, w->pass.last - w->pass.first, NULL, 0); }

static void launch_on_all(writer *w, dat_kernel kernel) { launch(w, kernel, w->sim->moving_count, NULL, 0); }

static void launch_on_candidates(writer *w, dat_kernel kernel, int32_t kind) {
    launch(w, kernel, groups_for(w->sim->capacity[DAT_LIST_CANDIDATES + kind]),
           &w->sim->control->candidate_groups[kind], kind);
}

// Sums the counts, and takes the total as a list's length.
static void size_list(writer *w, int32_t list, dat_tally tally, int64_t limit, const int64_t *count) {
    emit(w, (dat_op){.type = DAT_OP_SCAN, .tally = tally, .limit = limit, .count = count});
    launch(w, DAT_KERNEL_size_list, 1, NULL, list);
}

static void find_candidates(writer *w) {
    const dat_sim *sim = w->sim;
    const int32_t *outer_gate = w->gate;
    // Whatever follows this clears `stale`, so it stays clear behind a closed outer gate.
    w->gate = &sim->control->stale;
    launch_on_all(w, DAT_KERNEL_survey);
    launch(w, DAT_KERNEL_bound_patch, sim->patch_count, NULL, 0);
    launch(w, DAT_KERNEL_key_patch, sim->patch_count, NULL, 0);
    emit(w, (dat_op){.type = DAT_OP_SORT, .limit = sim->patch_count});
    for (int32_t level = 0; level < sim->level_count; level++)
        launch(w, DAT_KERNEL_build_node, sim->level_first[level + 1] - sim->level_first[level], NULL, level);
    launch(w, DAT_KERNEL_count_patch_pairs, sim->moving_patch_count, NULL, 0);
    size_list(w, DAT_LIST_PATCH_PAIRS, sim->of_patch, sim->moving_patch_count, NULL);
    launch(w, DAT_KERNEL_list_patch_pairs, sim->moving_patch_count, NULL, 0);

    int64_t limit = sim->capacity[DAT_LIST_PATCH_PAIRS];
    const int64_t *count = &sim->control->length[DAT_LIST_PATCH_PAIRS];
    launch(w, w->pass.last > w->pass.first ? DAT_KERNEL_hit_swept_pair : DAT_KERNEL_hit_patch_pair, limit, count, 0);
    for (int32_t kind = 0; kind < DAT_PAIR_KINDS; kind++)
        size_list(w, DAT_LIST_CANDIDATES + kind, sim->lists[kind].of_patch_pair, limit, count);
    launch(w, DAT_KERNEL_list_candidates, limit, count, 0);
    w->gate = outer_gate;
}

static void detect(writer *w) {
    const dat_sim *sim = w->sim;
    w->pass.first = w->pass.last = 0;
    launch_on_all(w, DAT_KERNEL_check_survey);
    find_candidates(w);
    for (int32_t kind = 0; kind < DAT_PAIR_KINDS; kind++) {
        launch_on_candidates(w, DAT_KERNEL_sift_candidates, kind);
        size_list(w, DAT_LIST_PAIRS + kind, sim->lists[kind].of_listed,
                  2 * groups_for(sim->capacity[DAT_LIST_CANDIDATES + kind]), &sim->control->listed_bytes[kind]);
        launch_on_candidates(w, DAT_KERNEL_list_pairs, kind);
        emit(w, (dat_op){.type = DAT_OP_LIST_ITEMS,
                         .stencils = sim->lists[kind].pairs,
                         .limit = sim->capacity[DAT_LIST_PAIRS + kind],
                         .count = &sim->control->length[DAT_LIST_PAIRS + kind]});
    }
    launch_on_all(w, w->pass.method == DAT_METHOD_ISOTROPIC ? DAT_KERNEL_anchor_isotropic : DAT_KERNEL_anchor);
}

static void stop_at_first_impact(writer *w) {
    const int32_t *outer_gate = w->gate;
    launch_on_pass(w, DAT_KERNEL_check_sweep);
    find_candidates(w);
    launch(w, DAT_KERNEL_open_sweep, 1, NULL, 0);
    for (int32_t kind = 0; kind < DAT_PAIR_KINDS; kind++) {
        launch_on_candidates(w, DAT_KERNEL_find_impacts, kind);
        launch(w, DAT_KERNEL_report_touching, 1, NULL, kind);
    }
    if (w->sim->plane_count > 0) launch_on_pass(w, DAT_KERNEL_find_plane_impacts);
    launch_on_pass(w, DAT_KERNEL_end_sweep);
    // Behind a closed outer gate this only repeats the last leg's check, whose verdict the next leg clears.
    w->gate = &w->sim->control->in_band;
    for (int32_t kind = 0; kind < DAT_PAIR_KINDS; kind++) launch_on_candidates(w, DAT_KERNEL_check_ends, kind);
    w->gate = outer_gate;
}

static void leg(writer *w, dat_kernel proposer, int32_t which, int32_t first, int32_t last) {
    dat_method method = w->pass.method;
    bool rigids = w->sim->rigid_count > 0, limited = has_ball(method);
    w->pass.first = first, w->pass.last = last;
    launch(w, proposer, last - first, NULL, which);
    if (rigids && limited) launch_on_all(w, DAT_KERNEL_limit_rigid_by_ball);
    if (rigids) launch_on_all(w, DAT_KERNEL_propose_rigid);
    if (method == DAT_METHOD_CCD) {
        stop_at_first_impact(w);
    } else {
        launch_on_pass(w, dat_method_projects(method) ? DAT_KERNEL_project : DAT_KERNEL_truncate);
        if (rigids && limited) launch_on_all(w, DAT_KERNEL_limit_rigid_by_planes);
        if (rigids) launch_on_all(w, DAT_KERNEL_end_rigid);
    }
    launch_on_pass(w, DAT_KERNEL_accept);
}

static void show_iteration(writer *w, int32_t iteration) {
    if (!w->world->iteration_observer) return;
    launch_on_all(w, DAT_KERNEL_note_shortfall);
    if (w->ops) w->ops[w->count - 1].shows_iteration = 1 + iteration;
}

static void begin(writer *w, bool at_rest) {
    launch_on_all(w, DAT_KERNEL_begin);
    launch(w, DAT_KERNEL_note_angles, groups_for(w->sim->hinge_count), NULL, at_rest);
}

static void step(writer *w) {
    const dat_world *world = w->world;
    begin(w, false);
    if (world->def.planar_prediction) w->pass.method = DAT_METHOD_PLANAR;
    for (int32_t i = 0; i < world->def.predict_legs; i++) {
        if (i > 0) {
            launch_on_all(w, DAT_KERNEL_check_prediction);
            w->gate = NULL;
            launch(w, DAT_KERNEL_decide_prediction, 1, NULL, 0);
            w->gate = &w->sim->control->predicting;
        }
        if (has_ball(w->pass.method)) detect(w);
        leg(w, DAT_KERNEL_predict, 0, 0, w->sim->moving_count);
    }
    w->gate = NULL;
    w->pass.method = world->def.method;
    show_iteration(w, 0);
    for (int32_t i = 0; i < world->def.iterations; i++) {
        if (i % world->def.detect_every == 0) detect(w);
        for (int32_t c = 0; c < world->colour_count; c++)
            leg(w, DAT_KERNEL_solve, 0, world->colour_first[c], world->colour_first[c + 1]);
        show_iteration(w, i + 1);
    }
    launch_on_all(w, DAT_KERNEL_finish);
}

static void truncate_for_caller(writer *w, bool with_metrics) {
    const dat_sim *sim = w->sim;
    launch(w, DAT_KERNEL_import_vertex, sim->vertex_count, NULL, 0);
    launch(w, DAT_KERNEL_import_rigid, sim->rigid_count, NULL, 0);
    launch_on_all(w, DAT_KERNEL_begin);
    if (has_ball(sim->method)) detect(w);
    leg(w, DAT_KERNEL_take_wish, with_metrics, 0, sim->moving_count);
    launch(w, DAT_KERNEL_export_vertex, sim->vertex_count, NULL, 0);
    launch(w, DAT_KERNEL_export_rigid, sim->rigid_count, NULL, 0);
}

static void measure(writer *w) {
    launch_on_all(w, DAT_KERNEL_weigh);
    for (int32_t kind = 0; kind < DAT_PAIR_KINDS; kind++)
        launch(w, DAT_KERNEL_least_distance, groups_for(w->sim->capacity[DAT_LIST_PAIRS + kind]),
               &w->sim->control->pair_groups[kind], kind);
    launch(w, DAT_KERNEL_total, dat_totals_count(w->sim), NULL, 0);
}

static void write_program(writer *w, dat_program_name name) {
    switch (name) {
    case DAT_PROGRAM_STEP:
        step(w);
        break;
    case DAT_PROGRAM_MOVE:
    case DAT_PROGRAM_REST:
    case DAT_PROGRAM_RESTART:
        begin(w, name == DAT_PROGRAM_REST);
        detect(w);
        if (name == DAT_PROGRAM_MOVE) leg(w, DAT_KERNEL_take_wish, 0, 0, w->sim->moving_count);
        break;
    case DAT_PROGRAM_TRUNCATE:
    case DAT_PROGRAM_TRUNCATE_IN_METRIC:
        truncate_for_caller(w, name == DAT_PROGRAM_TRUNCATE_IN_METRIC);
        break;
    case DAT_PROGRAM_REWIND:
        launch_on_all(w, DAT_KERNEL_rewind);
        break;
    case DAT_PROGRAM_MEASURE:
        measure(w);
        break;
    case DAT_PROGRAM_COUNT:
        break;
    }
}

dat_status dat_program_build(dat_world *world, dat_program_name name) {
    if (name == DAT_PROGRAM_STEP && world->step_shows_iterations != (world->iteration_observer != NULL)) {
        dat_programs_forget(world);
        world->step_shows_iterations = world->iteration_observer != NULL;
    }
    if (world->programs[name].ops) return DAT_OK;
    writer counter = {.world = world, .sim = &world->sim, .pass.method = world->def.method}, w = counter;
    write_program(&counter, name);
    w.ops = malloc((size_t)(counter.count + 1) * sizeof *w.ops);
    if (!w.ops) return DAT_FAIL_MEMORY();
    write_program(&w, name);
    world->programs[name] = (dat_program){world->sim, w.ops, w.count, NULL};
    return DAT_OK;
}

void dat_programs_forget(dat_world *world) {
    for (int name = 0; name < DAT_PROGRAM_COUNT; name++) {
        if (world->device->forget) world->device->forget(world->device, &world->programs[name]);
        free(world->programs[name].ops);
        world->programs[name].ops = NULL;
    }
}
