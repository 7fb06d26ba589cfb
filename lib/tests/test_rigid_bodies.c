// Free rigid bodies against theory.
#include "rig.h"

#include <float.h>

static rig rigid_rig(float density) {
    rig r = rig_make();
    r.body.type = DAT_BODY_RIGID, r.body.density = density;
    return r;
}

static void mass_and_inertia_come_from_the_mesh(void **state) {
    (void)state;
    rig r = rigid_rig(500);
    rig_frame frame = rig_turned(rig_at(1, -2, 0.5), dvec_make(0.6, 0, 0.8), 1);
    rig_put(r.body.angular_velocity, 0, rig_direction_in(&frame, 1, 2, 3));
    rig_add_block(&r, 1, 2, 3, dvec_make(0.1, 0.2, 0.3), frame);
    rig_start(&r);
    dat_body_stats box = rig_body_stats(&r, 0);
    assert_near(box.mass, 3, 1e-5);
    assert_near(dvec_length(dvec_sub(dvec_at(box.center), frame.origin)), 0, 1e-6);
    dvec expected = rig_direction_in(&frame, 0.13 / 4, 2 * 0.10 / 4, 3 * 0.05 / 4);
    assert_near(dvec_length(dvec_sub(dvec_at(box.angular_momentum), expected)), 0, 1e-6);
    assert_near(rig_stats(&r).kinetic_energy, (0.13 + 4 * 0.10 + 9 * 0.05) / 8, 1e-5);
    rig_free(&r);
}

static void a_mesh_that_holds_no_volume_is_refused(void **state) {
    (void)state;
    rig r = rigid_rig(500);
    r.body.positions = (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, r.body.vertex_count = 4;
    r.body.triangles = (int32_t[]){0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 2, 3}, r.body.triangle_count = 3;
    assert_refused(dat_scene_add_body(r.scene, &r.body), DAT_ERR_ARGUMENT, "end at the edge from vertex 1 to 2");
    r.body.triangles = (int32_t[]){0, 1, 2, 0, 2, 1}, r.body.triangle_count = 2;
    assert_refused(dat_scene_add_body(r.scene, &r.body), DAT_ERR_ARGUMENT, "no volume");
    r.body.triangles = (int32_t[]){0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2}, r.body.triangle_count = 4; // All inward.
    rig_add_mesh(&r, r.body.positions, 4, r.body.triangles, 4);
    rig_start(&r);
    assert_near(rig_body_stats(&r, 0).mass, 500.0 / 6, 1e-9);
    rig_free(&r);
}

static void a_one_sided_surface_is_refused(void **state) {
    (void)state;
    rig r = rigid_rig(500);
    r.body.positions = (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 2, 3, 3, 1, 2}, r.body.vertex_count = 6;
    r.body.triangles =
        (int32_t[]){0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0, 5, 1, 1, 2, 4, 2, 3, 5, 3, 4, 1, 4, 5, 2, 5, 1, 3};
    r.body.triangle_count = 10; // The projective plane.
    assert_refused(dat_scene_add_body(r.scene, &r.body), DAT_ERR_ARGUMENT, "cannot all be wound one way");
    rig_free(&r);
}

// A hollow cube with a smaller one loose inside; and a fourth outside, which shares an edge with it.
static void mass_and_inertia_are_those_of_the_space_filled_however_it_is_wound(void **state) {
    (void)state;
    static const double sides[] = {0.1, 0.08, 0.02, 0.1}, filled[] = {1, -1, 1, 1}, offsets[] = {0, 0, 0, 0.1};
    static const int32_t quads[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    double mass = 0, moment = 0, inertia = 0; // Along x and along y; about z
    float x[4 * 8 * 3];
    for (int cube = 0; cube < 4; cube++) {
        double side = sides[cube], at = offsets[cube], own = 1000 * filled[cube] * pow(side, 3);
        mass += own, moment += own * at, inertia += own * (side * side / 6 + 2 * at * at);
        for (int v = 0; v < 8; v++)
            rig_put(x, 8 * cube + v,
                    dvec_make(at + side * ((v & 1) - 0.5), at + side * ((v >> 1 & 1) - 0.5), side * ((v >> 2) - 0.5)));
    }
    inertia -= 2 * moment * moment / mass;
    for (int trial = 0; trial < 24; trial++) {
        rig r = rigid_rig(1000);
        r.random = (uint64_t)trial, r.body.angular_velocity[2] = 1;
        int32_t triangles[48][3];
        for (int t = 0; t < 48; t++) {
            bool flipped = trial < 16 ? trial >> t / 12 & 1 : rig_uniform(&r.random, 0, 1) < 0.5;
            for (int k = 0; k < 3; k++) {
                int32_t v = 8 * (t / 12) + quads[t / 2 % 6][k ? t % 2 + k : 0];
                triangles[t][flipped ? 2 - k : k] = v == 24 ? 3 : v == 28 ? 7 : v;
            }
        }
        rig_add_mesh(&r, x, 32, (const int32_t *)triangles, 48);
        rig_start(&r);
        dat_body_stats body = rig_body_stats(&r, 0);
        assert_near(body.mass, 0.488 + 0.008 + 1, 1e-6);
        assert_near(body.center[0], moment / mass, 1e-7);
        assert_near(body.angular_momentum[2], inertia, 1e-8);
        rig_free(&r);
    }
}

// About its middle axis it tumbles, so its angular velocity changes all the time.
static void a_tumbling_body_keeps_its_angular_momentum_energy_and_shape(void **state) {
    (void)state;
    rig r = rigid_rig(500);
    r.def.gravity[2] = 0, r.def.query_radius = 0.02f, r.def.iterations = 2;
    r.body.angular_velocity[0] = 0.3f, r.body.angular_velocity[1] = 15, r.body.velocity[0] = 0.1f;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.1, 0.2, 0.3), rig_at(0, 0, 1));
    rig_start(&r);
    dat_body_stats first = rig_body_stats(&r, 0);
    double least_upright = 1;
    for (int step = 0; step < 1200; step++) {
        rig_step(&r, 1);
        double upright = (r.x[3 * 2 + 1] - r.x[1]) / 0.2;
        assert_between(upright, -1.001, 1.001);
        least_upright = fmin(least_upright, upright);
    }
    dat_body_stats last = rig_body_stats(&r, 0);
    assert_between(least_upright, -1.001, -0.95);
    assert_near(dvec_length(dvec_sub(dvec_at(last.angular_momentum), dvec_at(first.angular_momentum))), 0,
                1e-5 * first.angular_momentum[1]);
    assert_near(last.kinetic_energy, first.kinetic_energy, 1e-4 * first.kinetic_energy);
    assert_near(last.center[0], 0.2, 1e-5);
    assert_near(dvec_length(dvec_between(r.x, 0, 7)), sqrt(0.14), 3e-7);
    rig_free(&r);
}

