// How listed pairs are stored.
#ifndef DAT_KERNELS_PAIR_DATA_H
#define DAT_KERNELS_PAIR_DATA_H

#include "lanes/base.h"

#define DAT_ITEM_PADDING (12 * (int64_t)DAT_LANES) // Loads and prefetches read this far past the last item.

// Counts and their running sums, a place longer than the counts.
typedef struct {
    int32_t *counts;
    int64_t *offsets;
} dat_tally;

// A pair is `close` if it could carry force once its sides have moved, between them, by this share of the contact
// radius.
#define DAT_CLOSE_SHARE 0.05f

// The listed pairs of one kind. Each run of DAT_BIN candidates has a bin of as many slots, which its close pairs fill
// from the front and its far ones from the back, so that one pass lists them all.
#define DAT_BIN 64
enum { DAT_CLOSE, DAT_FAR, DAT_TIERS };

typedef struct {
    dat_int4 *corners;
    dat_float4 *axes; // w: the rounding band [m], negated if the pair carries no force.
    dat_tally of_bin;
    uint8_t *close_counts; // By bin.
    int64_t *first;        // By tier and moving vertex, and one more, into items
    int32_t *items;        // 4 * slot + corner, as unsigned, in the candidates' order; then DAT_ITEM_PADDING more
} dat_pairs;

DAT_FN int64_t bins_for(int64_t count) { return (count + DAT_BIN - 1) / DAT_BIN; }

// Where in its bin the i-th pair is, taking the close ones first.
DAT_FN int32_t slot_in_bin(int32_t i, int32_t close_count) {
    return i < close_count ? i : DAT_BIN - 1 - (i - close_count);
}

// For a back end that lists items by a stable sort. Gives the i-th item of the bins, and returns its place in `first`:
// the last, if it is unused or its vertex is static.
DAT_FN uint32_t item_key(const dat_pairs *pairs, int64_t bin_count, int32_t moving_count, int64_t i, int32_t *item) {
    int64_t bin = i / 4 / DAT_BIN;
    int32_t place = (int32_t)(i / 4 % DAT_BIN), unused = DAT_TIERS * moving_count;
    *item = 0;
    if (bin >= bin_count || place >= pairs->of_bin.counts[bin]) return unused;
    int64_t slot = bin * DAT_BIN + slot_in_bin(place, pairs->close_counts[bin]);
    int32_t v = pairs->corners[slot].at[i % 4];
    *item = (int32_t)(uint32_t)(4 * slot + i % 4);
    return v >= moving_count ? unused : (place < pairs->close_counts[bin] ? DAT_CLOSE : DAT_FAR) * moving_count + v;
}

// What has happened around a vertex since the last detection.
typedef struct {
    uint32_t gap_bits; // A lower bound on the free gaps of its pairs then [m], as a float's bits.
    uint8_t strayed;   // It has used up its half of DAT_CLOSE_SHARE.
    uint8_t disturbed; // Some vertex of its pairs has.
} dat_vicinity;

#endif
