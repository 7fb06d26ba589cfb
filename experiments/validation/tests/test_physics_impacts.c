// Impacts keep momentum, make no energy, and hold no script back.
#include "validation/tests/physics.h"

static const vec3 ORIGIN = {0, 0, 0}, UP = {0, 0, 1};

static void assert_no_energy_gained(const dat_trial *trial) {
    assert_figure(trial->most_energy / trial->first_energy, 0, 1 + 1e-6);
}

static void a_ball_sweeps_up_a_light_cloth(void **state) {
    dat_trial *trial = *state;
    const dat_part ball = dat_add_ball_and_cloth(trial, DAT_BODY_RIGID, 10);
    const double momentum = 10 * dat_trial_body(trial, &ball).mass;
    dat_trial_run_until(trial, 0.2);
    assert_within(trial->stats.momentum[0] / momentum, 1, 0.005);
    assert_figure(dat_trial_body(trial, &ball).velocity[0], 9.96, 9.99);
}

static void two_balls_keep_their_momentum(void **state) {
    dat_trial *trial = *state;
    assert_within(dat_two_balls.measure(trial, 6), 1, 0.005);
    assert_figure(dat_trial_body(trial, &(dat_part){.number = 0}).velocity[0], 2, 5); // It was hit.
}

static void a_cloth_does_not_hold_back_a_script(void **state) {
    dat_trial *trial = *state;
    dat_add_ball_and_cloth(trial, DAT_BODY_SCRIPTED, 10);
    dat_trial_run_until(trial, 0.2);
    assert_figure(trial->most_lag, 0, 1e-6);
    assert_figure(dat_trial_body(trial, &(dat_part){.number = 1}).center[0], 1.8, 3);
}

static void a_ball_at_20_m_s_does_not_pass_through_a_hanging_sheet(void **state) {
    dat_trial *trial = *state;
    dat_body_def driven = dat_material(DAT_BODY_SCRIPTED, 0, 0, 0),
                 cloth = dat_lame_material(DAT_BODY_CLOTH, 0.15, 500, 500);
    trial->audit_every = 1;
    driven.velocity[0] = 20, cloth.bending = 2e-4f;
    dat_trial_add(trial, driven,
                  (dat_shape){{4, 4, 4}, {0.2, 0.2, 0.2}, {-0.11, 0.003, 0.004}, .warp = dat_warp_to_ball});
    const dat_part sheet =
        dat_trial_add(trial, cloth, (dat_shape){{10, 10, 0}, {0.6, 0.6, 0}, .turn = {0, M_PI / 2, 0}});
    dat_trial_pin(trial, &sheet, 0, 0, ORIGIN, INFINITY);
    dat_trial_run_until(trial, 0.01);
    assert_figure(dat_trial_move(trial, &sheet, 60).x, 0.17, 0.25); // The ball's front is at 0.19 m.
    dat_trial_run_until(trial, 0.05);
    assert_figure(trial->most_lag, 0, 1e-6);
}

static void a_stiff_drop_makes_no_energy(void **state) {
    dat_trial *trial = *state;
    dat_trial_add_plane(trial, UP);
    dat_trial_add(trial, dat_material(DAT_BODY_SOLID, 1000, 1e8, 0.3),
                  dat_physics_box(3, (vec3){0.06, 0.06, 0.06}, (vec3){0, 0, 0.53}));
    dat_trial_run_until(trial, 0.5);
    assert_no_energy_gained(trial);
}

static void a_block_at_40_m_s_makes_no_energy(void **state) {
    dat_trial *trial = *state;
    dat_body_def block = dat_lame_material(DAT_BODY_SOLID, 1000, 1e7, 4e7);
    block.velocity[2] = -40;
    dat_trial_add_plane(trial, UP);
    dat_trial_add(trial, block, (dat_shape){{2, 2, 2}, {0.05, 0.05, 0.05}, {0, 0, 0.1}, .turn = {0.52, 0.34, -0.09}});
    dat_trial_run_until(trial, 0.5);
    assert_no_energy_gained(trial);
}

static void ten_damped_cards_come_to_rest(void **state) {
    dat_trial *trial = *state;
    dat_body_def card = dat_lame_material(DAT_BODY_CLOTH, 0.3, 1000, 1000);
    card.bending = 0.05f, card.membrane_damping = card.bending_damping = 0.01f;
    trial->def.friction = 0.3f;
    dat_trial_add_plane(trial, UP);
    for (int i = 0; i < 10; i++)
        dat_trial_add(
            trial, card,
            (dat_shape){{2, 1, 0}, {0.09, 0.06, 0}, {0.001 * i, 0, 0.005 * (i + 1)}, .turn = {0, 0, 0.2 * i}});
    dat_trial_run_until(trial, 3);
    assert_no_energy_gained(trial);
    assert_figure(trial->stats.max_speed, 0, 1e-4);
}

static void a_soft_cube_at_15_m_s_recovers(void **state) {
    dat_trial *trial = *state;
    dat_body_def jelly = dat_lame_material(DAT_BODY_SOLID, 1000, 1e4, 1e4);
    jelly.velocity[2] = -15;
    dat_trial_add_plane(trial, UP);
    const dat_part cube = dat_trial_add(trial, jelly, dat_physics_box(3, (vec3){0.05, 0.05, 0.05}, (vec3){0, 0, 0.03}));
    double least_j = 1;
    while (dat_trial_step_until(trial, 0.4)) least_j = dat_test_least(least_j, trial->stats.least_j);
    assert_figure(least_j, 1e-6, 0.5);
    assert_figure(trial->stats.least_j, 0.9, 1.1);
    assert_within(dat_trial_body(trial, &cube).volume, 0.05 * 0.05 * 0.05, 0.05);
}

