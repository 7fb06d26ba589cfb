#include "retention/printout.h"

#include <stdio.h>

static void print_estimate(dat_estimate estimate) {
    printf(" %9.4g", estimate.value);
    if (isnan(estimate.high))
        printf("%11s", "");
    else
        printf(" +- %-7.*g", estimate.high - estimate.value < 100 ? 2 : 4, estimate.high - estimate.value);
}

static void print_motion(const dat_results *results) {
    printf("  %-15s %9s %10s %9s %9s   %s\n", "", "kept", "", "progress", "ms a leg", "failed audits");
    for (int variant = 0; variant < dat_variant_count(); variant++) {
        const dat_tally *tally = &results->main.variants[variant];
        printf("  %-15s", dat_variant_at(variant).name);
        print_estimate(dat_comparison_kept(&results->main, variant));
        printf(" %9.4g %9.2f   %.0f of %.0f\n",
               dat_estimate_ratio(tally->progress, tally->vertices, results->main.soups).value,
               dat_estimate_ratio(tally->leg_ms, tally->legs, results->main.soups).value,
               results->audits[variant].failed_samples, results->audits[variant].samples);
    }
}

static void print_ratios(const dat_comparison *comparison, int reference) {
    printf("\n  to %-12s %14s %20s %15s %9s %9s\n", dat_variant_at(dat_references[reference]).name, "ratio of means",
           "mean of ratios", "median", "99%", "max");
    for (int variant = 0; variant < dat_variant_count(); variant++) {
        if (variant == dat_references[reference] || variant == DAT_CONTROL) continue;
        const dat_ratios *ratios = &comparison->variants[variant].ratios[reference];
        printf("  %-15s", dat_variant_at(variant).name);
        print_estimate(dat_comparison_ratio_of_means(comparison, variant, reference));
        print_estimate(dat_comparison_mean_of_ratios(comparison, variant, reference));
        printf(" %9.4g %9.4g %9.4g\n", dat_ratios_quantile(ratios, 0.5), dat_ratios_quantile(ratios, 0.99),
               dat_ratios_most(ratios));
    }
}

static void print_shrinks(const dat_comparison *by_shrink) {
    printf("\n  %s to ccd, by shrink\n  %-15s %14s %20s\n", dat_variant_at(DAT_PLANAR_AUTHORS).name, "",
           "ratio of means", "mean of ratios");
    for (int s = 0; s < DAT_SHRINKS; s++) {
        printf("  %-15g", dat_shrinks[s]);
        print_estimate(dat_comparison_ratio_of_means(&by_shrink[s], DAT_PLANAR_AUTHORS, DAT_TO_CCD));
        print_estimate(dat_comparison_mean_of_ratios(&by_shrink[s], DAT_PLANAR_AUTHORS, DAT_TO_CCD));
        putchar('\n');
    }
}

static void print_sweeps(const double *sweeps) {
    double moves = 0;
    for (int bin = 0; bin < DAT_SWEEP_BINS; bin++) moves += sweeps[bin];
    if (moves == 0) return;
    printf("\n  sweeps of slide ");
    for (int bin = 0; bin < DAT_SWEEP_BINS - 1; bin++) printf(" %d: %.1f%% ", bin, 100 * sweeps[bin] / moves);
    printf(" unfinished: %.1f%%\n", 100 * sweeps[DAT_SWEEP_BINS - 1] / moves);
}

void dat_print_results(dat_protocol protocol, const dat_results *results) {
    printf("\n%s proposals, with 95%% intervals across %d soups\n", dat_protocol_names[protocol], results->main.soups);
    print_motion(results);
    for (int reference = 0; reference < DAT_REFERENCES; reference++) print_ratios(&results->main, reference);
    if (results->by_shrink[0].soups > 0) print_shrinks(results->by_shrink);
    print_sweeps(results->main.variants[DAT_SLIDE].sweeps);
    const dat_tally *swept = &results->main.variants[DAT_SWEPT];
    printf("\n  swept takes %.1f rounds of locks a leg\n",
           dat_estimate_ratio(swept->lock_rounds, swept->legs, results->main.soups).value);
}
