// Where the broad phase last took each vertex to be, and when that no longer holds.
#ifndef DAT_COLLISION_REFERENCES_H
#define DAT_COLLISION_REFERENCES_H

#include "device/program.h"
#include "model/model.h"
#include "model/moves.h"

typedef struct {
    int32_t stale;      // The candidates must be found again.
    int32_t unlisted;   // They have been, since the primitives' lists were filled.
    int32_t may_keep;   // The hits are those of the references and the radius.
    float widening;     // [m] of both the margin and the radius. It stays 0 where there are swept searches.
    int64_t detections; // Since the last broad phase began.
} dat_reference_control;

typedef struct {
    float margin;         // [m] how much farther than the query radius the broad phase looks
    float radius;         // [m] how far that is in all, with a little to spare
    dat_float4 *at;       // By vertex. w: how far its path left its chord [m]
    uint8_t *are_renewed; // By vertex: in the last search of positions.
    dat_reference_control *control;

    const dat_float4 *velocity; // By moving vertex, or null. With dt, it only helps to look ahead.
    float dt;
} dat_references;

// A search of all that a leg's moves sweep.
typedef struct {
    dat_moves moves;
    bool upright; // Bounds are along the axes, so that a pair alone can tell if it is sure to be a candidate.
} dat_swept_search;

// Once the settings are filled in.
dat_status dat_references_create(dat_references *references, const dat_model *model);

// Unlisted pairs stay farther apart than the query radius until some vertex has used half of the margin; a little is
// kept back for rounding.
DAT_FN float drift_allowance(const dat_references *references) {
    return 0.49f * (references->margin + references->control->widening);
}

DAT_FN bool is_near_reference(const dat_vertices *vertices, const dat_references *references, int64_t v,
                              vec reference) {
    return vec_length_sq(vec_sub(vec_of(vertices->x[v]), reference)) <=
           drift_allowance(references) * drift_allowance(references);
}

DAT_FN void check_position(const dat_vertices *vertices, const dat_references *references, int64_t v) {
    if (!is_near_reference(vertices, references, v, vec_of(references->at[v]))) references->control->stale = 1;
}

// Marks them stale if the moves may leave what the candidates allow for.
void dat_references_check_moves(dat_program *program, const dat_references *references, const dat_vertices *vertices,
                                const dat_moves *moves);
// Likewise, if the positions have.
void dat_references_check_positions(dat_program *program, const dat_references *references,
                                    const dat_vertices *vertices);
// Takes them anew, for a search of the moves or, with none, of the positions.
void dat_references_renew(dat_program *program, const dat_references *references, const dat_vertices *vertices,
                          const dat_moves *moves);
// If the next search of positions `may_keep` hits, it renews only the references that need it.
void dat_references_mark_fresh(dat_program *program, const dat_references *references, bool may_keep);
void dat_references_mark_listed(dat_program *program, const dat_references *references);

#endif
