// Which solver dat-run takes, and what it says of each.
#include "run/tests/same_run.h"
#include "tests/scenes.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#define SCENE_WITH(keys) "{" HEAD ", " keys ", 'bodies': [{" CLOTH "}]}"

static void assert_parameter(const char *text) {
    const char *parameters = dat_test_attribute("run.h5", "parameters");
    if (!strstr(parameters, text)) fail_msg("%s lacks %s", parameters, text);
}

static void assert_column_is_within(const char *dataset, double least, double most) {
    const dat_run_table *column = dat_test_table("run.h5", dataset);
    assert_int_equal(column->rows, 10);
    for (int64_t row = 0; row < column->rows; ++row)
        assert_near(column->values[row], (least + most) / 2, (most - least) / 2);
}

static void converged_is_the_default(void **state) {
    (void)state;
    write_scene(SCENE_OF("{" CLOTH ", 'pinned': [0]}"));
    const dat_test_result *result = run_scene("");
    dat_assert_exit(result, 0, "solver converged, method swept");
    dat_assert_exit(result, 0, " converged to 0.01, euler; ");
    assert_parameter("\"solver\": \"converged\"");
    assert_parameter("\"contact_stiffness\": 0.0");
    assert_column_is_within("/steps/converged", 1, 1);
    assert_column_is_within("/steps/solves", 0, 50);

    write_scene(SCENE_WITH("'solver': 'converged', 'tolerance': 0.001, 'integrator': 'bdf2', 'iterations': 3"));
    dat_assert_exit(run_scene(""), 0, " converged to 0.001, bdf2; ");
    dat_assert_exit(run_scene("--set tolerance=0.1 --set integrator=euler"), 0, " converged to 0.1, euler; ");
}

static void a_setting_of_vbd_keeps_vbd(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {SCENE_WITH("'iterations': 10"), ""},
        {SCENE_WITH("'detect_every': 5"), ""},
        {SCENE_WITH("'planar_prediction': 0"), ""},
        {SCENE_WITH("'contact': {'law': 'ogc'}"), ""},
        {SCENE_WITH("'solver': 'vbd'"), ""},
        {SCENE_WITH("'solver': 'converged'"), "--set solver=vbd"},
        {SCENE_OF("{" CLOTH "}"), "--set contact=ipc"},
        {SCENE_OF("{" CLOTH "}"), "--set predict_legs=1"},
        {SCENE_OF("{" CLOTH "}"), "--method none"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; ++i) {
        write_scene(CASES[i][0]);
        const dat_test_result *result = run_scene(CASES[i][1]);
        dat_assert_exit(result, 0, "solver vbd, method");
        dat_assert_exit(result, 0, " vbd, 10 iterations a step");
        assert_null(strstr(result->err, "warning"));
        assert_parameter("\"iterations\": 10, \"detect_every\": 5, \"predict_legs\": 1");
        assert_parameter("\"contact_radius\": 0.0025");
        assert_parameter("\"contact_stiffness\": 50.0");
        assert_column_is_within("/steps/converged", 1, 1);
        assert_column_is_within("/steps/solves", 10, 10);
    }
}

static void settings_that_do_not_go_together_are_refused(void **state) {
    (void)state;
    write_scene(SCENE_OF("{" CLOTH "}"));
    dat_assert_exit(run_scene("--set solver=converged --method none"), 2, "method none takes solver vbd");
    dat_assert_exit(run_scene("--set solver=vbd --set integrator=bdf2"), 2, "bdf2 needs solver converged");
    dat_assert_exit(run_scene("--set iterations=5 --set integrator=bdf2"), 2, "iterations takes vbd");
    dat_assert_exit(run_scene("--set solver=vdb"), 2, "expected one of auto, converged, vbd");
    dat_assert_exit(run_scene("--set tolerance=1"), 2, "tolerance is 1, expected 1e-06 to 0.1");
    assert_false(dat_test_exists("run.h5"));
}

