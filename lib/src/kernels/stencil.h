// Loading the pairs that hold a vertex, a lane for each.
#ifndef DAT_KERNELS_STENCIL_H
#define DAT_KERNELS_STENCIL_H

#include "kernels/sim.h"
#include "lanes/lanes.h"

// Lanes that are not filled repeat the first.
typedef struct {
    wint filled, slot, corner;
} witems;

// The vertex's items of one tier run from [0] to [1].
DAT_FN const int64_t *first_items(const dat_sim *s, dat_pair_kind kind, int tier, int32_t v) {
    return s->lists[kind].pairs.first + (int64_t)tier * s->moving_count + v;
}

// Vertices' items follow one another, so the rows of those a few groups ahead are about to be needed.
DAT_FN void prefetch_rows(const dat_pairs *pairs, int64_t at, bool with_axes) {
    FOR_ALL_LANES(lane) {
        uint32_t item = (uint32_t)pairs->items[at + DAT_ITEM_PADDING - DAT_LANES + lane];
        prefetch(pairs->corners, item);
        if (with_axes) prefetch(pairs->axes, item);
    }
}

DAT_FN witems items_at(const dat_pairs *pairs, int64_t at, int64_t end) {
    witems items;
    items.filled = wfilled(end - at);
    wint item = wselect_int(items.filled, wload_int(pairs->items + at), wsplat_int(pairs->items[at]));
    items.slot = item >> 2 & 0x3fffffff;
    items.corner = item & 3;
    return items;
}

typedef struct {
    const dat_pairs *pairs;
    int64_t at, end;
    const int64_t *far; // Null once they are begun.
} dat_walk;

DAT_FN dat_walk walk_of(const dat_sim *s, dat_pair_kind kind, int32_t v) {
    const int64_t *close = first_items(s, kind, DAT_CLOSE, v);
    dat_walk walk = {&s->lists[kind].pairs, close[0], close[1], first_items(s, kind, DAT_FAR, v)};
    return walk;
}

DAT_FN bool walk_on(dat_walk *walk, witems *items) {
    if (walk->at >= walk->end && walk->far) walk->at = walk->far[0], walk->end = walk->far[1], walk->far = NULL;
    if (walk->at >= walk->end) return false;
    prefetch_rows(walk->pairs, walk->at, true);
    *items = items_at(walk->pairs, walk->at, walk->end);
    walk->at += DAT_LANES;
    return true;
}

// Declares `items`.
#define FOR_EACH_GROUP_OF_ITEMS(items, s, kind, v) \
    witems items;                                  \
    for (dat_walk items##_walk = walk_of(s, kind, v); walk_on(&items##_walk, &(items));)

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

DAT_FN wint moves_in(dat_pass pass, wint vertices) { return (vertices >= pass.first) & (vertices < pass.last); }

// Rows of the vertices that take part in this leg; zero for the others.
DAT_FN wrow gather_in_pass(const dat_float4 *rows, dat_pass pass, wint vertices) {
    wint moves = moves_in(pass, vertices);
    wrow row = wgather(rows, wselect_int(moves, vertices, wsplat_int(pass.first)));
    DAT_UNROLL
    for (int k = 0; k < 4; k++) row.at[k] = wkeep(moves, row.at[k]);
    return row;
}

DAT_FN wrow gather_proposals(const dat_sim *s, dat_pass pass, wint vertices) {
    return gather_in_pass(s->proposal, pass, vertices);
}

DAT_FN wint gather_bodies(const dat_sim *s, wint vertices) {
    return wgather_corners((const dat_int4 *)s->vertices, vertices).at[offsetof(dat_vertex, body) / sizeof(int32_t)];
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

DAT_FN float height_over(const dat_plane *plane, vec x) { return vec_dot(plane->normal, vec_sub(x, plane->point)); }

DAT_FN int side_a_count(dat_pair_kind kind) { return kind == DAT_PAIR_EDGE_EDGE ? 2 : 1; }
DAT_FN wint is_side_a(dat_pair_kind kind, wint corner) { return corner < side_a_count(kind); }

// A vertex of the side that `corner` is not on.
DAT_FN wint vertex_across(dat_pair_kind kind, wint corner, wcorners corners) {
    return wselect_int(is_side_a(kind, corner), corners.at[3], corners.at[0]);
}

#endif
