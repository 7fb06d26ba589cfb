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
    int own = side_a_count(kind);
    wpoints points;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) points.to[k] = wvec_sub(k < own ? a->at[k] : b->at[k - own], a->at[0]);
    wvec offset = kind == DAT_PAIR_EDGE_EDGE ? rough_edge_offset(&points) : closest_vertex_triangle(&points).offset;
    wfloat gap = swept ? span_of(a, 2 * own, a->at[0], offset).low - span_of(b, 8 - 2 * own, a->at[0], offset).high
                       : gap_along(kind, &points, offset);
    return (gap > wsqrt(wvec_length_sq(offset) + DAT_TINY) * range) == 0;
}

// Eight primitives of a patch.
typedef struct {
    wint vertices[3];
    whull hull;
    wbox box;
    uint32_t near; // A bit for each that may be near the patch in whose frame the box is.
} wprimitives;

// Once their vertices are set. The box is in the frame of `patch`, which is their `own` or the other.
DAT_FN void place_primitives(wprimitives *p, const dat_search *search, int corners, int32_t count, int32_t patch,
                             bool own) {
    const dat_slab *slab = &search->s->slabs[patch];
    const dat_box *box = &search->s->boxes[patch];
    int points = points_in_hull(search->swept, corners);
    // `swept` must be able to tell, from a pair alone, that it is sure to be a candidate.
    bool turned = !search->swept || search->pass.method != DAT_METHOD_SWEPT;
    p->hull = gather_hull(search->s, search->pass, search->swept, p->vertices, corners);
    p->box = turned ? turned_box_of(&p->hull, points, slab) : box_of(&p->hull, points);
    wint near = wfilled(count);
    if (!own)
        near &= boxes_within(p->box, turned ? wbox_splat(slab->low, slab->high) : wbox_splat(box->low, box->high),
                             search->range);
    p->near = wballot(near);
}

// Returns a byte for each of a: those of b that it may be near. `allowed` is likewise.
DAT_FN uint64_t hits_between(const dat_search *search, dat_pair_kind kind, const wprimitives *a, const wprimitives *b,
                             uint64_t allowed) {
    int own = side_a_count(kind);
    uint64_t open = 0, hits = 0;
    FOR_EACH_BIT(i, a->near) {
        wbox box = {wvec_spread(a->box.low, i), wvec_spread(own == 1 && !search->swept ? a->box.low : a->box.high, i)};
        wint joined = wsplat_int(0);
        DAT_UNROLL
        for (int k = 0; k < own * (4 - own); k++)
            joined |= wbits(wspread(wfrom_bits(a->vertices[k % own]), i)) == b->vertices[k / own];
        open |= (uint64_t)(wballot(boxes_within(box, b->box, search->range) & (joined == 0)) & b->near) << 8 * i;
    }
    for (open &= allowed; open;) {
        uint32_t i = lowest_wide_bit(open) / 8;
        whull one;
        DAT_UNROLL
        for (int k = 0; k < points_in_hull(search->swept, own); k++) one.at[k] = wvec_spread(a->hull.at[k], i);
        hits |= open & (uint64_t)wballot(may_be_within(kind, search->swept, &one, &b->hull, wsplat(search->range)))
                           << 8 * i;
        open &= ~((uint64_t)0xff << 8 * i);
    }
    return hits;
}

// The vertices of patch a against the triangles of patch b.
DAT_FN uint64_t hit_triangles(const dat_search *search, int32_t a, int32_t b) {
    const dat_patch *of_a = &search->s->patches[a], *of_b = &search->s->patches[b];
    wprimitives vertices, triangles;
    vertices.vertices[0] = wload_int(of_a->vertices);
    place_primitives(&vertices, search, 1, of_a->vertex_count, b, false);
    if (!vertices.near) return 0;
    DAT_UNROLL
    for (int k = 0; k < 3; k++) triangles.vertices[k] = wload_int(of_b->corners[k]);
    place_primitives(&triangles, search, 3, of_b->triangle_count, b, true);
    return hits_between(search, DAT_PAIR_VERTEX_TRIANGLE, &vertices, &triangles, UINT64_MAX);
}

DAT_FN void place_edges(wprimitives *edges, const dat_search *search, int32_t own, int group, int32_t b, bool is_b) {
    const dat_patch *patch = &search->s->patches[own];
    DAT_UNROLL
    for (int k = 0; k < 2; k++) edges->vertices[k] = wload_int(&patch->edge_ends[k][group * DAT_LANES]);
    place_primitives(edges, search, 2, patch->edge_count - group * DAT_LANES, b, is_b);
}

// Within one patch, only a later edge is tried against an earlier.
#define DAT_LATER_EDGES 0x0080c0e0f0f8fcfeu

DAT_FN int32_t hit_edges(const dat_search *search, int32_t a, int32_t b, dat_patch_hits *hits) {
    wprimitives own[DAT_EDGE_GROUPS], others;
    uint32_t near = 0;
    DAT_UNROLL
    for (int i = 0; i < DAT_EDGE_GROUPS; i++) place_edges(&own[i], search, a, i, b, false), near |= own[i].near;
    int32_t count = 0;
    for (int j = 0; j < DAT_EDGE_GROUPS && near; j++) {
        place_edges(&others, search, b, j, b, true);
        if (!others.near) continue;
        DAT_UNROLL
        for (int i = 0; i < DAT_EDGE_GROUPS; i++) {
            if (a == b && j < i) continue;
            uint64_t bits = hits_between(search, DAT_PAIR_EDGE_EDGE, &own[i], &others,
                                         a == b && i == j ? DAT_LATER_EDGES : UINT64_MAX);
            if (IS_FIRST_LANE) hits->edges[i][j] = bits;
            count += bit_count(bits);
        }
    }
    return count;
}