static void only_a_radius_that_is_not_given_follows_the_scene(void **state) {
    (void)state;
    write_scene(SCENE_OF("{" CLOTH ", 'scale': 0.01}"));
    dat_assert_exit(run_scene(""), 0, "contact radius          2.5e-05 m");
    static const char *const GIVEN[] = {"--set contact_radius=0.0025", "--set query_radius=0.00375",
                                        "--set solver=vbd"};
    for (size_t i = 0; i < sizeof GIVEN / sizeof *GIVEN; ++i) {
        dat_assert_exit(run_scene(GIVEN[i]), 0, "complete");
        assert_parameter("\"contact_radius\": 0.0025");
    }
    write_scene("{" HEAD ", 'contact': {'radius': 0.0025}, 'bodies': [{" CLOTH ", 'translate': [1000, 0, 0]}]}");
    dat_assert_exit(run_scene(""), 2, "move the scene nearer to the origin");
    write_scene(SCENE_OF("{" CLOTH ", 'translate': [1000, 0, 0]}"));
    dat_assert_exit(run_scene(""), 0, "contact radius          0.0156 m");
}

// A stiff square swings on two pins.
static void write_stiff_swing(void) {
    write_scene(SCENE_OF("{" CLOTH ", 'translate': [1, 0, 0]}, {'type': 'cloth', 'name': 'flap', 'mesh': 'square.obj', "
                         "'rotate': [-90, 0, 0], 'density': 0.2, 'mu': 1e6, 'lambda': 1e7, 'pinned': [0, 1]}"));
}

static void vbd_says_once_that_it_did_not_converge(void **state) {
    (void)state;
    write_stiff_swing();
    const dat_test_result *result = run_scene("--set iterations=1");
    dat_assert_exit(result, 0, "vbd did not converge: in step 1 the forces on body 1 (flap) were ");
    assert_int_equal(dat_test_count(result->err, "solver=converged cures"), 1);
    assert_int_equal(dat_test_count(result->out, "solver=converged cures"), 1);
    assert_int_equal(dat_test_table("run.h5", "/steps/converged")->values[0], 0);
    assert_int_equal(dat_test_table("run.h5", "/steps/imbalance_body")->values[0], 1);
    result = run_scene("--set iterations=1 --set solver=converged");
    dat_assert_exit(result, 0, "complete");
    assert_null(strstr(result->err, "warning"));
}

static void interrupt(const char *flags) {
    char command[256];
    snprintf(command, sizeof command, "dat-run scene.json --out run.h5 --threads 1 --backend %s %s", dat_test_backend(),
             flags);
    pid_t run = dat_test_start(NULL, command);
    dat_test_await_file("run.h5.checkpoint");
    kill(run, SIGTERM);
    dat_assert_exit(dat_test_wait(), 143, "--resume goes on after step");
}

static void a_checkpoint_goes_on_with_its_solver_and_its_warning(void **state) {
    (void)state;
    write_stiff_swing();
    interrupt("--steps 100000000 --checkpoint-every 2 --set solver=vbd");
    dat_assert_exit(run_scene("--steps 100000000 --resume --set solver=converged"), 2, "solver was \"vbd\"");
    assert_int_equal(remove("run.h5.checkpoint"), 0);

    // A checkpoint at every step makes the run far slower than the signal.
    interrupt("--steps 2000 --checkpoint-every 1 --set solver=vbd");
    const dat_test_result *result = run_scene("--steps 2000 --resume");
    dat_assert_exit(result, 0, "solver vbd");
    assert_int_equal(dat_test_count(result->err, "did not converge"), 0);
    assert_int_equal(dat_test_count(result->out, "did not converge: in step 1 the forces on body 1 (flap)"), 1);
    dat_assert_exit(run_scene("--steps 2000 --resume"), 0, "already complete");
    dat_assert_exit(run_scene("--steps 2000 --set solver=vbd --out whole.h5"), 0, "complete");
    assert_same_run("whole.h5", "run.h5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(converged_is_the_default),
        DAT_TEST_IN_FOLDER(a_setting_of_vbd_keeps_vbd),
        DAT_TEST_IN_FOLDER(settings_that_do_not_go_together_are_refused),
        DAT_TEST_IN_FOLDER(only_a_radius_that_is_not_given_follows_the_scene),
        DAT_TEST_IN_FOLDER(vbd_says_once_that_it_did_not_converge),
        DAT_TEST_IN_FOLDER(a_checkpoint_goes_on_with_its_solver_and_its_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
