// Visits every pair of boxes that overlap or touch, through a bounding volume hierarchy.
#ifndef DAT_HARNESS_AUDIT_BOX_PAIRS_H
#define DAT_HARNESS_AUDIT_BOX_PAIRS_H

#include "audit/box.h"

typedef struct {
    dat_box box;   // Finite.
    int32_t id;    // >= 0
    bool still;    // Two such items are never paired, and cost no time however many overlap.
    int32_t group; // Likewise for two of one group, unless it is 0.
} dat_box_item;

// Counts the violations between two items, a < b. Called from several threads at once.
typedef int dat_pair_check(const void *context, int32_t a, int32_t b);

typedef struct {
    int64_t violations;
    int32_t first[2]; // The least pair that has one, so the same at any number of threads.
} dat_pair_tally;

// Reorders the items. Returns false when out of memory.
bool dat_check_box_pairs(dat_box_item *items, int32_t count, dat_pair_check *check, const void *context,
                         dat_pair_tally *tally);

#endif
