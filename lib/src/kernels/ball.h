// The ball about where the last detection saw a vertex. A proposal is clamped into it first, before any plane.
#ifndef DAT_KERNELS_BALL_H
#define DAT_KERNELS_BALL_H

#include "kernels/block.h"
#include "kernels/vicinity.h"

// One element for each moving vertex, after a detection. Pairs that it left out are at least the reach apart.
DAT_FN void kernel_anchor(const dat_sim *s, dat_pass pass, int64_t v) {
    (void)pass;
    s->anchor[v] = row_of(vec_of(s->x[v]), s->query_radius);
}

// Isotropic balls leave at least (1 - gamma) / 2 of a gap. Where that is less than the rounding band the pair is
// `tight`: its vertices get a ball large enough to leave the band, and are held by its plane instead.
DAT_FN void lower_reach(const dat_sim *s, dat_pair_kind kind, int32_t v, wfloat *reach, wint *tight) {
    const dat_pairs *pairs = &s->lists[kind].pairs;
    FOR_EACH_GROUP_OF_ITEMS(items, s, kind, v) {
        wint pair = items.slot;
        wrow axis = wgather(pairs->axes, pair);
        wpoints points = gather_points(s->x, wgather_corners(pairs->corners, pair));
        wfloat gap = gap_along(kind, &points, wrow_xyz(axis)), least = wabs(axis.at[3]) * (4 / (1 - s->gamma));
        *reach = wmin(*reach, wmax(gap, least));
        *tight |= gap < least;
    }
}

// A group for each moving vertex, in place of kernel_anchor.
DAT_FN void kernel_anchor_isotropic(const dat_sim *s, dat_pass pass, int64_t v) {
    (void)pass;
    wfloat reach = wsplat(s->query_radius);
    wint tight = wsplat_int(0);
    lower_reach(s, DAT_PAIR_VERTEX_TRIANGLE, (int32_t)v, &reach, &tight);
    lower_reach(s, DAT_PAIR_EDGE_EDGE, (int32_t)v, &reach, &tight);
    dat_float4 anchor = row_of(vec_of(s->x[v]), wleast(reach) * (wany(tight) ? -1.0f : 1.0f));
    if (IS_FIRST_LANE) s->anchor[v] = anchor;
}

DAT_FN float ball_radius(const dat_sim *s, dat_method method, int32_t v) {
    return method == DAT_METHOD_ISOTROPIC ? lesser(0.5f * s->gamma * fabsf(s->anchor[v].w), s->radius_cap)
                                          : s->radius_cap;
}

// A rounded end point may pass the ball by half of what is kept back, which leaves the rest between unlisted pairs.
DAT_FN bool strays_too_far(const dat_sim *s, dat_method method, int32_t v, vec end) {
    float farthest = 0.5f * ball_radius(s, method, v) + 0.25f * fabsf(s->anchor[v].w);
    return !(vec_length_sq(vec_sub(end, vec_of(s->anchor[v]))) <= farthest * farthest);
}

// `swept` has no ball, only the limits of floats: past these many query radii, rounding could close the gap that it
// leaves between unlisted pairs.
#define DAT_LONGEST_SWEEP 1e3f
#define DAT_FARTHEST_SWEEP 2e5f

DAT_FN float share_within_floats(const dat_sim *s, int32_t v, float sweep) {
    float longest = DAT_LONGEST_SWEEP * s->query_radius;
    if (vec_length(vec_of(s->x[v])) > DAT_FARTHEST_SWEEP * s->query_radius) return 0;
    return sweep > longest ? longest / sweep : 1;
}

DAT_FN void note_length(const dat_sim *s, float length) { atomic_raise(&s->control->longest_bits, bits_of(length)); }

// Stores a vertex's wish as its proposal, clamped into its ball. Returns whether the radius cap cut it short.
DAT_FN bool propose(const dat_sim *s, dat_method method, int32_t v, vec wish, float clearance, dat_factor metric) {
    float length = vec_length(wish);
    if (!(length <= FLT_MAX)) {
        atomic_lower(&s->control->not_finite, (uint32_t)v);
        wish = vec_make(0, 0, 0), length = 0;
    }
    s->travel[v].proposed += length;
    if (method == DAT_METHOD_DAP) s->metrics[v] = metric;
    if (!has_ball(method)) {
        float t = method == DAT_METHOD_SWEPT ? share_within_floats(s, v, length) : 1;
        s->proposal[v] = row_of(vec_scale(wish, t), t * length);
        return t < 1;
    }
    float radius = ball_radius(s, method, v);
    vec strayed = vec_sub(vec_of(s->x[v]), vec_of(s->anchor[v])), target = vec_add(strayed, wish);
    bool outside = vec_length_sq(target) > radius * radius;
    if (outside) wish = vec_sub(vec_scale(target, radius / vec_length(target)), strayed);
    s->proposal[v] = row_of(wish, clearance);
    note_length(s, outside ? vec_length(wish) : length);
    return outside && radius == s->radius_cap;
}

#endif
