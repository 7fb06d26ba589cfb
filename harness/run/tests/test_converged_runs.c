// dat-run under the converged solver: its legs, its checkpoints, an impossible script, and a step with no solution.
#include "run/tests/same_run.h"
#include "tests/scenes.h"

#include <signal.h>
#include <stdio.h>

#define CONVERGED "{'format': 1, 'solver': 'converged', 'dt': 0.01, "
#define FLOOR "{'type': 'plane', 'point': [0, 0, 0], 'normal': [0, 0, 1]}"
#define TET "'mesh': 'tet.obj', 'density': 500"

static void write_pile(void) {
    dat_test_write("tet.obj", "v 0 0 0\nv 0.04 0 0\nv 0 0.04 0\nv 0 0 0.04\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    write_scene(CONVERGED "'steps': 150, 'bodies': [" FLOOR ", {" CLOTH ", 'translate': [0, 0, 0.02], "
                          "'pins': [{'vertices': [0, 1], 'velocity': [0.01, 0, 0]}]}, "
                          "{'type': 'rigid', " TET ", 'translate': [0.03, 0.04, 0.03], 'velocity': [0, 0, -3]}]}");
}

static void every_leg_is_clean_and_a_run_resumes_to_the_same_bits(void **state) {
    (void)state;
    write_pile();
    dat_assert_exit(run_scene("--set integrator=bdf2 --audit-legs --out whole.h5"), 0, "clean: ");

    // A checkpoint at every step makes the run far slower than the signal.
    char command[256];
    snprintf(command, sizeof command,
             "dat-run scene.json --out run.h5 --threads 1 --backend %s --set integrator=bdf2 --audit-legs "
             "--checkpoint-every 1",
             dat_test_backend());
    pid_t run = dat_test_start(NULL, command);
    dat_test_await_file("run.h5.checkpoint");
    kill(run, SIGTERM);
    dat_assert_exit(dat_test_wait(), 143, "--resume goes on after step");
    const dat_test_result *result = run_scene("--set integrator=bdf2 --audit-legs --resume --set list_capacity=8");
    dat_assert_exit(result, 0, "resuming after step");
    dat_assert_exit(result, 0, " legs");
    assert_same_run("whole.h5", "run.h5");
}

static void a_plate_that_traps_a_sheet_lags_and_is_named(void **state) {
    (void)state;
    write_scene(CONVERGED "'steps': 10, 'bodies': [{'type': 'static', 'name': 'anvil', 'mesh': 'square.obj'}, "
                          "{'type': 'scripted', 'name': 'ram', 'mesh': 'square.obj', 'translate': [0.01, 0.02, 0.025], "
                          "'velocity': [0, 0, -1]}, "
                          "{" CLOTH ", 'name': 'sheet', 'scale': 0.5, 'translate': [0.03, 0.035, 0.003]}]}");
    const dat_test_result *result = run_scene("--audit-legs");
    dat_assert_exit(result, 0, "clean: ");
    dat_assert_exit(result, 0, "in step 3 body 1 (ram) lags its script by ");
    dat_assert_exit(result, 0, "body 2 (sheet) holds it back");
}

// Once the pins let go, no gap that floats can hold so far from the origin would bear the load.
static void a_step_with_no_solution_ends_the_run_at_the_last_good_one(void **state) {
    (void)state;
    write_scene(CONVERGED "'steps': 10, 'save_every': 5, 'bodies': ["
                          "{'type': 'plane', 'point': [0, 0, 10], 'normal': [0, 0, 1]}, "
                          "{" CLOTH ", 'translate': [1, 0, 11]}, "
                          "{" CLOTH ", 'name': 'crushed', 'translate': [0, 0, 10.5], "
                          "'pins': [{'vertices': [0, 1, 2, 3], 'release_time': 0.024}], "
                          "'loads': [{'vertices': [0, 1, 2, 3], 'force_density': [0, 0, -1e18]}]}]}");
    for (int resumed = 0; resumed < 2; ++resumed) {
        const dat_test_result *result = run_scene(resumed ? "--audit-legs --resume" : "--audit-legs");
        dat_assert_exit(result, 1, "step 3 failed: body 2");
        dat_assert_exit(result, 1, "the last frame is of step 2, the last that converged");
        dat_assert_exit(result, 1, resumed ? "resuming after step 2" : "clean: 2 frames");
        assert_string_equal(dat_test_attribute("run.h5", "status"), "failed");
        assert_int_equal(dat_test_table("run.h5", "/steps/solves")->rows, 2);
        float falling[3], held[3];
        read_last_position(0, falling), read_last_position(4, held);
        assert_near(falling[2], 11 - 3 * 9.81 * 0.01 * 0.01, 2e-6);
        assert_near(held[2], 10.5, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(every_leg_is_clean_and_a_run_resumes_to_the_same_bits),
        DAT_TEST_IN_FOLDER(a_plate_that_traps_a_sheet_lags_and_is_named),
        DAT_TEST_IN_FOLDER(a_step_with_no_solution_ends_the_run_at_the_last_good_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
