// Divide: the plane in each pair's gap, the room that it leaves a vertex, and the rounding band around it.
#ifndef DAT_TRUNCATION_DIVISION_H
#define DAT_TRUNCATION_DIVISION_H

#include "truncation/bound.h"

#define DAT_LEAST_SHARE 0.05f

DAT_FN bool heeds_planes(const dat_leg_data *leg, int32_t v) { return !leg->reaches || leg->reaches[v].heeds_planes; }

// A move that approaches no pair by more than this cannot reach a plane, wherever the division puts it.
DAT_FN float harmless_approach(const dat_leg_data *leg, int32_t v) {
    return 0.9f * DAT_LEAST_SHARE * leg->gamma * leg->clearances[v];
}

// A pair as one of its vertices sees it.
typedef struct {
    wint side_a;
    wvec axis;
    wvec away;     // The axis, turned to point to the vertex's own side.
    wfloat free;   // The gap less the band, at least 0.
    wfloat height; // Of the vertex over the other side, less the band.
} wstand;

DAT_FN wstand stand_in_pair(const dat_vertices *vertices, dat_pair_kind kind, witems items, wcorners corners,
                            wrow axis) {
    wpoints points = gather_points(vertices->x, corners);
    wheights heights = heights_along(kind, &points, wrow_xyz(axis));
    wfloat own = pick_corner(items.corner, heights.at[0], heights.at[1], heights.at[2], heights.at[3]);
    wstand stand;
    stand.side_a = is_side_a(kind, items.corner);
    stand.axis = wrow_xyz(axis);
    stand.away = wvec_scale(wrow_xyz(axis), wselect(stand.side_a, wsplat(1), wsplat(-1)));
    stand.free = wmax(heights.least_a - heights.most_b - wabs(axis.at[3]), wsplat(0));
    stand.height = wselect(stand.side_a, own - heights.most_b, heights.least_a - own) - wabs(axis.at[3]);
    return stand;
}

// The vertex's distance to its side of the plane. The free gap is shared by the sides' largest approaches, which every
// vertex of the pair computes from the same numbers in the same order.
DAT_FN wfloat room_in_pair(const dat_leg_data *leg, dat_pair_kind kind, wcorners corners, const wstand *stand) {
    wfloat a = wsplat(0), b = a;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        wfloat rise = wvec_dot(stand->axis, wrow_xyz(gather_proposals(&leg->moves, corners.at[k])));
        if (k < side_a_count(kind))
            a = wmax(a, -rise);
        else
            b = wmax(b, rise);
    }
    wfloat share_b = wselect(a + b > 0.0f, wclamp(b / (a + b), DAT_LEAST_SHARE, 1 - DAT_LEAST_SHARE), wsplat(0.5f));
    return wmax(stand->height - stand->free * wselect(stand->side_a, share_b, 1.0f - share_b), wsplat(0));
}

// Whether a step is sure not to approach, rounding and all. One that has no part along the axis passes.
DAT_FN wint surely_recedes(wvec away, wvec step) {
    return wvec_dot(away, step) >= wvec_dot(wvec_abs(away), wvec_abs(step)) * (8 * DAT_ROUNDOFF);
}

DAT_FN bool wears_band(const dat_vertices *vertices, const dat_pairs *pairs, dat_pair_kind kind, int32_t v, vec step) {
    const dat_pair_list *list = &pairs->kinds[kind];
    FOR_EACH_GROUP_OF_ITEMS(items, pairs, kind, v) {
        wstand stand = stand_in_pair(vertices, kind, items, wgather_corners(list->incidence.corners, items.slot),
                                     wgather(list->axes, items.slot));
        if (wany((stand.height <= 0.0f) & (surely_recedes(stand.away, wvec_splat(step)) == 0))) return true;
    }
    return false;
}

// The height over a plane, less a band for the rounding of the position, the height and the plane's unit normal.
DAT_FN float room_over_plane(const dat_pairs *pairs, const dat_plane *plane, vec x) {
    vec size = vec_add(vec_abs(x), vec_abs(plane->point));
    return height_over(plane, x) -
           16 * DAT_ROUNDOFF * (vec_dot(vec_abs(plane->normal), size) + 2 * pairs->query_radius);
}

// What counts is the stored end point. Inside a band it may not approach at all, or sliding would wear the band away.
DAT_FN bool is_safe_end(const dat_vertices *vertices, const dat_pairs *pairs, const dat_leg_data *leg, int32_t v,
                        vec end, bool may_be_in_band) {
    vec x = vec_of(vertices->x[v]), step = vec_sub(end, x);
    if (strays_too_far(pairs, leg, v, end)) return false;
    if (may_be_in_band && (wears_band(vertices, pairs, DAT_PAIR_VERTEX_TRIANGLE, v, step) ||
                           wears_band(vertices, pairs, DAT_PAIR_EDGE_EDGE, v, step)))
        return false;
    FOR_EACH_PLANE(plane, &leg->planes, v) {
        if (room_over_plane(pairs, plane, x) <= 0 && !wany(surely_recedes(wvec_splat(plane->normal), wvec_splat(step))))
            return false;
    }
    return true;
}

#endif
