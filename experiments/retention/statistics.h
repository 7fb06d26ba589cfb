// Confidence intervals across soups, and the distribution of millions of ratios in fixed memory.
#ifndef DAT_RETENTION_STATISTICS_H
#define DAT_RETENTION_STATISTICS_H

#include <stdint.h>

typedef struct {
    double value, low, high; // The ends of the 95% interval are NaN with fewer than two soups.
} dat_estimate;

// The sum of numerators [soups] over the sum of denominators [soups]; with counts as denominators, a mean. Samples of
// one soup share its gaps, so only whole soups count as independent: Student's t on the linearised ratio.
dat_estimate dat_estimate_ratio(const double *numerators, const double *denominators, int soups);

enum {
    DAT_RATIO_OCTAVES = 32,          // On each side of 1. The end bins take all beyond.
    DAT_RATIO_BINS_PER_OCTAVE = 1024 // So a quantile is at most 0.1% low.
};

// Starts zeroed.
typedef struct {
    int64_t count;
    double most;
    int64_t bins[2 * DAT_RATIO_OCTAVES * DAT_RATIO_BINS_PER_OCTAVE];
} dat_ratios;

void dat_ratios_add(dat_ratios *ratios, double ratio); // >= 0

// These three are NaN while there is no ratio.
double dat_ratios_most(const dat_ratios *ratios);
double dat_ratios_quantile(const dat_ratios *ratios, double share);
double dat_ratios_share_below(const dat_ratios *ratios, double limit); // Exact if limit is the edge of a bin.

#endif
