// The pairs of patches that are near, between the two halves of the broad phase.
#ifndef DAT_COLLISION_PATCH_PAIRS_H
#define DAT_COLLISION_PATCH_PAIRS_H

#include "device/buffer.h"
#include "geometry/points.h"
#include "model/partition.h"

#define DAT_BUNDLE 4 // Patch pairs that share a count of candidates.

// An item packs a pair's slot with two bits for its corner.
#define DAT_LONGEST_LIST (((int64_t)1 << 30) - DAT_BIN)
#define DAT_LIST_ADVICE "too many pairs are near, so lower query_radius"

// Which primitives of two patches are near. A word has a byte for each of eight, with a bit for each of eight others.
typedef struct __attribute__((aligned(16))) {
    uint64_t triangles[2];                            // The vertices of a against the triangles of b, and the reverse.
    uint64_t edges[DAT_EDGE_GROUPS][DAT_EDGE_GROUPS]; // Of a against those of b.
} dat_patch_hits;

typedef struct {
    dat_buffer buffer; // A unit is a bundle.
    dat_couple *at;
    dat_patch_hits *hits;
    dat_tally of_bundle[DAT_PAIR_KINDS]; // Of candidates.
    dat_tally of_patch;                  // By moving patch.
} dat_patch_pairs;

#define FOR_EACH_IN_BUNDLE(i, patch_pairs, bundle) \
    for (int64_t i = (bundle)*DAT_BUNDLE;          \
         (i) < ((bundle) + 1) * DAT_BUNDLE && (i) < (patch_pairs)->buffer.size->length; (i)++)

dat_status dat_patch_pairs_create(dat_patch_pairs *patch_pairs, dat_device *device, int32_t moving_patch_count,
                                  int64_t capacity);

#endif
