// Scripted bodies: they follow their scripts where they can, and never push through where they cannot.
#include "rig.h"

static void a_body_follows_its_phases_on_true_arcs(void **state) {
    (void)state;
    rig r = rig_make();
    r.body.type = DAT_BODY_SCRIPTED, r.body.velocity[1] = 0.1f, r.body.angular_velocity[2] = 2,
    r.body.center[0] = 0.25f;
    rig_add_mesh(&r, (float[]){0.5f, 0, 0, 0.25f, 0, 0, 0.25f, 0, 0.1f}, 3, (int32_t[]){0, 1, 2}, 1);
    rig_script(&r, 0, 4, dvec_make(0, 0, 0.2), dvec_make(0, 0, -0.4));
    dat_phase_def early = {.size = sizeof early, .time = 4};
    assert_refused(dat_scene_add_phase(r.scene, &early), DAT_ERR_ARGUMENT, "in order");
    rig_start(&r);
    rig_step(&r, 2400);
    dat_body_stats body = rig_body_stats(&r, 0);
    assert_near(body.angular_velocity[2], 2, 1e-5);
    assert_near(body.velocity[1], 0.1, 1e-5);
    rig_step(&r, 300);
    dvec expected = {0.25 + 0.25 * cos(8), 0.4 + 0.25 * sin(8), 0.05};
    assert_near(dvec_length(dvec_sub(rig_get(r.x, 0), expected)), 0, 1e-7);
    assert_between(rig_stats(&r).pin_lag, 0, 1e-7);
    rig_free(&r);
}

static void a_fast_ball_cannot_push_through_a_hanging_sheet(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) {
        rig r = rig_make();
        r.def.method = method;
        rig_add_sheet(&r, 6, 6, 0.03, rig_turned(rig_at(0, 0, 0), dvec_make(0, 1, 0), M_PI / 2));
        rig_pin(&r, rig_still_pins(0), 0, 6);
        r.body.type = DAT_BODY_SCRIPTED, r.body.velocity[0] = 20;
        rig_add_ball(&r, 2, 0.02, rig_at(-0.024, 0.004, 0.003));
        rig_start(&r);
        rig_audit_legs(&r);
        rig_step(&r, 5);
        assert_int_equal(rig_is_clean(&r), method != DAT_METHOD_NONE);
        dat_body_stats ball = rig_body_stats(&r, 1);
        assert_near(ball.lag + ball.center[0], 5 * 20 / 600.0, 1e-6);
        assert_true(ball.lag == rig_stats(&r).pin_lag);
        assert_true(method == DAT_METHOD_NONE ? ball.lag < 1e-6 : ball.lag > 1e-3 && ball.center[0] > 0.003);
        rig_free(&r);
    }
}

static void plates_told_to_pass_through_each_other_stop_at_the_cloth_between(void **state) {
    (void)state;
    FOR_EACH_SAFE_METHOD(method) {
        rig r = rig_make();
        r.def.method = method;
        for (int body = 0; body < 2; body++) {
            r.body.type = DAT_BODY_SCRIPTED, r.body.velocity[2] = body ? -0.3f : 0.3f;
            rig_add_sheet(&r, 2, 2, 0.1, rig_at(0.013 * body, 0.02 * body, 0.01 * body));
            rig_script(&r, body, 0.1, dvec_make(0, 0, body ? 0.3 : -0.3), dvec_make(0, 0, 0));
        }
        r.body.type = DAT_BODY_CLOTH, r.body.velocity[2] = 0;
        rig_add_sheet(&r, 2, 2, 0.02, rig_at(0.003, 0.02, 0.005));
        rig_pin(&r, rig_still_pins(2), 0, 4);
        rig_start(&r);
        rig_audit_legs(&r);
        rig_step(&r, 60);
        for (int body = 0; body < 2; body++) {
            assert_near(rig_body_stats(&r, body).lag, 0.025, 1e-4);
            assert_int_equal(rig_body_stats(&r, body).nearest_body, 2);
        }
        assert_int_equal(rig_stats(&r).capped_vertices > 0, 0);
        rig_step(&r, 70);
        assert_between(rig_stats(&r).pin_lag, 0, 1e-6);
        assert_true(rig_is_clean(&r));
        rig_free(&r);
    }
}

static void friction_carries_a_patch_on_an_accelerating_plate(void **state) {
    (void)state;
    for (int rough = 0; rough < 2; rough++) {
        rig r = rig_make();
        r.def.friction = rough ? 0.5f : 0, r.def.contact_stiffness = 1, r.def.contact_damping = 0.01f;
        r.def.iterations = 30; // What 10 sweeps leave of the prediction weighs 5% of the patch.
        rig_add_sheet(&r, 3, 3, 0.01, rig_at(0.1, 0.3, 0.0024));
        r.body.type = DAT_BODY_SCRIPTED;
        rig_add_sheet(&r, 2, 2, 1, rig_at(0, 0, 0));
        rig_script(&r, 1, 0, dvec_make(0, 0, 0), dvec_make(1, 0, 0));
        rig_start(&r);
        rig_step(&r, 300);
        // The plate's mean speed in the last step, less the creep of smoothed friction.
        double speed = 0.5 - r.def.dt / 2 - r.def.friction_speed * (1 - sqrt(1 - 1 / (0.5 * 9.81)));
        assert_near(rig_mean_velocity(&r, 0, 9).x, rough * speed, 1e-4);
        dat_body_stats patch = rig_body_stats(&r, 0), plate = rig_body_stats(&r, 1);
        assert_near(plate.force[0], -rough * patch.mass, 0.1 * patch.mass);
        assert_near(plate.force[2], -9.81 * patch.mass, 0.01 * patch.mass);
        assert_true(plate.contacts[DAT_BODY_CLOTH] == 9 && patch.contacts[DAT_BODY_SCRIPTED] == 9);
        rig_free(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_follows_its_phases_on_true_arcs),
        cmocka_unit_test(a_fast_ball_cannot_push_through_a_hanging_sheet),
        cmocka_unit_test(plates_told_to_pass_through_each_other_stop_at_the_cloth_between),
        cmocka_unit_test(friction_carries_a_patch_on_an_accelerating_plate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
