// Finding what is near in a model.
#ifndef DAT_COLLISION_COLLISION_H
#define DAT_COLLISION_COLLISION_H

#include "collision/kept_hits.h"
#include "collision/narrow_phase.h"
#include "collision/tree.h"

// Those with no comment are as dat_world_def has them.
typedef struct {
    float query_radius, contact_radius, rest_exclusion, candidate_margin;
    int64_t list_capacity;
    bool guards_borders;        // No triangle of a sheet may go flat.
    bool detects, searches;     // Which of the two below it is for.
    bool finds_forces;          // From its pairs, many times for each detection.
    const dat_float4 *velocity; // With dt, as dat_references has them.
    float dt;
} dat_collision_def;

typedef struct {
    dat_model *model;
    dat_references references;
    dat_patches patches;
    dat_tree tree;
    dat_patch_pairs patch_pairs;
    dat_kept_hits kept_hits; // Only if it keeps them.
    dat_candidates candidates;
    dat_pairs pairs;
} dat_collision;

// It starts as all zeros.
dat_status dat_collision_create(dat_collision *collision, dat_model *model, const dat_layout *layout,
                                const dat_collision_def *def, bool allows_touching);
// Takes the query radius and margin of `def`. The pairs stay as they are until the next detection.
dat_status dat_collision_resize(dat_collision *collision, const dat_collision_def *def);

// Lists the pairs.
void dat_collision_detect(dat_program *program, dat_collision *collision);
// The first half of that, which leaves the items unsorted. It serves a caller that makes its
// own pass over the pairs, and wants no forces.
void dat_collision_list(dat_program *program, dat_collision *collision);
// For the last detection, fills the lists of `of_static`, which are the pairs but for those.
void dat_collision_list_static(dat_program *program, dat_collision *collision, dat_pairs *of_static);
// Leaves the candidates holding whatever the moves could meet. The pairs stay as they are.
void dat_collision_search_swept(dat_program *program, dat_collision *collision, const dat_moves *moves, bool upright);
// Likewise, but only if the caller has marked the references stale.
void dat_collision_search_if_stale(dat_program *program, dat_collision *collision, const dat_moves *moves);

// Of the last detection. Sets *count to their number, and writes the first `capacity` of them.
dat_status dat_collision_read_pairs(const dat_collision *collision, dat_pair *pairs, int64_t capacity, int64_t *count);
dat_status dat_collision_count_candidates(const dat_collision *collision, int64_t *count);

#endif
