// Rigid bodies, whose vertices move on arcs.
#include "geometry/arc.h"
#include "rig.h"

#include <stdlib.h>

static dvec moved(const dat_rigid_motion *motion, dvec point, double t) {
    dvec center = rig_get(motion->center, 0), turn = rig_get(motion->turn, 0), arm = dvec_sub(point, center);
    double angle = dvec_length(turn);
    rig_frame frame = rig_turned(rig_at(0, 0, 0), dvec_scale(turn, angle > 0 ? 1 / angle : 0), t * angle);
    return dvec_add(dvec_add_scaled(center, rig_get(motion->shift, 0), t),
                    rig_direction_in(&frame, arm.x, arm.y, arm.z));
}

static dat_rigid_motion random_motion(rig_random *random, dvec center, double shift, double turn) {
    dat_rigid_motion motion;
    rig_put(motion.center, 0, center);
    rig_put(motion.shift, 0, dvec_scale(rig_direction(random), rig_uniform(random, 0, shift)));
    rig_put(motion.turn, 0, dvec_scale(rig_direction(random), rig_uniform(random, 0, turn)));
    return motion;
}

static void enclosures_stop_at_the_first_crossing_that_sampling_finds(void **state) {
    (void)state;
    rig_random random = 2;
    int cut = 0;
    for (int trial = 0; trial < 300; trial++) {
        dat_rigid_motion motion = random_motion(&random, rig_direction(&random), 1, 6.28);
        dat_arc arc = rigid_arc(&motion, dvec_make(0, 0, 0));
        dvec away = rig_direction(&random), strayed = dvec_scale(rig_direction(&random), 0.2);
        double room = rig_uniform(&random, 0, 1.2), radius = 0.2 + room, by_plane = 1, by_ball = 1;
        for (int sample = 2000; sample >= 0; sample--) {
            dvec offset = moved(&motion, dvec_make(0, 0, 0), sample / 2000.0);
            if (-dvec_dot(away, offset) > room) by_plane = sample / 2000.0;
            if (dvec_length(dvec_add(strayed, offset)) > radius) by_ball = sample / 2000.0;
        }
        assert_between(share_before_plane(&arc, away, room, 1), by_plane - 1e-3, by_plane);
        assert_between(fmin(share_within_radius(&arc, strayed, radius), 1), by_ball - 1e-3, by_ball);
        cut += by_plane < 1;
    }
    assert_in_range(cut, 50, 250);
}

// A bar of half-length 0.5 about the origin turns in the plane z = 0, toward a wall at x = wall. Returns its t.
static double swing_bar(dat_method method, double from_degrees, double by_degrees, double wall) {
    rig r = rig_make();
    rig_frame frame = rig_turned(rig_at(0, 0, 0), dvec_make(0, 0, 1), from_degrees * M_PI / 180);
    float bar[9] = {0, 0, 0, 0, 0, 0, 0, 0, 0.01f};
    rig_put(bar, 0, rig_direction_in(&frame, 0.5, 0, 0));
    rig_put(bar, 1, rig_direction_in(&frame, -0.5, 0, 0));
    rig_add_mesh(&r, bar, 3, (int32_t[]){0, 1, 2}, 1);
    float x = (float)wall;
    rig_add_mesh(&r, (float[]){x, -20, -10, x, 20, -10, x, 0, 20}, 3, (int32_t[]){0, 1, 2}, 1);
    rig_lay_out(&r);
    dat_truncator_def def = rig_truncator_def(&r, method, 5);
    def.gamma = 0.99f, def.rigid_count = 2, def.vertex_rigids = r.mesh.vertex_bodies;
    dat_rigid_motion motions[2] = {{.turn = {0, 0, (float)(by_degrees * M_PI / 180)}}, {{0}, {0}, {0}}};
    float shares[2];
    rig_truncate(&r, &def, (dat_leg){.displacements = r.scratch, .motions = motions, .rigid_shares = shares});
    assert_near(dvec_length(dvec_sub(rig_get(r.x, 0), moved(motions, rig_get(bar, 0), shares[0]))), 0, 1e-7);
    rig_free(&r);
    return shares[0];
}

static void a_turning_bar_does_not_tunnel(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) {
        bool none = method == DAT_METHOD_NONE;
        assert_between(swing_bar(method, -60, 120, 0.4), none ? 1 : 0.05, none ? 1 : 0.1928);
        // The tip is past this wall only within 3.6 degrees of the x axis: between samples at every eighth of the leg.
        assert_between(swing_bar(method, -52.5, 120, 0.499), none ? 1 : 0.05, none ? 1 : (52.5 - 3.62) / 120);
    }
    assert_true(swing_bar(DAT_METHOD_CCD, -52.5, 120, 0.501) == 1);
    assert_near(swing_bar(DAT_METHOD_CCD, -60, 120, 0.4), 0.99 * 0.19275, 1e-3);
}

