// All that kernels see: the settings, and arrays in device memory.
// Vertices are in the solver's order: the soft ones by colour and then by place, those of free rigid bodies, those of
// scripted bodies, and last the static ones.
#ifndef DAT_KERNELS_SIM_H
#define DAT_KERNELS_SIM_H

#include "dat/truncate.h"
#include "kernels/fan_data.h"
#include "kernels/pair_data.h"
#include "kernels/rigid_data.h"
#include "kernels/tet_data.h"

#define DAT_PAIR_KINDS 2
#define DAT_PATCH_TRIANGLES 8
#define DAT_PATCH_VERTICES 8
#define DAT_EDGE_GROUPS 2
#define DAT_PATCH_EDGES (DAT_EDGE_GROUPS * DAT_LANES)
#define DAT_BUNDLE 4 // Patch pairs that share a count of candidates.
#define DAT_TREE_LEVELS 10
#define DAT_KEY_AXIS_BITS 16
#define DAT_TOTALS_BLOCK 256
#define DAT_NO_ONE UINT32_MAX

// A few joined triangles, and the vertices and edges that they own: a leaf of the broad phase.
typedef struct {
    int32_t vertices[DAT_PATCH_VERTICES];
    int32_t edge_ends[2][DAT_PATCH_EDGES];
    int32_t corners[3][DAT_PATCH_TRIANGLES]; // Unused places of all three repeat a vertex of the patch.
    int32_t first_triangle, first_edge;
    int32_t rigid; // The rigid body that it is part of, or -1.
    int32_t vertex_count, edge_count, triangle_count;
} dat_patch;

typedef struct {
    vec low, high;
    int32_t last_patch; // The highest-numbered patch inside.
} dat_box;

// A box that is turned to fit a patch. Its axes are square to each other, and no longer than 1.
typedef struct {
    vec origin, axes[3];
    vec low, high; // Along the axes, from the origin.
    float bulge;   // [m] the most that a sweep of its vertices leaves its chord
} dat_slab;

// The boxes of a node's eight children.
typedef struct {
    float low[3][DAT_LANES], high[3][DAT_LANES];
    int32_t last_patch[DAT_LANES];
} dat_node;

DAT_FN int64_t bundles_for(int64_t count) { return (count + DAT_BUNDLE - 1) / DAT_BUNDLE; }

// Which primitives of two patches are near. A word has a byte for each of eight, with a bit for each of eight others.
typedef struct __attribute__((aligned(16))) {
    uint64_t triangles[2];                            // The vertices of a against the triangles of b, and the reverse.
    uint64_t edges[DAT_EDGE_GROUPS][DAT_EDGE_GROUPS]; // Of a against those of b.
} dat_patch_hits;

// One kind of pair, from the broad phase to the list.
typedef struct {
    dat_tally of_bundle;
    dat_couple *candidates; // A vertex and a triangle, or two edges.
    uint8_t *noted;         // `swept`: a bit for each candidate.
    dat_pairs pairs;
} dat_pair_lists;

// Where a triangle meets the others. One triangle owns each vertex and edge, and alone pushes there.
#define DAT_NOT_OWNED (-1)
typedef struct __attribute__((aligned(16))) {
    // By the corner that faces the edge: the vertex across it, or DAT_NOT_OWNED. At a border it is that corner, and
    // where more than two triangles meet it is the edge's feature, negated.
    int32_t wings[3];
    int32_t owned_corners; // A bit for each.
} dat_rim;

typedef enum {
    DAT_LIST_PATCH_PAIRS,
    DAT_LIST_CANDIDATES, // And the next, by dat_pair_kind.
    DAT_LIST_PAIRS = DAT_LIST_CANDIDATES + DAT_PAIR_KINDS,
    DAT_LIST_COUNT = DAT_LIST_PAIRS + DAT_PAIR_KINDS
} dat_list;

typedef enum {
    DAT_HALT_NONE,
    DAT_HALT_FULL,
    DAT_HALT_TOUCHING,
    DAT_HALT_BAD_VERTEX,
    DAT_HALT_BAD_MOTION,
    DAT_HALT_BAD_TET,
    DAT_HALT_THIN_TET
} dat_halt;

// How much of its proposal a vertex makes in rounds of locks.
typedef struct __attribute__((aligned(16))) {
    uint32_t share;    // What the locks allow a soft vertex, as a float's bits.
    float applied;     // What its end in `next` was made from.
    float bulge;       // [m] the most that its whole arc leaves its chord
    int32_t due_round; // The round after the last that shortened it.
} dat_lock;

// A gate that any element can ask to have opened, the next time that kernel_latch runs on it.
typedef struct {
    int32_t raised, open;
} dat_latch;

