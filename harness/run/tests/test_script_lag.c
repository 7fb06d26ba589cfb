// Scripts that cannot be kept to, through dat-run.
#include "tests/scenes.h"

#include <string.h>

// The ball starts 1 cm in front of the sheet, which hangs in the plane x = 0.
static void write_ball_and_sheet(void) {
    write_scene("{'format': 1, 'solver': 'vbd', 'dt': 0.0016666667, 'steps': 60, 'save_every': 1, 'bodies': ["
                "{'type': 'cloth', 'name': 'sheet', 'mesh': 'sheet.obj', " MATERIAL ", 'pinned': [6, 7, 8]},"
                "{'type': 'scripted', 'name': 'ball', 'mesh': 'ball.obj', 'translate': [-0.03, 0.01, 0.16], "
                "'velocity': [20, 0, 0]}]}");
    dat_test_write("sheet.obj", "v 0 -0.2 0\nv 0 0 0\nv 0 0.2 0\nv 0 -0.2 0.2\nv 0 0 0.2\nv 0 0.2 0.2\n"
                                "v 0 -0.2 0.4\nv 0 0 0.4\nv 0 0.2 0.4\nf 1 2 5 4\nf 2 3 6 5\nf 4 5 8 7\nf 5 6 9 8\n");
    dat_test_write("ball.obj", "v 0.02 0 0\nv -0.02 0 0\nv 0 0.02 0\nv 0 -0.02 0\nv 0 0 0.02\nv 0 0 -0.02\n"
                               "f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6\n");
}

static void a_fast_ball_pushes_the_sheet_and_its_lag_is_logged(void **state) {
    (void)state;
    write_ball_and_sheet();
    const dat_test_result *result = run_scene("--method planar --audit-legs");
    dat_assert_exit(result, 0, "in step 1 body 1 (ball) lags its script by ");
    dat_assert_exit(result, 0, "the radius cap or its own mesh holds it back");
    dat_assert_exit(result, 0, "largest script lag");
    dat_assert_exit(result, 0, "clean: 61 frames and ");
    assert_int_equal(dat_test_count(result->err, "lags its script"), 1);
    float tip[3], middle[3];
    read_last_position(9, tip);
    read_last_position(4, middle);
    assert_true(tip[0] > 0.02 && middle[0] > 0.02);
    assert_near(dat_test_last("run.h5", "/steps/pin_lag"), -0.01 + 20 * 0.1 - tip[0], 1e-4);
}

#define PLATES(between)                                                                                            \
    "{'format': 1, 'solver': 'vbd', 'dt': 0.001, 'steps': 100, 'save_every': 1, 'gravity': [0, 0, 0], 'bodies': [" \
    "{'type': 'scripted', 'name': 'anvil', 'mesh': 'square.obj', 'velocity': [0, 0, 0.5]},"                        \
    "{'type': 'scripted', 'name': 'hammer', 'mesh': 'square.obj', 'translate': [0.01, 0.02, 0.02], "               \
    "'velocity': [0, 0, -0.5]}" between "]}"
#define SHEET ", {" CLOTH ", 'name': 'sheet', 'scale': 0.5, 'translate': [0.03, 0.035, 0.01]}"

static void plates_pass_through_each_other_unless_a_sheet_is_between(void **state) {
    (void)state;
    write_scene(PLATES(""));
    dat_assert_exit(run_scene("--method planar --audit-legs"), 0, "clean: 101 frames and ");
    assert_near(dat_test_last("run.h5", "/steps/pin_lag"), 0, 1e-6);
    write_scene(PLATES(SHEET));
    const dat_test_result *result = run_scene("--method planar --audit-legs --force");
    dat_assert_exit(result, 0, "clean: 101 frames and ");
    // They meet it in step 20, and 8 steps later each is over 3.75 mm behind.
    dat_assert_exit(
        result, 0,
        "in step 28 body 0 (anvil) lags its script by 0.004 m, more than query_radius: body 2 (sheet) holds it back");
    dat_assert_exit(result, 0,
                    "body 1 (hammer) lags its script by 0.004 m, more than query_radius: body 2 (sheet) holds it back");
    assert_int_equal(dat_test_count(result->err, "lags its script"), 2);
    assert_near(dat_test_last("run.h5", "/steps/pin_lag"), 0.04, 1e-4);
    assert_null(strstr(run_scene("--method planar --steps 27 --force")->err, "lags its script"));
}

static void swept_lets_neither_script_through(void **state) {
    (void)state;
    static const char *const FLAGS[] = {DAT_TEST_SWEPT " --audit-legs", DAT_TEST_SWEPT_IN_ONE_ROUND " --audit-legs"};
    for (size_t i = 0; i < sizeof FLAGS / sizeof *FLAGS; ++i) {
        write_ball_and_sheet();
        dat_assert_exit(run_scene(FLAGS[i]), 0, "clean: 61 frames and ");
        float middle[3];
        read_last_position(4, middle);
        assert_true(middle[0] > 0.02);
        write_scene(PLATES(SHEET));
        const dat_test_result *result = run_scene(FLAGS[i]);
        dat_assert_exit(result, 0, "clean: 101 frames and ");
        dat_assert_exit(result, 0, "body 2 (sheet) holds it back");
        assert_near(dat_test_last("run.h5", "/steps/pin_lag"), 0.04, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(a_fast_ball_pushes_the_sheet_and_its_lag_is_logged),
        DAT_TEST_IN_FOLDER(plates_pass_through_each_other_unless_a_sheet_is_between),
        DAT_TEST_IN_FOLDER(swept_lets_neither_script_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
