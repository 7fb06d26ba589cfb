// The crusher and the drop at smoke size: the event happens, and the findings tell when it does not.
#include "tests/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const dat_test_result *run(const char *experiment, const char *flags) {
    return dat_test_run("%s --size smoke --backend %s --threads 1 --force --out run.h5 %s", experiment,
                        dat_test_backend(), flags);
}

static double finding(const char *name) {
    char path[64];
    snprintf(path, sizeof path, "/findings/%s", name);
    return dat_test_last("run.h5", path);
}

static void the_armadillo_is_crushed_and_recovers(void **state) {
    (void)state;
    dat_assert_exit(run("dat-gear-crusher", ""), 0, "clean");
    dat_assert_exit(dat_test_run("dat-audit run.h5"), 0, "");
    assert_non_null(strstr(dat_test_attribute("run.h5", "remarks"), "stand-in"));
    assert_true(finding("passed_at_end") == 1 && finding("most_astray") == 0);
    assert_true(finding("least_volume") < 0.97 && finding("most_torque") > 100 && finding("most_gear_lag") < 1);
    assert_near(finding("volume_at_end"), 1, 0.02);
    assert_true(finding("elastic_energy_left") < 0.05);
}

static void rollers_that_turn_outward_pass_nothing(void **state) {
    (void)state;
    dat_assert_exit(run("dat-gear-crusher", "--set speed=-4 --set duration=0.7"), 0, "clean");
    assert_true(finding("passed_at_end") < 0.1 && isnan(finding("time_until_passed")));
}

static void a_fall_beside_the_rollers_is_astray(void **state) {
    (void)state;
    dat_assert_exit(run("dat-gear-crusher", "--set gravity=0,9,-6 --set predict_legs=4 --set duration=0.7"), 0,
                    "clean");
    assert_true(finding("most_astray") > 0 && finding("least_volume") > 0.97);
}

static void rollers_that_outrun_the_radius_cap_lag(void **state) {
    (void)state;
    dat_assert_exit(run("dat-gear-crusher", "--set speed=50 --steps 10"), 0, "lags its script");
    assert_true(finding("most_gear_lag") > 1);
}

static void the_sheet_holds_all_three_bodies(void **state) {
    (void)state;
    dat_assert_exit(run("dat-multiphysics-drop", ""), 0, "clean");
    dat_assert_exit(dat_test_run("dat-audit run.h5"), 0, "");
    assert_true(finding("kinds_of_contact") == 4 && finding("lowest_body") > 0.6);
    assert_true(finding("highest_body_at_end") < 1.4);
    assert_near(finding("carried_at_end"), 1, 0.3);

    // The gear lands first.
    dat_assert_exit(run("dat-multiphysics-drop", "--set duration=0.22"), 0, "clean");
    assert_true(finding("kinds_of_contact") == 1 && dat_test_last("run.h5", "/steps/cloth_soft") == 0);
}

static void only_truncation_keeps_the_bodies_on_the_sheet(void **state) {
    (void)state;
    dat_assert_exit(run("dat-multiphysics-drop", "--set contact_stiffness=0 --set duration=0.5"), 0, "clean");
    dat_assert_exit(run("dat-multiphysics-drop", "--set contact_stiffness=0 --set duration=0.5 --method none"), 1,
                    "audit failed");
    assert_true(finding("lowest_body") < 0.6 && finding("carried_at_end") == 0);
}

// A pyramid with y up, 10 tall.
static void write_pyramid(const char *path) {
    dat_test_write(path,
                   "v 0 10 0\nv -3 0 -3\nv 3 0 -3\nv 3 0 3\nv -3 0 3\nf 1 3 2\nf 1 4 3\nf 1 5 4\nf 1 2 5\nf 2 3 4 5\n");
}

static void a_users_surface_stands_upright_at_the_scenes_height(void **state) {
    (void)state;
    write_pyramid("own.obj");
    dat_assert_exit(run("dat-gear-crusher", "--mesh own.obj --steps 1"), 0, "own.obj takes the place of the armadillo");
    const dat_run_table *frames = dat_test_table("run.h5", "/steps/volume");
    assert_near(frames->values[0], 1, 1e-3);
    // Its weight times the height of its centre of mass, a quarter of the way up from 0.41 m.
    assert_near(dat_test_last("run.h5", "/steps/potential_energy") / (120 * 9.81 * 0.66), 1, 0.03);

    dat_assert_exit(run("dat-multiphysics-drop", "--mesh own.obj --steps 1"), 0, "the place of the bunny");
    dat_test_write("open.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    dat_assert_exit(run("dat-gear-crusher", "--mesh open.obj"), 2, "open.obj");
    dat_assert_exit(run("dat-multiphysics-drop", "--mesh missing.obj"), 2, "missing.obj");
}

static void a_model_is_used_if_it_is_there(void **state) {
    (void)state;
    const char *command = "dat-gear-crusher --set element_size=0.1 --steps 1 --threads 1 --force --out run.h5";
    dat_assert_exit(dat_test_run("%s", command), 0, "stand-in, since Stanford's model is not here");
    write_pyramid("armadillo.obj");
    dat_assert_exit(dat_test_run("%s", command), 0, "courtesy of the Stanford");
    assert_null(strstr(dat_test_attribute("run.h5", "remarks"), "stand-in"));
}

int main(void) {
    setenv("DAT_MODELS", ".", 1);
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(the_armadillo_is_crushed_and_recovers),
        DAT_TEST_IN_FOLDER(rollers_that_turn_outward_pass_nothing),
        DAT_TEST_IN_FOLDER(a_fall_beside_the_rollers_is_astray),
        DAT_TEST_IN_FOLDER(rollers_that_outrun_the_radius_cap_lag),
        DAT_TEST_IN_FOLDER(the_sheet_holds_all_three_bodies),
        DAT_TEST_IN_FOLDER(only_truncation_keeps_the_bodies_on_the_sheet),
        DAT_TEST_IN_FOLDER(a_users_surface_stands_upright_at_the_scenes_height),
        DAT_TEST_IN_FOLDER(a_model_is_used_if_it_is_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
