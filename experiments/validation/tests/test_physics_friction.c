// Friction is Coulomb's: it holds with no creep, and brakes by the true load.
#include "validation/tests/physics.h"

static const vec3 ORIGIN = {0, 0, 0}, UP = {0, 0, 1};

// Of 0.1 m, at the contact radius over z = 0.
static dat_part add_patch(dat_trial *trial, int32_t cells, vec3 velocity) {
    dat_body_def cloth = dat_lame_material(DAT_BODY_CLOTH, 0.15, 20, 20);
    vec3_store_floats(cloth.velocity, velocity);
    return dat_trial_add(trial, cloth, dat_physics_sheet(cells, 0.1, (vec3){0, 0, 0.002497}));
}

// After half a second.
static double speed_on_slope(dat_trial *trial, double degrees) {
    dat_physics_restart(trial);
    trial->def.friction = 0.5f;
    vec3_store_floats(trial->def.gravity,
                      scale(DAT_GRAVITY, (vec3){sin(degrees * M_PI / 180), 0, -cos(degrees * M_PI / 180)}));
    dat_trial_add_plane(trial, UP);
    const dat_part patch = add_patch(trial, 4, ORIGIN);
    dat_trial_run_until(trial, 0.5);
    return dat_trial_body(trial, &patch).velocity[0];
}

static void a_patch_slides_at_35_degrees_and_stays_at_20(void **state) {
    assert_within(speed_on_slope(*state, 35) / 0.5, 1.609, 0.03);
    assert_figure(speed_on_slope(*state, 20), -1e-5, 1e-5);
}

static void the_edges_of_a_flat_mesh_do_not_drag(void **state) {
    dat_trial *trial = *state;
    trial->def.friction = 0;
    dat_trial_add(trial, dat_material(DAT_BODY_STATIC, 0, 0, 0),
                  (dat_shape){{12, 8, 1}, {0.4, 0.25, 0.02}, {0.08, 0.007, -0.01}, .turn = {0, 0, 0.3}});
    const dat_part patch = add_patch(trial, 4, (vec3){0.3, 0, 0});
    dat_trial_run_until(trial, 0.5);
    const dat_body_stats end = dat_trial_body(trial, &patch);
    assert_within(end.velocity[0], 0.3, 0.01);
    assert_figure(end.center[1], -1e-4, 1e-4);
}

static double speed_on_plate(dat_trial *trial, float friction) {
    dat_physics_restart(trial);
    trial->def.friction = friction;
    const dat_part plate = dat_trial_add(trial, dat_material(DAT_BODY_SCRIPTED, 0, 0, 0),
                                         dat_physics_box(1, (vec3){0.5, 0.3, 0.02}, (vec3){0, 0, -0.01}));
    dat_trial_add_phase(trial, &plate, 0, ORIGIN, (vec3){1, 0, 0});
    const dat_part patch = add_patch(trial, 4, ORIGIN);
    dat_trial_run_until(trial, 0.5);
    return dat_trial_body(trial, &patch).velocity[0];
}

static void a_plate_carries_a_patch_only_by_friction(void **state) {
    assert_within(speed_on_plate(*state, 0.5f), 0.5, 0.01);
    assert_figure(speed_on_plate(*state, 0), -1e-3, 1e-3);
}

static void sliding_cloth_stops_where_coulomb_says(void **state) {
    dat_trial *trial = *state;
    trial->def.friction = 0.4f;
    dat_trial_add_plane(trial, UP);
    const dat_part patch = add_patch(trial, 10, (vec3){1, 0, 0});
    dat_trial_run_until(trial, 0.35);
    assert_within(dat_trial_body(trial, &patch).center[0], 0.127, 0.03);
    assert_figure(trial->stats.max_speed, 0, 1e-3);
}

static void two_cards_lean_on_each_other(void **state) {
    dat_trial *trial = *state;
    trial->def.friction = 0.5f;
    dat_trial_add_plane(trial, UP);
    dat_part card;
    for (int side = -1; side <= 1; side += 2)
        card = dat_trial_add(
            trial, dat_material(DAT_BODY_RIGID, 200, 0, 0),
            (dat_shape){
                {1, 1, 1}, {0.002, 0.06, 0.09}, {side * 0.01385278, 0, 0.04612548}, .turn = {0, -side * M_PI / 12, 0}});
    dat_trial_run_until(trial, 5);
    assert_figure(length(dat_trial_section_move(trial, &card, 0)), 0, 5e-4);
}

