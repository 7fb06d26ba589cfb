// The broad phase's second half: from two near patches to the pairs of primitives that may be within the candidate
// radius. A pair is dropped only when an axis proves it farther.
#ifndef DAT_KERNELS_CANDIDATES_H
#define DAT_KERNELS_CANDIDATES_H

#include "kernels/axis.h"
#include "kernels/hull.h"

// A patch pair's search. If `swept`, it is among all that the pass's vertices sweep.
typedef struct {
    const dat_sim *s;
    dat_pass pass;
    bool swept;
    float range; // [m]
} dat_search;

// Tries the axis between the closest points at the start. Unless `swept`, the range must allow for rounding.
DAT_FN wint may_be_within(dat_pair_kind kind, bool swept, const whull *a, const whull *b, wfloat range) {
    wpoints points;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) points.to[k] = wvec_sub(k < a->corners ? a->at[k] : b->at[k - a->corners], a->at[0]);
    wvec offset = kind == DAT_PAIR_EDGE_EDGE ? rough_edge_offset(&points) : closest_vertex_triangle(&points).offset;
    wfloat gap =
        swept ? span_of(a, a->at[0], offset).low - span_of(b, a->at[0], offset).high : gap_along(kind, &points, offset);
    return (gap > wsqrt(wvec_length_sq(offset) + DAT_TINY) * range) == 0;
}

DAT_FN wint near_patch(const dat_search *search, int32_t patch, const whull *hull) {
    wint near = boxes_within(box_of(hull), wbox_splat(&search->s->boxes[patch]), search->range);
    // `swept` must be able to tell, from a pair alone, that it is sure to be a candidate.
    if (search->swept && search->pass.method == DAT_METHOD_SWEPT) return near;
    const dat_slab *slab = &search->s->slabs[patch];
    wspan span = span_of(hull, wvec_splat(slab->origin), wvec_splat(slab->normal));
    return near & (wmax(span.low - slab->high, slab->low - span.high) < search->range);
}

// Tests the vertices of patch a against the triangles of patch b, and returns the number of hits.
DAT_FN int32_t hit_triangles(const dat_search *search, int32_t a, int32_t b, uint8_t *hits) {
    const dat_sim *s = search->s;
    const dat_patch *of_a = &s->patches[a], *of_b = &s->patches[b];
    wint own = wload_int(of_a->vertices);
    whull vertices = gather_hull(s, search->pass, search->swept, &own, 1);
    uint32_t near = wballot(near_patch(search, b, &vertices) & wfilled(of_a->vertex_count));
    if (!near) return 0;

    wint corner[3] = {wload_int(of_b->corners[0]), wload_int(of_b->corners[1]), wload_int(of_b->corners[2])};
    whull triangles = gather_hull(s, search->pass, search->swept, corner, 3);
    wbox boxes = box_of(&triangles);
    int32_t count = 0;
    FOR_EACH_BIT(i, near) {
        int32_t v = of_a->vertices[i];
        whull vertex = splat_hull(s, search->pass, search->swept, &v, 1);
        wint open = wfilled(of_b->triangle_count) & (corner[0] != v) & (corner[1] != v) & (corner[2] != v) &
                    boxes_within(box_of(&vertex), boxes, search->range);
        if (!wany(open)) continue;
        uint32_t bits = wballot(
            open & may_be_within(DAT_PAIR_VERTEX_TRIANGLE, search->swept, &vertex, &triangles, wsplat(search->range)));
        if (IS_FIRST_LANE) hits[i] = (uint8_t)bits;
        count += bit_count(bits);
    }
    return count;
}

DAT_FN uint32_t edges_near_patch(const dat_search *search, const dat_patch *own, int32_t other) {
    uint32_t near = 0;
    for (int32_t first = 0; first < own->edge_count; first += DAT_LANES) {
        wint ends[2] = {wload_int(own->edge_ends[0] + first), wload_int(own->edge_ends[1] + first)};
        whull edges = gather_hull(search->s, search->pass, search->swept, ends, 2);
        near |= wballot(near_patch(search, other, &edges) & wfilled(own->edge_count - first)) << first;
    }
    return near;
}

