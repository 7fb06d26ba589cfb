// dat-validation, as a user runs it.
#include "tests/support.h"

#define STRIP "dat-validation --size smoke --threads 1 --set hanging_strip=1 --out v.h5 --force"

static double first_error(void) {
    const dat_run_table *meshes = dat_test_table("v.h5", "/hanging_strip/meshes");
    assert_int_equal(meshes->rows, 1);
    assert_int_equal(meshes->width, 6);
    return meshes->values[3];
}

static void the_study_tells_the_solvers_apart(void **state) {
    (void)state;
    dat_assert_exit(dat_test_run(STRIP), 0, "solver converged");
    assert_near(first_error(), 0, 0.01);
    assert_string_equal(dat_test_attribute("v.h5", "status"), "complete");
    dat_assert_exit(dat_test_run(STRIP " --set solver=vbd"), 0, "solver vbd");
    assert_true(first_error() > 0.3);
}

static void bad_settings_make_no_file(void **state) {
    (void)state;
    dat_assert_exit(dat_test_run(STRIP " --set hanging_stripe=1"), 2, "unknown parameter");
    dat_assert_exit(dat_test_run(STRIP " --set levels=6"), 2, "from 1 to 5");
    dat_assert_exit(dat_test_run(STRIP " --set dt=0.1"), 2, "each case has its own");
    dat_assert_exit(dat_test_run(STRIP " --steps 3"), 2, "only the flags");
    dat_assert_exit(dat_test_run(STRIP " --set solver=vbd --set integrator=bdf2"), 2, "needs solver converged");
    assert_false(dat_test_exists("v.h5"));
}

int main(void) {
    const struct CMUnitTest tests[] = {DAT_TEST_IN_FOLDER(the_study_tells_the_solvers_apart),
                                       DAT_TEST_IN_FOLDER(bad_settings_make_no_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
