// A run's audit, warning, endings and file, seen through dat-run.
#include "tests/scenes.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

// A cloth fin, 10 mm tall and standing 5 mm over a static square, on its way down at 4 mm a step. With no force to stop
// it, it cuts the square in steps 2 and 3, and is clear of it from step 4.
static void write_falling_fin(void) {
    write_scene(
        "{" HEAD
        ", 'gravity': [0, 0, 0], 'contact': {'radius': 0.0005, 'query_radius': 0.01, 'stiffness': 0}, 'bodies': ["
        "{'type': 'static', 'mesh': 'square.obj'},"
        "{'type': 'cloth', 'mesh': 'fin.obj', " MATERIAL ", 'velocity': [0, 0, -4]}]}");
    dat_test_write("fin.obj", "v 0.06 0.02 0.005\nv 0.08 0.02 0.0055\nv 0.07 0.02 0.015\nf 1 2 3\n");
}

static void an_intersecting_start_is_refused(void **state) {
    (void)state;
    write_scene(
        SCENE_OF("{'type': 'static', 'mesh': 'square.obj'}, {'type': 'cloth', 'mesh': 'fin.obj', " MATERIAL "}"));
    dat_test_write("fin.obj", "v 0.02 0.08 -0.01\nv 0.04 0.08 -0.01\nv 0.03 0.08 0.01\nf 1 2 3\n");
    const dat_test_result *result = run_scene("");
    dat_assert_exit(result, 2, "the start is refused");
    dat_assert_exit(result, 2, "triangle 1 of body 0");
    dat_assert_exit(result, 2, "triangle 0 of body 1");
    assert_false(dat_test_exists("run.h5"));

    write_scene(SCENE_OF("{'type': 'plane', 'point': [0, 0, 1], 'normal': [0, 0, 1]}, {" CLOTH "}"));
    dat_assert_exit(run_scene(""), 2, "the start is refused");
}

static void none_fails_the_audit_and_still_runs_to_the_end(void **state) {
    (void)state;
    write_falling_fin();
    const dat_test_result *result = run_scene("--method none --save-every 1");
    dat_assert_exit(result, 1, "audit failed in a frame of step 2: ");
    dat_assert_exit(result, 1, "2 of 11 frames failed");
    assert_string_equal(dat_test_attribute("run.h5", "status"), "audit failed");
    assert_int_equal(dat_test_last("run.h5", "/frames/step"), 10);
    dat_assert_exit(run_scene("--method planar --save-every 1"), 0, "clean: 11 frames");
    dat_assert_exit(run_scene("--method swept --save-every 1"), 0, "clean: 11 frames");
}

static void only_the_leg_audit_sees_a_pass_straight_through(void **state) {
    (void)state;
    write_falling_fin();
    dat_assert_exit(run_scene("--method none --save-every 10"), 0, "clean: 2 frames");
    dat_assert_exit(run_scene("--method none --save-every 10 --audit-legs"), 1, "audit failed in a leg of step 2: ");
    dat_assert_exit(run_scene("--method planar --save-every 10 --audit-legs"), 0, "clean: 2 frames and ");
    dat_assert_exit(run_scene("--method isotropic --save-every 10 --audit-legs"), 0, "clean: 2 frames and ");
    dat_assert_exit(run_scene(DAT_TEST_SWEPT " --save-every 10 --audit-legs"), 0, "clean: 2 frames and ");
    dat_assert_exit(run_scene(DAT_TEST_SWEPT_IN_ONE_ROUND " --save-every 10 --audit-legs"), 0, "clean: 2 frames and ");
}

static void a_free_sheet_keeps_its_speed_or_the_run_warns(void **state) {
    (void)state;
    write_scene("{'format': 1, 'solver': 'vbd', 'dt': 0.0016666667, 'steps': 60, 'gravity': [0, 0, 0], "
                "'bodies': [{" CLOTH ", 'velocity': [3, 0, 4]}]}");
    static const char *const CAPPED[] = {"--method planar", "--method isotropic", "--method slide", "--method dap"};
    static const char *const TOLD[] = {"cap of 0.956 m/s", "raise predict_legs", "or query_radius", "lower dt",
                                       "--method swept"};
    for (size_t i = 0; i < sizeof CAPPED / sizeof *CAPPED; ++i) {
        const dat_test_result *result = run_scene(CAPPED[i]);
        for (size_t j = 0; j < sizeof TOLD / sizeof *TOLD; ++j) dat_assert_exit(result, 0, TOLD[j]);
        assert_true(dat_test_last("run.h5", "/steps/max_speed") < 3);
    }
    static const char *const FREE[] = {DAT_TEST_SWEPT, DAT_TEST_SWEPT_IN_ONE_ROUND, "--method ccd",
                                       "--method planar --set solver=converged"};
    for (size_t i = 0; i < sizeof FREE / sizeof *FREE; ++i) {
        const dat_test_result *result = run_scene(FREE[i]);
        dat_assert_exit(result, 0, "complete");
        assert_null(strstr(result->err, "warning"));
        float corner[3];
        read_last_position(0, corner);
        assert_near(dat_test_last("run.h5", "/steps/max_speed"), 5, 1e-3);
        assert_near(corner[2], 0.4, 1e-4);
    }
}

