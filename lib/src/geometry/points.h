// The four points of a pair or a tet, a lane for each such stencil.
#ifndef DAT_GEOMETRY_POINTS_H
#define DAT_GEOMETRY_POINTS_H

#include "dat/world.h"
#include "math/lanes.h"

#define DAT_PAIR_KINDS 2

// A pair's or tet's four points less its first. Differences are nearly exact, however far from the origin.
typedef struct {
    wvec origin, to[4];
} wpoints;

DAT_FN wpoints gather_points(const dat_float4 *x, wcorners corners) {
    wpoints points;
    points.origin = wgather_xyz(x, corners.at[0]);
    points.to[0] = wvec_splat(vec_make(0, 0, 0));
    DAT_UNROLL
    for (int k = 1; k < 4; k++) points.to[k] = wvec_sub(wgather_xyz(x, corners.at[k]), points.origin);
    return points;
}

// A pair's points less its first, exactly or nearly so.
DAT_FN void load_exactly(const dat_float4 *x, dat_int4 corners, dvec to[4]) {
    for (int k = 0; k < 4; k++) to[k] = dvec_sub(dvec_of(vec_of(x[corners.at[k]])), dvec_of(vec_of(x[corners.at[0]])));
}

DAT_FN dat_int4 corners_in_lane(wcorners corners, uint32_t lane) {
    (void)lane;
    dat_int4 own = {
        {LANE(corners.at[0], lane), LANE(corners.at[1], lane), LANE(corners.at[2], lane), LANE(corners.at[3], lane)}};
    return own;
}

DAT_FN wfloat pick_corner(wint corner, wfloat at0, wfloat at1, wfloat at2, wfloat at3) {
    wint odd = (corner & 1) != 0;
    return wselect(corner > 1, wselect(odd, at3, at2), wselect(odd, at1, at0));
}

// A pair's points along its axis. Side A is the vertex or the first edge.
typedef struct {
    wfloat at[4];
    wfloat least_a, most_b;
} wheights;

DAT_FN wheights heights_along(dat_pair_kind kind, const wpoints *points, wvec axis) {
    wheights heights;
    heights.at[0] = wsplat(0);
    DAT_UNROLL
    for (int k = 1; k < 4; k++) heights.at[k] = wvec_dot(axis, points->to[k]);
    heights.least_a = heights.at[0];
    heights.most_b = wmax(heights.at[2], heights.at[3]);
    if (kind == DAT_PAIR_EDGE_EDGE) heights.least_a = wmin(heights.least_a, heights.at[1]);
    if (kind == DAT_PAIR_VERTEX_TRIANGLE) heights.most_b = wmax(heights.most_b, heights.at[1]);
    return heights;
}

// A lower bound on the pair's distance, for a unit axis.
DAT_FN wfloat gap_along(dat_pair_kind kind, const wpoints *points, wvec axis) {
    wheights heights = heights_along(kind, points, axis);
    return heights.least_a - heights.most_b;
}

DAT_FN int side_a_count(dat_pair_kind kind) { return kind == DAT_PAIR_EDGE_EDGE ? 2 : 1; }
DAT_FN wint is_side_a(dat_pair_kind kind, wint corner) { return corner < side_a_count(kind); }

// A vertex of the side that `corner` is not on.
DAT_FN wint vertex_across(dat_pair_kind kind, wint corner, wcorners corners) {
    return wselect_int(is_side_a(kind, corner), corners.at[3], corners.at[0]);
}

#endif