// Two pads close until each is 1 mm inside the contact radius, and lift the block by 1 cm.
static void a_light_grip_does_not_creep(void **state) {
    dat_trial *trial = *state;
    trial->def.friction = 0.8f;
    dat_body_def soft = dat_material(DAT_BODY_SOLID, 1000, 1e5, 0.3);
    soft.damping = 0.002f;
    dat_trial_add_plane(trial, UP);
    const dat_part block =
        dat_trial_add(trial, soft, dat_physics_box(4, (vec3){0.05, 0.05, 0.05}, (vec3){0, 0, 0.0275}));
    for (int side = -1; side <= 1; side += 2) {
        const dat_part pad =
            dat_trial_add(trial, dat_material(DAT_BODY_SCRIPTED, 0, 0, 0),
                          dat_physics_box(1, (vec3){0.01, 0.08, 0.08}, (vec3){side * 0.034, 0, 0.043}));
        dat_trial_add_phase(trial, &pad, 0, (vec3){-side * 0.025, 0, 0}, ORIGIN);
        dat_trial_add_phase(trial, &pad, 0.1, (vec3){0, 0, 0.1}, ORIGIN);
        dat_trial_add_phase(trial, &pad, 0.2, ORIGIN, ORIGIN);
    }
    dat_trial_run_until(trial, 0.4);
    const double height = dat_trial_body(trial, &block).center[2];
    assert_within(height - 0.0275, 0.01, 0.1);
    dat_trial_run_until(trial, 0.7);
    assert_figure((height - dat_trial_body(trial, &block).center[2]) / 0.3, -1e-5, 1e-5);
}

static double travel_on_slope(dat_trial *trial, double friction) {
    dat_physics_restart(trial);
    trial->def.dt = 0.025;
    return dat_slope_travel(trial, 1, friction, 0, 2.5);
}

// Backward Euler adds a hundredth to the 0.274 m of theory.
static void a_block_holds_at_the_threshold_and_slides_just_below(void **state) {
    assert_within(travel_on_slope(*state, 0.49), 0.277, 0.03);
    assert_figure(travel_on_slope(*state, 0.5), 0, 1e-3);
}

enum { STONES = 7 };

// A stone of a half circle of radius 0.5 m and thickness 0.15 m, with joints of 2 mm.
static vec3 warp_to_stone(const void *number, vec3 p) {
    const double radius = 0.5 + 0.15 * p.z, span = M_PI / STONES;
    const double angle = (*(const int *)number + 0.5) * span + p.x * (span - 0.002 / radius);
    return (vec3){-radius * cos(angle), 0.2 * p.y, radius * sin(angle) + 0.001};
}

static double keystone_drop(dat_trial *trial, float friction, double time) {
    dat_physics_restart(trial);
    trial->def.friction = friction, trial->def.dt = 0.01;
    dat_trial_add_plane(trial, UP);
    dat_part stones[STONES];
    for (int i = 0; i < STONES; i++)
        stones[i] = dat_trial_add(trial, dat_material(DAT_BODY_SOLID, 2300, 2e10, 0.2),
                                  (dat_shape){{1, 1, 1}, {1, 1, 1}, .warp = warp_to_stone, .context = &i});
    dat_trial_run_until(trial, time);
    return -dat_trial_section_move(trial, &stones[STONES / 2], 0).z;
}

static void an_arch_stands_only_with_enough_friction(void **state) {
    assert_figure(keystone_drop(*state, 0.5f, 3), 0, 0.002);
    assert_figure(keystone_drop(*state, 0.2f, 0.3), 0.075, 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_PHYSICS_TEST(a_patch_slides_at_35_degrees_and_stays_at_20),
        DAT_PHYSICS_TEST(the_edges_of_a_flat_mesh_do_not_drag),
        DAT_PHYSICS_TEST(a_plate_carries_a_patch_only_by_friction),
        DAT_PHYSICS_TEST(sliding_cloth_stops_where_coulomb_says),
        DAT_PHYSICS_TEST(two_cards_lean_on_each_other),
        DAT_PHYSICS_TEST(a_light_grip_does_not_creep),
        DAT_PHYSICS_TEST(a_block_holds_at_the_threshold_and_slides_just_below),
        DAT_PHYSICS_TEST(an_arch_stands_only_with_enough_friction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
