#include "retention/statistics.h"

#include <math.h>

enum { BINS = 2 * DAT_RATIO_OCTAVES * DAT_RATIO_BINS_PER_OCTAVE };
static const double CONFIDENCE = 0.95;

// The integral of cos^power from 0 to angle.
static double integrate_cosine(int power, double angle) {
    double integral = power % 2 ? sin(angle) : angle;
    for (int n = power % 2 + 2; n <= power; n += 2)
        integral = (pow(cos(angle), n - 1) * sin(angle) + (n - 1) * integral) / n;
    return integral;
}

// With t = sqrt(freedom) tan(angle), Student's density is proportional to cos(angle)^(freedom - 1).
static double student_bound(int freedom) {
    const double wanted = CONFIDENCE * integrate_cosine(freedom - 1, M_PI / 2);
    double low = 0, high = M_PI / 2;
    for (int halving = 0; halving < 50; halving++) {
        const double middle = (low + high) / 2;
        *(integrate_cosine(freedom - 1, middle) < wanted ? &low : &high) = middle;
    }
    return sqrt(freedom) * tan(low);
}

dat_estimate dat_estimate_ratio(const double *numerators, const double *denominators, int soups) {
    double numerator = 0, denominator = 0, squares = 0;
    for (int s = 0; s < soups; s++) {
        numerator += numerators[s];
        denominator += denominators[s];
    }
    const double ratio = denominator > 0 ? numerator / denominator : NAN;
    if (soups < 2) return (dat_estimate){ratio, NAN, NAN};
    for (int s = 0; s < soups; s++) squares += pow(numerators[s] - ratio * denominators[s], 2);
    const double margin = student_bound(soups - 1) * sqrt(squares * soups / (soups - 1)) / denominator;
    return (dat_estimate){ratio, ratio - margin, ratio + margin};
}

// Bins cut each octave evenly, as floating-point numbers do.
static int bin_of(double ratio) {
    if (ratio < ldexp(1, -DAT_RATIO_OCTAVES)) return 0;
    if (ratio >= ldexp(1, DAT_RATIO_OCTAVES)) return BINS - 1;
    int exponent;
    const double within = 2 * frexp(ratio, &exponent) - 1;
    return (exponent - 1 + DAT_RATIO_OCTAVES) * DAT_RATIO_BINS_PER_OCTAVE + (int)(within * DAT_RATIO_BINS_PER_OCTAVE);
}

static double low_edge(int bin) {
    const int octave = bin / DAT_RATIO_BINS_PER_OCTAVE - DAT_RATIO_OCTAVES;
    return bin ? ldexp(1 + (double)(bin % DAT_RATIO_BINS_PER_OCTAVE) / DAT_RATIO_BINS_PER_OCTAVE, octave) : 0;
}

void dat_ratios_add(dat_ratios *ratios, double ratio) {
    ratios->count++;
    ratios->bins[bin_of(ratio)]++;
    if (ratio > ratios->most) ratios->most = ratio;
}

double dat_ratios_most(const dat_ratios *ratios) { return ratios->count ? ratios->most : NAN; }

double dat_ratios_quantile(const dat_ratios *ratios, double share) {
    int64_t seen = 0;
    for (int bin = 0; bin < BINS; bin++) {
        seen += ratios->bins[bin];
        if (seen > 0 && (double)seen >= share * (double)ratios->count) return low_edge(bin);
    }
    return NAN;
}

double dat_ratios_share_below(const dat_ratios *ratios, double limit) {
    int64_t below = 0;
    for (int bin = 0, end = bin_of(limit); bin < end; bin++) below += ratios->bins[bin];
    return ratios->count ? (double)below / (double)ratios->count : NAN;
}