// At 2 m/s, against a cap of 0.8 * 0.004 / (2 * 0.001) = 1.6 m/s.
static void write_fast_square(void) {
    write_scene(
        "{" HEAD
        ", 'method': 'planar', 'gamma': 0.8, 'predict_legs': 1, 'contact': {'radius': 0.002, 'query_radius': 0.004}, "
        "'bodies': [{" CLOTH ", 'velocity': [2, 0, 0]}]}");
}

static void the_radius_cap_is_reported_once_and_its_remedies_work(void **state) {
    (void)state;
    write_fast_square();
    const dat_test_result *result = run_scene("--quiet");
    dat_assert_exit(result, 0, "the radius cap of 1.6 m/s");
    assert_int_equal(dat_test_count(result->err, "radius cap"), 1);

    static const char *const REMEDIES[] = {"--set predict_legs=2", "--set query_radius=0.006", "--set dt=0.0005",
                                           "--method swept"};
    for (size_t i = 0; i < sizeof REMEDIES / sizeof *REMEDIES; ++i) {
        result = run_scene(REMEDIES[i]);
        dat_assert_exit(result, 0, "complete");
        assert_null(strstr(result->err, "warning"));
    }
}

static void assert_ends_on_its_last_row(const char *status) {
    assert_string_equal(dat_test_attribute("run.h5", "status"), status);
    assert_int_equal(dat_test_last("run.h5", "/frames/step"), dat_test_table("run.h5", "/steps/time")->rows);
}

static void a_signal_ends_the_run_with_a_whole_file(void **state) {
    (void)state;
    write_fast_square();
    const int signals[] = {SIGINT, SIGTERM};
    for (int i = 0; i < 2; ++i) {
        pid_t run = dat_test_start(
            NULL, "dat-run scene.json --out run.h5 --backend cpu --threads 1 --steps 100000000 --set gravity=0,0,0");
        dat_test_await_err("radius cap"); // It is in its first step.
        kill(run, signals[i]);
        dat_assert_exit(dat_test_wait(), 128 + signals[i], "interrupted after step");
        assert_ends_on_its_last_row("interrupted");
        assert_true(dat_test_last("run.h5", "/frames/step") >= 1);
    }
}

static void a_failed_step_leaves_the_last_good_state(void **state) {
    (void)state;
    // The contact force overflows as soon as the sheet nears the plane.
    write_scene(
        "{" HEAD
        ", 'solver': 'vbd', 'save_every': 10, 'contact': {'radius': 0.0025, 'stiffness': 3e38, 'damping': 1000}, "
        "'bodies': [{'type': 'plane', 'point': [0, 0, -0.008], 'normal': [0, 0, 1]}, "
        "{" CLOTH ", 'velocity': [0, 0, -1]}]}");
    dat_assert_exit(run_scene(""), 1, "step 6 failed: the move of vertex 0 of body 1 is not finite");
    assert_ends_on_its_last_row("failed");
    assert_int_equal(dat_test_last("run.h5", "/frames/step"), 5);
    float position[3];
    read_last_position(0, position);
    assert_near(position[2], -0.005 - 15 * 9.81e-6, 1e-6);
}

static void a_scene_too_far_out_for_floats_is_refused(void **state) {
    (void)state;
    write_scene(SCENE_OF("{" CLOTH ", 'translate': [1000, 0, 0]}"));
    dat_assert_exit(run_scene("--set solver=vbd"), 2, "move the scene nearer to the origin");
    assert_false(dat_test_exists("run.h5"));
}

static void a_run_too_large_for_the_memory_is_refused(void **state) {
    (void)state;
    write_scene(SCENE_OF("{" CLOTH "}"));
    dat_assert_exit(run_scene("--backend cpu --set memory_limit=500"), 3, "2 triangles and 0 tets need at least ");
    dat_assert_exit(run_scene("--backend cpu --set memory_limit=1000000 --set list_capacity=1000000"), 3,
                    "memory_limit");
    assert_false(dat_test_exists("run.h5"));
    dat_assert_exit(run_scene("--backend cpu --set memory_limit=1000000"), 0, "complete");
}

