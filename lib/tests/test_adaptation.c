// The query radius that follows the speed.
#include "rig.h"

#include <stdlib.h>

static rig flying_sheet(float speed) {
    rig r = rig_make();
    r.def.adapt_query_radius = 1, r.def.gravity[2] = 0, r.def.iterations = 2, r.body.velocity[2] = speed;
    rig_add_sheet(&r, 3, 3, 0.2, rig_at(0, 0, 0));
    return r;
}

static void a_sheet_keeps_its_speed_with_a_radius_that_just_allows_it(void **state) {
    (void)state;
    static const float SPEEDS[] = {0.5f, 1, 2.4f, 12};
    for (size_t i = 0; i < sizeof SPEEDS / sizeof *SPEEDS; i++) {
        rig r = flying_sheet(SPEEDS[i]);
        rig_start(&r);
        rig_step(&r, 10);
        dat_world_stats stats = rig_stats(&r);
        double needed = fmax(2 * SPEEDS[i] * r.def.dt / r.def.gamma, r.def.query_radius);
        assert_near(stats.max_speed / SPEEDS[i], 1, 1e-3);
        assert_between(stats.query_radius / needed, 1, 1.21);
        assert_int_equal(stats.capped_vertices, 0);
        rig_place(&r, r.x);
        rig_step(&r, 1);
        assert_true(rig_stats(&r).query_radius == r.def.query_radius);
        rig_free(&r);
    }
}

static void a_margin_may_round_to_nothing_until_the_radius_grows(void **state) {
    (void)state;
    rig r = flying_sheet(12);
    r.def.candidate_margin = 1e-43f;
    rig_start(&r);
    rig_step(&r, 2);
    assert_near(rig_stats(&r).max_speed, 12, 0.01);
    rig_free(&r);
}

static void the_radius_keeps_to_its_bounds(void **state) {
    (void)state;
    rig r = flying_sheet(12);
    r.def.max_query_radius = 0.005f;
    for (int32_t adapts = 0; adapts < 2; adapts++) {
        r.def.adapt_query_radius = adapts;
        rig_start(&r);
        rig_step(&r, 1);
        dat_world_stats stats = rig_stats(&r);
        assert_true(stats.query_radius == (adapts ? 0.005f : r.def.query_radius));
        assert_true(stats.capped_vertices == 9 && stats.max_speed < 3);
    }
    r.def.max_query_radius = 0.003f;
    assert_refused(dat_world_def_resolve(&r.def, r.scene), DAT_ERR_ARGUMENT, "expected at least query_radius");
    r.def.adapt_query_radius = 2;
    assert_refused(dat_world_def_resolve(&r.def, r.scene), DAT_ERR_ARGUMENT, "adapt_query_radius is 2");
    rig_free(&r);
}

// The fast sheet is far outside what the first detection looked at, and would pass in one leg.
static void a_collision_is_clean_and_goes_on_from_any_snapshot(void **state) {
    (void)state;
    enum { STEPS = 8 };
    FOR_EACH_SAFE_METHOD(method) {
        rig r = rig_make();
        r.def.method = method, r.def.adapt_query_radius = 1, r.def.iterations = 3;
        if (method == DAT_METHOD_DAP) r.def.solver = DAT_SOLVER_CONVERGED;
        r.roughness = 0.001, r.body.velocity[2] = -9;
        rig_add_sheet(&r, 3, 3, 0.03, rig_at(0.003, 0.002, 0.013));
        r.body.type = DAT_BODY_STATIC, r.body.velocity[2] = 0;
        rig_add_sheet(&r, 3, 3, 0.1, rig_at(0, 0, 0));
        rig_start(&r);
        rig_audit_legs(&r);
        char *snapshots[STEPS];
        double radii[STEPS];
        for (int step = 0; step < STEPS; step++)
            rig_step(&r, 1), snapshots[step] = rig_snapshot(&r), radii[step] = rig_stats(&r).query_radius;
        assert_true(rig_is_clean(&r) && rig_mean(r.x, 0, 9).z > 0);
        assert_true(radii[0] > 0.035 && radii[STEPS - 1] < radii[0]);

        r.def.backend = DAT_BACKEND_CHECKED;
        rig_start(&r);
        for (int step = STEPS - 2; step >= 0; step -= 3) {
            assert_ok(dat_world_restore(r.world, snapshots[step], dat_world_snapshot_size(r.world)));
            rig_step(&r, 1);
            rig_assert_state_is(&r, snapshots[step + 1]);
        }
        for (int step = 0; step < STEPS; step++) free(snapshots[step]);
        rig_free(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_keeps_its_speed_with_a_radius_that_just_allows_it),
        cmocka_unit_test(a_margin_may_round_to_nothing_until_the_radius_grows),
        cmocka_unit_test(the_radius_keeps_to_its_bounds),
        cmocka_unit_test(a_collision_is_clean_and_goes_on_from_any_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
