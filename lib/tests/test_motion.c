// Whole simulations against theory.
#include "rig.h"

#include <float.h>

static void damping_does_not_slow_a_fall(void **state) {
    (void)state;
    skip_if_sanitized();
    rig r = rig_make();
    r.def.query_radius = 0.05f, r.def.contact_damping = 1;
    r.body.membrane_damping = r.body.bending_damping = 1;
    rig_add_sheet(&r, 11, 11, 0.1, rig_at(0, 0, 0));
    rig_start(&r);
    rig_step(&r, 600);
    assert_near(rig_mean(r.x, 0, 121).z, -4.913, 0.005 * 4.913);
    dat_world_stats stats = rig_stats(&r);
    assert_near(stats.momentum[2], -0.2 * 9.81, 0.01);
    assert_near(stats.kinetic_energy, -stats.potential_energy, 0.05);
    assert_int_equal(stats.capped_vertices, 0);
    rig_free(&r);
}

static void the_radius_cap_is_reported_and_more_legs_lift_it(void **state) {
    (void)state;
    for (int32_t legs = 1; legs <= 8; legs += 7) {
        rig r = rig_make();
        r.def.predict_legs = legs, r.def.gravity[2] = 0, r.body.velocity[0] = 5;
        rig_add_sheet(&r, 4, 4, 0.02, rig_at(0, 0, 0));
        rig_start(&r);
        rig_step(&r, 10);
        assert_int_equal(rig_stats(&r).capped_vertices, legs == 1 ? 16 : 0);
        assert_between(rig_mean_velocity(&r, 0, 16).x, legs == 1 ? 0.9 : 4.999, legs == 1 ? 2.9 : 5.001);
        rig_free(&r);
    }
}

// Returns the patch's speed down the slope after 0.1 s and after 0.3 s.
static void slide_down(double degrees, bool on_mesh, double speeds[2]) {
    rig r = rig_make();
    r.def.friction = 0.5f;
    rig_frame slope = rig_turned(rig_at(0, 0, 0), dvec_make(0, 1, 0), degrees * M_PI / 180), above = slope;
    above.origin = dvec_scale(slope.axes[2], 0.002499);
    rig_add_sheet(&r, 4, 4, 0.05, rig_turned(above, slope.axes[2], 0.2));
    r.body.type = DAT_BODY_STATIC;
    if (on_mesh) rig_add_sheet(&r, 4, 4, 0.2, slope);
    if (!on_mesh) rig_add_plane(&r, slope.origin, slope.axes[2]);
    rig_start(&r);
    for (int i = 0; i < 2; i++) {
        rig_step(&r, i ? 120 : 60);
        speeds[i] = dvec_dot(rig_mean_velocity(&r, 0, 16), slope.axes[0]);
    }
    rig_free(&r);
}

static void friction_follows_coulomb(void **state) {
    (void)state;
    for (int on_mesh = 0; on_mesh < 2; on_mesh++) {
        double speeds[2];
        slide_down(35, on_mesh, speeds);
        assert_near((speeds[1] - speeds[0]) / 0.2, 1.609, 0.03 * 1.609);
        // The smoothed law creeps at friction_speed (1 - sqrt(1 - tan(slope) / friction)).
        slide_down(20, on_mesh, speeds);
        assert_near(speeds[1], 0.01 * (1 - sqrt(1 - tan(M_PI / 9) / 0.5)), 3e-4);
    }
}

static void mesh_edges_do_not_drag_a_slider(void **state) {
    (void)state;
    skip_if_sanitized();
    for (int turned = 0; turned < 2; turned++) {
        rig r = rig_make();
        r.def.friction = 0, r.body.velocity[0] = 0.3f;
        rig_add_sheet(&r, 5, 5, 0.01, rig_turned(rig_at(-0.08, 0, 0.0025), dvec_make(0, 0, 1), 0.4 * turned));
        r.body.type = DAT_BODY_STATIC;
        rig_add_sheet(&r, 31, 11, 0.01, rig_at(0, 0, 0));
        rig_start(&r);
        rig_step(&r, 300);
        assert_near(rig_mean_velocity(&r, 0, 25).x, 0.3, 0.003);
        assert_near(rig_mean(r.x, 0, 25).y, 0, 2e-4);
        assert_near(rig_mean(r.x, 0, 25).z, 0.0025, 5e-5);
        rig_free(&r);
    }
}