// Its two opposite edges are thrown through each other.
static vec3 cross_over(vec3 place) { return (vec3){0, 0, -1000 * place.z}; }

static void a_tet_whose_edges_meet_recovers(void **state) {
    static const float positions[] = {-0.025f, 0, -0.015f, 0.025f, 0, -0.015f, 0, -0.025f, 0.015f, 0, 0.025f, 0.015f};
    dat_trial *trial = *state;
    dat_body_def tet = dat_lame_material(DAT_BODY_SOLID, 1000, 1e4, 1e4);
    tet.positions = positions, tet.vertex_count = 4, tet.tets = (const int32_t[]){0, 1, 2, 3}, tet.tet_count = 1;
    trial->def.gravity[2] = 0;
    assert_int_equal(dat_scene_create(&trial->scene), DAT_OK);
    assert_int_equal(dat_scene_add_body(trial->scene, &tet), DAT_OK);
    dat_trial_launch(trial, cross_over);
    double least_j = 1;
    while (dat_trial_step_until(trial, 0.5)) least_j = dat_test_least(least_j, trial->stats.least_j);
    assert_figure(least_j, 1e-6, 0.5);
    assert_within(trial->stats.least_j, 1, 0.05);
}

static void a_rubber_ball_bounces_with_bdf2(void **state) {
    dat_trial *trial = *state;
    trial->def.integrator = DAT_INTEGRATOR_BDF2, trial->def.dt = 1 / 12000.0;
    assert_figure(dat_bounce.measure(trial, 4), 0.85, 1);
}

static void a_bar_rings_with_bdf2(void **state) {
    dat_trial *trial = *state;
    trial->def.integrator = DAT_INTEGRATOR_BDF2;
    assert_within(dat_ring_period.measure(trial, 8), dat_ring_period.theory, 0.01);
    assert_figure((trial->stats.kinetic_energy + trial->stats.potential_energy) / trial->first_energy, 0.95, 1);
}

// Linear tets lock, so the foot is narrower than the published 7.1 mm. The energy must still go into plastic work.
static void a_taylor_bar_flows_and_stops(void **state) {
    dat_trial *trial = *state;
    trial->def.dt = 2.5e-7;
    assert_figure(dat_taylor_bar.measure(trial, 2), 4.5, 7.2);
    const dat_body_stats bar = dat_trial_body(trial, &(dat_part){.number = 1});
    assert_figure(bar.plastic_work / trial->first_energy, 0.85, 1);
    assert_figure(bar.velocity[0], 0, 30);
    assert_no_energy_gained(trial);
}

typedef double scene_measure(dat_trial *trial);

static double hang_strip(dat_trial *trial) { return dat_hanging_strip.measure(trial, 12); }
static double sag_beam(dat_trial *trial) { return dat_small_deflection.measure(trial, 2); }

static double slide_block(dat_trial *trial) {
    trial->def.dt = 0.025;
    return dat_slide.measure(trial, 1);
}

static double bounce_ball(dat_trial *trial) {
    trial->def.dt = 1 / 3000.0;
    return dat_bounce.measure(trial, 2);
}

static void a_distant_box_changes_nothing(void **state) {
    static scene_measure *const measures[] = {hang_strip, sag_beam, slide_block, bounce_ball};
    dat_trial *trial = *state;
    for (size_t i = 0; i < sizeof measures / sizeof *measures; i++) {
        const double alone = measures[i](trial);
        dat_physics_restart(trial);
        dat_trial_add(trial, dat_material(DAT_BODY_RIGID, 1000, 0, 0),
                      dat_physics_box(1, (vec3){1, 1, 1}, (vec3){60, 0, 80}));
        assert_within(measures[i](trial) / alone, 1, trial->def.tolerance);
        dat_physics_restart(trial);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_PHYSICS_TEST(a_ball_sweeps_up_a_light_cloth),
        DAT_PHYSICS_TEST(two_balls_keep_their_momentum),
        DAT_PHYSICS_TEST(a_cloth_does_not_hold_back_a_script),
        DAT_PHYSICS_TEST(a_ball_at_20_m_s_does_not_pass_through_a_hanging_sheet),
        DAT_PHYSICS_TEST(a_stiff_drop_makes_no_energy),
        DAT_PHYSICS_TEST(a_block_at_40_m_s_makes_no_energy),
        DAT_PHYSICS_TEST(ten_damped_cards_come_to_rest),
        DAT_PHYSICS_TEST(a_soft_cube_at_15_m_s_recovers),
        DAT_PHYSICS_TEST(a_tet_whose_edges_meet_recovers),
        DAT_PHYSICS_TEST(a_rubber_ball_bounces_with_bdf2),
        DAT_PHYSICS_TEST(a_bar_rings_with_bdf2),
        DAT_PHYSICS_TEST(a_taylor_bar_flows_and_stops),
        DAT_PHYSICS_TEST(a_distant_box_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
