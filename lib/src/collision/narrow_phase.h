// Lists the candidates that are within the query radius. The list depends only on the positions, never on when the
// candidates were found.
#ifndef DAT_COLLISION_NARROW_PHASE_H
#define DAT_COLLISION_NARROW_PHASE_H

#include "collision/candidates.h"
#include "collision/pairs.h"

// Once the settings are filled in.
dat_status dat_pairs_create(dat_pairs *pairs, const dat_model *model, int64_t capacity);

// Begins a detection: anchors every vertex where it is, and marks the references stale if one has drifted too far.
void dat_pairs_anchor(dat_program *program, const dat_pairs *pairs, const dat_vertices *vertices,
                      const dat_references *references);
// Ends it, once the candidates are good.
void dat_pairs_list(dat_program *program, dat_pairs *pairs, dat_model *model, const dat_candidates *candidates);

#endif
