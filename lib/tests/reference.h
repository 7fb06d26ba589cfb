// Slow, obvious geometry in double, for the tests to compare with.
#ifndef DAT_TESTS_REFERENCE_H
#define DAT_TESTS_REFERENCE_H

#include "rig.h"

// By ternary search, since distance is convex in the points' parameters.
double reference_distance_between(dat_pair_kind kind, const dvec at[4]);
double reference_distance(dat_pair_kind kind, const float *xyz, const int32_t vertices[4]);

// The least height of side A along `axis`, less the greatest of side B.
double reference_gap(const dat_pair *pair, const float *xyz);

#endif
