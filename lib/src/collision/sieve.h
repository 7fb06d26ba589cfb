// Clears the hits that an axis proves farther apart than the broad phase's radius.
#ifndef DAT_COLLISION_SIEVE_H
#define DAT_COLLISION_SIEVE_H

#include "collision/patch_pairs.h"
#include "collision/patches.h"

// With the arguments of dat_hits_find.
void dat_sieve_hits(dat_program *program, const dat_vertices *vertices, const dat_references *references,
                    const dat_patches *patches, const dat_patch_pairs *patch_pairs, const dat_swept_search *search);

#endif
