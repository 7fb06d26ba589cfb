// The broad phase's second half: from two near patches to the pairs of primitives that may be within the candidate
// radius. A pair is dropped only when an axis proves it farther.
#ifndef DAT_KERNELS_CANDIDATES_H
#define DAT_KERNELS_CANDIDATES_H

#include "kernels/closest.h"
#include "kernels/tree.h"

DAT_FN wint may_be_within(dat_pair_kind kind, const wpoints *points, float range) {
    wvec offset = closest_points(kind, points).offset;
    wvec longest = wvec_max(wvec_abs(points->to[2]), wvec_max(wvec_abs(points->to[1]), wvec_abs(points->to[3])));
    wfloat gap = gap_along(kind, points, offset) - wvec_dot(wvec_abs(offset), longest) * (10 * DAT_ROUNDOFF);
    return ((gap > 0.0f) & (gap >= wsqrt(wvec_length_sq(offset)) * range)) == 0;
}

// Which of the segments from p to q may come within range of a patch.
DAT_FN wint near_patch(const dat_sim *s, int32_t patch, wvec p, wvec q, float range) {
    const dat_slab *slab = &s->slabs[patch];
    wvec normal = wvec_splat(slab->normal);
    wvec to_p = wvec_sub(p, wvec_splat(slab->origin)), to_q = wvec_sub(q, wvec_splat(slab->origin));
    wfloat at_p = wvec_dot(normal, to_p), at_q = wvec_dot(normal, to_q);
    wfloat error = wvec_dot(wvec_abs(normal), wvec_max(wvec_abs(to_p), wvec_abs(to_q))) * (8 * DAT_ROUNDOFF);
    wfloat apart = wmax(wmin(at_p, at_q) - slab->high, slab->low - wmax(at_p, at_q)) - error;
    return (apart < range) & boxes_within(wvec_min(p, q), wvec_max(p, q), wvec_splat(s->boxes[patch].low),
                                          wvec_splat(s->boxes[patch].high), range);
}

// Tests the vertices of patch a against the triangles of patch b, and returns the number of hits.
DAT_FN int32_t hit_triangles(const dat_sim *s, int32_t a, int32_t b, float range, uint8_t *hits) {
    const dat_patch *of_a = &s->patches[a], *of_b = &s->patches[b];
    wvec own = wgather_xyz(s->x, wload_int(of_a->vertices));
    uint32_t near = wballot(near_patch(s, b, own, own, range) & wfilled(of_a->vertex_count));
    if (!near) return 0;

    wint corner[3];
    wvec at[3];
    DAT_UNROLL
    for (int k = 0; k < 3; k++) {
        corner[k] = wload_int(of_b->corners[k]);
        at[k] = wgather_xyz(s->x, corner[k]);
    }
    wvec low = wvec_min(at[0], wvec_min(at[1], at[2])), high = wvec_max(at[0], wvec_max(at[1], at[2]));
    int32_t count = 0;
    FOR_EACH_BIT(i, near) {
        int32_t v = of_a->vertices[i];
        wvec p = wvec_splat(vec_of(s->x[v]));
        wint open = wfilled(of_b->triangle_count) & (corner[0] != v) & (corner[1] != v) & (corner[2] != v) &
                    boxes_within(p, p, low, high, range);
        if (!wany(open)) continue;
        wpoints points = {p,
                          {wvec_splat(vec_make(0, 0, 0)), wvec_sub(at[0], p), wvec_sub(at[1], p), wvec_sub(at[2], p)}};
        uint32_t bits = wballot(open & may_be_within(DAT_PAIR_VERTEX_TRIANGLE, &points, range));
        if (IS_FIRST_LANE) hits[i] = (uint8_t)bits;
        count += bit_count(bits);
    }
    return count;
}

DAT_FN uint32_t edges_near_patch(const dat_sim *s, const dat_patch *own, int32_t other, float range) {
    uint32_t near = 0;
    for (int32_t first = 0; first < own->edge_count; first += DAT_LANES) {
        wvec p = wgather_xyz(s->x, wload_int(own->edge_ends[0] + first));
        wvec q = wgather_xyz(s->x, wload_int(own->edge_ends[1] + first));
        near |= wballot(near_patch(s, other, p, q, range) & wfilled(own->edge_count - first)) << first;
    }
    return near;
}

