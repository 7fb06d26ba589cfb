// The bullet's meshes against their geometry, and its smoke runs against mechanics.
#include "base/vec3.h"
#include "bullet_shapes.h"
#include "tests/support.h"

#include <math.h>

static const double twist = 2 * 2 * M_PI / 0.3; // [rad/m]

static double finding(const char *dataset) { return dat_test_last("run.h5", dataset); }

static void fire(const char *flags) {
    dat_assert_exit(dat_test_run("dat-bullet-rifling --size smoke --backend %s --threads 1 --force --out run.h5 %s",
                                 dat_test_backend(), flags),
                    0, "clean");
}

// Its volume, and that over the volume of a regular tet with the same root mean square edge.
static double measure_tet(const float *positions, const int32_t corners[4], double *quality) {
    vec3 x[4];
    double edges_sq = 0;
    for (int i = 0; i < 4; i++) {
        x[i] = vec3_at_floats(positions, corners[i]);
        for (int j = 0; j < i; j++) edges_sq += distance_sq(x[i], x[j]);
    }
    const double volume = volume_of(x[0], x[1], x[2], x[3]);
    *quality = volume * 6 * sqrt(2) / pow(edges_sq / 6, 1.5);
    return volume;
}

static void well_shaped_tets_fill_the_bullet(void **state) {
    (void)state;
    for (int32_t rings = 2; rings <= 11; rings += 3) {
        dat_bullet bullet = {-0.1, 0.0095, 0.016, 0.01, rings, 5 * rings / 3};
        dat_scene *scene;
        dat_body_def def;
        dat_body_def_init(&def, sizeof def);
        assert_int_equal(dat_scene_create(&scene), DAT_OK);
        assert_int_equal(dat_add_bullet(scene, def, &bullet), DAT_OK);
        double volume = 0, quality;
        for (size_t t = 0; t < (size_t)dat_scene_tet_count(scene); t++) {
            volume += measure_tet(dat_scene_positions(scene), dat_scene_tets(scene) + 4 * t, &quality);
            assert_true(quality > 0.4);
        }
        double missing = 1 - volume / (M_PI * 0.0095 * 0.0095 * (0.016 + 0.01 * 2 / 3));
        assert_near(missing * rings * rings, 0.4, 0.1); // Flat facets cut off the rest.
        // Base, nose and side: tets that did not meet face to face would add more.
        assert_int_equal(dat_scene_triangle_count(scene), 12 * rings * (rings + bullet.layers));
        dat_scene_destroy(scene);
    }
}

static void the_rifling_spins_and_marks_the_bullet(void **state) {
    (void)state;
    fire("");
    dat_assert_exit(dat_test_run("dat-audit run.h5"), 0, "");
    assert_true(finding("/findings/muzzle_speed") > 100);
    assert_true(finding("/findings/muzzle_speed") < finding("/findings/lossless_speed"));
    assert_near(finding("/findings/spin_at_muzzle"), 0.9, 0.15);
    assert_true(finding("/findings/marks_kept") > 5e-4);
    assert_true(finding("/findings/energy_from_fit") > 100);
    assert_true(finding("/findings/most_energy_held") <= 1);
    assert_true(finding("/findings/above_thrust_work_until") < finding("/findings/time_to_muzzle"));
}

static void the_other_hand_spins_it_the_other_way_with_every_leg_clean(void **state) {
    (void)state;
    fire("--set twist=-6.6666667 --steps 20 --audit-legs");
    fire("--set twist=-6.6666667 --steps 270");
    assert_near(finding("/steps/spin") / finding("/steps/speed") / twist, -1, 0.2);
}

static void an_elastic_bullet_keeps_no_marks(void **state) {
    (void)state;
    fire("--set yield_stress=1e12 --set friction=0");
    assert_true(finding("/steps/plastic_work") == 0 && finding("/steps/friction_work") == 0);
    assert_true(finding("/findings/marks_kept") < 5e-5);
}

static void behind_a_throat_the_thrust_pays_for_everything(void **state) {
    (void)state;
    fire("--set throat=6e-4");
    assert_true(finding("/findings/energy_from_fit") == 0 && finding("/findings/above_thrust_work_until") == 0);
    assert_true(finding("/steps/plastic_work") > 20 && finding("/steps/friction_work") > 100);
    assert_near(finding("/findings/numerical_loss"), 0.015, 0.015);
}

static void in_a_wide_bore_the_thrust_alone_sets_the_speed(void **state) {
    (void)state;
    fire("--set bore_radius=0.02 --steps 100");
    double speed = finding("/steps/speed"), momentum = 2 * finding("/steps/forward_energy") / speed;
    assert_near(momentum / (2.63e4 * finding("/steps/time")), 1, 0.005);
    assert_near(momentum / speed, 0.071, 0.002);
    assert_true(fabs(finding("/steps/spin")) < 0.01 * twist * speed && finding("/steps/mark_depth") < 5e-5);
    assert_true(isnan(finding("/findings/muzzle_speed")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(well_shaped_tets_fill_the_bullet),
        DAT_TEST_IN_FOLDER(the_rifling_spins_and_marks_the_bullet),
        DAT_TEST_IN_FOLDER(the_other_hand_spins_it_the_other_way_with_every_leg_clean),
        DAT_TEST_IN_FOLDER(an_elastic_bullet_keeps_no_marks),
        DAT_TEST_IN_FOLDER(behind_a_throat_the_thrust_pays_for_everything),
        DAT_TEST_IN_FOLDER(in_a_wide_bore_the_thrust_alone_sets_the_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
