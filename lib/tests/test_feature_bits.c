// Animation, garments and joints give the same bits on every back end, and resume to them.
#include "rig_features.h"

#include <stdlib.h>

enum { STEPS = 4 };

static void *snapshot_of(rig *r) {
    void *snapshot = malloc(dat_world_snapshot_size(r->world));
    assert_ok(dat_world_snapshot(r->world, snapshot));
    return snapshot;
}

static void take_steps(rig *r, int first, int last) {
    for (int step = first; step < last; step++) rig_steer_feature_medley(r, step), rig_step(r, 1);
}

static void assert_ends_as(rig *r, const void *expected) {
    void *found = snapshot_of(r);
    assert_memory_equal(found, expected, dat_world_snapshot_size(r->world));
    free(found);
}

static void threads_and_back_ends_agree(void **state) {
    rig r = rig_make_for(state);
    rig_add_feature_medley(&r);
    rig_start(&r);
    take_steps(&r, 0, 2);
    dat_body_stats wall = rig_body_stats(&r, 2);
    take_steps(&r, 2, STEPS);
    void *expected = snapshot_of(&r);
    dat_body_stats plane = rig_body_stats(&r, 1);
    assert_between(rig_body_stats(&r, 0).lag, 1e-3, 1);
    assert_between(wall.force[1], 1e-6, 10);
    assert_between(plane.force[2], -1e4, -1e-6);
    for (int checked = 0; checked < 2; checked++) {
        r.def.backend = checked ? DAT_BACKEND_CHECKED : DAT_BACKEND_CPU, r.def.threads = checked ? 1 : 3;
        r.def.list_capacity = 8;
        rig_start(&r);
        for (int step = 0; step < STEPS; step++) {
            take_steps(&r, step, step + 1);
            dat_body_stats found = rig_body_stats(&r, 2);
            if (step == 1) assert_memory_equal(found.torque, wall.torque, sizeof wall.torque);
        }
        assert_ends_as(&r, expected);
        assert_memory_equal(rig_body_stats(&r, 1).torque, plane.torque, sizeof plane.torque);
    }
    free(expected);
    rig_free(&r);
}

// It is taken during the pinch, once the next step has been steered.
static void a_snapshot_keeps_what_the_caller_has_asked_for(void **state) {
    rig r = rig_make_for(state);
    rig_add_feature_medley(&r);
    rig_start(&r);
    take_steps(&r, 0, STEPS - 2);
    rig_steer_feature_medley(&r, STEPS - 2);
    double lag = rig_stats(&r).pin_lag;
    void *middle = snapshot_of(&r);
    take_steps(&r, STEPS - 2, STEPS);
    void *expected = snapshot_of(&r);
    rig_start(&r);
    assert_ok(dat_world_restore(r.world, middle, dat_world_snapshot_size(r.world)));
    assert_true(lag > 0 && rig_stats(&r).pin_lag == lag);
    rig_step(&r, 1);
    take_steps(&r, STEPS - 1, STEPS);
    assert_ends_as(&r, expected);
    free(middle), free(expected);
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_BOTH_SOLVERS(threads_and_back_ends_agree),
        UNDER_BOTH_SOLVERS(a_snapshot_keeps_what_the_caller_has_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
