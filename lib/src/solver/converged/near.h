// The pairs that a move may bring within the contact radius: how much of the move they allow, and their barriers'
// energy along it. The list may hold others too, which change nothing, so it is no part of the state.
#ifndef DAT_SOLVER_CONVERGED_NEAR_H
#define DAT_SOLVER_CONVERGED_NEAR_H

#include "forces/contact/edge_touches.h"
#include "forces/contact/segment_touches.h"
#include "forces/contact/sides.h"
#include "solver/converged/nodes.h"
#include "solver/converged/surfaces.h"

enum { DAT_PAIR_VERTEX_PLANE = DAT_PAIR_KINDS };

// A move leaves a pair that is inside the radius this share of its gap.
#define DAT_KEPT_GAP 0.25
// In radii: an edge fades out over this much of each end.
#define DAT_FADING_LENGTH 4

// Most have no touch, so they keep nothing that only a touch needs.
typedef struct {
    dat_int4 corners;
    int32_t plane;
    uint8_t kind;
    bool is_tight;    // Floats could not show that the whole move leaves it enough of its gap.
    bool is_delicate; // A safe move of the iterate need not be a safe leg of the stored floats.
} dat_near_pair;

// Of the energy, from the iterate to the trial.
typedef struct {
    double energy;
    int32_t body;
    int32_t is_fresh; // Its pair is outside the radius at the iterate.
} dat_change;

typedef struct {
    dat_buffer buffer;
    dat_near_pair *at;
    dat_change *changes; // Their barriers' whole energies at the trial. The contacts take off those at the iterate.
    dat_tally touches;   // At the trial, and so at the iterate once that is accepted.
    dat_touch *lone;     // Likewise, of a vertex's pair that has just one, so that it need not be found again.
} dat_near_pairs;

// A byte for each eight candidates, with a bit for each that is near: first those of the planes, then of each kind.
typedef struct {
    dat_buffer buffer;
    uint8_t *bits, *tight_bits;
    dat_tally tally;
} dat_sifting;

// The last moves of a step are so short that one list, made with a little slack, serves for several.
typedef struct {
    float slack;             // [m] by which each vertex may leave its anchor
    uint32_t longest;        // [m] of the proposed move, as a float's bits
    int32_t is_stale, lists; // The second is a gate.
} dat_near_control;

typedef struct {
    dat_near_pairs pairs;
    dat_sifting sifting;
    dat_surfaces surfaces;
    dat_stars stars;
    dat_contacts contacts;  // The system's, for its planes and frictions.
    const dat_float4 *rest; // The vertices'.
    dat_near_control *control;
    dat_float4 *anchors;  // By moving vertex: the end of the move that the pairs were listed for.
    dat_float4 *searched; // By moving vertex, two rows: the start and the proposal that the candidates were found for.
} dat_near;

DAT_FN int32_t moving_body_of(const dat_surfaces *surfaces, dat_int4 corners) {
    return surfaces->bodies[corners.at[corners.at[0] < surfaces->moving_count ? 0 : 3]];
}

DAT_FN double taxicab_length(dvec a) { return fabs(a.x) + fabs(a.y) + fabs(a.z); }

DAT_FN dvec unit_normal(const dat_plane *plane) {
    return dvec_scale(dvec_of(plane->normal), 1 / dvec_length(dvec_of(plane->normal)));
}

DAT_FN double exact_height(const dat_plane *plane, dvec x) {
    return dvec_dot(unit_normal(plane), dvec_sub(x, dvec_of(plane->point)));
}

DAT_FN double friction_of(const dat_near *near, const dat_near_pair *pair) {
    const int32_t *bodies = near->surfaces.bodies;
    return friction_between(&near->contacts, bodies[pair->corners.at[0]],
                            pair->kind == DAT_PAIR_VERTEX_PLANE ? near->contacts.planes.at[pair->plane].body
                                                                : bodies[pair->corners.at[3]]);
}

// It is within a rod's neighbourhood, so it has no thickness and never pushes.
DAT_FN bool is_idle(const dat_surfaces *surfaces, const dat_near_pair *pair) {
    return surfaces->strands && pair->kind != DAT_PAIR_VERTEX_PLANE &&
           has_neighbours(surfaces->strands, (dat_pair_kind)pair->kind, pair->corners,
                          usual_reach(surfaces, pair->corners));
}

DAT_FN dat_barrier barrier_of(const dat_surfaces *surfaces, const dat_near_pair *pair) {
    return barrier_between(surfaces, pair->corners, pair->kind == DAT_PAIR_EDGE_EDGE);
}

