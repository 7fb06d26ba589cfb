// Two edges push only where they cross, and fade out toward their ends and as they become parallel.
#ifndef DAT_FORCES_CONTACT_EDGE_TOUCHES_H
#define DAT_FORCES_CONTACT_EDGE_TOUCHES_H

#include "forces/contact/touches.h"

// Edges fade out below this squared sine of their angle, as its cube. Their crossing races along them as they turn
// parallel, and with any slower fade the curvature of its fading at their ends would not vanish.
#define DAT_FADING_SINE_SQ 0.01

typedef struct {
    pdouble value, slope;
} pfade;

// From 0 at either end to 1 at the share `end` of the length from it.
DAT_FN pfade fade_along(pdouble share, pdouble end) {
    pdouble per_end = 1 / end, u = pmin(pmin(share, 1 - share) * per_end, psplat(1)), slope = 6 * u * (1 - u) * per_end;
    pfade fade = {u * u * (3 - 2 * u), pchoose(share > 0.5, -slope, slope)};
    return fade;
}

// Where the lines of two edges are nearest.
typedef struct {
    pvec a, b, normal;
    pdouble normal_sq;
    pdouble height; // Times the normal's length.
    pdouble s, t;   // The shares of each edge, times its square.
} pcrossing;

DAT_FN pcrossing crossing_of(const dvec *x, const dat_int4 corners[DAT_PACK]) {
    pcrossing c;
    pvec first = pgather_corner(x, corners, 0), third = pgather_corner(x, corners, 2), to_b = pvec_sub(third, first);
    c.a = pvec_sub(pgather_corner(x, corners, 1), first), c.b = pvec_sub(pgather_corner(x, corners, 3), third);
    c.normal = pvec_cross(c.a, c.b), c.normal_sq = pvec_length_sq(c.normal), c.height = -pvec_dot(c.normal, to_b);
    pvec lever = pvec_cross(c.normal, to_b);
    c.s = pvec_dot(lever, c.b), c.t = pvec_dot(lever, c.a);
    return c;
}

DAT_FN pmask crosses_within(const pcrossing *c, pdouble radius) {
    return (c->height * c->height < radius * radius * c->normal_sq) & (pmin(c->s, c->t) > 0) &
           (pmax(c->s, c->t) < c->normal_sq);
}

typedef struct {
    uint32_t found; // A bit for each place that has one.
    pdouble weights[4], gap, count;
    pvec normal;
    // The gradient of the count, by the offset and by each edge. So a corner's is its weight times the first, plus its
    // edge's if it is the second end, and else less that.
    pvec by_offset, by_edges[2];
} pedge_touch;

// Each edge fades over the share `ends` of its length.
DAT_FN pedge_touch find_edge_touch(const pcrossing *c, pdouble radius, const pdouble ends[2]) {
    pedge_touch touch;
    pdouble per_normal_sq = 1 / c->normal_sq, s = c->s * per_normal_sq, t = c->t * per_normal_sq;
    pdouble aa = pvec_length_sq(c->a), bb = pvec_length_sq(c->b), ab = pvec_dot(c->a, c->b), per_aabb = 1 / (aa * bb);
    pdouble skew = pmin(c->normal_sq * per_aabb * (1 / DAT_FADING_SINE_SQ), psplat(1));
    pfade on_a = fade_along(s, ends[0]), on_b = fade_along(t, ends[1]);
    pdouble crossed = skew * skew * skew * (4 - 3 * skew);
    pvec offset = pvec_scale(c->normal, c->height * per_normal_sq);
    touch.found = pballot(crosses_within(c, radius) & (pmin(s, t) > 0) & (pmax(s, t) < 1) & (skew > 1e-12));
    touch.weights[0] = 1 - s, touch.weights[1] = s, touch.weights[2] = t - 1, touch.weights[3] = -t;
    touch.gap = pvec_length(offset), touch.normal = pvec_scale(offset, 1 / touch.gap);
    touch.count = on_a.value * on_b.value * crossed;

    // The crossing moves so that the offset stays square to both edges.
    pdouble by_s = on_a.slope * on_b.value * crossed, by_t = on_a.value * on_b.slope * crossed;
    pdouble p = (bb * by_s + ab * by_t) * per_normal_sq, q = (ab * by_s + aa * by_t) * per_normal_sq;
    pdouble by_angle = on_a.value * on_b.value * skew * skew * (1 - skew) * ab * per_aabb * (-24 / DAT_FADING_SINE_SQ);
    touch.by_offset = pvec_add_scaled(pvec_scale(c->b, q), c->a, -p);
    touch.by_edges[0] =
        pvec_add_scaled(pvec_scale(offset, -p), pvec_add_scaled(c->b, c->a, -ab * bb * per_aabb), by_angle);
    touch.by_edges[1] =
        pvec_add_scaled(pvec_scale(offset, q), pvec_add_scaled(c->a, c->b, -ab * aa * per_aabb), by_angle);
    return touch;
}

DAT_FN dat_touch edge_touch_at(const pedge_touch *touch, int place) {
    const pdouble *weights = touch->weights;
    dat_touch own = {{pat(weights[0], place), pat(weights[1], place), pat(weights[2], place), pat(weights[3], place)},
                     pvec_at(touch->normal, place),
                     pat(touch->gap, place),
                     pat(touch->count, place)};
    return own;
}

#endif
