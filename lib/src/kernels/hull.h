// Bounds on a primitive, or on all that it sweeps in a leg.
#ifndef DAT_KERNELS_HULL_H
#define DAT_KERNELS_HULL_H

#include "kernels/stencil.h"

// Up to three points, and where they sweep to.
typedef struct {
    wvec at[6];
} whull;

DAT_FN int points_in_hull(bool swept, int corners) { return swept ? 2 * corners : corners; }

DAT_FN whull gather_hull(const dat_sim *s, dat_pass pass, bool swept, const wint *vertices, int corners) {
    whull hull;
    DAT_UNROLL
    for (int k = 0; k < corners; k++) {
        hull.at[k] = wgather_xyz(swept ? s->x : s->surveyed, vertices[k]);
        if (swept) hull.at[corners + k] = wvec_add(hull.at[k], wrow_xyz(gather_proposals(s, pass, vertices[k])));
    }
    return hull;
}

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

// In a slab's frame.
DAT_FN wbox turned_box_of(const whull *hull, int count, const dat_slab *slab) {
    whull turned;
    DAT_UNROLL
    for (int k = 0; k < count; k++) {
        wvec to = wvec_sub(hull->at[k], wvec_splat(slab->origin));
        turned.at[k] = wvec_make(wvec_dot(to, wvec_splat(slab->axes[0])), wvec_dot(to, wvec_splat(slab->axes[1])),
                                 wvec_dot(to, wvec_splat(slab->axes[2])));
    }
    return box_of(&turned, count);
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

#endif
