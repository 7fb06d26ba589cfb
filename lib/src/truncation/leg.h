// A leg as kernels see it: what is proposed, what bounds it, and where it ends.
#ifndef DAT_TRUNCATION_LEG_H
#define DAT_TRUNCATION_LEG_H

#include "collision/candidates.h"
#include "collision/drift.h"
#include "geometry/plane.h"
#include "math/factor.h"
#include "model/moves.h"

typedef enum {
    DAT_LEG_COLOUR,     // No two vertices of a tet move in it.
    DAT_LEG_CORRECTION, // A small move of whole bodies.
    DAT_LEG_FREE        // A prediction, or a caller's proposal.
} dat_leg_kind;

// What a proposal is clamped into before its method sees it.
typedef enum {
    DAT_BOUND_BALL,   // The ball about its anchor, within which the listed pairs are all that it can meet.
    DAT_BOUND_FLOATS, // Only what rounding demands.
    DAT_BOUND_NONE
} dat_bound;

// What sizes a vertex's ball, for a method that sizes each.
typedef struct {
    uint32_t distance_bits; // [m] to the nearest pair that the ball alone must keep it from, as a float's bits
    uint8_t heeds_planes;   // Some pair is nearer than that.
} dat_reach;

// How much of its move a rigid body may make, as its limits come in. Shares are a float's bits, for atomic_lower.
typedef struct {
    uint32_t by_bound, by_planes;
    int32_t vetoed; // A rounded end point was unsafe, so it stays where it is.
} dat_rigid_share;

DAT_FN dat_rigid_share full_share(void) {
    dat_rigid_share full = {bits_of(1), bits_of(1), 0};
    return full;
}

// How a vertex has fared since the legs began.
typedef struct {
    float proposed, accepted; // [m]
    int32_t capped;           // The radius cap cut its last free leg short.
} dat_travel;

// Likewise: how many of its projections took each number of sweeps.
typedef struct {
    uint16_t bins[DAT_SWEEP_BINS];
} dat_sweeps;

typedef struct {
    uint32_t longest_bits; // The longest proposal of this leg [m], as a float's bits.
    uint32_t not_finite;   // The first vertex whose proposal was not, or DAT_NO_ONE.
    int32_t vetoed;        // A rounded end point was unsafe, so nothing moves.
    int32_t lock_rounds;   // The most in a leg that shortened something.
    int32_t global_sweeps; // Of projections in the whole Hessian.
} dat_leg_control;

// What the planes of its pairs leave a vertex, in a leg that is divided pair by pair.
typedef struct {
    uint32_t share; // Of its proposal, as a float's bits. For a rigid vertex it only tells, if below 1, that some may
                    // hold it.
    uint8_t in_band;
} dat_pair_limit;

typedef struct dat_hessian dat_hessian; // See hessian.h.

// Its arrays are by moving vertex.
typedef struct {
    dat_leg_kind kind;
    dat_bound bound;
    float gamma;
    dat_planes planes;
    dat_moves moves;
    float *clearances;      // [m] a lower bound on the free gap of its pairs, or 0; only with a ball
    float *leeways;         // [m] a lower bound on its heights in its tets; only in a colour, with tets
    dat_pair_limit *limits; // Null unless it is a free leg with a ball, which is of one size for all.
    dat_float4 *ends;
    dat_rigid_share *rigid_shares; // By rigid body.
    dat_travel *travel;
    dat_sweeps *sweeps; // Null unless the method counts them.
    dat_leg_control *control;

    const dat_hessian *hessian; // On the host; null unless the solver gave one.

    // Null unless the method sets them.
    dat_reach *reaches;
    dat_factor *metrics; // The Hessian block that each proposal came from.
} dat_leg_data;

DAT_FN bool in_leg(const dat_leg_data *leg, int32_t v) { return in_range(leg->moves.range, v); }

DAT_FN int32_t first_rigid_vertex(const dat_vertices *vertices, const dat_leg_data *leg) {
    return leg->moves.range.first > vertices->soft_count ? leg->moves.range.first : vertices->soft_count;
}

DAT_FN float share_of_rigid(const dat_leg_data *leg, int32_t rigid) {
    return lesser(float_of(leg->rigid_shares[rigid].by_bound), float_of(leg->rigid_shares[rigid].by_planes));
}

// Once the leg is truncated.
DAT_FN float accepted_share(const dat_leg_data *leg, int32_t rigid) {
    return leg->control->vetoed || leg->rigid_shares[rigid].vetoed ? 0 : share_of_rigid(leg, rigid);
}

DAT_FN dvec stored_step(const dat_vertices *vertices, const dat_leg_data *leg, int32_t v) {
    return in_leg(leg, v) ? dvec_sub(dvec_of(vec_of(leg->ends[v])), dvec_of(vec_of(vertices->x[v])))
                          : dvec_make(0, 0, 0);
}

// An element for each vertex of a leg: all of them, the soft ones, or the rigid ones.
static inline dat_extent dat_each_vertex(const dat_leg_data *leg) {
    return dat_times(leg->moves.range.last - leg->moves.range.first);
}

static inline dat_extent dat_each_soft_vertex(const dat_vertices *vertices, const dat_leg_data *leg) {
    return dat_times((int64_t)fmax(0, fmin(leg->moves.range.last, vertices->soft_count) - leg->moves.range.first));
}

static inline dat_extent dat_each_rigid_vertex(const dat_vertices *vertices, const dat_leg_data *leg) {
    return dat_times(dat_each_vertex(leg).fixed - dat_each_soft_vertex(vertices, leg).fixed);
}

#endif
