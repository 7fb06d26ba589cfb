#include "retention/datasets.h"

#include <stdio.h>

enum { RATIO_BINS = 96, RATIO_BINS_PER_OCTAVE = 4, LOWEST_OCTAVE = -8 };

// A group of the file.
typedef struct {
    dat_run_writer *writer;
    char path[128];
} group;

static group subgroup(const group *parent, const char *prefix, const char *name) {
    group child = {.writer = parent->writer};
    snprintf(child.path, sizeof child.path, "%.80s/%s%s", parent->path, prefix, name);
    return child;
}

static bool put(const group *in, const char *name, const char *units, int rows, int width, const double *values) {
    return dat_run_writer_add_table(in->writer, subgroup(in, "", name).path, units, rows, width, values);
}

static bool put_number(const group *in, const char *name, double value) { return put(in, name, "1", 1, 1, &value); }

static bool put_estimates(const group *in, const char *name, const char *units, int rows, const dat_estimate *values) {
    _Static_assert(sizeof *values == sizeof(double[3]), "an estimate is a row of three");
    return put(in, name, units, rows, 3, (const double *)values);
}

static bool put_estimate(const group *in, const char *name, const char *units, dat_estimate value) {
    return put_estimates(in, name, units, 1, &value);
}

// Even in the logarithm, and moved down to an edge of dat_ratios' own bins so that the counts are exact.
static double ratio_edge(int edge) {
    const int octave = edge / RATIO_BINS_PER_OCTAVE + LOWEST_OCTAVE;
    const double within = exp2((double)(edge % RATIO_BINS_PER_OCTAVE) / RATIO_BINS_PER_OCTAVE);
    return ldexp(floor(within * DAT_RATIO_BINS_PER_OCTAVE) / DAT_RATIO_BINS_PER_OCTAVE, octave);
}

bool dat_datasets_write_bins(dat_run_writer *writer) {
    double kept[2 * DAT_KEPT_BINS], ratio[2 * RATIO_BINS];
    for (int i = 0; i < 2 * DAT_KEPT_BINS; i++) kept[i] = ceil(i / 2.0) / DAT_KEPT_BINS;
    for (int i = 0; i < 2 * RATIO_BINS; i++) ratio[i] = ratio_edge((i + 1) / 2);
    const group bins = {writer, "/bins"};
    return put(&bins, "kept", "1", DAT_KEPT_BINS, 2, kept) && put(&bins, "ratio", "1", RATIO_BINS, 2, ratio);
}

static double count_vertices(const dat_tally *tally) {
    double vertices = 0;
    for (int bin = 0; bin < DAT_KEPT_BINS; bin++) vertices += tally->kept_bins[bin];
    return vertices;
}

static bool put_ratios(const group *parent, const dat_comparison *comparison, int variant, int reference) {
    const dat_tally *tally = &comparison->variants[variant];
    const dat_ratios *ratios = &tally->ratios[reference];
    double histogram[RATIO_BINS], below = 0;
    for (int bin = 0; bin < RATIO_BINS; bin++) {
        const double through = bin + 1 < RATIO_BINS ? dat_ratios_share_below(ratios, ratio_edge(bin + 1)) : 1;
        histogram[bin] = through - below;
        below = through;
    }
    const group in = subgroup(parent, "to_", dat_variant_at(dat_references[reference]).name);
    return put_estimate(&in, "ratio_of_means", "1", dat_comparison_ratio_of_means(comparison, variant, reference)) &&
           put_estimate(&in, "mean_of_ratios", "1", dat_comparison_mean_of_ratios(comparison, variant, reference)) &&
           put_number(&in, "median", dat_ratios_quantile(ratios, 0.5)) &&
           put_number(&in, "p99", dat_ratios_quantile(ratios, 0.99)) &&
           put_number(&in, "max", dat_ratios_most(ratios)) &&
           put_number(&in, "undefined", count_vertices(tally) - (double)ratios->count) &&
           put(&in, "histogram", "1", RATIO_BINS, 1, histogram);
}