// Five sevenths holds for a point of contact that loses nothing, so the contact is stiff and undamped.
static void a_ball_rolls_down_a_slope_at_five_sevenths(void **state) {
    (void)state;
    skip_if_sanitized();
    const double slope = 0.3, radius = 0.05;
    for (int rough = 0; rough < 2; rough++) {
        rig r = rigid_rig(1000);
        r.def.friction = rough ? 0.6f : 0, r.def.friction_speed = 1e-3f, r.def.contact_stiffness = 2000;
        r.def.iterations = 5, r.def.query_radius = 0.006f;
        rig_put(r.def.gravity, 0, dvec_make(9.81 * sin(slope), 0, -9.81 * cos(slope)));
        rig_add_ball(&r, 16, radius, rig_at(0, 0, radius + 0.002));
        rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
        rig_start(&r);
        rig_step(&r, 180);
        dat_body_stats ball = rig_body_stats(&r, 0);
        double expected = (rough ? 5.0 / 7 : 1) * 9.81 * sin(slope) * 0.3;
        // Rolling over facets can only lose energy. Without friction nothing but gravity acts along the slope.
        assert_between(ball.velocity[0] / expected, rough ? 0.98 : 0.9999, 1.0001);
        assert_near(ball.angular_velocity[1] * radius, rough * ball.velocity[0], 0.01 * expected);
        assert_true(ball.contacts[DAT_BODY_PLANE] > 0 && ball.nearest_body == 1);
        assert_true(rig_is_clean(&r));
        rig_free(&r);
    }
}

// Only a converged step keeps momentum. Two rigid bodies step at once, so a sweep removes just a fifth of their error.
static void colliding_bodies_keep_their_momentum(void **state) {
    (void)state;
    enum { RIGID, SOFT, STIFF };
    const struct {
        int32_t target, iterations;
        double error;
    } cases[] = {{RIGID, 30, 1e-3}, {SOFT, 10, 2e-3}, {STIFF, 10, 0.02}, {STIFF, 30, 1e-3}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int32_t target = cases[i].target;
        rig r = rigid_rig(800);
        r.def.gravity[2] = 0, r.def.contact_stiffness = 500, r.def.friction = 0.3f;
        r.def.iterations = cases[i].iterations, r.body.velocity[0] = 0.5f;
        rig_add_block(&r, 2, 2, 2, dvec_make(0.05, 0.05, 0.05),
                      rig_turned(rig_at(-0.065, 0.01, 0), dvec_make(0, 0.6, 0.8), 0.2));
        if (target != RIGID) rig_use_solid(&r, 1000, target == SOFT ? 1e4f : 1e8f, 2e4f);
        r.body.velocity[0] = 0, r.body.stiff = target == STIFF;
        rig_add_block(&r, 4, 4, 4, dvec_make(0.06, 0.06, 0.06), rig_at(0, 0, 0));
        rig_start(&r);
        dat_world_stats before = rig_stats(&r);
        assert_int_equal(rig_body_stats(&r, 0).nearest_body, -1); // Or the contact would start with energy of its own.
        rig_step(&r, 90);
        dat_world_stats after = rig_stats(&r);
        assert_near(dvec_length(dvec_sub(dvec_at(after.momentum), dvec_at(before.momentum))), 0,
                    cases[i].error * before.momentum[0]);
        assert_between(rig_body_stats(&r, 1).velocity[0], 0.12, 0.4);
        assert_between(after.kinetic_energy + after.potential_energy, 0, before.kinetic_energy);
        assert_true(rig_is_clean(&r));
        rig_free(&r);
    }
}