// Of any pair but two edges.
DAT_FN int find_touches(const dat_near *near, const dat_near_pair *pair, dat_barrier barrier, const dvec *x,
                        dat_touch touches[DAT_MOST_TOUCHES]) {
    if (pair->kind == DAT_PAIR_VERTEX_PLANE) {
        const dat_plane *plane = &near->contacts.planes.at[pair->plane];
        dat_touch touch = {
            {1, 0, 0, 0}, unit_normal(plane), exact_height(plane, x[pair->corners.at[0]]) - barrier.thickness, 1};
        touches[0] = touch;
        return touch.gap < barrier.radius;
    }
    if (is_idle(&near->surfaces, pair)) return 0;
    double radius = barrier.radius + barrier.thickness;
    bool is_segment = pair->corners.at[2] == pair->corners.at[3];
    int count = is_segment ? find_segment_touches(&near->stars.features, near->surfaces.strands, x, pair->corners,
                                                  radius, usual_reach(&near->surfaces, pair->corners), touches)
                           : find_face_touches(&near->stars, x, pair->corners, radius, touches);
    if (count > 0 && !is_segment && is_within_solid(&near->surfaces, pair->corners))
        for (int k = count; k-- > 0;)
            if (is_inner_touch(&near->stars, x, &pair->corners, false, &touches[k])) touches[k] = touches[--count];
    for (int k = 0; k < count; k++) touches[k].gap -= barrier.thickness;
    return count;
}

// The near pairs that a kernel takes at once, so that the edges among them fill packs. A GPU has one, and keeps it in a
// register only if it knows the index.
#define DAT_PAIR_TILE (DAT_PACK == 1 ? 1 : 64)

// Some of those.
typedef struct {
    int32_t count;
    const dat_near_pair *at[DAT_PAIR_TILE];
} dat_pair_choice;

// A pack of the chosen pairs.
typedef struct {
    int filled;
    const dat_near_pair *at[DAT_PACK];
    dat_int4 corners[DAT_PACK];
} ppairs;

DAT_FN ppairs pack_pairs(const dat_pair_choice *choice, int32_t first) {
    ppairs pairs;
    pairs.filled = places_for(choice->count - first);
    FOR_EACH_PLACE(j) {
        pairs.at[j] = choice->at[DAT_PACK == 1 ? 0 : first + filled_place(j, pairs.filled)];
        pairs.corners[j] = pairs.at[j]->corners;
    }
    return pairs;
}

DAT_FN pdouble fading_share(const dat_near *near, const ppairs *pairs, int side, pdouble radius) {
    pdouble length_sq;
    PACK(length_sq, j,
         vec_length_sq(vec_sub(vec_of(near->rest[pairs->corners[j].at[2 * side + 1]]),
                               vec_of(near->rest[pairs->corners[j].at[2 * side]]))));
    return pmin(DAT_FADING_LENGTH * radius / psqrt(length_sq), psplat(0.5));
}

// Sets their barriers too.
DAT_FN pedge_touch find_edge_touches(const dat_near *near, const ppairs *pairs, const dvec *x, pbarrier *barrier) {
    dat_barrier barriers[DAT_PACK];
    FOR_EACH_PLACE(j) barriers[j] = barrier_between(&near->surfaces, pairs->corners[j], true);
    PACK(barrier->radius, j, barriers[j].radius);
    PACK(barrier->stiffness, j, barriers[j].stiffness);
    PACK(barrier->thickness, j, barriers[j].thickness);
    pcrossing crossing = crossing_of(x, pairs->corners);
    const pdouble ends[2] = {fading_share(near, pairs, 0, barrier->radius),
                             fading_share(near, pairs, 1, barrier->radius)};
    pedge_touch touch = find_edge_touch(&crossing, barrier->radius + barrier->thickness, ends);
    touch.gap -= barrier->thickness;
    return touch;
}

static inline dat_extent dat_each_entry(const dat_buffer *buffer) {
    dat_extent extent = {0, &buffer->size->length, &buffer->capacity};
    return extent;
}

// `search` is its own broad phase, and starts as all zeros.
dat_status dat_near_create(dat_near *near, dat_collision *search, dat_system *system,
                           const dat_potential_source *source);
// Before a step, so that its results owe nothing to an earlier one's list.
void dat_near_forget(dat_program *program, const dat_near *near);
// Lists them for the move that the nodes propose, and lowers the bodies' `by_contact`.
void dat_near_find(dat_program *program, dat_near *near, dat_collision *search, const dat_nodes *nodes,
                   const dat_iterate *iterate);
// Counts their touches at the iterate, for one that no trial has led to.
void dat_near_count(dat_program *program, const dat_near *near, const dat_vertices *vertices,
                    const dat_iterate *iterate);
void dat_near_try(dat_program *program, const dat_near *near, const dat_vertices *vertices, const dat_iterate *iterate);

#endif
