// The pairs of patches that are near, between the two halves of the broad phase.
#ifndef DAT_COLLISION_PATCH_PAIRS_H
#define DAT_COLLISION_PATCH_PAIRS_H

#include "device/buffer.h"
#include "geometry/points.h"
#include "model/partition.h"

#define DAT_BUNDLE 8 // Patch pairs that share a count of candidates.

#define DAT_NO_ONE UINT32_MAX

// Two items, or a slot with two bits for its corner, still fit 32 bits.
#define DAT_LONGEST_LIST (((int64_t)1 << 30) - 64)
#define DAT_LIST_ADVICE "too many pairs are near, so lower query_radius"

// Which primitives of two patches are near. A word has a byte for each of eight, with a bit for each of eight others.
typedef struct __attribute__((aligned(16))) {
    uint64_t triangles[2];                            // The vertices of a against the triangles of b, and the reverse.
    uint64_t edges[DAT_EDGE_GROUPS][DAT_EDGE_GROUPS]; // Of a against those of b.
} dat_patch_hits;

#define DAT_HIT_WORDS (2 + DAT_EDGE_GROUPS * DAT_EDGE_GROUPS)

typedef struct {
    dat_buffer buffer; // A unit is a bundle.
    dat_couple *at;
    dat_patch_hits *hits;
    int32_t *by_later;                   // For the tree, and then dat_lists, to put them in order.
    dat_tally of_bundle[DAT_PAIR_KINDS]; // Of candidates.
    dat_tally of_patch;                  // By moving patch.
} dat_patch_pairs;

DAT_FN int32_t hit_count_of(const dat_patch_hits *hits, dat_pair_kind kind) {
    if (kind == DAT_PAIR_VERTEX_TRIANGLE) return bit_count(hits->triangles[0]) + bit_count(hits->triangles[1]);
    int32_t count = 0;
    DAT_UNROLL
    for (int k = 0; k < DAT_EDGE_GROUPS * DAT_EDGE_GROUPS; k++)
        count += bit_count(hits->edges[k / DAT_EDGE_GROUPS][k % DAT_EDGE_GROUPS]);
    return count;
}

DAT_FN int32_t hit_count(const dat_patch_hits *hits) {
    return hit_count_of(hits, DAT_PAIR_VERTEX_TRIANGLE) + hit_count_of(hits, DAT_PAIR_EDGE_EDGE);
}

// Shell sort, by one lane.
DAT_FN void sort_numbers(int32_t *numbers, int32_t count) {
    for (int32_t stride = count / 5 | 1; stride > 0; stride = stride > 1 ? stride / 3 | 1 : 0) {
        for (int32_t next = stride; next < count; next++) {
            int32_t moved = numbers[next], at = next;
            for (; at >= stride && numbers[at - stride] > moved; at -= stride) numbers[at] = numbers[at - stride];
            numbers[at] = moved;
        }
    }
}

#define FOR_EACH_IN_BUNDLE(i, patch_pairs, bundle) \
    for (int64_t i = (bundle)*DAT_BUNDLE;          \
         (i) < ((bundle) + 1) * DAT_BUNDLE && (i) < (patch_pairs)->buffer.size->length; (i)++)

dat_status dat_patch_pairs_create(dat_patch_pairs *patch_pairs, dat_device *device, int32_t moving_patch_count,
                                  int64_t capacity);

#endif
