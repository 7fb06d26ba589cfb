// Animated bodies, and pins that have phases, follow a body or are steered.
#include "rig_features.h"

#include <stdlib.h>

static dvec start_of(const rig *r, int32_t v) { return rig_get(dat_scene_positions(r->scene), v); }

static double distance_to(const rig *r, int32_t v, dvec expected) {
    return dvec_length(dvec_sub(rig_get(r->x, v), expected));
}

// Body 0 is due at r->scratch.
static void animate(rig *r) {
    assert_ok(dat_world_animate(r->world, 0, r->scratch));
    rig_step(r, 1);
}

static void a_ball_doubles_under_a_sheet_with_no_lag(void **state) {
    rig r = rig_make_for(state);
    r.def.dt = rig_is_vbd(&r) ? r.def.dt : 0.01, r.def.friction = 0.5f;
    r.body.type = DAT_BODY_ANIMATED;
    rig_add_ball(&r, 4, 0.05, rig_at(0, 0, 0));
    r.body.type = DAT_BODY_CLOTH;
    int32_t sheet = rig_add_sheet(&r, 7, 7, 0.02, rig_at(0.001, 0.002, 0.053)), steps = (int32_t)lround(0.3 / r.def.dt);
    rig_start(&r);
    for (int step = 1; step <= steps; step++) {
        for (int32_t v = 0; v < sheet; v++)
            rig_put(r.scratch, v, dvec_scale(start_of(&r, v), 1 + (double)step / steps));
        animate(&r);
        assert_between(rig_stats(&r).pin_lag, 0, 1e-7);
        assert_true(step % 10 || rig_is_clean(&r));
    }
    assert_near(distance_to(&r, 0, dvec_scale(start_of(&r, 0), 2)), 0, 1e-7);
    assert_between(rig_get(r.x, sheet + 24).z, 0.098, 0.11);
    rig_free(&r);
}

static void friction_carries_a_patch_on_a_plate_that_stretches(void **state) {
    for (int rough = 0; rough < 2; rough++) {
        rig r = rig_make_for(state);
        r.def.friction = rough ? 0.8f : 0, r.def.friction_speed = 1e-3f;
        r.def.contact_stiffness = rig_is_vbd(&r) ? 1 : 0, r.def.iterations = 30, r.def.contact_damping = 0.01f;
        r.body.type = DAT_BODY_ANIMATED;
        rig_add_sheet(&r, 2, 2, 2, rig_at(0, 0, 0));
        r.body.type = DAT_BODY_CLOTH;
        rig_add_sheet(&r, 2, 2, 0.01, rig_at(0.5, 0.1, 0.0025));
        rig_start(&r);
        for (int step = 1; step <= 120; step++) {
            for (int32_t v = 0; v < 4; v++)
                rig_put(r.scratch, v,
                        dvec_make(start_of(&r, v).x * (1 + pow(step * r.def.dt, 2)), start_of(&r, v).y, 0));
            animate(&r);
        }
        assert_near(rig_mean(r.x, 4, 4).x - 0.5, rough * 0.5 * 0.2 * 0.2, 4e-4);
        rig_free(&r);
    }
}

