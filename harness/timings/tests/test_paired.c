// The judgement of paired timings, on synthetic and recorded ones. Nothing here is timed.
#include "tests/support.h"

#include "base/random.h"
#include "timings/paired.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BENCHMARKS = 20, FIRST_LOOK = 12, PAIRS = FIRST_LOOK << (DAT_PAIRED_LOOKS - 1) };

typedef struct {
    double before[PAIRS], after[PAIRS];
} benchmark;

static void the_bound_is_that_of_counting_every_choice_of_signs(void **state) {
    (void)state;
    static const double RISKS[] = {1e-4, 0.001, 0.025, 0.3};
    for (int pairs = 1; pairs <= 14; ++pairs) {
        int with_sum[106] = {0};
        for (int signs = 0; signs < 1 << pairs; ++signs) {
            int sum = 0;
            for (int rank = 1; rank <= pairs; ++rank) sum += rank * (signs >> (rank - 1) & 1);
            with_sum[sum] += 1;
        }
        for (size_t i = 0; i < sizeof RISKS / sizeof *RISKS; ++i) {
            int bound = 0;
            for (int up_to = with_sum[0]; up_to <= RISKS[i] * (1 << pairs);) up_to += with_sum[++bound];
            assert_int_equal(dat_signed_rank_bound(pairs, RISKS[i]), bound);
        }
    }
}

static dat_change judge_ratio(double ratio, int pairs) {
    benchmark times;
    for (int i = 0; i < pairs; ++i) times.before[i] = 1 + i, times.after[i] = ratio * (1 + i);
    dat_paired_result result = dat_paired_judge(times.before, times.after, pairs, BENCHMARKS);
    assert_true(fabs(result.ratio - ratio) < 1e-12);
    return result.change;
}

static void exact_ratios_get_their_names(void **state) {
    (void)state;
    assert_int_equal(judge_ratio(1.03, FIRST_LOOK), DAT_CHANGE_SLOWER);
    assert_int_equal(judge_ratio(1.01, FIRST_LOOK), DAT_CHANGE_SAME);
    assert_int_equal(judge_ratio(0.9, FIRST_LOOK), DAT_CHANGE_FASTER);
    assert_int_equal(judge_ratio(2, 5), DAT_CHANGE_UNSURE);
}

// As scripts/bench does: the pairs double while it is unsure.
static dat_change judge_by_looks(benchmark times, double slowdown) {
    dat_change change = DAT_CHANGE_UNSURE;
    for (int i = 0; i < PAIRS; ++i) times.after[i] *= slowdown;
    for (int pairs = FIRST_LOOK; pairs <= PAIRS && change == DAT_CHANGE_UNSURE; pairs *= 2)
        change = dat_paired_judge(times.before, times.after, pairs, BENCHMARKS).change;
    return change;
}

// The speed wanders by a third, each run has noise of its own, one in twenty is disturbed, and going first costs 3%.
static benchmark invent(dat_random *random) {
    benchmark times;
    double speed = 1;
    for (int i = 0; i < 2 * PAIRS; ++i) {
        speed = fmin(fmax(speed + dat_random_within(random, 0.05), 1), 1.33);
        double time = speed * (1 + dat_random_within(random, 0.08)) * (i % 2 ? 1 : 1.03);
        if (dat_random_within(random, 1) > 0.9) time *= 2;
        (i % 2 == i / 2 % 2 ? times.before : times.after)[i / 2] = time;
    }
    return times;
}

static void drift_raises_no_alarm_and_hides_no_slowdown(void **state) {
    (void)state;
    dat_random random = {1};
    int alarms = 0, caught = 0;
    for (int attempt = 0; attempt < 50; ++attempt) {
        bool alarm = false;
        for (int i = 0; i < BENCHMARKS; ++i) alarm |= judge_by_looks(invent(&random), 1) == DAT_CHANGE_SLOWER;
        alarms += alarm;
        caught += judge_by_looks(invent(&random), 1.15) == DAT_CHANGE_SLOWER;
    }
    assert_in_range(alarms, 0, 2);
    assert_in_range(caught, 48, 50);
}

// A build against itself, on two cores that other work kept busy. A line has a benchmark's name, then its pairs.
static void a_busy_machine_makes_it_unsure_but_not_wrong(void **state) {
    (void)state;
    FILE *file = fopen(DAT_RECORDED, "r");
    assert_non_null(file);
    int caught = 0;
    for (int line = 0; line < BENCHMARKS; ++line) {
        benchmark times;
        char name[32], word[32];
        assert_int_equal(fscanf(file, "%31s", name), 1);
        for (int i = 0; i < 2 * PAIRS; ++i) {
            assert_int_equal(fscanf(file, "%31s", word), 1);
            (i % 2 ? times.after : times.before)[i / 2] = strtod(word, NULL);
        }
        dat_change same = judge_by_looks(times, 1), slowed = judge_by_looks(times, 1.15);
        if (same == DAT_CHANGE_SLOWER || same == DAT_CHANGE_FASTER) fail_msg("a false alarm in %s", name);
        if (slowed == DAT_CHANGE_SAME || slowed == DAT_CHANGE_FASTER) fail_msg("a slower %s passed", name);
        caught += slowed == DAT_CHANGE_SLOWER;
    }
    fclose(file);
    assert_true(caught >= BENCHMARKS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bound_is_that_of_counting_every_choice_of_signs),
        cmocka_unit_test(exact_ratios_get_their_names),
        cmocka_unit_test(drift_raises_no_alarm_and_hides_no_slowdown),
        cmocka_unit_test(a_busy_machine_makes_it_unsure_but_not_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
