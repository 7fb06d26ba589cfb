// Visits the pairs of many boxes one slab of space at a time, so that only that slab's are in memory.
#ifndef DAT_HARNESS_AUDIT_SLABS_H
#define DAT_HARNESS_AUDIT_SLABS_H

#include "audit/box_pairs.h"

typedef struct {
    int32_t count;                                                     // The ids run from 0.
    bool (*make)(const void *context, int32_t id, dat_box_item *item); // Returns false for one that is left out.
    dat_pair_check *check;
    const void *context;
} dat_box_source;

// As dat_check_box_pairs, with a slab for about `slab_items`.
bool dat_check_slabs(const dat_box_source *source, int32_t slab_items, dat_pair_tally *tally);

#endif
