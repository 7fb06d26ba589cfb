// Bounds on a primitive, or on all that it sweeps in a leg.
#ifndef DAT_GEOMETRY_HULL_H
#define DAT_GEOMETRY_HULL_H

#include "geometry/closest.h"

// Up to three points, and where they sweep to.
typedef struct {
    wvec at[6];
} whull;

DAT_FN int points_in_hull(bool swept, int corners) { return swept ? 2 * corners : corners; }

typedef struct {
    wvec low, high;
} wbox;

DAT_FN wbox box_of(const whull *hull, int count) {
    wbox box = {hull->at[0], hull->at[0]};
    DAT_UNROLL
    for (int k = 1; k < count; k++)
        box.low = wvec_min(box.low, hull->at[k]), box.high = wvec_max(box.high, hull->at[k]);
    return box;
}

// From low to high along `axis`, seen from `origin`, with rounding allowed for.
typedef struct {
    wfloat low, high;
} wspan;

DAT_FN wspan span_of(const whull *hull, int count, wvec origin, wvec axis) {
    wspan span = {wsplat(INFINITY), wsplat(-INFINITY)};
    wvec farthest = wvec_splat(vec_make(0, 0, 0));
    DAT_UNROLL
    for (int k = 0; k < count; k++) {
        wvec to = wvec_sub(hull->at[k], origin);
        wfloat height = wvec_dot(axis, to);
        span.low = wmin(span.low, height), span.high = wmax(span.high, height);
        farthest = wvec_max(farthest, wvec_abs(to));
    }
    wfloat error = wvec_dot(wvec_abs(axis), farthest) * (8 * DAT_ROUNDOFF);
    span.low -= error, span.high += error;
    return span;
}

// Differences, unlike a box grown by the range, lose nothing far from the origin.
DAT_FN wint boxes_within_each(wbox a, wbox b, wfloat range) {
    wvec apart = wvec_max(wvec_sub(a.low, b.high), wvec_sub(b.low, a.high));
    return wvec_length_sq(wvec_max(apart, wvec_splat(vec_make(0, 0, 0)))) < range * range;
}

DAT_FN wint boxes_within(wbox a, wbox b, float range) { return boxes_within_each(a, b, wsplat(range)); }

DAT_FN wbox wbox_splat(vec low, vec high) {
    wbox wide = {wvec_splat(low), wvec_splat(high)};
    return wide;
}

// Tries the axis between the closest points at the start. Unless `swept`, the range must allow for rounding.
DAT_FN wint may_be_within(dat_pair_kind kind, bool swept, const whull *a, const whull *b, wfloat range) {
    int own = side_a_count(kind);
    wpoints points;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) points.to[k] = wvec_sub(k < own ? a->at[k] : b->at[k - own], a->at[0]);
    wvec offset = kind == DAT_PAIR_EDGE_EDGE ? rough_edge_offset(&points) : closest_vertex_triangle(&points).offset;
    wfloat gap = swept ? span_of(a, 2 * own, a->at[0], offset).low - span_of(b, 8 - 2 * own, a->at[0], offset).high
                       : gap_along(kind, &points, offset);
    return (gap > wsqrt(wvec_length_sq(offset) + DAT_TINY) * range) == 0;
}

#endif