// Its ends move ten times its thickness in a step, and the sheets' cells are as long as it is.
static void a_thin_fast_spinning_rod_stays_between_two_coarse_sheets(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) {
        rig r = rigid_rig(8000);
        r.def.method = method, r.def.gravity[2] = 0, r.def.query_radius = 0.06f, r.def.contact_stiffness = 5;
        r.body.angular_velocity[1] = 60, r.body.angular_velocity[2] = 100;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.2, 0.002, 0.002), rig_at(0.01, 0.02, 0));
        r.body.type = DAT_BODY_CLOTH, r.body.density = 1, r.body.mu = r.body.lambda = 1000;
        for (int body = 1; body < 3; body++) {
            rig_add_sheet(&r, 4, 4, 0.2, rig_at(0, 0, body == 1 ? -0.02 : 0.02));
            rig_pin(&r, rig_still_pins(body), 0, 4);
            rig_pin(&r, rig_still_pins(body), 12, 4);
        }
        rig_start(&r);
        rig_audit_legs(&r);
        double nearest = 1, turned = 0;
        for (int step = 0; step < 30; step++) {
            rig_step(&r, 1);
            double distance = rig_stats(&r).min_distance;
            assert_between(distance, method == DAT_METHOD_NONE ? 0 : DBL_MIN, r.def.query_radius);
            nearest = fmin(nearest, distance);
            turned += dvec_length(dvec_at(rig_body_stats(&r, 0).angular_velocity)) / 600;
        }
        assert_int_equal(rig_is_clean(&r), method != DAT_METHOD_NONE);
        assert_true(nearest < r.def.contact_radius);
        assert_between(turned, 0.2, DBL_MAX);
        rig_free(&r);
    }
}

static void a_fast_thin_rod_gains_no_energy(void **state) {
    (void)state;
    for (int seed = 0; seed < 8; seed++) {
        rig r = rigid_rig(8000);
        r.random = (uint64_t)seed, r.def.gravity[2] = 0, r.def.iterations = 2;
        r.def.method = seed % 2 ? DAT_METHOD_SWEPT : DAT_METHOD_PLANAR;
        rig_put(r.body.angular_velocity, 0, dvec_scale(rig_direction(&r.random), 1200));
        rig_add_block(&r, 1, 1, 1, dvec_make(0.2, 0.002, 0.004),
                      rig_turned(rig_at(0, 0, 0), rig_direction(&r.random), 1));
        rig_start(&r);
        double first = rig_stats(&r).kinetic_energy, cap = r.def.gamma * r.def.query_radius / (2 * r.def.dt);
        for (int step = 0; step < 200; step++) {
            rig_step(&r, 1);
            dat_world_stats stats = rig_stats(&r);
            assert_between(stats.kinetic_energy, seed % 2 ? 0.999 * first : 0, 1.001 * first);
            // Its ends cross one ball in the prediction, and at most one more in the sweeps.
            if (r.def.method == DAT_METHOD_PLANAR) assert_between(stats.max_speed / cap, 1, 2.001);
        }
        r.def.dt *= 2;
        dat_world *refused;
        assert_refused(dat_world_create(&r.def, r.scene, &refused), DAT_ERR_ARGUMENT, "would turn by 4 rad");
        rig_free(&r);
    }
}

static void truncation_alone_keeps_a_spinning_body_over_a_plane(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) {
        rig r = rigid_rig(1000);
        r.def.method = method, r.def.contact_stiffness = 0;
        r.body.velocity[2] = -0.5f, r.body.angular_velocity[0] = 5;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.1, 0.1, 0.1), rig_at(0, 0, 0.055));
        rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
        rig_start(&r);
        rig_audit_legs(&r);
        rig_step(&r, 12);
        assert_int_equal(rig_is_clean(&r), method != DAT_METHOD_NONE);
        assert_between(r.x[2], -1, 1e-4);
        rig_free(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mass_and_inertia_come_from_the_mesh),
        cmocka_unit_test(a_mesh_that_holds_no_volume_is_refused),
        cmocka_unit_test(a_one_sided_surface_is_refused),
        cmocka_unit_test(mass_and_inertia_are_those_of_the_space_filled_however_it_is_wound),
        cmocka_unit_test(a_tumbling_body_keeps_its_angular_momentum_energy_and_shape),
        cmocka_unit_test(a_ball_rolls_down_a_slope_at_five_sevenths),
        cmocka_unit_test(colliding_bodies_keep_their_momentum),
        cmocka_unit_test(a_thin_fast_spinning_rod_stays_between_two_coarse_sheets),
        cmocka_unit_test(a_fast_thin_rod_gains_no_energy),
        cmocka_unit_test(truncation_alone_keeps_a_spinning_body_over_a_plane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
