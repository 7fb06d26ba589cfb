// Truncation: the guarantee. A proposal is first clamped into the vertex's ball, and after that only shortened.
#ifndef DAT_KERNELS_TRUNCATE_H
#define DAT_KERNELS_TRUNCATE_H

#include "kernels/contact.h"

#define DAT_LEAST_SHARE 0.05f

// One element for each moving vertex, after a detection. Pairs that it left out are at least the reach apart.
DAT_FN void kernel_anchor(const dat_sim *s, dat_pass pass, int64_t v) {
    (void)pass;
    s->anchor[v] = row_of(vec_of(s->x[v]), s->query_radius);
}

// Isotropic balls leave at least (1 - gamma) / 2 of a gap. Where that is less than the rounding band the pair is
// `tight`: its vertices get a ball large enough to leave the band, and are held by its plane instead.
DAT_FN void lower_reach(const dat_sim *s, dat_pair_kind kind, int32_t v, wfloat *reach, wint *tight) {
    const dat_stencils *pairs = &s->lists[kind].pairs;
    FOR_EACH_GROUP_OF_ITEMS(at, pairs, v) {
        wint pair = load_items(pairs, v, at).element;
        wrow axis = wgather(pairs->data, pair);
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

// Stores a vertex's wish as its proposal, clamped into its ball. Returns whether the query radius cut it short.
DAT_FN bool propose(const dat_sim *s, int32_t v, vec wish, float clearance) {
    float length = vec_length(wish);
    if (!(length <= FLT_MAX)) {
        atomic_lower(&s->control->not_finite, (uint32_t)v);
        wish = vec_make(0, 0, 0), length = 0;
    }
    s->travel[v].proposed += length;
    float reach = fabsf(s->anchor[v].w), radius = 0.5f * s->gamma * reach;
    vec strayed = vec_sub(vec_of(s->x[v]), vec_of(s->anchor[v])), target = vec_add(strayed, wish);
    bool outside = s->method != DAT_METHOD_NONE && vec_length_sq(target) > radius * radius;
    if (outside) wish = vec_sub(vec_scale(target, radius / vec_length(target)), strayed);
    s->proposal[v] = row_of(wish, clearance);
    return outside && reach == s->query_radius;
}

// A pair as one of its vertices sees it.
typedef struct {
    wint side_a;
    wvec away;     // The axis, turned to point to the vertex's own side.
    wfloat free;   // The gap less the band, at least 0.
    wfloat height; // Of the vertex over the other side, less the band.
} wstand;

DAT_FN wstand stand_in_pair(const dat_sim *s, dat_pair_kind kind, witems items, wcorners corners, wrow axis) {
    wpoints points = gather_points(s->x, corners);
    wheights heights = heights_along(kind, &points, wrow_xyz(axis));
    wfloat own = pick_corner(items.corner, heights.at[0], heights.at[1], heights.at[2], heights.at[3]);
    wstand stand;
    stand.side_a = is_side_a(kind, items.corner);
    stand.away = wvec_scale(wrow_xyz(axis), wselect(stand.side_a, wsplat(1), wsplat(-1)));
    stand.free = wmax(heights.least_a - heights.most_b - wabs(axis.at[3]), wsplat(0));
    stand.height = wselect(stand.side_a, own - heights.most_b, heights.least_a - own) - wabs(axis.at[3]);
    return stand;
}

// Divide: side B's share of the free gap. Every vertex of the pair computes it from the same numbers in the same order.
DAT_FN wfloat share_of_side_b(const dat_sim *s, dat_pair_kind kind, dat_pass pass, wcorners corners, wvec axis) {
    wfloat a = wsplat(0), b = a;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        wint moves = (corners.at[k] >= pass.first) & (corners.at[k] < pass.last);
        wvec move = wgather_xyz(s->proposal, wselect_int(moves, corners.at[k], wsplat_int(pass.first)));
        wfloat rise = wkeep(moves, wvec_dot(axis, move));
        if (k == 0 || (k == 1 && kind == DAT_PAIR_EDGE_EDGE))
            a = wmax(a, -rise);
        else
            b = wmax(b, rise);
    }
    return wselect(a + b > 0.0f, wclamp(b / (a + b), DAT_LEAST_SHARE, 1 - DAT_LEAST_SHARE), wsplat(0.5f));
}

typedef struct {
    wfloat t;
    wint in_band;
} wlimit;

// A move that approaches no pair by more than this cannot reach a plane, wherever the division puts it.
DAT_FN float harmless_approach(const dat_sim *s, int32_t v) {
    return 0.9f * DAT_LEAST_SHARE * s->gamma * s->proposal[v].w;
}

DAT_FN void limit_by_pairs(wlimit *limit, const dat_sim *s, dat_pair_kind kind, dat_pass pass, int32_t v) {
    const dat_stencils *pairs = &s->lists[kind].pairs;
    wvec move = wvec_splat(vec_of(s->proposal[v]));
    float harmless = harmless_approach(s, v);
    FOR_EACH_GROUP_OF_ITEMS(at, pairs, v) {
        witems items = load_items(pairs, v, at);
        wrow axis = wgather(pairs->data, items.element);
        wfloat rise = wvec_dot(wrow_xyz(axis), move), approach = wselect(is_side_a(kind, items.corner), -rise, rise);
        if (harmless > 0 && !wany(approach > harmless)) continue;

        wcorners corners = wgather_corners(pairs->corners, items.element);
        wstand stand = stand_in_pair(s, kind, items, corners, axis);
        limit->in_band |= stand.height <= 0.0f;
        if (!wany(approach > s->gamma * (stand.height - stand.free * (1 - DAT_LEAST_SHARE)))) continue;

        wfloat share_b = share_of_side_b(s, kind, pass, corners, wrow_xyz(axis));
        wfloat room = wmax(stand.height - stand.free * wselect(stand.side_a, share_b, 1.0f - share_b), wsplat(0));
        limit->t = wselect(approach > 0.0f, wmin(s->gamma * room / approach, limit->t), limit->t);
    }
}

// Whether a step is sure not to approach, rounding and all. One that has no part along the axis passes.
DAT_FN wint surely_recedes(wvec away, wvec step) {
    return wvec_dot(away, step) >= wvec_dot(wvec_abs(away), wvec_abs(step)) * (8 * DAT_ROUNDOFF);
}

DAT_FN bool wears_band(const dat_sim *s, dat_pair_kind kind, int32_t v, vec step) {
    const dat_stencils *pairs = &s->lists[kind].pairs;
    FOR_EACH_GROUP_OF_ITEMS(at, pairs, v) {
        witems items = load_items(pairs, v, at);
        wstand stand = stand_in_pair(s, kind, items, wgather_corners(pairs->corners, items.element),
                                     wgather(pairs->data, items.element));
        if (wany((stand.height <= 0.0f) & (surely_recedes(stand.away, wvec_splat(step)) == 0))) return true;
    }
    return false;
}

// The height over a plane, less a band for the rounding of the position, the height and the plane's unit normal.
DAT_FN float room_over_plane(const dat_sim *s, const dat_plane *plane, vec x) {
    vec size = vec_add(vec_abs(x), vec_abs(plane->point));
    return height_over(plane, x) - 16 * DAT_ROUNDOFF * (vec_dot(vec_abs(plane->normal), size) + 2 * s->query_radius);
}

DAT_FN vec truncated_end(const dat_sim *s, dat_pass pass, int32_t v) {
    vec x = vec_of(s->x[v]), move = vec_of(s->proposal[v]);
    if (s->method == DAT_METHOD_NONE) return vec_add(x, move);
    if (move.x == 0 && move.y == 0 && move.z == 0) return x;

    float t = 1, harmless = harmless_approach(s, v);
    bool in_band = false;
    if ((s->method == DAT_METHOD_PLANAR || s->anchor[v].w < 0) &&
        !(harmless > 0 && vec_length_sq(move) <= harmless * harmless)) {
        wlimit limit = {wsplat(1), wsplat_int(0)};
        limit_by_pairs(&limit, s, DAT_PAIR_VERTEX_TRIANGLE, pass, v);
        limit_by_pairs(&limit, s, DAT_PAIR_EDGE_EDGE, pass, v);
        t = wleast(limit.t), in_band = wany(limit.in_band);
    }
    for (int32_t i = 0; i < s->plane_count; i++) {
        float approach = -vec_dot(s->planes[i].normal, move), room = greater(room_over_plane(s, &s->planes[i], x), 0);
        if (approach * t > s->gamma * room) t = s->gamma * room / approach;
    }

    // What counts is the stored end point. Inside a band it may not approach at all, or sliding would wear the band
    // away. It may pass the ball by half of what gamma keeps back, which leaves the rest between unlisted pairs.
    vec end = vec_add_scaled(x, move, t), step = vec_sub(end, x);
    float farthest = 0.25f * (1 + s->gamma) * s->anchor[v].w;
    if (vec_length_sq(vec_sub(end, vec_of(s->anchor[v]))) > farthest * farthest) return x;
    if (in_band && (wears_band(s, DAT_PAIR_VERTEX_TRIANGLE, v, step) || wears_band(s, DAT_PAIR_EDGE_EDGE, v, step)))
        return x;
    for (int32_t i = 0; i < s->plane_count; i++) {
        if (room_over_plane(s, &s->planes[i], x) <= 0 &&
            !wany(surely_recedes(wvec_splat(s->planes[i].normal), wvec_splat(step))))
            return x;
    }
    return end;
}

// A group for each vertex of the pass.
DAT_FN void kernel_truncate(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t v = pass.first + (int32_t)i;
    vec end = truncated_end(s, pass, v);
    if (!IS_FIRST_LANE) return;
    s->next[v] = row_of(end, 0);
    s->travel[v].accepted += vec_length(vec_sub(end, vec_of(s->x[v])));
}

// One element for each vertex of the pass.
DAT_FN void kernel_accept(const dat_sim *s, dat_pass pass, int64_t i) {
    s->x[pass.first + i] = s->next[pass.first + i];
}

#endif
