// The hits between two patches depend only on their vertices' references. So where none of those is renewed, a broad
// phase takes the hits of the last one.
#ifndef DAT_COLLISION_KEPT_HITS_H
#define DAT_COLLISION_KEPT_HITS_H

#include "collision/patch_pairs.h"
#include "collision/patches.h"

// Of the patch pairs that have any, in their order.
typedef struct {
    dat_buffer buffer;
    int32_t *seconds; // The later patch of each.
    dat_patch_hits *hits;
    dat_tally of_patch; // By moving patch.
} dat_kept_hits;

// A `capacity` of 0 is one for each patch.
dat_status dat_kept_hits_create(dat_kept_hits *kept, dat_device *device, const dat_patches *patches, int64_t capacity);

// Once the patches are bounded, and before their pairs are found again.
void dat_kept_hits_save(dat_program *program, dat_kept_hits *kept, const dat_patches *patches,
                        const dat_patch_pairs *patch_pairs);
// Once the other pairs have their hits.
void dat_kept_hits_restore(dat_program *program, const dat_kept_hits *kept, const dat_patches *patches,
                           const dat_patch_pairs *patch_pairs);

#endif