typedef enum {
    DAT_LATCH_PREDICTION, // Some vertex is short of its prediction.
    DAT_LATCH_LAG,        // Some scripted body is short of its script.
    DAT_LATCH_LOCKS,      // A round of locks shortens something.
    DAT_LATCH_COUNT
} dat_latch_name;

// What a step decides as it goes. It lives on the device, so that no step waits for the host.
typedef struct {
    int64_t length[DAT_LIST_COUNT]; // A list of pairs has a slot for each candidate.
    int64_t bundle_count, candidate_groups[DAT_PAIR_KINDS], bin_count[DAT_PAIR_KINDS], pair_count[DAT_PAIR_KINDS];
    dat_halt halt; // No kernel runs while it is set.
    dat_list full_list;
    int64_t needed;  // By the list that is full.
    int64_t full_at; // The operation that found it so.
    dat_pair touching_pair;
    int32_t stale;         // The candidates must be found again.
    int32_t all_disturbed; // As if every vertex had strayed.
    uint32_t longest_bits; // The longest proposal of this leg [m], as a float's bits.
    dat_latch latches[DAT_LATCH_COUNT];
    int32_t lock_rounds;    // The most in a leg of this step that shortened something.
    uint32_t not_finite;    // The first vertex, rigid body or tet that was unusable, or DAT_NO_ONE.
    uint32_t touching;      // The first candidate that no axis separates, or DAT_NO_ONE.
    uint32_t distance_bits; // The least distance in a pair, as a float's bits.
    uint32_t impact_bits;   // `ccd`: the share of the leg at the first impact, or 1, likewise.
    int32_t in_band;        // `ccd`: a moving pair starts inside its rounding band.
    int32_t vetoed;         // `ccd`: a rounded end point was unsafe, so nothing moves.
} dat_control;

typedef struct {
    dat_body_type type;
    float mu, lambda, bending;
    float damping, bending_damping; // [s]; the first is of the membrane or the tets
    float yield_stress, hardening;
    int32_t whole; // Or -1.
} dat_material;

// Where a set of pins is due at the end of the step: rest + turn (rest - center) + shift.
typedef struct {
    vec turn[3]; // The rows of the rotation less the identity, so that a still pin is due exactly at rest.
    vec center, shift;
    int32_t holds;
} dat_pin_pose;

typedef struct {
    vec point, normal;
    int32_t body;
} dat_plane;

typedef struct __attribute__((aligned(16))) {
    float mass; // [kg]; 0 in a rigid body
    int32_t body;
    int32_t pins;  // Its set of pins, or -1.
    int32_t rigid; // Its rigid body, or -1.
} dat_vertex;

// A positive definite 3 x 3 matrix as L D L^T.
typedef struct {
    vec inverse_pivots;
    float yx, zx, zy;
} dat_factor;

// A caller's leg, in the caller's vertex order.
typedef struct {
    float *positions, *displacements, *metrics, *ends, *rigid_shares;
    int32_t *scene_vertex;
} dat_exchange;

// How a vertex fared in this step.
typedef struct {
    float proposed, accepted; // [m]
    int32_t capped;
    uint16_t sweeps[DAT_SWEEP_BINS];
    vec shortfall; // [m] from where the step ended to where inertia and gravity alone led.
} dat_travel;

typedef struct {
    double residual, residual_sq, free_count, capped_count, proposed, accepted, kinetic, potential, momentum[3];
    int64_t sweeps[DAT_SWEEP_BINS];
    float residual_max, speed, lag, plane_distance, least_j;
} dat_totals;

// A vertex's part in dat_body_stats.
typedef struct {
    vec contact_force;
    float elastic_energy, contact_energy, friction_work, volume, least_j, lag;
    float nearest_gap;
    int32_t nearest_body;
    int32_t contacts[DAT_BODY_TYPE_BINS];
} dat_figures;