static void the_default_file_is_named_for_its_method_alone(void **state) {
    (void)state;
    write_scene("{" HEAD ", 'bodies': [{" CLOTH "}]}");
    dat_assert_exit(dat_test_run("dat-run scene.json --backend cpu"), 0, "scene-swept.h5 (complete)");
    assert_false(dat_test_exists("scene-planar.h5"));
    dat_assert_exit(dat_test_run("dat-run scene.json --backend cpu --method planar"), 0, "scene-planar.h5 (complete)");
    assert_string_equal(dat_test_attribute("scene-swept.h5", "method"), "swept");
    assert_string_equal(dat_test_attribute("scene-planar.h5", "method"), "planar");
}

static void the_file_holds_the_run(void **state) {
    (void)state;
    write_scene("{" HEAD ", 'gravity': [0, 0, -10], 'bodies': [{'type': 'static', 'mesh': 'square.obj'}, {" CLOTH
                ", 'translate': [0, 0, 0.01]}]}");
    dat_assert_exit(run_scene("--save-every 4"), 0, "run.h5 (complete)");
    assert_string_equal(dat_test_attribute("run.h5", "experiment"), "scene");
    assert_string_equal(dat_test_attribute("run.h5", "method"), "swept");
    assert_string_equal(dat_test_attribute("run.h5", "backend"), dat_test_backend());
    assert_string_not_equal(dat_test_attribute("run.h5", "device"), "");
    assert_non_null(strstr(dat_test_attribute("run.h5", "command"), " scene.json --out run.h5"));
    dat_assert_exit(dat_test_run("dat-run --version"), 0, dat_test_attribute("run.h5", "git_commit"));
    assert_ends_on_its_last_row("complete");

    const dat_run_table *frames = dat_test_table("run.h5", "/frames/step");
    assert_int_equal(frames->rows, 4);
    assert_memory_equal(frames->values, ((double[]){0, 4, 8, 10}), sizeof(double[4]));
    assert_memory_equal(dat_test_table("run.h5", "/mesh/body")->values, ((double[]){0, 0, 0, 0, 1, 1, 1, 1}),
                        sizeof(double[8]));

    static const char *const COLUMNS[][2] = {
        {"/steps/step_ms", "ms"},
        {"/steps/detect_ms", "ms"},
        {"/steps/solve_ms", "ms"},
        {"/steps/truncate_ms", "ms"},
        {"/steps/time", "s"},
        {"/steps/residual", "N"},
        {"/steps/retention", "1"},
        {"/steps/pairs", "1"},
        {"/steps/min_distance", "m"},
        {"/steps/kinetic_energy", "J"},
        {"/steps/potential_energy", "J"},
        {"/steps/momentum", "kg m/s"},
        {"/steps/max_speed", "m/s"},
        {"/steps/pin_lag", "m"},
        {"/steps/capped_vertices", "1"},
        {"/steps/converged", "1"},
        {"/steps/solves", "1"},
    };
    for (size_t i = 0; i < sizeof COLUMNS / sizeof *COLUMNS; ++i) {
        const dat_run_table *column = dat_test_table("run.h5", COLUMNS[i][0]);
        assert_int_equal(column->rows, 10);
        assert_string_equal(column->units, COLUMNS[i][1]);
    }

    // 2 g in free fall for 10 ms; backward Euler drops it by g dt^2 (1 + 2 + ... + 10).
    assert_near(dat_test_last("run.h5", "/frames/time"), 0.01, 1e-9);
    assert_near(dat_test_last("run.h5", "/steps/max_speed"), 0.1, 1e-4);
    assert_near(dat_test_last("run.h5", "/steps/momentum"), -2e-4, 2e-7);
    assert_near(dat_test_last("run.h5", "/steps/kinetic_energy"), 1e-5, 2e-8);
    float position[3];
    read_last_position(4, position);
    assert_near(position[2], 0.01 - 55e-5, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(an_intersecting_start_is_refused),
        DAT_TEST_IN_FOLDER(none_fails_the_audit_and_still_runs_to_the_end),
        DAT_TEST_IN_FOLDER(only_the_leg_audit_sees_a_pass_straight_through),
        DAT_TEST_IN_FOLDER(a_free_sheet_keeps_its_speed_or_the_run_warns),
        DAT_TEST_IN_FOLDER(the_radius_cap_is_reported_once_and_its_remedies_work),
        DAT_TEST_IN_FOLDER(a_signal_ends_the_run_with_a_whole_file),
        DAT_TEST_IN_FOLDER(a_failed_step_leaves_the_last_good_state),
        DAT_TEST_IN_FOLDER(a_scene_too_far_out_for_floats_is_refused),
        DAT_TEST_IN_FOLDER(a_run_too_large_for_the_memory_is_refused),
        DAT_TEST_IN_FOLDER(the_default_file_is_named_for_its_method_alone),
        DAT_TEST_IN_FOLDER(the_file_holds_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
