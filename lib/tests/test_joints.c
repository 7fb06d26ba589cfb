// Hinges, motors and fixed joints, against theory.
#include "rig_features.h"

#define BAR_MASS (1000 * 0.3 * 0.01 * 0.01)
#define BAR_INERTIA (BAR_MASS * (0.3 * 0.3 / 3 + 0.01 * 0.01 / 12)) // About an end.

static const dvec ORIGIN = {0, 0, 0}, Y = {0, 1, 0};

// It lies along x from `start`, once that is turned down about y.
static void add_bar(rig *r, double start, double angle) {
    rig_frame frame = rig_turned(rig_at(0, 0, 0), Y, angle);
    frame.origin = rig_direction_in(&frame, start + 0.15, 0, 0);
    r->body.type = DAT_BODY_RIGID, r->body.density = 1000;
    rig_add_block(r, 1, 1, 1, dvec_make(0.3, 0.01, 0.01), frame);
}

static double energy_of(rig *r) {
    dat_world_stats stats = rig_stats(r);
    return stats.kinetic_energy + stats.potential_energy;
}

static void a_bar_swings_with_its_period_inside_the_post_that_it_is_hinged_to(void **state) {
    const double swing = 5 * M_PI / 180;
    rig r = rig_make_for(state);
    add_bar(&r, 0, M_PI / 2 - swing);
    r.body.type = DAT_BODY_STATIC;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.05, 0.05, 0.05), rig_at(0, 0, 0));
    rig_join(&r, rig_hinge(0, 1, ORIGIN, dvec_make(0, 2, 0)));
    rig_start(&r);
    double last = -swing, crossings[2] = {0, 0};
    for (int step = 1, count = 0; step < 600 && count < 2; step++) {
        rig_step(&r, 1);
        dat_joint_stats hinge = rig_joint_stats(&r, 0);
        double angle = hinge.angle - swing;
        if (angle * last < 0) crossings[count++] = (step - angle / (angle - last)) * r.def.dt;
        last = angle;
        assert_between(hinge.gap, 0, 1e-6);
        assert_near(hinge.force[2], BAR_MASS * GRAVITY, 0.01 * BAR_MASS * GRAVITY);
    }
    assert_near(2 * (crossings[1] - crossings[0]), 0.898, 0.001);
    assert_near(rig_joint_stats(&r, 0).speed, -swing * 2 * M_PI / 0.898, 0.025);
    rig_free(&r);
}

// The links overlap, the axes are askew, and one link is a hundred times as heavy as the other.
static void a_free_linkage_keeps_its_momenta_and_gains_no_energy(void **state) {
    rig r = rig_make_for(state);
    r.def.gravity[2] = 0, r.body.velocity[2] = 0.3f;
    add_bar(&r, -0.29, 0);
    r.body.density = 10, r.body.velocity[2] = 0, r.body.velocity[1] = 0.2f, r.body.angular_velocity[1] = 2;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.3, 0.01, 0.01), rig_at(0.14, 0, 0));
    rig_join(&r, rig_hinge(1, 0, ORIGIN, dvec_make(0.2, 1, 0.3)));
    rig_start(&r);
    dvec first[2];
    double energies[2];
    for (int stage = 0; stage < 2; stage++) {
        rig_step(&r, stage ? 300 : 2);
        dvec momenta[2] = {ORIGIN, ORIGIN};
        for (int32_t i = 0; i < 2; i++) {
            dat_body_stats body = rig_body_stats(&r, i);
            dvec momentum = dvec_scale(dvec_at(body.velocity), body.mass);
            momenta[0] = dvec_add(momenta[0], momentum);
            momenta[1] = dvec_add(momenta[1],
                                  dvec_add(dvec_at(body.angular_momentum), dvec_cross(dvec_at(body.center), momentum)));
        }
        energies[stage] = energy_of(&r);
        if (stage == 0) first[0] = dvec_make(0, 0.002 * BAR_MASS, 0.3 * BAR_MASS), first[1] = momenta[1];
        for (int k = 0; k < 2; k++)
            assert_near(dvec_length(dvec_sub(momenta[k], first[k])), 0, 1e-3 * dvec_length(first[k]));
    }
    assert_between(energies[1], 0.999 * energies[0], energies[0] * (1 + 1e-6));
    assert_between(fabs(rig_joint_stats(&r, 0).angle), 0.3, M_PI);
    assert_between(rig_joint_stats(&r, 0).gap, 0, 1e-6);
    rig_free(&r);
}