// Two balls of one body close through each other, on a patch that hangs between them, and open again. A tag rides on
// the back of one.
static void a_pinch_yields_only_there_and_catches_up(void **state) {
    rig r = rig_make_for(state), balls = rig_make();
    balls.body.type = r.body.type = DAT_BODY_ANIMATED;
    rig_add_ball(&balls, 4, 0.05, rig_at(-0.055, 0, 0));
    int32_t half = rig_add_ball(&balls, 4, 0.05, rig_at(0.055, 0.003, 0.002));
    rig_add_mesh(&r, dat_scene_positions(balls.scene), 2 * half, dat_scene_triangles(balls.scene),
                 dat_scene_triangle_count(balls.scene));
    rig_free(&balls);
    r.body.type = DAT_BODY_CLOTH, r.def.friction = 0.3f, r.def.dt = rig_is_vbd(&r) ? r.def.dt : 0.01;
    int32_t patch = rig_add_sheet(&r, 4, 4, 0.015, rig_turned(rig_at(0, 0.001, 0), dvec_make(0, 1, 0), M_PI / 2));
    dat_pin_def pins = rig_still_pins(1);
    pins.release_time = 0.06;
    rig_pin(&r, pins, 0, 4);
    int32_t tag = rig_add_sheet(&r, 2, 2, 0.005, rig_turned(rig_at(-0.11, 0, 0), dvec_make(0, 1, 0), M_PI / 2));
    pins = rig_still_pins(2), pins.follow = 0;
    rig_pin(&r, pins, 0, 4);
    rig_start(&r);
    rig_audit_simulated(&r);
    for (int step = 1, steps = (int)lround(0.2 / r.def.dt); step <= steps; step++) {
        double closed = 0.015 * (1 - fabs(1 - 2.0 * step / steps));
        for (int32_t v = 0; v < patch; v++)
            rig_put(r.scratch, v, dvec_add(start_of(&r, v), dvec_make(v < half ? closed : -closed, 0, 0)));
        animate(&r);
        assert_near(distance_to(&r, tag, dvec_add(start_of(&r, tag), dvec_make(closed, 0, 0))), 0, 1e-6);
        if (step != steps / 2) continue;
        assert_between(rig_body_stats(&r, 0).lag, 0.005, 0.02);
        assert_true(rig_body_stats(&r, 0).lag == rig_stats(&r).pin_lag);
        for (int32_t v = 0; v < patch; v++)
            if (fabs(start_of(&r, v).x) > 0.04 &&
                dvec_length(dvec_sub(start_of(&r, v), dvec_make(v < half ? -0.055 : 0.055, 0, 0))) > 0.045)
                assert_near(distance_to(&r, v, rig_get(r.scratch, v)), 0, 1e-6);
        assert_near(rig_mean(r.x, patch, 16).z, 0, 0.005);
        assert_between(rig_body_stats(&r, 1).kinetic_energy, 0, rig_body_stats(&r, 1).mass * GRAVITY * 0.01);
    }
    assert_between(rig_stats(&r).pin_lag, 0, 1e-7);
    assert_true(rig_is_clean(&r));
    assert_ok(dat_world_observe_legs(r.world, NULL, NULL));
    rig_step_for(&r, 0.2);
    assert_between(rig_mean(r.x, patch, 16).z, -0.5, -0.1);
    rig_free(&r);
}

static void pins_have_phases_as_a_scripted_body_does_and_can_follow_one(void **state) {
    rig r = rig_make_for(state);
    r.def.dt = rig_is_vbd(&r) ? r.def.dt : 0.01;
    r.body.type = DAT_BODY_SCRIPTED, r.body.velocity[0] = 0.125f, r.body.center[1] = 0.5f;
    rig_add_sheet(&r, 2, 2, 0.1, rig_at(0, 0, 1));
    r.body.type = DAT_BODY_CLOTH, r.body.velocity[0] = 0;
    dat_pin_def own = rig_still_pins(1), following = rig_still_pins(2);
    own.velocity[0] = 0.125, own.center[1] = 0.5, following.follow = 0;
    rig_add_sheet(&r, 2, 2, 0.1, rig_at(0, 0, 0));
    rig_add_sheet(&r, 2, 2, 0.1, rig_at(0, 0, -1));
    rig_pin(&r, own, 0, 2), rig_pin(&r, following, 0, 2);
    dat_phase_def phase = {.size = sizeof phase, .time = 0.1, .acceleration = {0, 0, 2}, .angular_velocity = {0, 0, 1}};
    assert_ok(dat_scene_add_phase(r.scene, &phase));
    assert_ok(dat_scene_add_pin_phase(r.scene, 0, &phase));
    assert_refused(dat_scene_add_pin_phase(r.scene, 0, &phase), DAT_ERR_ARGUMENT, "in order");
    assert_refused(dat_scene_add_pin_phase(r.scene, 1, &phase), DAT_ERR_ARGUMENT, "only one of these");
    assert_refused(dat_scene_add_pin_phase(r.scene, 2, &phase), DAT_ERR_ARGUMENT, "set 2 of pins, and the scene has 2");
    rig_start(&r);
    rig_step_for(&r, 0.3);
    dvec expected = {0.0125 - 0.05 * cos(0.2) + 0.55 * sin(0.2), 0.5 - 0.05 * sin(0.2) - 0.55 * cos(0.2), 1.04};
    for (int32_t body = 0; body < 3; body++)
        assert_near(distance_to(&r, 4 * body, dvec_add(expected, dvec_make(0, 0, -body))), 0, 3e-7);
    rig_free(&r);
}

