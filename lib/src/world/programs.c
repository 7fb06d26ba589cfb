// The order of a step's work, and of the world's other jobs, as programs for a back end.
#include "world/writer.h"

#include <stdlib.h>

// Opens a gate, or shuts it, for what follows.
static void gate_on(writer *w, dat_latch_name latch) {
    w->gate = NULL;
    launch(w, DAT_KERNEL_latch, 1, NULL, latch);
    w->gate = &w->sim->control->latches[latch].open;
}

static void show_iteration(writer *w, int32_t iteration) {
    if (!w->world->step_shows_iterations) return;
    launch_on_all(w, DAT_KERNEL_note_shortfall);
    if (w->ops) w->ops[w->count - 1].shows_iteration = 1 + iteration;
}

static void begin(writer *w, bool at_rest) {
    launch_on_all(w, DAT_KERNEL_begin);
    if (at_rest || w->sim->damps_bending) launch(w, DAT_KERNEL_note_angles, w->sim->soft_count, NULL, 0);
    launch_on_poses(w, DAT_KERNEL_begin_rigid);
}

static void solve_wholes(writer *w, bool predicting) {
    launch(w, DAT_KERNEL_weigh_member, w->world->member_count, NULL, predicting);
    launch(w, DAT_KERNEL_sum_chunk, w->world->chunk_count, NULL, 0);
    launch(w, DAT_KERNEL_solve_whole, w->world->whole_count, NULL, predicting);
}

static void predict(writer *w) {
    const dat_world_def *def = &w->world->def;
    if (w->world->has_stiff) solve_wholes(w, true);
    if (def->planar_prediction) w->pass.method = DAT_METHOD_PLANAR;
    for (int32_t i = 0; i < def->predict_legs; i++) {
        if (i > 0) {
            launch_on_all(w, DAT_KERNEL_check_prediction);
            gate_on(w, DAT_LATCH_PREDICTION);
        }
        if (has_ball(w->pass.method)) dat_write_detection(w);
        open_leg(w, LEG_WISH, 0, w->sim->moving_count);
        launch_on_soft(w, DAT_KERNEL_predict, 0);
        launch_on_poses(w, DAT_KERNEL_aim_rigid);
        dat_write_leg(w);
    }
    w->gate = NULL;
}

static void retry_scripts(writer *w) {
    gate_on(w, DAT_LATCH_LAG);
    open_leg(w, LEG_CORRECTION, w->sim->first_scripted, w->sim->moving_count);
    launch_on_poses(w, DAT_KERNEL_aim_rigid);
    dat_write_leg(w);
    w->gate = NULL;
}

static void balance_wholes(writer *w) {
    const dat_world *world = w->world;
    open_leg(w, LEG_CORRECTION, world->has_stiff ? 0 : w->sim->soft_count, w->sim->first_scripted);
    solve_wholes(w, false);
    launch_on_soft(w, DAT_KERNEL_propose_stiff, 0);
    dat_write_leg(w);
}

static void sweep(writer *w) {
    const dat_world *world = w->world;
    if (w->sim->first_scripted < w->sim->moving_count) retry_scripts(w);
    for (int32_t c = 0; c < world->colour_count; c++) {
        open_leg(w, LEG_COLOUR, world->colour_first[c], world->colour_first[c + 1]);
        launch_on_pass(w, DAT_KERNEL_solve);
        dat_write_leg(w);
    }
    if (world->whole_count > 0) balance_wholes(w);
}

static void step(writer *w) {
    const dat_world_def *def = &w->world->def;
    begin(w, false);
    predict(w);
    // A sweep only corrects the prediction, so the ball holds no steady motion back.
    w->pass.method = def->method == DAT_METHOD_SWEPT ? DAT_METHOD_PLANAR : def->method;
    show_iteration(w, 0);
    for (int32_t i = 0; i < def->iterations; i++) {
        if (i % def->detect_every == 0) dat_write_detection(w);
        sweep(w);
        show_iteration(w, i + 1);
    }
    launch_on_all(w, DAT_KERNEL_finish);
    launch_on_poses(w, DAT_KERNEL_finish_rigid);
    if (w->world->has_plastic) launch(w, DAT_KERNEL_yield, w->sim->tet_count, NULL, 0);
}

static void take_wishes(writer *w, int32_t last, bool with_metrics) {
    open_leg(w, LEG_WISH, 0, last);
    launch_on_soft(w, DAT_KERNEL_take_wish, with_metrics);
    dat_write_leg(w);
}

static void check_tets(writer *w, bool at_rest) {
    if (w->sim->method != DAT_METHOD_NONE) launch(w, DAT_KERNEL_check_tet, w->sim->tet_count, NULL, at_rest);
}

static void truncate_for_caller(writer *w, bool with_metrics) {
    const dat_sim *sim = w->sim;
    launch(w, DAT_KERNEL_import_vertex, sim->vertex_count, NULL, 0);
    launch(w, DAT_KERNEL_import_rigid, sim->rigid_count, NULL, 0);
    launch_on_all(w, DAT_KERNEL_begin);
    check_tets(w, false);
    if (has_ball(sim->method)) dat_write_detection(w);
    take_wishes(w, sim->moving_count, with_metrics);
    launch(w, DAT_KERNEL_export_vertex, sim->vertex_count, NULL, 0);
    launch(w, DAT_KERNEL_export_rigid, sim->rigid_count, NULL, 0);
}

static void measure(writer *w) {
    launch_on_all(w, DAT_KERNEL_weigh);
    for (int32_t kind = 0; kind < DAT_PAIR_KINDS; kind++)
        launch(w, DAT_KERNEL_least_distance, bins_for(w->sim->capacity[DAT_LIST_PAIRS + kind]),
               &w->sim->control->bin_count[kind], kind);
    launch(w, DAT_KERNEL_total, dat_totals_count(w->sim), NULL, 0);
}

static void write_program(writer *w, dat_program_name name) {
    switch (name) {
    case DAT_PROGRAM_STEP:
        step(w);
        break;
    case DAT_PROGRAM_MOVE:
        begin(w, false);
        dat_write_detection(w);
        take_wishes(w, w->sim->soft_count, false);
        break;
    case DAT_PROGRAM_REST:
    case DAT_PROGRAM_RESTART:
        begin(w, name == DAT_PROGRAM_REST);
        check_tets(w, name == DAT_PROGRAM_REST && !w->world->truncates_only);
        dat_write_detection(w);
        launch(w, DAT_KERNEL_spread_tet, w->sim->tet_count, NULL, 0); // Last, so that a refused state leaves no trace.
        break;
    case DAT_PROGRAM_TRUNCATE:
    case DAT_PROGRAM_TRUNCATE_IN_METRIC:
        truncate_for_caller(w, name == DAT_PROGRAM_TRUNCATE_IN_METRIC);
        break;
    case DAT_PROGRAM_REWIND:
        launch_on_all(w, DAT_KERNEL_rewind);
        launch_on_poses(w, DAT_KERNEL_rewind_rigid);
        break;
    case DAT_PROGRAM_MEASURE:
        measure(w);
        break;
    case DAT_PROGRAM_FIGURE:
        launch_on_all(w, DAT_KERNEL_figure);
        break;
    case DAT_PROGRAM_COUNT:
        break;
    }
}

dat_status dat_program_build(dat_world *world, dat_program_name name) {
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
