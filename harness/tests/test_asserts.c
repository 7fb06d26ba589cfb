// The comparisons that every other test leans on refuse what is not finite.
#include "tests/support.h"

#include <math.h>

static const double NOT_FINITE[] = {NAN, INFINITY, -INFINITY};
enum { NOT_FINITE_COUNT = sizeof NOT_FINITE / sizeof *NOT_FINITE };

static void near_means_within_the_tolerance_in_doubles(void **state) {
    (void)state;
    assert_true(dat_test_is_near(1.25, 1, 0.25) && dat_test_is_near(0.75, 1, 0.25) && dat_test_is_near(2, 2, 0));
    assert_false(dat_test_is_near(1.26, 1, 0.25) || dat_test_is_near(0.74, 1, 0.25));
    assert_false(dat_test_is_near(1 + 1e-10, 1, 1e-12)); // The same float.
}

static void nothing_that_is_not_finite_is_near_or_differs(void **state) {
    (void)state;
    for (int i = 0; i < NOT_FINITE_COUNT; i++) {
        const double bad = NOT_FINITE[i];
        assert_false(dat_test_is_near(bad, 1, 1e300) || dat_test_is_near(1, bad, 1e300));
        assert_false(dat_test_is_near(bad, bad, 1) || dat_test_is_near(1, 2, bad));
        assert_false(dat_test_differ(bad, 1) || dat_test_differ(1, bad) || dat_test_differ(bad, bad));
    }
    assert_true(dat_test_differ(1, 2) && !dat_test_differ(1, 1));
}

static void an_extreme_remembers_what_was_not_finite(void **state) {
    (void)state;
    assert_true(dat_test_least(2, 1) == 1 && dat_test_most(1, 2) == 2);
    for (int i = 0; i < NOT_FINITE_COUNT; i++) {
        assert_true(isnan(dat_test_least(dat_test_least(2, NOT_FINITE[i]), 1)));
        assert_true(isnan(dat_test_most(dat_test_most(1, NOT_FINITE[i]), 2)));
    }
}

static double found;

static void compare_found(void **state) {
    (void)state;
    assert_near(found, 1, 0.5);
}

// Returns the number of tests that failed.
static int run_comparison(int argc, char **argv) {
    (void)argc, (void)argv;
    const struct CMUnitTest tests[] = {cmocka_unit_test(compare_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

static const dat_test_result *compare_in_child(double value) {
    found = value;
    dat_test_start(run_comparison, "");
    return dat_test_wait();
}

static void assert_near_fails_its_test(void **state) {
    (void)state;
    dat_assert_exit(compare_in_child(1.5), 0, "");
    dat_assert_exit(compare_in_child(2), 1, "found is 2, expected 1 within 0.5");
    dat_assert_exit(compare_in_child(NAN), 1, "found is nan");
    dat_assert_exit(compare_in_child(INFINITY), 1, "found is inf");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(near_means_within_the_tolerance_in_doubles),
        cmocka_unit_test(nothing_that_is_not_finite_is_near_or_differs),
        cmocka_unit_test(an_extreme_remembers_what_was_not_finite),
        DAT_TEST_IN_FOLDER(assert_near_fails_its_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
