// The converged solver where a step does not resolve the motion, or the scene has no one scale.
#include "rig.h"

#define G 9.81

static rig over_a_floor(dat_integrator integrator, double dt, float friction) {
    rig r = rig_make();
    r.def.solver = DAT_SOLVER_CONVERGED, r.def.integrator = integrator, r.def.dt = dt, r.def.friction = friction;
    rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
    r.body.type = DAT_BODY_RIGID, r.body.density = 1000;
    return r;
}

static double energy_of(rig *r) { return rig_stats(r).kinetic_energy + rig_stats(r).potential_energy; }

static void step_without_gain(rig *r, int steps) {
    double start = energy_of(r);
    for (int step = 0; step < steps; step++) {
        rig_step(r, 1);
        assert_between(energy_of(r), 0, start * (1 + 1e-4));
    }
}

static void bdf2_throws_nothing_back_faster_than_it_came(void **state) {
    (void)state;
    for (int quarter = 0; quarter < 4; quarter++) {
        rig r = over_a_floor(DAT_INTEGRATOR_BDF2, 1 / 600.0, 0.5f);
        r.body.velocity[2] = -10, r.def.contact_damping = quarter % 2 ? 0.1f : 0;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.1, 0.1, 0.1), rig_at(0, 0, 0.1025 + quarter * 10 * r.def.dt / 4));
        rig_start(&r);
        step_without_gain(&r, 12);
        rig_free(&r);
    }
}

// It rests on its corners, and turns 2.5 rad in a step.
static void a_fast_top_brakes_as_coulomb_says(void **state) {
    (void)state;
    for (dat_integrator integrator = 0; integrator < 2; integrator++) {
        rig r = over_a_floor(integrator, 1 / 600.0, 0.2f);
        r.body.angular_velocity[2] = 1500;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.1, 0.1, 0.02), rig_at(0, 0, 0.0125));
        rig_start(&r);
        rig_step(&r, 10);
        double before = rig_body_stats(&r, 1).angular_velocity[2];
        rig_step(&r, 30);
        double braking = (before - rig_body_stats(&r, 1).angular_velocity[2]) / (30 * r.def.dt);
        assert_near(braking / (0.2 * G * 0.05 * M_SQRT2 / (0.02 / 12)), 1, 0.03);
        assert_true(rig_stats(&r).halvings > 0);
        rig_free(&r);
    }
}

static void a_ball_gains_nothing_as_it_rolls_from_corner_to_corner(void **state) {
    (void)state;
    for (int pace = 1; pace <= 4; pace++) {
        rig r = over_a_floor(DAT_INTEGRATOR_EULER, 1 / 30.0, 0.5f);
        r.body.velocity[0] = 0.08f * (float)pace, r.body.angular_velocity[1] = r.body.velocity[0] / 0.03f;
        rig_add_ball(&r, 6, 0.03, rig_at(0, 0, 0.0325));
        rig_start(&r);
        step_without_gain(&r, 30);
        rig_free(&r);
    }
}

static void a_box_that_lands_flat_does_not_turn(void **state) {
    (void)state;
    rig r = over_a_floor(DAT_INTEGRATOR_BDF2, 1e-4, 0);
    r.body.velocity[2] = -2;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.1, 0.07, 0.05), rig_at(0, 0, 0.028));
    rig_start(&r);
    rig_step(&r, 30);
    assert_true(rig_body_stats(&r, 1).velocity[2] > -0.1);
    assert_between(dvec_length(dvec_at(rig_body_stats(&r, 1).angular_velocity)), 0, 1e-3);
    rig_free(&r);
}

// Its gap at the start is its radius with the wall too, where floats are 0.1 um apart.
static void a_box_that_starts_a_micron_over_the_floor_can_hit_a_wall(void **state) {
    (void)state;
    rig r = over_a_floor(DAT_INTEGRATOR_EULER, 1 / 600.0, 0);
    r.body.velocity[0] = 3;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.1, 0.1, 0.1), rig_at(1.9, 0, 0.050001));
    rig_add_plane(&r, dvec_make(2, 0, 0), dvec_make(-1, 0, 0));
    rig_start(&r);
    rig_step(&r, 20);
    assert_near(rig_body_stats(&r, 1).velocity[0], 0, 0.03);
    assert_near(rig_body_stats(&r, 1).center[2], 0.05, 1e-4);
    rig_free(&r);
}

// The radius is a thousand times its clearance.
static void a_box_in_a_tight_slot_is_not_squeezed(void **state) {
    (void)state;
    rig r = over_a_floor(DAT_INTEGRATOR_EULER, 0.01, 0.5f);
    r.def.contact_radius = 0.1f, r.def.query_radius = 0.15f, r.def.gravity[2] = 0, r.body.velocity[0] = 1;
    rig_add_block(&r, 1, 1, 1, dvec_make(1, 1, 1), rig_at(0, 0, 0.5001));
    rig_add_plane(&r, dvec_make(0, 0, 1.0002), dvec_make(0, 0, -1));
    rig_start(&r);
    rig_step(&r, 5);
    assert_near(rig_body_stats(&r, 1).velocity[0], 1, 1e-4);
    rig_free(&r);
}

static void a_distant_body_of_another_size_changes_nothing(void **state) {
    (void)state;
    const double distances[] = {0, 2, 100, 1000}, sizes[] = {0.004, 0.1};
    for (int i = 0; i < 2; i++) {
        double alone = 0, size = sizes[i], other = sizes[1 - i];
        for (int k = 0; k < 4; k++) {
            rig r = over_a_floor(DAT_INTEGRATOR_EULER, 0.01, 0.5f);
            rig_add_block(&r, 1, 1, 1, dvec_make(size, size, size), rig_at(0, 0, size / 2 + 0.003));
            if (k > 0) rig_add_block(&r, 1, 1, 1, dvec_make(other, other, other), rig_at(distances[k], 0, 1));
            rig_start(&r);
            rig_step(&r, 10);
            if (k == 0) alone = rig_body_stats(&r, 1).center[2];
            assert_near(rig_body_stats(&r, 1).center[2], alone, 1e-7);
            rig_free(&r);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bdf2_throws_nothing_back_faster_than_it_came),
        cmocka_unit_test(a_fast_top_brakes_as_coulomb_says),
        cmocka_unit_test(a_ball_gains_nothing_as_it_rolls_from_corner_to_corner),
        cmocka_unit_test(a_box_that_lands_flat_does_not_turn),
        cmocka_unit_test(a_box_that_starts_a_micron_over_the_floor_can_hit_a_wall),
        cmocka_unit_test(a_box_in_a_tight_slot_is_not_squeezed),
        cmocka_unit_test(a_distant_body_of_another_size_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
