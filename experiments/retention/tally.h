// What the samples add up to. All of it starts zeroed.
#ifndef DAT_RETENTION_TALLY_H
#define DAT_RETENTION_TALLY_H

#include "retention/sample.h"
#include "retention/statistics.h"

enum { DAT_KEPT_BINS = 50 };

typedef double dat_by_soup[DAT_MAX_SOUPS];

// One variant's sums.
typedef struct {
    dat_by_soup vertices, kept, progress;
    dat_by_soup legs, leg_ms, detect_ms, truncate_ms, pairs, lock_rounds;
    dat_by_soup ratio_counts[DAT_REFERENCES], ratio_sums[DAT_REFERENCES];
    dat_ratios ratios[DAT_REFERENCES];
    double kept_bins[DAT_KEPT_BINS], sweeps[DAT_SWEEP_BINS];
} dat_tally;

// The variants on the same proposals, at one shrink.
typedef struct {
    int soups; // That have a sample
    dat_tally variants[DAT_MAX_VARIANTS];
} dat_comparison;

typedef struct {
    double samples, failed_samples, violations;
} dat_audit_counts;

// All of one protocol.
typedef struct {
    dat_comparison main, by_shrink[DAT_SHRINKS];
    dat_audit_counts audits[DAT_MAX_VARIANTS];
} dat_results;

// Adds one proposal's samples [DAT_MAX_VARIANTS]. Soups come in order.
void dat_comparison_add(dat_comparison *comparison, int soup, int32_t vertices, const dat_sample *samples);

dat_estimate dat_comparison_kept(const dat_comparison *comparison, int variant);
dat_estimate dat_comparison_ratio_of_means(const dat_comparison *comparison, int variant, int reference);
dat_estimate dat_comparison_mean_of_ratios(const dat_comparison *comparison, int variant, int reference);

#endif