static bool put_motion(const group *in, const dat_comparison *comparison, int variant) {
    const dat_tally *tally = &comparison->variants[variant];
    const int soups = comparison->soups;
    double by_soup[DAT_MAX_SOUPS], histogram[DAT_KEPT_BINS];
    for (int soup = 0; soup < soups; soup++) by_soup[soup] = tally->kept[soup] / tally->vertices[soup];
    for (int bin = 0; bin < DAT_KEPT_BINS; bin++) histogram[bin] = tally->kept_bins[bin] / count_vertices(tally);
    return put_estimate(in, "kept", "1", dat_comparison_kept(comparison, variant)) &&
           put_estimate(in, "progress", "1", dat_estimate_ratio(tally->progress, tally->vertices, soups)) &&
           put(in, "kept_by_soup", "1", soups, 1, by_soup) &&
           put(in, "kept_histogram", "1", DAT_KEPT_BINS, 1, histogram) &&
           put_ratios(in, comparison, variant, DAT_TO_ISOTROPIC) && put_ratios(in, comparison, variant, DAT_TO_CCD);
}

static bool put_cost(const group *in, const dat_tally *tally, int soups) {
    return put_estimate(in, "leg_ms", "ms", dat_estimate_ratio(tally->leg_ms, tally->legs, soups)) &&
           put_estimate(in, "detect_ms", "ms", dat_estimate_ratio(tally->detect_ms, tally->legs, soups)) &&
           put_estimate(in, "truncate_ms", "ms", dat_estimate_ratio(tally->truncate_ms, tally->legs, soups)) &&
           put_estimate(in, "pairs", "1", dat_estimate_ratio(tally->pairs, tally->legs, soups)) &&
           put_estimate(in, "lock_rounds", "1", dat_estimate_ratio(tally->lock_rounds, tally->legs, soups)) &&
           put(in, "sweeps", "1", DAT_SWEEP_BINS, 1, tally->sweeps);
}

static bool put_audits(const group *in, const dat_audit_counts *audits) {
    return put_number(in, "samples", audits->samples) && put_number(in, "failed_samples", audits->failed_samples) &&
           put_number(in, "violations", audits->violations);
}

static bool put_shrinks(const group *sweep, const dat_comparison *by_shrink, int variant) {
    dat_estimate kept[DAT_SHRINKS], ratio_of_means[DAT_SHRINKS], mean_of_ratios[DAT_SHRINKS];
    for (int s = 0; s < DAT_SHRINKS; s++) {
        kept[s] = dat_comparison_kept(&by_shrink[s], variant);
        ratio_of_means[s] = dat_comparison_ratio_of_means(&by_shrink[s], variant, DAT_TO_CCD);
        mean_of_ratios[s] = dat_comparison_mean_of_ratios(&by_shrink[s], variant, DAT_TO_CCD);
    }
    const group in = subgroup(sweep, "", dat_variant_at(variant).name);
    return put_estimates(&in, "kept", "1", DAT_SHRINKS, kept) &&
           put_estimates(&in, "to_ccd/ratio_of_means", "1", DAT_SHRINKS, ratio_of_means) &&
           put_estimates(&in, "to_ccd/mean_of_ratios", "1", DAT_SHRINKS, mean_of_ratios);
}

bool dat_datasets_write_results(dat_run_writer *writer, dat_protocol protocol, const dat_results *results) {
    const group top = subgroup(&(group){writer, ""}, "", dat_protocol_names[protocol]);
    const group sweep = subgroup(&top, "", "shrink");
    for (int variant = 0; variant < dat_variant_count(); variant++) {
        const group in = subgroup(&top, "", dat_variant_at(variant).name);
        if (!put_motion(&in, &results->main, variant) ||
            !put_cost(&in, &results->main.variants[variant], results->main.soups) ||
            !put_audits(&in, &results->audits[variant]))
            return false;
        if (dat_variant_at(variant).in_shrink_sweep && !put_shrinks(&sweep, results->by_shrink, variant)) return false;
    }
    return put(&sweep, "shrink", "1", DAT_SHRINKS, 1, dat_shrinks);
}