typedef struct {
    dat_method method;
    dat_contact contact;
    float dt, per_dt, gamma;
    float radius_cap; // [m] below half of query_radius
    int32_t sweeps;   // Of `slide` and `dap`.
    vec gravity;
    float contact_radius, query_radius, contact_stiffness, rest_exclusion;
    float contact_damping; // [s]
    float friction;
    float friction_slip;    // [m] in a step: friction is smoothed below it.
    float candidate_radius; // [m] a little over query_radius + candidate_margin
    float candidate_margin; // [m]
    float key_cell;         // [m] of the grid that orders the patches in space.

    int32_t vertex_count, moving_count, tet_count, plane_count;
    int32_t soft_count, first_scripted;    // Vertices.
    int32_t rigid_count, free_rigid_count; // Bodies.
    bool has_poses;                        // False in stand-alone truncation, whose caller moves the rigid bodies.
    bool has_loads, damps_bending;
    int32_t patch_count, moving_patch_count;               // The static patches come last.
    int32_t border_count;                                  // The edge-edge candidates begin with this many fixed ones.
    int32_t level_count, level_first[DAT_TREE_LEVELS + 1]; // The tree's nodes, from the leaves up.
    int64_t capacity[DAT_LIST_COUNT];
    dat_control *control;

    // The model.
    dat_vertex *vertices;
    dat_float4 *rest;
    dat_material *materials; // By body.
    dat_plane *planes;
    dat_pin_pose *poses;
    dat_int4 *triangles;
    int32_t *fan_first; // [soft_count + 1] into fans
    dat_fan *fans;
    dat_int4 *tet_corners; // In the scene's order.
    dat_int4 *tet_slots;   // For each corner: DAT_LANES * its group + its lane.
    dat_tet *tets;
    int32_t *tet_first; // [soft_count + 1] into the next two
    dat_tet_group *tet_groups;
    dat_far_weights *far_weights;
    dat_float4 *loads; // [m/s^2] by soft vertex
    dat_rigid *rigids;
    dat_pose *script_poses; // Where each scripted body is due at the end of the step.
    dat_whole *wholes;
    dat_chunk *chunks;
    int32_t *members;  // Then DAT_LANES more.
    dat_couple *edges; // After the real ones, (v, v) for the third vertex v of each border edge.
    dat_patch *patches;
    dat_rim *rims;          // By triangle.
    int64_t *witness_first; // By feature: the vertices, then the edges of more than two triangles.
    int32_t *witnesses;     // A vertex's neighbours; an edge's wings.

    // The state, and a step's work.
    dat_float4 *x, *velocity;
    dat_float4 *start;    // x when the step began.
    dat_float4 *moved;    // x less start.
    dat_float4 *anchor;   // x at the last detection. w: the reach [m], negated where isotropic needs the planes too.
    dat_float4 *surveyed; // Where the broad phase took it to be. w: how far its sweep left its chord [m].
    dat_float4 *proposal; // w: a lower bound on the free gap of the vertex's pairs [m], or 0; with no ball, its sweep.
    dat_float4 *next;
    dat_travel *travel;
    dat_totals *totals;

    // What only some methods and callers need.
    dat_float4 *fences;  // `slide` and `dap`: a vertex's planes, as a unit normal and the approach allowed [m].
    float *multipliers;  // `dap`: how far each fence has pushed.
    dat_factor *metrics; // `dap`: by vertex.
    float *leeways;      // [m] by soft vertex: a lower bound on its heights in its tets when it last proposed, or 0
    dat_lock *locks;
    dat_float4 *member_blocks; // Three for each member: its force, and its Hessian's diagonal and the rest.
    dat_figures *figures;
    dat_rigid_motion *motions;
    dat_rigid_share *rigid_shares;
    dat_exchange exchange;

    // Detection.
    dat_box *boxes; // The patches', then the nodes'.
    dat_slab *slabs;
    uint64_t *keys, *sorted_keys;
    int32_t *patch_numbers, *sorted_patches;
    dat_node *nodes;
    dat_tally of_patch;
    dat_couple *patch_pairs;
    dat_patch_hits *patch_hits;
    dat_pair_lists lists[DAT_PAIR_KINDS];
    int32_t *pair_triangles;  // By slot of a vertex-triangle pair.
    dat_vicinity *vicinities; // By vertex.
} dat_sim;

// These methods truncate by the listed pairs, and so keep each vertex near where detection saw it.
DAT_FN bool has_ball(dat_method method) {
    return method != DAT_METHOD_NONE && method != DAT_METHOD_CCD && method != DAT_METHOD_SWEPT;
}

typedef enum {
    DAT_LOCK_GENTLY, // What fails cuts just enough for the ends as they stand.
    DAT_LOCK_FIRMLY, // What fails cuts enough to stay safe under any further shortening.
    DAT_LOCK_ALL     // So does everything, and no round follows.
} dat_rigour;

// What differs between the launches of one kernel.
typedef struct {
    int32_t first, last; // The vertices that move in this leg.
    int32_t which;       // A pair kind, list, latch or tree level.
    dat_method method;   // Of this leg.
    bool one_colour;     // No two vertices of a tet move in it.
    int64_t op;          // Its place in its program.
    int32_t round;       // Of locks.
    dat_rigour rigour;
} dat_pass;

DAT_FN bool in_pass(dat_pass pass, int32_t v) { return v >= pass.first && v < pass.last; }
DAT_FN int32_t first_rigid_vertex(const dat_sim *s, dat_pass pass) {
    return pass.first > s->soft_count ? pass.first : s->soft_count;
}

#endif
