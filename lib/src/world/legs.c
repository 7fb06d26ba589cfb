// The operations of one leg, under each method.
#include "world/writer.h"

// A colour's tets are guarded from its vertices instead.
static int64_t tet_groups_in_pass(const writer *w) {
    return soft_in_pass(w) > 0 && !w->pass.one_colour ? groups_for(w->sim->tet_count) : 0;
}

static void stop_at_first_impact(writer *w) {
    const int32_t *outer_gate = w->gate;
    dat_write_swept_search(w);
    for (int32_t kind = 0; kind < DAT_PAIR_KINDS; kind++) {
        launch_on_candidates(w, DAT_KERNEL_find_impacts, kind);
        launch(w, DAT_KERNEL_report_touching, 1, NULL, kind);
    }
    if (w->sim->plane_count > 0) launch_on_pass(w, DAT_KERNEL_find_plane_impacts);
    if (w->sim->tet_count > 0 && w->pass.one_colour) launch_on_pass(w, DAT_KERNEL_find_colour_impacts);
    launch(w, DAT_KERNEL_find_tet_impacts, tet_groups_in_pass(w), NULL, 0);
    launch_on_pass(w, DAT_KERNEL_end_sweep);
    launch(w, DAT_KERNEL_check_tet_ends, tet_groups_in_pass(w), NULL, 0);
    // Behind a closed outer gate this only repeats the last leg's check, whose verdict the next leg clears.
    w->gate = &w->sim->control->in_band;
    for (int32_t kind = 0; kind < DAT_PAIR_KINDS; kind++) launch_on_candidates(w, DAT_KERNEL_check_ends, kind);
    w->gate = outer_gate;
}

// The rounds end with their gate shut, so they stay shut behind a closed outer gate.
static void lock_in_rounds(writer *w, int32_t rounds) {
    const int32_t *outer_gate = w->gate;
    bool swept = w->pass.method == DAT_METHOD_SWEPT;
    if (swept) launch_on_pass(w, DAT_KERNEL_open_swept);
    if (!swept) launch_on_soft(w, DAT_KERNEL_open_locks, 0);
    w->gate = &w->sim->control->latches[DAT_LATCH_LOCKS].open;
    for (int32_t round = 0; round <= rounds; round++) {
        w->pass.round = round;
        w->pass.rigour = round == rounds ? DAT_LOCK_ALL : round < 3 * rounds / 4 ? DAT_LOCK_GENTLY : DAT_LOCK_FIRMLY;
        if (swept && w->sim->plane_count > 0) launch_on_pass(w, DAT_KERNEL_lock_planes);
        for (int32_t kind = 0; kind < DAT_PAIR_KINDS && swept; kind++) {
            launch_on_candidates(w, DAT_KERNEL_lock_pairs, kind);
            if (round == 0) launch(w, DAT_KERNEL_report_touching, 1, NULL, kind);
        }
        launch(w, DAT_KERNEL_lock_tets, tet_groups_in_pass(w), NULL, 0);
        if (round < rounds) launch(w, DAT_KERNEL_latch, 1, NULL, DAT_LATCH_LOCKS);
        launch(w, DAT_KERNEL_shorten, swept ? w->pass.last - w->pass.first : soft_in_pass(w), NULL, 0);
    }
    launch(w, DAT_KERNEL_latch, 1, NULL, DAT_LATCH_LOCKS);
    w->gate = outer_gate;
}

static int32_t most_lock_rounds(const writer *w) {
    if (w->kind == LEG_CORRECTION) return 1;
    if (w->world->def.lock_rounds > 0) return w->world->def.lock_rounds;
    return w->pass.method == DAT_METHOD_SWEPT ? 32 : 8;
}

void dat_write_leg(writer *w) {
    dat_method method = w->pass.method;
    if (w->pass.first == w->pass.last) return;
    if (has_ball(method) || method == DAT_METHOD_SWEPT) launch_on_rigid(w, DAT_KERNEL_limit_rigid_by_ball, 0);
    launch_on_rigid(w, DAT_KERNEL_propose_rigid, w->kind == LEG_WISH);
    if (method == DAT_METHOD_CCD) {
        stop_at_first_impact(w);
    } else if (method == DAT_METHOD_SWEPT) {
        dat_write_swept_search(w);
        lock_in_rounds(w, most_lock_rounds(w));
    } else {
        launch_on_soft(w, dat_method_projects(method) ? DAT_KERNEL_project : DAT_KERNEL_truncate, 0);
        if (has_ball(method)) launch_on_rigid(w, DAT_KERNEL_limit_rigid_by_planes, 0);
        launch_on_rigid(w, DAT_KERNEL_end_rigid, 0);
        if (has_ball(method) && tet_groups_in_pass(w) > 0) lock_in_rounds(w, most_lock_rounds(w));
    }
    launch(w, DAT_KERNEL_accept, groups_for(w->pass.last - w->pass.first), NULL, w->kind == LEG_WISH);
    if (w->pass.last > w->sim->soft_count) launch_on_poses(w, DAT_KERNEL_advance_rigid);
}
