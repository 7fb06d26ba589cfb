#include "tests/support.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const dat_test_result *run_smoke(const char *flags) {
    return dat_test_run("dat-retention --size smoke --threads 1 --backend %s %s", dat_test_backend(), flags);
}

static const dat_run_table *table_of(const char *protocol, const char *variant, const char *name) {
    char path[128];
    snprintf(path, sizeof path, "/%s/%s/%s", protocol, variant, name);
    return dat_test_table("retention.h5", path);
}

static double value_of(const char *protocol, const char *variant, const char *name) {
    return table_of(protocol, variant, name)->values[0];
}

static double sum_of(const dat_run_table *table) {
    double sum = 0;
    for (int64_t row = 0; row < table->rows; row++) sum += table->values[row];
    return sum;
}

static void check_variant(const char *protocol, const char *variant) {
    assert_true(value_of(protocol, variant, "samples") >= 4);
    assert_true((value_of(protocol, variant, "violations") > 0) == (strcmp(variant, "none") == 0));
    const double kept = value_of(protocol, variant, "kept"), isotropic = value_of(protocol, "isotropic", "kept");
    assert_true(kept > 0 && kept < 1.0001);
    assert_true(value_of(protocol, variant, "progress") <= kept + 1e-6);
    assert_true(fabs(value_of(protocol, variant, "to_isotropic/ratio_of_means") - kept / isotropic) < 1e-9);
    assert_true(fabs(sum_of(table_of(protocol, variant, "kept_by_soup")) / 2 - kept) < 1e-9);
    assert_true(fabs(sum_of(table_of(protocol, variant, "kept_histogram")) - 1) < 1e-9);
    assert_true(fabs(sum_of(table_of(protocol, variant, "to_ccd/histogram")) - 1) < 1e-9);
    assert_true(value_of(protocol, variant, "to_ccd/median") <= value_of(protocol, variant, "to_ccd/p99"));
    assert_true(value_of(protocol, variant, "to_ccd/p99") <= value_of(protocol, variant, "to_ccd/max"));
}

static void only_the_control_intersects(void **state) {
    (void)state;
    dat_assert_exit(run_smoke(""), 0, "mean of ratios");
    assert_string_equal(dat_test_attribute("retention.h5", "status"), "complete");
    static const char *const variants[] = {"isotropic", "planar_authors", "planar", "slide", "dap",
                                           "ccd",       "swept",          "none"};
    for (int p = 0; p < 2; p++) {
        const char *protocol = p ? "rotation" : "linear";
        for (size_t v = 0; v < sizeof variants / sizeof *variants; v++) check_variant(protocol, variants[v]);
        assert_true(value_of(protocol, "none", "kept") > 0.9999);
        assert_true(value_of(protocol, "isotropic", "to_isotropic/median") == 1);
        assert_true(value_of(protocol, "planar", "kept") > value_of(protocol, "planar_authors", "kept"));
        assert_true(value_of(protocol, "planar_authors", "kept") > value_of(protocol, "isotropic", "kept"));
        assert_true(value_of(protocol, "swept", "kept") > 2 * value_of(protocol, "planar", "kept"));
        assert_true(value_of(protocol, "swept", "lock_rounds") > 2);
        // Larger triangles meet sooner.
        const dat_run_table *by_shrink = table_of(protocol, "shrink", "ccd/kept");
        assert_true(by_shrink->rows == 4 && by_shrink->values[0] > by_shrink->values[9]);
    }
    assert_true(sum_of(table_of("linear", "slide", "sweeps")) > 0);
    assert_true(value_of("linear", "slide", "progress") < 0.99 * value_of("linear", "slide", "kept"));
}

static void swept_stays_clean_with_one_round(void **state) {
    (void)state;
    dat_assert_exit(run_smoke("--set shrink_proposals=0 --set lock_rounds=1"), 0, "swept takes 2.0 rounds");
    check_variant("linear", "swept");
    check_variant("rotation", "swept");
}

static void a_result_depends_on_the_seed_alone(void **state) {
    (void)state;
    skip_if_sanitized();
    dat_assert_exit(run_smoke("--set shrink_proposals=0"), 0, "linear proposals");
    const double kept = value_of("rotation", "planar", "kept");
    const dat_test_result *alone = run_smoke("--set shrink_proposals=0 --set protocol=rotation --threads 2");
    dat_assert_exit(alone, 0, "rotation proposals");
    assert_null(strstr(alone->out, "linear proposals"));
    assert_true(value_of("rotation", "planar", "kept") == kept);
    assert_string_equal(run_smoke("--set shrink_proposals=0 --set protocol=rotation --seed 2 --quiet")->out, "");
    assert_true(dat_test_differ(value_of("rotation", "planar", "kept"), kept));
}

static void a_control_that_stays_clean_fails_the_study(void **state) {
    (void)state;
    dat_assert_exit(run_smoke("--set protocol=linear --set triangles=2 --set side=100"), 1, "even with no truncation");
    assert_string_equal(dat_test_attribute("retention.h5", "status"), "check failed");
    // With nothing near, only the caps bind: 0.42 and 0.45 of the query radius, which is as long as the move.
    assert_true(fabs(value_of("linear", "isotropic", "kept") - 0.42) < 1e-3);
    assert_true(fabs(value_of("linear", "planar_authors", "kept") - 0.45) < 1e-3);
    assert_true(fabs(value_of("linear", "ccd", "kept") - 1) < 1e-3);
    assert_true(fabs(value_of("linear", "swept", "kept") - 1) < 1e-3);
}

static void an_interrupted_study_keeps_its_samples(void **state) {
    (void)state;
    skip_if_sanitized();
    const pid_t child = dat_test_start(NULL, "dat-retention --size smoke --backend cpu --threads 1 --set soups=40");
    dat_test_await_err("left");
    kill(child, SIGINT);
    dat_assert_exit(dat_test_wait(), 128 + SIGINT, "interrupted after");
    assert_string_equal(dat_test_attribute("retention.h5", "status"), "interrupted");
    assert_in_range(table_of("linear", "planar", "kept_by_soup")->rows, 4, 39);
    assert_true(value_of("linear", "planar", "kept") > 0);
}

static void bad_input_is_named_and_makes_no_file(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--set protocol=spin", "expected one of linear, rotation, both"},
        {"--set soups=0", "soups is '0'"},
        {"--set dt=1", "unknown parameter 'dt'"},
        {"--method planar", "runs every method"},
        {"--steps 3", "do not apply"},
        {"--backend abacus", "backend is 'abacus'"},
        {"--threads -1", "--threads is '-1'"},
        {"--set side=1e6 --set sigma=1e-6", "float32 cannot hold the soup"},
        {"--set side=1e-6 --set triangles=10000", "the soup is full"},
        {"--out absent/retention.h5", "cannot write absent/retention.h5"},
    };
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) dat_assert_exit(run_smoke(cases[c][0]), 2, cases[c][1]);
    dat_assert_exit(run_smoke("--help"), 0, "shrink_proposals");
    dat_assert_exit(run_smoke("--version"), 0, "planar-dat");
    assert_false(dat_test_exists("retention.h5"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(only_the_control_intersects),
        DAT_TEST_IN_FOLDER(swept_stays_clean_with_one_round),
        DAT_TEST_IN_FOLDER(a_result_depends_on_the_seed_alone),
        DAT_TEST_IN_FOLDER(a_control_that_stays_clean_fails_the_study),
        DAT_TEST_IN_FOLDER(an_interrupted_study_keeps_its_samples),
        DAT_TEST_IN_FOLDER(bad_input_is_named_and_makes_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