static void a_chain_falls_and_stays_whole(void **state) {
    rig r = rig_make_for(state);
    r.def.dt = rig_is_vbd(&r) ? r.def.dt : 0.02, r.def.query_radius = 0.02f;
    for (int32_t link = 0; link < 4; link++) {
        add_bar(&r, 0.3 * link, 0);
        rig_join(&r, rig_hinge(link, link - 1, dvec_make(0.3 * link, 0, 0), Y));
    }
    rig_start(&r);
    for (int step = 0; step * r.def.dt < 0.5; step++) {
        double before = energy_of(&r);
        rig_step(&r, 1);
        assert_between(energy_of(&r), -0.3 * BAR_MASS * GRAVITY * 2.4, before + 1e-6);
        for (int32_t link = 0; link < 4; link++) assert_between(rig_joint_stats(&r, link).gap, 0, 1e-5);
    }
    assert_between(rig_body_stats(&r, 3).center[2], -1.05, -0.8);
    rig_free(&r);
}

static void a_motor_gives_its_torque_until_it_has_its_speed(void **state) {
    rig r = rig_make_for(state);
    r.def.gravity[2] = 0;
    add_bar(&r, 0, 0);
    dat_joint_def hinge = rig_hinge(0, DAT_NO_BODY, ORIGIN, Y);
    hinge.motor_speed = 2, hinge.motor_torque = 10 * BAR_INERTIA;
    rig_join(&r, hinge);
    rig_start(&r);
    assert_true(rig_joint_stats(&r, 0).motor_torque == 0);
    rig_step_for(&r, 0.1);
    assert_near(rig_joint_stats(&r, 0).speed, 1, 0.002);
    assert_near(rig_joint_stats(&r, 0).motor_torque, hinge.motor_torque, 1e-9);
    rig_step_for(&r, 0.2);
    assert_near(rig_joint_stats(&r, 0).speed, 2, 0.001);
    assert_near(rig_joint_stats(&r, 0).angle, 0.4, 0.003);
    assert_ok(dat_world_set_motor(r.world, 0, -1, INFINITY));
    rig_step(&r, 3);
    assert_near(rig_joint_stats(&r, 0).speed, -1, 0.001);
    assert_refused(dat_world_set_motor(r.world, 0, 1000, 1), DAT_ERR_ARGUMENT, "lower dt");
    assert_refused(dat_world_set_motor(r.world, 1, 0, 1), DAT_ERR_ARGUMENT, "joint 1 is not a hinge");
    rig_free(&r);
}

static void a_brake_holds_just_what_its_torque_can(void **state) {
    for (int holds = 0; holds < 2; holds++) {
        rig r = rig_make_for(state);
        double moment = BAR_MASS * GRAVITY * 0.15;
        add_bar(&r, 0, 0);
        dat_joint_def hinge = rig_hinge(0, DAT_NO_BODY, ORIGIN, Y);
        hinge.motor_torque = (holds ? 1.05 : 0.95) * moment;
        rig_join(&r, hinge);
        rig_start(&r);
        rig_step_for(&r, 0.1);
        assert_near(rig_joint_stats(&r, 0).speed, holds ? 0 : 0.1 * 0.05 * moment / BAR_INERTIA, 0.002);
        assert_near(rig_joint_stats(&r, 0).torque[1], -fmin(moment, hinge.motor_torque), 0.002 * moment);
        rig_free(&r);
    }
}

static void a_stalled_motor_presses_with_its_torque(void **state) {
    rig r = rig_make_for(state);
    r.def.gravity[2] = 0, r.def.friction = 0, r.def.contact_damping = 0.01f,
    r.def.dt = rig_is_vbd(&r) ? r.def.dt : 0.02;
    r.def.contact_stiffness = 500;
    add_bar(&r, 0, 0);
    rig_add_plane(&r, dvec_make(0, 0, -0.015), dvec_make(0, 0, 1));
    dat_joint_def hinge = rig_hinge(0, DAT_NO_BODY, ORIGIN, Y);
    hinge.motor_speed = 0.5, hinge.motor_torque = 0.3;
    rig_join(&r, hinge);
    rig_start(&r);
    rig_step_for(&r, 0.4);
    assert_near(rig_body_stats(&r, 1).force[2], -1, 0.005);
    assert_near(rig_joint_stats(&r, 0).force[2], -1, 0.005);
    rig_free(&r);
}

static void fixed_joints_make_one_body_which_a_script_carries(void **state) {
    rig r = rig_make_for(state);
    r.def.dt = rig_is_vbd(&r) ? r.def.dt : 0.01;
    add_bar(&r, 0, 0), add_bar(&r, 0.3, 0);
    r.body.type = DAT_BODY_SCRIPTED, r.body.angular_velocity[2] = 1;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.05, 0.05, 0.05), rig_at(0, 0, 0));
    for (int32_t link = 0; link < 2; link++) {
        dat_joint_def weld = rig_hinge(link, link ? 0 : 2, ORIGIN, ORIGIN);
        weld.type = DAT_JOINT_FIXED;
        rig_join(&r, weld);
    }
    rig_start(&r);
    rig_step_for(&r, 0.2);
    assert_near(
        dvec_length(dvec_sub(dvec_at(rig_body_stats(&r, 1).center), dvec_make(0.45 * cos(0.2), 0.45 * sin(0.2), 0))), 0,
        1e-5);
    dat_joint_stats root = rig_joint_stats(&r, 0);
    assert_near(root.force[2], 2 * BAR_MASS * GRAVITY, 0.002);
    assert_near(hypot(root.force[0], root.force[1]), BAR_MASS * 0.6, 0.002);
    assert_near(hypot(root.torque[0], root.torque[1]), BAR_MASS * GRAVITY * 0.3, 0.0005);
    assert_between(rig_stats(&r).imbalance, 0, 0.01);
    rig_free(&r);
}