static void pins_follow_their_script_stop_and_let_go(void **state) {
    (void)state;
    rig r = rig_make();
    rig_add_sheet(&r, 3, 3, 0.05, rig_at(0, 0, 0));
    dat_pin_def pins = rig_still_pins(0);
    pins.angular_velocity[2] = M_PI, pins.velocity[2] = 0.1, pins.center[0] = -0.05;
    pins.stop_time = 0.5, pins.release_time = 0.6;
    rig_pin(&r, pins, 0, 3);
    rig_start(&r);
    rig_step(&r, 360);
    assert_near(dvec_length(dvec_sub(rig_get(r.x, 0), dvec_make(0, 0, 0.05))), 0, 1e-7); // From (-0.05, -0.05, 0).
    assert_near(rig_stats(&r).pin_lag, 0, 1e-7);
    rig_step(&r, 30);
    assert_between(r.x[2], 0, 0.045);
    rig_free(&r);
}

static void a_blocked_pin_lags_its_script(void **state) {
    (void)state;
    rig r = rig_make();
    rig_add_sheet(&r, 2, 2, 0.05, rig_at(0, 0, 0.01));
    dat_pin_def pins = rig_still_pins(0);
    pins.velocity[2] = -0.3;
    rig_pin(&r, pins, 0, 4);
    r.body.type = DAT_BODY_STATIC;
    rig_add_sheet(&r, 2, 2, 0.2, rig_at(0.01, 0, 0));
    rig_start(&r);
    rig_audit_legs(&r);
    rig_step(&r, 60);
    assert_true(rig_is_clean(&r));
    assert_near(rig_stats(&r).pin_lag, 0.02, 1e-5);
    rig_free(&r);
}

static void more_iterations_leave_less_residual(void **state) {
    (void)state;
    double residuals[2];
    for (int many = 0; many < 2; many++) {
        rig r = rig_make();
        r.def.iterations = many ? 200 : 1;
        r.body.velocity[0] = 0.5f;
        rig_add_sheet(&r, 4, 4, 0.02, rig_at(0, 0, 0));
        rig_pin(&r, rig_still_pins(0), 0, 4);
        rig_start(&r);
        rig_step(&r, 1);
        residuals[many] = rig_stats(&r).residual;
        rig_free(&r);
    }
    assert_between(residuals[0], DBL_MIN, DBL_MAX);
    assert_between(residuals[1] / residuals[0], 0, 1e-3);
}

// Two tips meet head on. Each is its triangle's first vertex, so they have the same colour.
static void a_contact_within_one_colour_halves_its_error_in_a_sweep(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.gravity[2] = 0, r.def.iterations = 1, r.def.contact_stiffness = 1e6f, r.body.mu = r.body.lambda = 0;
    for (int i = 0; i < 2; i++) {
        float side = i ? 1 : -1;
        const float x[] = {0, 0, 0.00115f * side, 0.01f, 0, 0.1f * side, 0, 0.01f, 0.1f * side};
        rig_add_mesh(&r, x, 3, (int32_t[]){0, 1, 2}, 1);
    }
    rig_start(&r);
    rig_step(&r, 1);
    assert_near(r.x[11] - r.x[2], 0.0025, 0.5 * 0.0002 + 1e-8);
    rig_free(&r);
}

// Gravity's pull in a step is 3.6 spacings of the floats at 100 m, and 0.45 of one at 1 m with the short step.
static void a_fall_is_right_where_floats_are_coarse(void **state) {
    (void)state;
    for (int far = 0; far < 2; far++) {
        rig r = rig_make();
        r.def.dt = far ? 1.0 / 600 : 1.0 / 19200;
        rig_add_sheet(&r, 3, 3, 0.1, rig_turned(rig_at(0, 0, far ? 100 : 0.9), dvec_make(1, 0, 0), 0.3));
        rig_start(&r);
        double height = rig_mean(r.x, 0, 9).z, speed = 50 * 9.81 * r.def.dt;
        rig_step(&r, 50);
        assert_near(rig_mean_velocity(&r, 0, 9).z, -speed, 0.005 * speed);
        assert_near(height - rig_mean(r.x, 0, 9).z, 25.5 * speed * r.def.dt, 0.25 * speed * r.def.dt);
        rig_free(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fall_is_right_where_floats_are_coarse),
        cmocka_unit_test(damping_does_not_slow_a_fall),
        cmocka_unit_test(the_radius_cap_is_reported_and_more_legs_lift_it),
        cmocka_unit_test(friction_follows_coulomb),
        cmocka_unit_test(mesh_edges_do_not_drag_a_slider),
        cmocka_unit_test(pins_follow_their_script_stop_and_let_go),
        cmocka_unit_test(a_blocked_pin_lags_its_script),
        cmocka_unit_test(a_contact_within_one_colour_halves_its_error_in_a_sweep),
        cmocka_unit_test(more_iterations_leave_less_residual),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
