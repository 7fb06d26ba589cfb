#include "retention/tally.h"

static void add_sample(dat_tally *tally, int soup, int32_t vertices, const dat_sample *sample) {
    for (int32_t v = 0; v < vertices; v++) {
        const float kept = sample->kept[v];
        tally->kept[soup] += kept;
        tally->kept_bins[kept < 1 ? (int)((double)kept * DAT_KEPT_BINS) : DAT_KEPT_BINS - 1]++;
    }
    tally->vertices[soup] += vertices;
    tally->progress[soup] += sample->progress;
    tally->legs[soup]++;
    tally->leg_ms[soup] += sample->leg_ms;
    tally->detect_ms[soup] += sample->stats.detect_ms;
    tally->truncate_ms[soup] += sample->stats.truncate_ms;
    tally->pairs[soup] += (double)sample->stats.pairs;
    tally->lock_rounds[soup] += (double)sample->stats.lock_rounds;
    for (int bin = 0; bin < DAT_SWEEP_BINS; bin++) tally->sweeps[bin] += (double)sample->stats.sweeps[bin];
}

static void add_ratios(dat_tally *tally, int soup, int reference, int32_t vertices, const float *kept,
                       const float *reference_kept) {
    for (int32_t v = 0; v < vertices; v++) {
        const double ratio = (double)kept[v] / reference_kept[v];
        if (!isfinite(ratio)) continue;
        tally->ratio_counts[reference][soup]++;
        tally->ratio_sums[reference][soup] += ratio;
        dat_ratios_add(&tally->ratios[reference], ratio);
    }
}

void dat_comparison_add(dat_comparison *comparison, int soup, int32_t vertices, const dat_sample *samples) {
    comparison->soups = soup + 1;
    for (int variant = 0; variant < dat_variant_count(); variant++) {
        if (!samples[variant].kept) continue;
        dat_tally *tally = &comparison->variants[variant];
        add_sample(tally, soup, vertices, &samples[variant]);
        for (int reference = 0; reference < DAT_REFERENCES; reference++) {
            const float *reference_kept = samples[dat_references[reference]].kept;
            if (reference_kept) add_ratios(tally, soup, reference, vertices, samples[variant].kept, reference_kept);
        }
    }
}

dat_estimate dat_comparison_kept(const dat_comparison *comparison, int variant) {
    const dat_tally *tally = &comparison->variants[variant];
    return dat_estimate_ratio(tally->kept, tally->vertices, comparison->soups);
}

dat_estimate dat_comparison_ratio_of_means(const dat_comparison *comparison, int variant, int reference) {
    return dat_estimate_ratio(comparison->variants[variant].kept, comparison->variants[dat_references[reference]].kept,
                              comparison->soups);
}

dat_estimate dat_comparison_mean_of_ratios(const dat_comparison *comparison, int variant, int reference) {
    const dat_tally *tally = &comparison->variants[variant];
    return dat_estimate_ratio(tally->ratio_sums[reference], tally->ratio_counts[reference], comparison->soups);
}