DAT_FN int32_t hit_edges(const dat_sim *s, int32_t a, int32_t b, float range, uint16_t *hits) {
    const dat_patch *of_a = &s->patches[a], *of_b = &s->patches[b];
    uint32_t near = edges_near_patch(s, of_a, b, range);
    if (!near) return 0;

    int32_t count = 0;
    for (int32_t first = 0; first < of_b->edge_count; first += DAT_LANES) {
        wint from = wload_int(of_b->edge_ends[0] + first), to = wload_int(of_b->edge_ends[1] + first);
        wvec c = wgather_xyz(s->x, from), d = wgather_xyz(s->x, to), low = wvec_min(c, d), high = wvec_max(c, d);
        wint usable = wfilled(of_b->edge_count - first) & near_patch(s, a, c, d, range);
        if (!wany(usable)) continue;
        FOR_EACH_BIT(i, near) {
            int32_t u = of_a->edge_ends[0][i], v = of_a->edge_ends[1][i];
            wvec p = wvec_splat(vec_of(s->x[u])), q = wvec_splat(vec_of(s->x[v]));
            wint open = usable & (from != u) & (from != v) & (to != u) & (to != v) &
                        (wlane() + first > (a == b ? (int32_t)i : -1)) &
                        boxes_within(wvec_min(p, q), wvec_max(p, q), low, high, range);
            if (!wany(open)) continue;
            wpoints points = {p, {wvec_splat(vec_make(0, 0, 0)), wvec_sub(q, p), wvec_sub(c, p), wvec_sub(d, p)}};
            uint32_t bits = wballot(open & may_be_within(DAT_PAIR_EDGE_EDGE, &points, range));
            if (IS_FIRST_LANE) hits[i] |= (uint16_t)(bits << first);
            count += bit_count(bits);
        }
    }
    return count;
}

// A group for each patch pair.
DAT_FN void kernel_hit_patch_pair(const dat_sim *s, dat_pass pass, int64_t i) {
    (void)pass;
    dat_couple pair = s->patch_pairs[i];
    dat_patch_hits *hits = &s->patch_hits[i];
    if (IS_FIRST_LANE) memset(hits, 0, sizeof *hits);
    float range = s->candidate_radius + s->slabs[pair.a].sweep + s->slabs[pair.b].sweep;
    bool one_rigid = s->patches[pair.a].rigid >= 0 && s->patches[pair.a].rigid == s->patches[pair.b].rigid;
    int32_t triangles = 0;
    for (int side = 0; !one_rigid && side < (pair.a == pair.b ? 1 : 2); side++)
        triangles += hit_triangles(s, side ? pair.b : pair.a, side ? pair.a : pair.b, range, hits->triangles[side]);
    int32_t edges = one_rigid ? 0 : hit_edges(s, pair.a, pair.b, range, hits->edges);
    if (IS_FIRST_LANE) {
        s->lists[DAT_PAIR_VERTEX_TRIANGLE].of_patch_pair.counts[i] = triangles;
        s->lists[DAT_PAIR_EDGE_EDGE].of_patch_pair.counts[i] = edges;
    }
}

DAT_FN dat_couple *write_candidates(dat_couple *out, int32_t a, int32_t first_b, uint32_t hits) {
    FOR_EACH_BIT(bit, hits) {
        out->a = a, out->b = first_b + (int32_t)bit;
        out++;
    }
    return out;
}

// One element for each patch pair.
DAT_FN void kernel_list_candidates(const dat_sim *s, dat_pass pass, int64_t i) {
    (void)pass;
    const dat_patch *a = &s->patches[s->patch_pairs[i].a], *b = &s->patches[s->patch_pairs[i].b];
    const dat_patch_hits *hits = &s->patch_hits[i];
    const dat_pair_lists *lists = &s->lists[DAT_PAIR_VERTEX_TRIANGLE];
    if (lists->of_patch_pair.counts[i] > 0) {
        dat_couple *out = lists->candidates + lists->of_patch_pair.offsets[i];
        for (int k = 0; k < a->vertex_count; k++)
            out = write_candidates(out, a->vertices[k], b->first_triangle, hits->triangles[0][k]);
        for (int k = 0; k < b->vertex_count; k++)
            out = write_candidates(out, b->vertices[k], a->first_triangle, hits->triangles[1][k]);
    }
    lists = &s->lists[DAT_PAIR_EDGE_EDGE];
    if (lists->of_patch_pair.counts[i] > 0) {
        dat_couple *out = lists->candidates + s->border_count + lists->of_patch_pair.offsets[i];
        for (int k = 0; k < a->edge_count; k++)
            out = write_candidates(out, a->first_edge + k, b->first_edge, hits->edges[k]);
    }
}

#endif
