// Each body's own friction, and the forces that its contacts are said to have.
#include "rig_features.h"

static const dvec Z = {0, 0, 1};

static void add_floor(rig *r, dat_body_type type) {
    r->body.type = type;
    if (type == DAT_BODY_PLANE) rig_add_plane(r, dvec_make(0, 0, 0), Z);
    if (type != DAT_BODY_PLANE) rig_add_sheet(r, 2, 2, 2, rig_at(0.3, -0.3, 0));
}

static void add_box(rig *r, dat_body_type type, dvec center) {
    r->body.type = type, r->body.density = 1000, r->body.mu = r->body.lambda = 1e5f;
    rig_add_block(r, 1, 1, 1, dvec_make(0.05, 0.05, 0.05), rig_at(center.x, center.y, center.z));
}

static void assert_near_vector(const double found[3], dvec expected, double error) {
    assert_near(dvec_length(dvec_sub(dvec_at(found), expected)), 0, error);
}

static void a_pair_slides_with_the_geometric_mean_of_its_frictions(void **state) {
    const float floors[] = {0.8f, 0.8f, DAT_WORLD_FRICTION, 0};
    for (int trial = 0; trial < 4; trial++) {
        rig r = rig_make_for(state);
        r.def.friction = trial == 2 ? 0.45f : 0, r.def.contact_stiffness = 2, r.def.contact_damping = 0.01f,
        r.def.iterations = 30;
        r.body.friction = floors[trial];
        add_floor(&r, trial == 1 ? DAT_BODY_STATIC : DAT_BODY_PLANE);
        r.body.type = DAT_BODY_CLOTH, r.body.friction = 0.2f, r.body.velocity[0] = 1;
        rig_add_sheet(&r, 2, 2, 0.02, rig_at(0, 0.1, 0.0025));
        rig_start(&r);
        rig_step(&r, 40);
        double speed = rig_body_stats(&r, 1).velocity[0];
        rig_step(&r, 60);
        double friction = trial < 2 ? 0.4 : trial == 2 ? 0.3 : 0, weight = rig_body_stats(&r, 1).mass * GRAVITY;
        assert_near((speed - rig_body_stats(&r, 1).velocity[0]) / (0.1 * GRAVITY), friction, 0.003);
        assert_near_vector(rig_body_stats(&r, 0).force, dvec_make(friction * weight, 0, -weight), 0.01 * weight);
        rig_free(&r);
    }
    rig r = rig_make();
    r.body.type = DAT_BODY_PLANE, r.body.friction = -0.5f;
    assert_refused(dat_scene_add_body(r.scene, &r.body), DAT_ERR_ARGUMENT, "body 0: friction is -0.5");
    rig_free(&r);
}

static void a_resting_block_bears_its_weight_and_the_floor_the_opposite(void **state) {
    const dat_body_type floors[] = {DAT_BODY_PLANE, DAT_BODY_STATIC, DAT_BODY_SCRIPTED, DAT_BODY_ANIMATED};
    for (int trial = 0; trial < 5; trial++) {
        rig r = rig_make_for(state);
        r.def.dt = rig_is_vbd(&r) ? r.def.dt : 0.02, r.def.contact_damping = r.body.damping = 0.01f;
        add_floor(&r, floors[trial % 4]);
        add_box(&r, trial < 4 ? DAT_BODY_RIGID : DAT_BODY_SOLID, dvec_make(0.2, 0.1, 0.0275));
        rig_start(&r);
        rig_step_for(&r, 0.8);
        double weight = 0.125 * GRAVITY;
        dat_body_stats floor = rig_body_stats(&r, 0), block = rig_body_stats(&r, 1);
        assert_near_vector(block.force, dvec_scale(Z, weight), 0.005 * weight);
        assert_near_vector(block.torque, dvec_make(0, 0, 0), 0.005 * weight * 0.025);
        assert_near_vector(floor.force, dvec_scale(Z, -weight), 0.005 * weight);
        assert_near_vector(floor.torque, dvec_cross(dvec_at(block.center), dvec_scale(Z, -weight)),
                           0.005 * weight * 0.2);
        rig_free(&r);
    }
}

// The box is pressed into a corner, and some of its vertices are in contact with all three.
static void each_wall_of_a_corner_has_its_own_force(void **state) {
    rig r = rig_make_for(state);
    r.def.friction = 0, r.def.contact_damping = 0.01f, r.def.dt = rig_is_vbd(&r) ? r.def.dt : 0.02,
    r.def.contact_stiffness = 500;
    rig_put(r.def.gravity, 0, dvec_make(-2, -3, -6));
    add_floor(&r, DAT_BODY_PLANE);
    rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(1, 0, 0));
    r.body.type = DAT_BODY_STATIC;
    rig_add_sheet(&r, 2, 2, 2, rig_turned(rig_at(0.3, 0, -0.3), dvec_make(1, 0, 0), M_PI / 2));
    add_box(&r, DAT_BODY_RIGID, dvec_make(0.0275, 0.0275, 0.0275));
    rig_start(&r);
    rig_step_for(&r, 0.4);
    assert_near_vector(rig_body_stats(&r, 0).force, dvec_make(0, 0, -6 * 0.125), 0.004);
    assert_near_vector(rig_body_stats(&r, 1).force, dvec_make(-2 * 0.125, 0, 0), 0.004);
    assert_near_vector(rig_body_stats(&r, 2).force, dvec_make(0, -3 * 0.125, 0), 0.004);
    rig_free(&r);
}

