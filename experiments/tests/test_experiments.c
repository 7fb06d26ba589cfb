// The smoke runs: each has real contact, and only truncation keeps it clean.
#include "tests/support.h"

static double least(const char *dataset) {
    const dat_run_table *table = dat_test_table("run.h5", dataset);
    assert_true(table->rows > 0);
    double value = table->values[0];
    for (int64_t i = 0; i < table->rows; i++) value = dat_test_least(value, table->values[i]);
    return value;
}

static const char *const SAFE_METHODS[] = {"--method planar", "--method isotropic", DAT_TEST_SWEPT,
                                           DAT_TEST_SWEPT_IN_ONE_ROUND};
enum { SAFE_COUNT = sizeof SAFE_METHODS / sizeof *SAFE_METHODS };

static void run_audited(const char *experiment, const char *method, bool by_leg, int status) {
    const dat_test_result *result = dat_test_run("%s --size smoke %s --backend %s --threads 1 %s --out run.h5",
                                                 experiment, method, dat_test_backend(), by_leg ? "--audit-legs" : "");
    dat_assert_exit(result, status, status ? "audit failed" : "clean");
    dat_assert_exit(dat_test_run("dat-audit run.h5"), status, "");
}

static void layers_land_on_the_cylinder(void **state) {
    (void)state;
    for (int m = 0; m < SAFE_COUNT; m++) {
        // Auditing the legs takes five times as long as the run, and the twist does it for every method.
        run_audited("dat-cloth-layers", SAFE_METHODS[m], m == 0 || m == SAFE_COUNT - 1, 0);
        assert_true(least("/steps/min_distance") < 0.00125 && least("/steps/retention") < 0.99);
        assert_true(dat_test_last("run.h5", "/findings/fallen_at_end") > 0.1);
        assert_true(dat_test_last("run.h5", "/findings/top_at_end") > 0.8);
        assert_near(dat_test_table("run.h5", "/steps/mean_height")->values[0], 0.83 + 0.0025, 1e-4);
    }
    run_audited("dat-cloth-layers", "--method none", true, 1);
}

static void the_twist_winds_into_contact(void **state) {
    (void)state;
    for (int m = 0; m < SAFE_COUNT; m++) {
        run_audited("dat-cloth-twist", SAFE_METHODS[m], true, 0);
        assert_true(least("/steps/min_distance") < 0.0025);
        assert_near(dat_test_last("run.h5", "/findings/turns_at_release"), 1, 0.15);
    }
    run_audited("dat-cloth-twist", "--method none", true, 1);
}

static void the_baselines_run_both_scenes_with_the_ipc_barrier(void **state) {
    (void)state;
    const char *const methods[] = {"slide", "dap", "ccd"};
    for (int run = 0; run < 6; run++) {
        const char *scene = run % 2 ? "dat-cloth-twist" : "dat-cloth-layers";
        dat_assert_exit(
            dat_test_run("%s --size smoke --method %s --set contact=ipc --backend %s --threads 1 --out run.h5", scene,
                         methods[run / 2], dat_test_backend()),
            0, "clean");
        assert_true(least("/steps/min_distance") < 0.0025);
        assert_true(dat_test_last("run.h5", run % 2 ? "/findings/turns_at_release" : "/findings/fallen_at_end") >
                    (run % 2 ? 0.85 : 0.1));
    }
}

static void swept_keeps_the_solid_scenes_clean(void **state) {
    (void)state;
    for (int one_round = 0; one_round < 2; one_round++) {
        const char *method = one_round ? DAT_TEST_SWEPT_IN_ONE_ROUND : DAT_TEST_SWEPT;
        const char *command = "--size smoke --threads 1 --out run.h5";
        dat_assert_exit(dat_test_run("dat-gear-crusher %s %s --backend %s", command, method, dat_test_backend()), 0,
                        "clean");
        assert_true(dat_test_last("run.h5", "/findings/passed_at_end") == 1);
        assert_true(dat_test_last("run.h5", "/findings/least_volume") < 0.97);
        // With no contact force, only truncation holds the bodies up.
        dat_assert_exit(
            dat_test_run("dat-multiphysics-drop %s %s --backend %s --set contact_stiffness=0 --set duration=0.5",
                         command, method, dat_test_backend()),
            0, "clean");
        assert_true(dat_test_last("run.h5", "/findings/lowest_body") > 0.6);
        dat_assert_exit(dat_test_run("dat-bullet-rifling %s %s --backend %s --steps 20 --audit-legs", command, method,
                                     dat_test_backend()),
                        0, "clean");
    }
}

static void the_number_of_layers_can_be_set(void **state) {
    (void)state;
    dat_assert_exit(dat_test_run("dat-cloth-layers --size smoke --set layers=7 --steps 1 --out run.h5"), 0, "clean");
    assert_int_equal(dat_test_last("run.h5", "/mesh/body"), 7); // The cylinder follows the sheets.
}

static void they_keep_vbd_and_take_either_solver(void **state) {
    (void)state;
    static const char *const NAMES[] = {"cloth-layers",   "cloth-twist",  "cloth-collision",
                                        "bullet-rifling", "gear-crusher", "multiphysics-drop"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        const char *flags = "--size smoke --threads 1 --steps 2 --out run.h5";
        dat_assert_exit(dat_test_run("dat-%s %s", NAMES[i], flags), 0, "solver vbd, method planar");
        dat_assert_exit(dat_test_run("dat-%s %s --set solver=converged", NAMES[i], flags), 0, "solver converged");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(layers_land_on_the_cylinder),
        DAT_TEST_IN_FOLDER(the_twist_winds_into_contact),
        DAT_TEST_IN_FOLDER(the_baselines_run_both_scenes_with_the_ipc_barrier),
        DAT_TEST_IN_FOLDER(swept_keeps_the_solid_scenes_clean),
        DAT_TEST_IN_FOLDER(the_number_of_layers_can_be_set),
        DAT_TEST_IN_FOLDER(they_keep_vbd_and_take_either_solver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
