// Bodies are as stiff as their materials, and pass force along.
#include "validation/tests/physics.h"

static const vec3 ORIGIN = {0, 0, 0};

static void heavy_damping_does_not_slow_a_fall(void **state) {
    dat_trial *trial = *state;
    dat_body_def cloth = dat_lame_material(DAT_BODY_CLOTH, 0.2, 1000, 1000);
    cloth.bending = 0.01f, cloth.membrane_damping = cloth.bending_damping = 1;
    const dat_part sheet = dat_trial_add(trial, cloth, dat_physics_sheet(10, 1, ORIGIN));
    dat_trial_run_until(trial, 1);
    assert_within(-dat_trial_body(trial, &sheet).center[2], 4.913, 0.005);
}

static void a_light_strip_carries_a_newton(void **state) {
    dat_trial *trial = *state;
    const dat_part strip = dat_trial_add(trial, dat_lame_material(DAT_BODY_CLOTH, 0.15, 1000, 1000),
                                         (dat_shape){{50, 2, 0}, {1, 0.02, 0}, .turn = {0, M_PI / 2, 0}});
    dat_trial_pin(trial, &strip, 0, 0, ORIGIN, INFINITY);
    dat_trial_load(trial, &strip, 150, 3, (vec3){0, 0, -1});
    dat_trial_run_until(trial, 0.6);
    assert_figure(-1e3 * dat_trial_section_move(trial, &strip, 50).z, 18.5, 19.5);
    assert_figure(trial->stats.max_speed, 0, 0.01);
}

static void a_beam_droops_by_its_modulus(void **state) {
    const double sag = dat_beam_sag(*state, 4, 2e9);
    assert_figure(sag, 0.025, 0.033); // Four linear tets deep, it is too stiff by a fifth.
    dat_physics_restart(*state);
    assert_within(dat_beam_sag(*state, 4, 2e8) / sag, 10, 0.01);
}

static void hanging_cloth_stretches_by_its_modulus(void **state) {
    assert_within(dat_hanging_strip.measure(*state, 50), 0.49, 0.03);
}

// Up one side of a pulley of radius 0.053, over it, and down the other.
static vec3 warp_over_pulley(const void *context, vec3 p) {
    (void)context;
    const double radius = 0.053, arc = M_PI * radius, along = (p.x + 0.5) * (0.8 + arc) - 0.3;
    const double over = fmin(fmax(along, 0), arc);
    return (vec3){-radius * cos(over / radius), 0.02 * p.y, radius * sin(over / radius) - fabs(along - over)};
}

// A chain's ends part as cosh(t sqrt(2 g / length)).
static void a_stiff_strip_runs_over_a_pulley(void **state) {
    dat_trial *trial = *state;
    trial->def.friction = 0;
    dat_trial_add(trial, dat_material(DAT_BODY_STATIC, 0, 0, 0),
                  (dat_shape){{1, 8, 8}, {0.1, 0.1, 0.1}, .turn = {0, 0, M_PI / 2}, .warp = dat_warp_to_rod});
    const dat_part strip = dat_trial_add(trial, dat_lame_material(DAT_BODY_CLOTH, 2.5, 1e6, 0),
                                         (dat_shape){{97, 1, 0}, {1, 1, 1}, .warp = warp_over_pulley});
    dat_trial_run_until(trial, 0.3);
    assert_within(dat_trial_section_move(trial, &strip, 0).z, 0.106, 0.05);
}

static void a_fine_mesh_does_not_push_on_itself(void **state) {
    dat_trial *trial = *state;
    trial->def.gravity[2] = 0;
    const dat_part cube = dat_trial_add(trial, dat_lame_material(DAT_BODY_SOLID, 1000, 1e5, 1e5),
                                        dat_physics_box(6, (vec3){0.006, 0.006, 0.006}, ORIGIN));
    dat_trial_run_until(trial, 5 / 600.0);
    double farthest = 0;
    for (int32_t v = 0; v < 7 * 7 * 7; v++) farthest = dat_test_most(farthest, length(dat_trial_move(trial, &cube, v)));
    assert_figure(farthest, 0, 1e-9);
}

static void a_strip_bends_as_the_elastica(void **state) {
    dat_trial *trial = *state;
    trial->def.dt = 1 / 60.0;
    const vec3 tip = dat_elastica_tip(trial, 160);
    assert_within(-tip.x, 3.29, 0.02);
    assert_within(-tip.z, 6.70, 0.02);
}

static void a_crushed_cube_comes_back(void **state) {
    dat_trial *trial = *state;
    dat_body_def rubber = dat_lame_material(DAT_BODY_SOLID, 1000, 1e5, 1e5);
    rubber.damping = 0.002f;
    dat_trial_add_plane(trial, (vec3){0, 0, 1});
    dat_shape upright = dat_physics_box(3, (vec3){0.1, 0.1, 0.1}, (vec3){0, 0, 0.0525});
    upright.turn.y = -M_PI / 2;
    const dat_part cube = dat_trial_add(trial, rubber, upright);
    const dat_part press = dat_trial_add(trial, dat_material(DAT_BODY_SCRIPTED, 0, 0, 0),
                                         dat_physics_box(1, (vec3){0.8, 0.8, 0.01}, (vec3){0, 0, 0.11}));
    dat_trial_add_phase(trial, &press, 0, (vec3){0, 0, -1}, ORIGIN);
    dat_trial_add_phase(trial, &press, 0.1, (vec3){0, 0, 2}, ORIGIN);
    dat_trial_run_until(trial, 0.1);
    assert_within(dat_trial_body(trial, &press).center[2] + 0.105, 0.005, 0.01);
    dat_trial_run_until(trial, 0.4);
    const vec3 grown = between(dat_trial_section_move(trial, &cube, 0), dat_trial_section_move(trial, &cube, 3));
    assert_within(length(add(grown, (vec3){0, 0, 0.1})), 0.1, 0.05);
}

static void a_hertz_contact_nears_theory_with_the_mesh(void **state) {
    const double coarse = dat_hertz.measure(*state, 3);
    dat_physics_restart(*state);
    const double fine = dat_hertz.measure(*state, 4);
    assert_figure(coarse, 0.6, fine);
    assert_figure(fine, 0.8, 1); // Linear tets are too stiff.
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_PHYSICS_TEST(heavy_damping_does_not_slow_a_fall),
        DAT_PHYSICS_TEST(a_light_strip_carries_a_newton),
        DAT_PHYSICS_TEST(a_beam_droops_by_its_modulus),
        DAT_PHYSICS_TEST(hanging_cloth_stretches_by_its_modulus),
        DAT_PHYSICS_TEST(a_stiff_strip_runs_over_a_pulley),
        DAT_PHYSICS_TEST(a_fine_mesh_does_not_push_on_itself),
        DAT_PHYSICS_TEST(a_strip_bends_as_the_elastica),
        DAT_PHYSICS_TEST(a_crushed_cube_comes_back),
        DAT_PHYSICS_TEST(a_hertz_contact_nears_theory_with_the_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