// A quarter of the triangles are not rigid, and move straight.
static void tumbling_soups_are_clean_all_along_their_arcs(void **state) {
    (void)state;
    enum { BODIES = 27, VERTICES = 3 * BODIES };
    for (dat_method method = 0; dat_method_name(method); method++) {
        rig r = rig_make();
        rig_add_soup(&r, 3, rig_at(0, 0, 0));
        rig_lay_out(&r);
        int32_t rigids[VERTICES];
        for (int32_t v = 0; v < VERTICES; v++) rigids[v] = v / 3 % 4 ? v / 3 : -1;
        dat_truncator_def def = rig_truncator_def(&r, method, 2);
        def.gamma = 0.99f, def.rigid_count = BODIES, def.vertex_rigids = rigids;
        int64_t violations = 0;
        double kept = 0;
        for (int leg = 0; leg < 12; leg++) {
            dat_rigid_motion motions[BODIES];
            float shares[BODIES], *start = rig_copy(&r, r.x), pose[3 * VERTICES];
            for (int32_t body = 0; body < BODIES; body++)
                motions[body] = random_motion(&r.random, rig_mean(r.x, 3 * body, 3), 0.6, 6);
            for (int32_t v = 0; v < VERTICES; v++) rig_put(r.scratch, v, dvec_scale(rig_direction(&r.random), 0.3));
            rig_truncate(&r, &def, (dat_leg){.displacements = r.scratch, .motions = motions, .rigid_shares = shares});
            for (int sample = 1; sample <= 20; sample++) {
                for (int32_t v = 0; v < VERTICES; v++) {
                    dvec from = rig_get(start, v), chord = dvec_sub(rig_get(r.x, v), from);
                    rig_put(pose, v,
                            rigids[v] < 0 ? dvec_add_scaled(from, chord, sample / 20.0)
                                          : moved(&motions[v / 3], from, shares[v / 3] * (sample / 20.0)));
                }
                dat_audit_result result;
                assert_true(dat_audit_frame(&r.mesh, pose, &result));
                violations += result.violations;
            }
            for (int i = 0; i < 3 * VERTICES; i++) assert_near(pose[i], r.x[i], 1e-6);
            kept += shares[1];
            free(start);
        }
        assert_int_equal(violations > 0, method == DAT_METHOD_NONE);
        assert_true(kept > 0.05);
        rig_free(&r);
    }
}

static void pairs_within_a_rigid_body_are_left_out(void **state) {
    (void)state;
    rig r = rig_make();
    rig_add_sheet(&r, 3, 3, 0.1, rig_at(0, 0, 0));
    rig_add_sheet(&r, 3, 3, 0.1, rig_at(0, 0, 1e-6));
    rig_lay_out(&r);
    dat_truncator_def def = rig_truncator_def(&r, DAT_METHOD_PLANAR, 1);
    def.rigid_count = 1, def.vertex_rigids = (int32_t[18]){0};
    float share;
    rig_truncate(
        &r, &def,
        (dat_leg){.displacements = r.scratch, .motions = &(dat_rigid_motion){.turn = {2}}, .rigid_shares = &share});
    assert_true(share == 1);
    rig_free(&r);
}

// A ceiling stops it at three quarters of the turn, in the same round in which three studs stop a wall that was making
// way for it.
static void a_nearly_full_turn_that_is_cut_short_still_clears_a_wall(void **state) {
    (void)state;
    rig r = rig_make();
    rig_frame wall = {
        {0, 0, 0}, {{0.01 * M_SQRT1_2, 0.01 * M_SQRT1_2, 0}, {0, 0, 0.01}, {-0.01 * M_SQRT1_2, 0.01 * M_SQRT1_2, 0}}};
    const double shape[3][2] = {{-8, -5}, {8, -5}, {0, 9}};
    rig_add_mesh(&r, (float[]){0.01f, 0, 0, 0.0099f, 0, 2e-5f, 0.00995f, 5e-5f, -5e-5f}, 3, (int32_t[]){0, 1, 2}, 1);
    rig_add_mesh(&r, (float[]){0.016f, 0.01f, 0.0093f, 0.016f, -0.016f, 0.0093f, -0.002f, -0.006f, 0.0093f}, 3,
                 (int32_t[]){0, 1, 2}, 1);
    for (int stud = -1; stud < 3; stud++) {
        float corners[9];
        for (int k = 0; k < 3; k++)
            rig_put(corners, k,
                    stud < 0 ? rig_direction_in(&wall, shape[k][0], shape[k][1], 0.9)
                             : rig_direction_in(&wall, shape[stud][0] + 0.05 * shape[k][0],
                                                shape[stud][1] + 0.05 * shape[k][1], 0.91));
        rig_add_mesh(&r, corners, 3, (int32_t[]){0, 1, 2}, 1);
    }
    rig_lay_out(&r);
    for (int32_t v = 6; v < 9; v++) rig_put(r.scratch, v, wall.axes[2]);
    dat_truncator_def def = rig_truncator_def(&r, DAT_METHOD_SWEPT, 0.00375f);
    def.rigid_count = 2, def.vertex_rigids = (int32_t[]){0, 0, 0, 1, 1, 1, -1, -1, -1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    dat_rigid_motion motions[2] = {{.shift = {0, 0, 0.01f}, .turn = {0, 0, 6.28f}}};
    float shares[2];
    rig_truncate(&r, &def, (dat_leg){.displacements = r.scratch, .motions = motions, .rigid_shares = shares});
    assert_between(shares[0], 0.1, 1);
    for (int i = 0; i <= 1000; i++)
        assert_true(dvec_dot(wall.axes[2], dvec_sub(rig_get(r.x, 6), moved(motions, dvec_make(0.01, 0, 0),
                                                                           shares[0] * i / 1000.0))) > 0);
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(enclosures_stop_at_the_first_crossing_that_sampling_finds),
        cmocka_unit_test(a_turning_bar_does_not_tunnel),
        cmocka_unit_test(tumbling_soups_are_clean_all_along_their_arcs),
        cmocka_unit_test(pairs_within_a_rigid_body_are_left_out),
        cmocka_unit_test(a_nearly_full_turn_that_is_cut_short_still_clears_a_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