// The plate turns about x and doubles in size. A pin keeps its height over it; one beyond its rim keeps that distance.
static void pins_ride_on_an_animated_body_or_go_where_they_are_steered(void **state) {
    rig r = rig_make_for(state);
    r.body.type = DAT_BODY_ANIMATED;
    rig_add_sheet(&r, 3, 3, 0.02, rig_at(0, 0, 0));
    r.body.type = DAT_BODY_CLOTH;
    rig_add_mesh(&r, (float[]){0.005f, 0.01f, 0.01f, 0.03f, 0.005f, 0.01f, 0, 0, 0.1f}, 3, (int32_t[]){0, 1, 2}, 1);
    dat_pin_def riding = rig_still_pins(1), steered = riding;
    riding.follow = 0, steered.steered = 1;
    rig_pin(&r, riding, 0, 2), rig_pin(&r, steered, 2, 1);
    rig_start(&r);
    rig_frame frame;
    for (int step = 1; step <= 50; step++) {
        frame = rig_turned(rig_at(0, 0, 0), dvec_make(1, 0, 0), 0.01 * step);
        for (int32_t v = 0; v < 9; v++)
            rig_put(r.scratch, v,
                    dvec_scale(rig_direction_in(&frame, start_of(&r, v).x, start_of(&r, v).y, 0), 1 + step / 50.0));
        if (step <= 40) assert_ok(dat_world_move_pins(r.world, 1, (float[]){0.0005f * (float)step, 0, 0.1f}));
        animate(&r);
    }
    assert_near(distance_to(&r, 9, rig_direction_in(&frame, 0.01, 0.02, 0.01)), 0, 1e-7);
    assert_near(distance_to(&r, 10, rig_direction_in(&frame, 0.05, 0.01, 0.01)), 0, 1e-7);
    assert_near(distance_to(&r, 11, dvec_make(0.02, 0, 0.1)), 0, 1e-7);

    assert_refused(dat_world_animate(r.world, 1, r.x), DAT_ERR_ARGUMENT, "body 1 is not an animated body");
    assert_refused(dat_world_animate(r.world, 0, NULL), DAT_ERR_ARGUMENT, "positions is NULL");
    assert_refused(dat_world_move_pins(r.world, 0, r.x), DAT_ERR_ARGUMENT, "0 is not a set of pins that is steered");
    assert_refused(dat_world_move_pins(r.world, 1, (float[]){0, NAN, 0}), DAT_ERR_ARGUMENT,
                   "body 1: vertex 2 is due at");
    rig_place(&r, dat_scene_positions(r.scene));
    rig_step(&r, 2);
    assert_near(distance_to(&r, 0, start_of(&r, 0)) + distance_to(&r, 11, start_of(&r, 11)), 0, 1e-7);
    riding.follow = 1;
    assert_refused(dat_scene_add_pins(r.scene, &riding), DAT_ERR_ARGUMENT,
                   "scripted, rigid or animated body, and body 1");
    rig_free(&r);
}

// Its Poisson's ratio is 0, so the strip stretches by the weight over twice mu, for each width.
static void a_rigid_body_hangs_from_the_pins_that_follow_it(void **state) {
    rig r = rig_make_for(state);
    r.def.dt = rig_is_vbd(&r) ? r.def.dt : 0.02, r.def.iterations = 20;
    r.body.type = DAT_BODY_RIGID, r.body.density = 1000;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.02, 0.05, 0.02), rig_at(0, 0, -0.07));
    r.body.type = DAT_BODY_CLOTH, r.body.density = 0.01f, r.body.mu = 200, r.body.lambda = 0,
    r.body.membrane_damping = 0.01f;
    rig_add_sheet(&r, 3, 2, 0.05, rig_turned(rig_at(0, 0, 0), dvec_make(0, 1, 0), M_PI / 2));
    dat_pin_def hook = rig_still_pins(1);
    hook.follow = 0, hook.release_time = 0.6;
    rig_pin(&r, rig_still_pins(1), 0, 2), rig_pin(&r, hook, 4, 2);
    rig_start(&r);
    rig_step_for(&r, 0.6);
    double stretch = 0.1 * 0.02 * GRAVITY / (0.05 * 400);
    assert_near(-0.07 - rig_body_stats(&r, 0).center[2], stretch, 0.02 * stretch);
    assert_between(rig_stats(&r).pin_lag, 0, 1e-6);
    assert_between(rig_stats(&r).imbalance, 0, 0.01);
    rig_step_for(&r, 0.1);
    assert_near(rig_body_stats(&r, 0).velocity[2], -0.1 * GRAVITY, 0.01);
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_BOTH_SOLVERS(a_ball_doubles_under_a_sheet_with_no_lag),
        UNDER_BOTH_SOLVERS(friction_carries_a_patch_on_a_plate_that_stretches),
        UNDER_BOTH_SOLVERS(a_pinch_yields_only_there_and_catches_up),
        UNDER_BOTH_SOLVERS(pins_have_phases_as_a_scripted_body_does_and_can_follow_one),
        UNDER_BOTH_SOLVERS(pins_ride_on_an_animated_body_or_go_where_they_are_steered),
        UNDER_BOTH_SOLVERS(a_rigid_body_hangs_from_the_pins_that_follow_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
