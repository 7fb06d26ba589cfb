// Which primitives of two near patches may be within the broad phase's radius. Two are left out only when an axis
// proves them farther: first one of their bounds' four, and then the sieve's.
#ifndef DAT_COLLISION_HITS_H
#define DAT_COLLISION_HITS_H

#include "collision/patch_pairs.h"
#include "collision/patches.h"

// Among all that the search's moves sweep or, with no search, among the references. Patches that are not renewed get
// none.
void dat_hits_find(dat_program *program, const dat_vertices *vertices, const dat_references *references,
                   const dat_patches *patches, const dat_patch_pairs *patch_pairs, const dat_swept_search *search);

#endif