DAT_FN int32_t hit_edges(const dat_search *search, int32_t a, int32_t b, uint16_t *hits) {
    const dat_sim *s = search->s;
    const dat_patch *of_a = &s->patches[a], *of_b = &s->patches[b];
    uint32_t near = edges_near_patch(search, of_a, b);
    if (!near) return 0;

    int32_t count = 0;
    for (int32_t first = 0; first < of_b->edge_count; first += DAT_LANES) {
        wint ends[2] = {wload_int(of_b->edge_ends[0] + first), wload_int(of_b->edge_ends[1] + first)};
        whull edges = gather_hull(s, search->pass, search->swept, ends, 2);
        wbox boxes = box_of(&edges);
        wint usable = wfilled(of_b->edge_count - first) & near_patch(search, a, &edges);
        if (!wany(usable)) continue;
        FOR_EACH_BIT(i, near) {
            int32_t own[2] = {of_a->edge_ends[0][i], of_a->edge_ends[1][i]};
            whull edge = splat_hull(s, search->pass, search->swept, own, 2);
            wint open = usable & (ends[0] != own[0]) & (ends[0] != own[1]) & (ends[1] != own[0]) & (ends[1] != own[1]) &
                        (wlane() + first > (a == b ? (int32_t)i : -1)) &
                        boxes_within(box_of(&edge), boxes, search->range);
            if (!wany(open)) continue;
            uint32_t bits =
                wballot(open & may_be_within(DAT_PAIR_EDGE_EDGE, search->swept, &edge, &edges, wsplat(search->range)));
            if (IS_FIRST_LANE) hits[i] |= (uint16_t)(bits << first);
            count += bit_count(bits);
        }
    }
    return count;
}

// Of a gap between two patches' points [m]. Their boxes are near, so no two are much farther apart than both diagonals.
DAT_FN float rounding_between(const dat_box *a, const dat_box *b) {
    return vec_length(vec_add(vec_sub(a->high, a->low), vec_sub(b->high, b->low))) * (16 * DAT_ROUNDOFF);
}

DAT_FN void hit_patch_pair(const dat_sim *s, dat_pass pass, bool swept, int64_t i) {
    dat_couple pair = s->patch_pairs[i];
    dat_patch_hits *hits = &s->patch_hits[i];
    if (IS_FIRST_LANE) memset(hits, 0, sizeof *hits);
    float spare = swept ? s->slabs[pair.a].bulge + s->slabs[pair.b].bulge
                        : rounding_between(&s->boxes[pair.a], &s->boxes[pair.b]);
    dat_search search = {s, pass, swept, s->candidate_radius + spare};
    int32_t triangles = 0, edges = 0;
    if (s->patches[pair.a].rigid < 0 || s->patches[pair.a].rigid != s->patches[pair.b].rigid) {
        for (int side = 0; side < (pair.a == pair.b ? 1 : 2); side++)
            triangles += hit_triangles(&search, side ? pair.b : pair.a, side ? pair.a : pair.b, hits->triangles[side]);
        edges = hit_edges(&search, pair.a, pair.b, hits->edges);
    }
    if (IS_FIRST_LANE) {
        s->lists[DAT_PAIR_VERTEX_TRIANGLE].of_patch_pair.counts[i] = triangles;
        s->lists[DAT_PAIR_EDGE_EDGE].of_patch_pair.counts[i] = edges;
    }
}

// These two take a group for each patch pair.
DAT_FN void kernel_hit_patch_pair(const dat_sim *s, dat_pass pass, int64_t i) { hit_patch_pair(s, pass, false, i); }
DAT_FN void kernel_hit_swept_pair(const dat_sim *s, dat_pass pass, int64_t i) { hit_patch_pair(s, pass, true, i); }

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
