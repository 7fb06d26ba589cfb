#include "retention/tally.h"
#include "tests/asserts.h"

#include <stdlib.h>

static void intervals_match_students_table(void **state) {
    (void)state;
    static const struct {
        int soups;
        double bound;
    } table[] = {{2, 12.706}, {3, 4.303}, {10, 2.262}, {31, 2.042}};
    for (size_t row = 0; row < sizeof table / sizeof *table; row++) {
        const int soups = table[row].soups;
        double sums[31], counts[31];
        for (int s = 0; s < soups; s++) sums[s] = 4 * s, counts[s] = 4;
        const dat_estimate mean = dat_estimate_ratio(sums, counts, soups);
        const double standard_error = sqrt((soups + 1) / 12.0); // Of the mean of 0, 1, 2, ...
        assert_near(mean.value, (soups - 1) / 2.0, 1e-12);
        assert_near((mean.high - mean.value) / standard_error, table[row].bound, 1e-3);
        assert_near(mean.low + mean.high, 2 * mean.value, 1e-12);
    }
    const dat_estimate steady = dat_estimate_ratio((double[]){3, 30}, (double[]){1, 10}, 2);
    assert_true(steady.low == 3 && steady.high == 3);
    assert_true(isnan(dat_estimate_ratio((double[]){3}, (double[]){1}, 1).high));
}

static void quantiles_are_within_a_thousandth(void **state) {
    (void)state;
    static dat_ratios ratios;
    assert_true(isnan(dat_ratios_quantile(&ratios, 0.5)) && isnan(dat_ratios_most(&ratios)));
    for (int i = 0; i < 9999; i++) dat_ratios_add(&ratios, i / 100.0);
    dat_ratios_add(&ratios, 1e30);
    assert_near(dat_ratios_quantile(&ratios, 0.5), 49.99, 0.05);
    assert_near(dat_ratios_quantile(&ratios, 0.99), 98.99, 0.1);
    assert_true(dat_ratios_quantile(&ratios, 0) == 0 && dat_ratios_most(&ratios) == 1e30);
    assert_true(dat_ratios_share_below(&ratios, 2) == 0.02);
}

static void the_two_statistics_differ_and_skip_a_still_reference(void **state) {
    (void)state;
    static dat_comparison comparison;
    const float isotropic[] = {0.125F, 0.5F, 0}, planar[] = {0.5F, 0.5F, 0.25F};
    const dat_sample samples[DAT_MAX_VARIANTS] = {
        [DAT_ISOTROPIC] = {.kept = isotropic}, [DAT_PLANAR] = {.kept = planar}};
    dat_comparison_add(&comparison, 0, 3, samples);
    assert_near(dat_comparison_kept(&comparison, DAT_PLANAR).value, 1.25 / 3, 1e-12);
    assert_near(dat_comparison_ratio_of_means(&comparison, DAT_PLANAR, DAT_TO_ISOTROPIC).value, 2, 1e-12);
    assert_near(dat_comparison_mean_of_ratios(&comparison, DAT_PLANAR, DAT_TO_ISOTROPIC).value, 2.5, 1e-12);
    assert_true(isnan(dat_comparison_mean_of_ratios(&comparison, DAT_PLANAR, DAT_TO_CCD).value));
}

static void a_soup_has_the_stated_spread(void **state) {
    (void)state;
    enum { COUNT = 2000 };
    static dat_triangle soup[COUNT];
    assert_int_equal(dat_soup_draw((dat_random){1}, 100, 0.25, COUNT, soup), 0); // Too sparse for rejection to bias it.
    double place_sq = 0, edge_sq = 0, shrunk_edge_sq = 0;
    for (int t = 0; t < COUNT; t++) {
        const dat_triangle shrunk = dat_triangle_shrink(&soup[t], 0.5);
        for (int axis = 0; axis < 3; axis++) {
            place_sq += pow(soup[t].corners[0][axis], 2) / (3 * COUNT);
            edge_sq += pow(soup[t].corners[1][axis] - soup[t].corners[2][axis], 2) / (3 * COUNT);
            shrunk_edge_sq += pow(shrunk.corners[1][axis] - shrunk.corners[2][axis], 2) / (3 * COUNT);
        }
    }
    assert_near(sqrt(12 * place_sq), 100, 3);
    assert_near(sqrt(edge_sq / 2), 0.25, 0.01);
    assert_near(sqrt(shrunk_edge_sq / edge_sq), 0.5, 1e-4);
}

// The study takes a body's share as its motion kept, and audits poses of its own making: both rest on this.
static void a_pose_at_its_share_is_where_the_library_ends(void **state) {
    (void)state;
    dat_random stream = {7};
    const dat_triangle start = {{{0, 0, 1}, {0.5F, 0, 1}, {0, 0.25F, 1.5F}}};
    const dat_rigid_motion motion = dat_triangle_draw_motion(&start, &stream, 0.35, 2);
    dat_truncator_def def;
    dat_truncator_def_init(&def, sizeof def);
    def.backend = DAT_BACKEND_CPU;
    def.query_radius = 0.5F;
    def.vertex_count = 3;
    def.triangle_count = def.rigid_count = 1;
    def.positions = (const float *)&start;
    def.triangles = (const int32_t[]){0, 1, 2};
    def.vertex_rigids = (const int32_t[]){0, 0, 0};
    dat_truncator *truncator;
    assert_int_equal(dat_truncator_create(&def, &truncator), DAT_OK);

    dat_triangle end;
    float share;
    const dat_leg leg = {sizeof leg, def.positions, (const float[9]){0}, &motion, NULL, (float *)&end, &share};
    assert_int_equal(dat_truncate(truncator, &leg), DAT_OK);
    dat_truncator_destroy(truncator);
    assert_true(share > 0.1 && share < 1);
    const dat_triangle posed = dat_triangle_pose(&start, &motion, share);
    for (int i = 0; i < 9; i++) assert_near(posed.corners[i / 3][i % 3], end.corners[i / 3][i % 3], 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_match_students_table),
        cmocka_unit_test(quantiles_are_within_a_thousandth),
        cmocka_unit_test(the_two_statistics_differ_and_skip_a_still_reference),
        cmocka_unit_test(a_soup_has_the_stated_spread),
        cmocka_unit_test(a_pose_at_its_share_is_where_the_library_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
