// The barrier that two surfaces have between them. It follows from the scene, and never changes.
#ifndef DAT_SOLVER_CONVERGED_SURFACES_H
#define DAT_SOLVER_CONVERGED_SURFACES_H

#include "collision/thickness.h"
#include "forces/contact/barrier.h"
#include "forces/potential.h"

// Crossing edges have this share of the radius, so that flat faces rest on their vertices alone.
#define DAT_EDGE_RADIUS_SHARE 0.95

// The first two are infinite for a body that no contact moves.
typedef struct {
    double per_area;  // [N/m^3]
    double mean_area; // [m^2] of a vertex
    double radius;    // [m], no more than the world's
    bool is_solid;
} dat_surface;

// Two bodies that start within the radius have the gap at which they start for their own. All that never moves is one
// body here, so that what slides over a seam meets no step.
typedef struct {
    uint64_t bodies;
    double share; // Of their usual radius.
} dat_own_radius;

typedef struct {
    double radius, least_stiffness;
    int32_t moving_count;
    const int32_t *bodies; // By vertex, like the areas.
    const dat_strand *strands;
    double *areas;
    double *springs; // [N/m] by soft vertex: what draws it to its target if it yields. Null with no animated body.
    dat_surface *of_body;
    dat_own_radius *own; // Ascending; null if there are none.
    int32_t *own_first;  // Into those, by the upper half of their `bodies`, and one more.
    // By vertex, in place of those, for pairs with a thickness. So one crossing that starts too tight thins a rod only
    // there. Null if there are no rods.
    double *thick_shares;
} dat_surfaces;

// A plane's corners are a vertex, and then DAT_NO_CORNER.
DAT_FN uint64_t bodies_of(const int32_t *bodies, int32_t moving_count, dat_int4 corners) {
    uint64_t a = corners.at[0] < moving_count ? bodies[corners.at[0]] + 1 : 0;
    uint64_t b = corners.at[3] < moving_count ? bodies[corners.at[3]] + 1 : 0;
    return a > b ? a << 32 | b : b << 32 | a;
}

DAT_FN bool is_within_solid(const dat_surfaces *surfaces, dat_int4 corners) {
    int32_t body = surfaces->bodies[corners.at[0]];
    return body == surfaces->bodies[corners.at[3]] && surfaces->of_body[body].is_solid;
}

// What two bodies have unless they start within it.
DAT_FN double usual_radius(const dat_surfaces *surfaces, dat_int4 corners) {
    double radius = surfaces->of_body[surfaces->bodies[corners.at[0]]].radius;
    return corners.at[3] == DAT_NO_CORNER ? radius
                                          : dmin(radius, surfaces->of_body[surfaces->bodies[corners.at[3]]].radius);
}

DAT_FN double usual_thickness(const dat_surfaces *surfaces, dat_int4 corners) {
    double own = radius_at(surfaces->strands, corners.at[0]);
    return corners.at[3] == DAT_NO_CORNER ? own : own + radius_at(surfaces->strands, corners.at[3]);
}

DAT_FN float usual_reach(const dat_surfaces *surfaces, dat_int4 corners) {
    return (float)(usual_radius(surfaces, corners) + usual_thickness(surfaces, corners));
}

DAT_FN double thick_share(const dat_surfaces *surfaces, dat_int4 corners, bool edges) {
    double share = surfaces->thick_shares[corners.at[0]];
    for (int k = 1; k < 4 && edges; k++) share = dmin(share, surfaces->thick_shares[corners.at[k]]);
    return share;
}

DAT_FN double own_share(const dat_surfaces *surfaces, dat_int4 corners) {
    if (!surfaces->own) return 1;
    uint64_t bodies = bodies_of(surfaces->bodies, surfaces->moving_count, corners);
    const int32_t *first = &surfaces->own_first[bodies >> 32];
    if (first[0] == first[1]) return 1;
    const dat_own_radius *own = surfaces->own + first[0];
    for (uint32_t count = (uint32_t)(first[1] - first[0]); count > 1; count -= count / 2)
        own += count / 2 & -(uint32_t)(own[count / 2].bodies <= bodies);
    return own->bodies == bodies ? own->share : 1;
}

// The softer surface sets the pressure, and the finer the area. All of a vertex's barriers with one body are alike, or
// they would not cancel.
DAT_FN dat_barrier barrier_between(const dat_surfaces *surfaces, dat_int4 corners, bool edges) {
    const int32_t *at = corners.at;
    const double *areas = surfaces->areas;
    double per_area = surfaces->of_body[surfaces->bodies[at[0]]].per_area, area = areas[at[0]];
    if (at[3] != DAT_NO_CORNER) {
        dat_surface other = surfaces->of_body[surfaces->bodies[at[3]]];
        per_area = dmin(per_area, other.per_area);
        area = edges ? dmin(area + areas[at[1]], areas[at[2]] + areas[at[3]]) / 2 : dmin(area, other.mean_area);
    }
    double thickness = usual_thickness(surfaces, corners);
    double share = thickness > 0 ? thick_share(surfaces, corners, edges) : own_share(surfaces, corners);
    dat_barrier barrier = {share * usual_radius(surfaces, corners) * (edges ? DAT_EDGE_RADIUS_SHARE : 1),
                           dmax(per_area * area, surfaces->least_stiffness), share * thickness};
    return barrier;
}

dat_status dat_surfaces_create(dat_surfaces *surfaces, const dat_potential_source *source, const dat_world_def *def);

#endif
