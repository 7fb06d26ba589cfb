// dat-distance, on runs of dat-solid-pile.
#include "tests/support.h"

static void drop(const char *flags, const char *out) {
    dat_assert_exit(
        dat_test_run("dat-solid-pile --size smoke --threads 1 --steps 2 --save-every 1 %s --out %s", flags, out), 0,
        "complete");
}

static void a_faster_fall_is_ahead_by_its_speed(void **state) {
    (void)state;
    drop("--set speed=0", "still.h5");
    drop("--set speed=0.1", "fast.h5");
    dat_assert_exit(dat_test_run("dat-distance --out d.h5 still.h5 fast.h5 still.h5"), 0, "");
    assert_near(dat_test_last("d.h5", "/still/distance"), 0, 0);
    const dat_run_table *table = dat_test_table("d.h5", "/fast/distance");
    assert_int_equal(table->rows * table->width, 9);
    for (int i = 0; i < 9; i++) {
        const int frame = i / 3;
        assert_near(table->values[i], 0.005 * frame * (i % 3 ? 0.1 : 1), 1e-6);
    }
}

static void runs_that_do_not_match_are_refused(void **state) {
    (void)state;
    drop("--set dt=0.001", "a.h5");
    drop("--set dt=0.002", "b.h5");
    dat_assert_exit(dat_test_run("dat-distance --out d.h5 a.h5 b.h5"), 2,
                    "b.h5 has other vertices or frames than a.h5");
    dat_assert_exit(dat_test_run("dat-distance --out d.h5 a.h5 missing.h5"), 2, "missing.h5");
    dat_assert_exit(dat_test_run("dat-distance --out b.h5 a.h5 b.h5"), 2, "b.h5");
    dat_assert_exit(dat_test_run("dat-distance a.h5 b.h5"), 2, "expected --out");
    assert_string_equal(dat_test_attribute("b.h5", "experiment"), "solid-pile");
}

int main(void) {
    const struct CMUnitTest tests[] = {DAT_TEST_IN_FOLDER(a_faster_fall_is_ahead_by_its_speed),
                                       DAT_TEST_IN_FOLDER(runs_that_do_not_match_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