// Of a gap between two patches' points [m]. Their boxes are near, so no two are much farther apart than both diagonals.
DAT_FN float rounding_between(const dat_box *a, const dat_box *b) {
    return vec_length(vec_add(vec_sub(a->high, a->low), vec_sub(b->high, b->low))) * (20 * DAT_ROUNDOFF);
}

DAT_FN void hit_patch_pair(const dat_sim *s, dat_pass pass, bool swept, int64_t i, int32_t counts[DAT_PAIR_KINDS]) {
    dat_couple pair = s->patch_pairs[i];
    dat_patch_hits *hits = &s->patch_hits[i];
    if (IS_FIRST_LANE) memset(hits, 0, sizeof *hits);
    if (s->patches[pair.a].rigid >= 0 && s->patches[pair.a].rigid == s->patches[pair.b].rigid) return;
    float spare =
        s->slabs[pair.a].bulge + s->slabs[pair.b].bulge + rounding_between(&s->boxes[pair.a], &s->boxes[pair.b]);
    dat_search search = {s, pass, swept, s->candidate_radius + spare};
    for (int side = 0; side < (pair.a == pair.b ? 1 : 2); side++) {
        uint64_t bits = hit_triangles(&search, side ? pair.b : pair.a, side ? pair.a : pair.b);
        if (IS_FIRST_LANE) hits->triangles[side] = bits;
        counts[DAT_PAIR_VERTEX_TRIANGLE] += bit_count(bits);
    }
    counts[DAT_PAIR_EDGE_EDGE] += hit_edges(&search, pair.a, pair.b, hits);
}

#define FOR_EACH_IN_BUNDLE(i, s, bundle)  \
    for (int64_t i = (bundle)*DAT_BUNDLE; \
         (i) < ((bundle) + 1) * DAT_BUNDLE && (i) < (s)->control->length[DAT_LIST_PATCH_PAIRS]; (i)++)

DAT_FN void hit_bundle(const dat_sim *s, dat_pass pass, bool swept, int64_t bundle) {
    int32_t counts[DAT_PAIR_KINDS] = {0, 0};
    FOR_EACH_IN_BUNDLE(i, s, bundle) hit_patch_pair(s, pass, swept, i, counts);
    DAT_UNROLL
    for (int kind = 0; kind < DAT_PAIR_KINDS; kind++)
        if (IS_FIRST_LANE) s->lists[kind].of_bundle.counts[bundle] = counts[kind];
}

// These two take a group for each bundle of patch pairs.
DAT_FN void kernel_hit_patch_pair(const dat_sim *s, dat_pass pass, int64_t i) { hit_bundle(s, pass, false, i); }
DAT_FN void kernel_hit_swept_pair(const dat_sim *s, dat_pass pass, int64_t i) { hit_bundle(s, pass, true, i); }

// `hits` has a byte for each first primitive, whose number is firsts[i], or with no such array first + i.
DAT_FN dat_couple *write_candidates(dat_couple *out, uint64_t hits, const int32_t *firsts, int32_t first,
                                    int32_t first_second) {
    for (; hits; hits &= hits - 1, out++) {
        int32_t bit = (int32_t)lowest_wide_bit(hits);
        out->a = firsts ? firsts[bit / 8] : first + bit / 8, out->b = first_second + bit % 8;
    }
    return out;
}

// One element for each bundle.
DAT_FN void kernel_list_candidates(const dat_sim *s, dat_pass pass, int64_t bundle) {
    (void)pass;
    const dat_pair_lists *faces = &s->lists[DAT_PAIR_VERTEX_TRIANGLE], *edges = &s->lists[DAT_PAIR_EDGE_EDGE];
    dat_couple *next_face = faces->candidates + faces->of_bundle.offsets[bundle];
    dat_couple *next_edge = edges->candidates + s->border_count + edges->of_bundle.offsets[bundle];
    FOR_EACH_IN_BUNDLE(i, s, bundle) {
        const dat_patch *a = &s->patches[s->patch_pairs[i].a], *b = &s->patches[s->patch_pairs[i].b];
        const dat_patch_hits *hits = &s->patch_hits[i];
        next_face = write_candidates(next_face, hits->triangles[0], a->vertices, 0, b->first_triangle);
        next_face = write_candidates(next_face, hits->triangles[1], b->vertices, 0, a->first_triangle);
        DAT_UNROLL
        for (int k = 0; k < DAT_EDGE_GROUPS * DAT_EDGE_GROUPS; k++) {
            int own = k / DAT_EDGE_GROUPS, other = k % DAT_EDGE_GROUPS;
            next_edge = write_candidates(next_edge, hits->edges[own][other], NULL, a->first_edge + own * DAT_LANES,
                                         b->first_edge + other * DAT_LANES);
        }
    }
}

#endif