// A soft box lands on a rigid one, which lands on the floor.
static void in_every_step_of_an_impact_the_forces_are_the_change_of_momentum(void **state) {
    rig r = rig_make_for(state);
    r.def.friction = 0.4f;
    add_floor(&r, DAT_BODY_STATIC);
    r.body.velocity[0] = 0.3f, r.body.velocity[2] = -0.6f;
    add_box(&r, DAT_BODY_RIGID, dvec_make(0, 0.1, 0.03));
    add_box(&r, DAT_BODY_SOLID, dvec_make(0.005, 0.104, 0.085));
    rig_start(&r);
    double largest = 0;
    for (int step = 0; step < 40; step++) {
        dat_body_stats before[3], after[3];
        assert_ok(dat_world_measure_bodies(r.world, before, sizeof *before));
        rig_step(&r, 1);
        assert_ok(dat_world_measure_bodies(r.world, after, sizeof *after));
        dvec total = {0, 0, 0};
        double scale = 0.25 * GRAVITY + dvec_length(dvec_at(after[0].force)) + dvec_length(dvec_at(after[2].force));
        for (int body = 1; body < 3; body++) {
            dvec change = dvec_sub(dvec_at(after[body].velocity), dvec_at(before[body].velocity));
            dvec force = dvec_scale(dvec_add_scaled(dvec_scale(Z, GRAVITY), change, 1 / r.def.dt), 0.125);
            assert_near_vector(after[body].force, force, 0.005 * scale);
            total = dvec_add(total, force);
        }
        if (after[1].contacts[DAT_BODY_STATIC] > 0)
            assert_near_vector(after[0].force, dvec_scale(total, -1), 0.005 * scale);
        largest = fmax(largest, -after[0].force[2]);
    }
    assert_between(largest, 3 * 0.25 * GRAVITY, 1e3);
    rig_free(&r);
}

// A box that is thrown at another's corner in long steps has some of them halved.
static void the_force_of_a_halved_step_is_its_mean(void **state) {
    (void)state;
    int64_t halvings = 0;
    for (rig_random seed = 1; seed <= 100 && halvings < 3; seed++) {
        rig r = rig_make();
        r.def.solver = DAT_SOLVER_CONVERGED, r.def.dt = 0.05, r.def.gravity[2] = 0, r.random = seed;
        r.body.type = DAT_BODY_STATIC;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.05, 0.05, 0.05),
                      rig_turned(rig_at(0, 0, 0), rig_direction(&r.random), 1));
        r.body.velocity[2] = -1, r.body.angular_velocity[0] = 20;
        add_box(&r, DAT_BODY_RIGID, dvec_add_scaled(dvec_scale(Z, 0.12), rig_direction(&r.random), 0.03));
        rig_start(&r);
        for (int step = 0; step < 3; step++) {
            dvec before = dvec_at(rig_body_stats(&r, 1).velocity);
            rig_step(&r, 1);
            dvec force = dvec_scale(dvec_sub(dvec_at(rig_body_stats(&r, 1).velocity), before), 0.125 / r.def.dt);
            assert_near_vector(rig_body_stats(&r, 1).force, force, 0.005 * dvec_length(force) + 1e-6);
            assert_near_vector(rig_body_stats(&r, 0).force, dvec_scale(force, -1), 0.005 * dvec_length(force) + 1e-6);
            halvings += rig_stats(&r).halvings > 0;
        }
        rig_free(&r);
    }
    assert_true(halvings > 0);
}

static void a_pose_places_a_rigid_body(void **state) {
    rig r = rig_make_for(state);
    r.def.gravity[2] = 0, r.body.velocity[0] = 0.5f, r.body.angular_velocity[1] = 3;
    add_box(&r, DAT_BODY_RIGID, dvec_make(0, 0, 1));
    rig_start(&r);
    rig_step_for(&r, 0.2);
    dat_body_stats body = rig_body_stats(&r, 0);
    assert_near_vector(body.center, dvec_make(0.1, 0, 1), 1e-5);
    assert_near(body.rotation[0], cos(0.3), 1e-5);
    assert_near_vector(body.rotation + 1, dvec_make(0, sin(0.3), 0), 1e-5);
    rig_free(&r);
}

static void a_hammock_feels_the_opposite_of_what_lands_in_it(void **state) {
    rig r = rig_make_for(state);
    r.body.mu = r.body.lambda = 500;
    rig_add_sheet(&r, 6, 6, 0.03, rig_at(0, 0, 0));
    rig_pin(&r, rig_still_pins(0), 0, 6);
    rig_pin(&r, rig_still_pins(0), 30, 6);
    r.body.type = DAT_BODY_RIGID, r.body.density = 100, r.body.velocity[2] = -0.3f;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.05, 0.05, 0.05), rig_at(0.002, 0.003, 0.028));
    rig_start(&r);
    rig_step(&r, 20);
    double borne = rig_body_stats(&r, 1).force[2];
    assert_true(borne > 0.05);
    assert_near(rig_body_stats(&r, 0).force[2], -borne, 1e-3 * borne);
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_BOTH_SOLVERS(a_pair_slides_with_the_geometric_mean_of_its_frictions),
        UNDER_BOTH_SOLVERS(a_resting_block_bears_its_weight_and_the_floor_the_opposite),
        UNDER_BOTH_SOLVERS(each_wall_of_a_corner_has_its_own_force),
        UNDER_BOTH_SOLVERS(in_every_step_of_an_impact_the_forces_are_the_change_of_momentum),
        UNDER_BOTH_SOLVERS(a_hammock_feels_the_opposite_of_what_lands_in_it),
        cmocka_unit_test(the_force_of_a_halved_step_is_its_mean),
        UNDER_BOTH_SOLVERS(a_pose_places_a_rigid_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
