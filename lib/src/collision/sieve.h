// Clears the hits that an axis proves farther apart than the broad phase's radius.
#ifndef DAT_COLLISION_SIEVE_H
#define DAT_COLLISION_SIEVE_H

#include "collision/patch_pairs.h"
#include "collision/patches.h"

// The radius [m], as two near patches need it. No two of their points are much farther apart than both diagonals, which
// bounds the rounding of a gap.
DAT_FN float range_between(const dat_patches *patches, dat_couple pair, float radius) {
    const dat_box *a = &patches->boxes[pair.a], *b = &patches->boxes[pair.b];
    float rounding = vec_length(vec_add(vec_sub(a->high, a->low), vec_sub(b->high, b->low))) * (20 * DAT_ROUNDOFF);
    return radius + (patches->oriented_boxes[pair.a].bulge + patches->oriented_boxes[pair.b].bulge + rounding);
}

// With the arguments of dat_hits_find.
void dat_sieve_hits(dat_program *program, const dat_vertices *vertices, const dat_references *references,
                    const dat_patches *patches, const dat_patch_pairs *patch_pairs, const dat_swept_search *search);

#endif