static void bad_joints_are_refused(void **state) {
    (void)state;
    rig r = rig_make();
    add_bar(&r, 0, 0);
    rig_add_plane(&r, dvec_make(0, 0, -1), dvec_make(0, 0, 1));
    const struct {
        int32_t body, other;
        double axis, speed, torque;
        const char *cause;
    } cases[] = {{1, 0, 1, 0, 0, "needs a rigid body, and body 1"},
                 {0, 1, 1, 0, 0, "static body, and body 1"},
                 {0, 0, 1, 0, 0, "joined to itself"},
                 {0, -1, 0, 0, 0, "axis is zero"},
                 {0, -1, 1, 1, 0, "which is no motor"},
                 {0, -1, 1, 1, -1, "motor_torque is -1"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        dat_joint_def def = rig_hinge(cases[i].body, cases[i].other, ORIGIN, dvec_scale(Y, cases[i].axis));
        def.motor_speed = cases[i].speed, def.motor_torque = cases[i].torque;
        assert_refused(dat_scene_add_joint(r.scene, &def), DAT_ERR_ARGUMENT, cases[i].cause);
    }
    assert_null(dat_scene_joint(r.scene, 0));
    rig_free(&r);
}

static void a_weak_motor_gives_all_its_torque(void **state) {
    rig r = rig_make_for(state);
    r.def.dt = 0.01, r.body.type = DAT_BODY_RIGID, r.body.density = 1000;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.2, 0.2, 0.02), rig_at(0, 0, 0));
    dat_joint_def hinge = rig_hinge(0, DAT_NO_BODY, ORIGIN, dvec_make(0, 0, 1));
    hinge.motor_speed = 50, hinge.motor_torque = 0.01;
    rig_join(&r, hinge);
    rig_start(&r);
    rig_step(&r, 100);
    assert_near(rig_joint_stats(&r, 0).speed / (0.01 / (0.8 * 0.08 / 12)), 1, 0.002);
    rig_free(&r);
}

// It is told to go 40 mm through the floor, and back.
static void a_script_that_jams_its_tool_lags_and_the_joint_holds(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.solver = DAT_SOLVER_CONVERGED, r.def.dt = 0.01;
    r.body.type = DAT_BODY_SCRIPTED, r.body.velocity[2] = -0.5f;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.05, 0.05, 0.05), rig_at(0, 0, 0.15));
    rig_script(&r, 0, 0.1, dvec_make(0, 0, 0.5), ORIGIN);
    r.body.type = DAT_BODY_RIGID, r.body.density = 1000;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.02, 0.02, 0.1), rig_at(0, 0, 0.06));
    rig_add_plane(&r, ORIGIN, dvec_make(0, 0, 1));
    dat_joint_def weld = rig_hinge(1, 0, ORIGIN, Y);
    weld.type = DAT_JOINT_FIXED;
    rig_join(&r, weld);
    rig_start(&r);
    rig_step(&r, 10);
    assert_between(rig_joint_stats(&r, 0).gap, 0, 1.5 * r.def.contact_radius);
    assert_near(rig_stats(&r).pin_lag, 0.04, 1.5 * r.def.contact_radius);
    rig_step(&r, 10);
    assert_between(rig_stats(&r).pin_lag + rig_joint_stats(&r, 0).gap, 0, 1e-6);
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_BOTH_SOLVERS(a_bar_swings_with_its_period_inside_the_post_that_it_is_hinged_to),
        UNDER_BOTH_SOLVERS(a_free_linkage_keeps_its_momenta_and_gains_no_energy),
        UNDER_BOTH_SOLVERS(a_chain_falls_and_stays_whole),
        UNDER_BOTH_SOLVERS(a_motor_gives_its_torque_until_it_has_its_speed),
        UNDER_BOTH_SOLVERS(a_brake_holds_just_what_its_torque_can),
        UNDER_BOTH_SOLVERS(a_stalled_motor_presses_with_its_torque),
        UNDER_BOTH_SOLVERS(fixed_joints_make_one_body_which_a_script_carries),
        UNDER_BOTH_SOLVERS(a_weak_motor_gives_all_its_torque),
        cmocka_unit_test(a_script_that_jams_its_tool_lags_and_the_joint_holds),
        cmocka_unit_test(bad_joints_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
