#include "collision/hits.h"

#include "collision/sieve.h"
#include "device/kernel.h"
#include "math/queue.h"

// A patch pair's search. All its boxes are in the frame of the first patch, which the pairs that follow mostly share.
typedef struct {
    const dat_patches *patches;
    const dat_float4 *x;
    const dat_swept_search *of_moves; // If `swept`.
    bool swept, turned;
    const dat_oriented_box *frame;
    float range;   // [m]
    bool may_join; // The patches may share a vertex.
} dat_search;

// Eight primitives of a patch.
typedef struct {
    wint vertices[3];
    wbox box;
    wint counts; // Those that there are, less any that are sure to be far from the other patch.
} wprimitives;

DAT_FN void place_primitives(wprimitives *p, const dat_search *search, const wint *vertices, int corners,
                             int32_t count) {
    int points = points_in_hull(search->swept, corners);
    DAT_UNROLL
    for (int k = 0; k < corners; k++) p->vertices[k] = vertices[k];
    whull hull =
        gather_hull(search->x, search->swept ? &search->of_moves->moves : NULL, search->swept, p->vertices, corners);
    p->box = search->turned ? turned_box_of(&hull, points, search->frame) : box_of(&hull, points);
    p->counts = wfilled(count);
}

DAT_FN void place_vertices(wprimitives *p, const dat_search *search, const dat_patch *patch) {
    wint vertices = wload_int(patch->vertices);
    place_primitives(p, search, &vertices, 1, patch->vertex_count);
}

DAT_FN void place_triangles(wprimitives *p, const dat_search *search, const dat_patch *patch) {
    wcorners corners = triangles_of(search->patches, patch);
    place_primitives(p, search, corners.at, 3, patch->triangle_count);
}

DAT_FN void place_edges(wprimitives *p, const dat_search *search, const dat_patch *patch, int group) {
    wcouple ends = edges_of(search->patches, patch, group);
    wint both[2] = {ends.a, ends.b};
    place_primitives(p, search, both, 2, patch->edge_count - group * DAT_LANES);
}

// Which of `lanes` have their boxes near that of one of `rows`, and share no vertex with it.
DAT_FN wint boxes_near(const dat_search *search, const wprimitives *rows, int row_corners, uint32_t row,
                       const wprimitives *lanes) {
    bool is_point = row_corners == 1 && !search->swept;
    wbox box = wbox_splat(wvec_at(&rows->box.low, row), wvec_at(is_point ? &rows->box.low : &rows->box.high, row));
    wint near = lanes->counts & boxes_within(box, lanes->box, search->range);
    if (!search->may_join) return near;
    DAT_UNROLL
    for (int k = 0; k < row_corners * (4 - row_corners); k++)
        near &= wbits(wspread(wfrom_bits(rows->vertices[k % row_corners]), row)) != lanes->vertices[k / row_corners];
    return near;
}

DAT_FN uint64_t transposed_bits(uint64_t bits) {
    uint64_t moved = (bits ^ bits >> 7) & 0x00aa00aa00aa00aa;
    bits ^= moved ^ moved << 7, moved = (bits ^ bits >> 14) & 0x0000cccc0000cccc;
    bits ^= moved ^ moved << 14, moved = (bits ^ bits >> 28) & 0x00000000f0f0f0f0;
    return bits ^ moved ^ moved << 28;
}

// Returns a byte for each of `rows`, with a bit for each of `lanes` that it may be near.
DAT_FN uint64_t hits_between(const dat_search *search, const wprimitives *rows, int row_corners,
                             const wprimitives *lanes) {
    uint64_t hits = 0;
    FOR_EACH_BIT(row, wballot(rows->counts))
        hits |= (uint64_t)wballot(boxes_near(search, rows, row_corners, row, lanes)) << 8 * row;
    return hits;
}

typedef struct {
    int32_t patch;
    wbox box;
    wprimitives vertices, triangles, edges[DAT_EDGE_GROUPS];
} wplaced_patch;

DAT_FN void place_patch(wplaced_patch *placed, const dat_search *search, int32_t patch) {
    const dat_box *upright = &search->patches->boxes[patch];
    placed->patch = patch;
    placed->box =
        search->turned ? wbox_splat(search->frame->low, search->frame->high) : wbox_splat(upright->low, upright->high);
    place_vertices(&placed->vertices, search, &search->patches->at[patch]);
    place_triangles(&placed->triangles, search, &search->patches->at[patch]);
    for (int group = 0; group < DAT_EDGE_GROUPS; group++)
        place_edges(&placed->edges[group], search, &search->patches->at[patch], group);
}

DAT_FN bool keep_near(wprimitives *p, const dat_search *search, const wplaced_patch *first) {
    p->counts &= boxes_within(p->box, first->box, search->range);
    return wany(p->counts);
}

// Within one group of edges, only later ones are tried against earlier.
#define DAT_LATER_BITS 0x0080c0e0f0f8fcfe

DAT_FN void hit_patch(dat_patch_hits *hits, dat_search *search, const wplaced_patch *first, int32_t second) {
    const dat_patch *patch = &search->patches->at[second];
    bool is_itself = second == first->patch;
    wprimitives others;
    place_triangles(&others, search, patch); // They hold its vertices and edges.
    if (!keep_near(&others, search, first)) return;
    search->may_join = patch->body == search->patches->at[first->patch].body &&
                       wany(boxes_within(others.box, first->box, 1e-3f * search->range));
    uint64_t bits = transposed_bits(hits_between(search, &others, 3, &first->vertices));
    if (IS_FIRST_LANE) hits->triangles[0] = bits;

    place_vertices(&others, search, patch);
    if (!is_itself && keep_near(&others, search, first)) {
        bits = hits_between(search, &others, 1, &first->triangles);
        if (IS_FIRST_LANE) hits->triangles[1] = bits;
    }
    for (int j = 0; j * DAT_LANES < patch->edge_count; j++) {
        place_edges(&others, search, patch, j);
        if (!keep_near(&others, search, first)) continue;
        uint64_t of_group[DAT_EDGE_GROUPS] = {0};
        FOR_EACH_BIT(row, wballot(others.counts)) {
            DAT_UNROLL
            for (int i = 0; i < DAT_EDGE_GROUPS; i++)
                of_group[i] |= (uint64_t)wballot(boxes_near(search, &others, 2, row, &first->edges[i])) << 8 * row;
        }
        DAT_UNROLL
        for (int i = 0; i < DAT_EDGE_GROUPS; i++) {
            uint64_t tried = !is_itself || i < j ? UINT64_MAX : i == j ? DAT_LATER_BITS : 0;
            if (IS_FIRST_LANE) hits->edges[i][j] = transposed_bits(of_group[i]) & tried;
        }
    }
}

DAT_FN void hit_bundle(const dat_patch_pairs *patch_pairs, dat_search search, int64_t bundle) {
    const dat_patches *patches = search.patches;
    float radius = search.range;
    wplaced_patch first;
    DAT_OPEN(first), first.patch = -1;
    FOR_EACH_IN_BUNDLE(at, patch_pairs, bundle) {
        dat_couple pair = patch_pairs->at[at];
        if (IS_FIRST_LANE) DAT_CLEAR(&patch_pairs->hits[at]);
        if (!is_renewed(patches, pair) || !make_contact(patches, pair)) continue;
        search.frame = &patches->oriented_boxes[pair.a];
        if (pair.a != first.patch) place_patch(&first, &search, pair.a);
        search.range = range_between(patches, pair, radius);
        hit_patch(&patch_pairs->hits[at], &search, &first, pair.b);
    }
}

// These two take a group for each bundle of patch pairs.
DAT_GROUP_KERNEL(hit_patch_pairs, DAT_STAGE_DETECT, (dat_references, references), (dat_patches, patches),
                 (dat_patch_pairs, patch_pairs)) {
    dat_search search = {
        patches, references->at, NULL, false, true, NULL, references->radius + references->control->widening, true};
    hit_bundle(patch_pairs, search, i);
}

DAT_GROUP_KERNEL(hit_swept_patch_pairs, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_references, references),
                 (dat_patches, patches), (dat_patch_pairs, patch_pairs), (dat_swept_search, of_moves)) {
    dat_search search = {patches, vertices->x, of_moves, true, !of_moves->upright, NULL, references->radius, true};
    hit_bundle(patch_pairs, search, i);
}

#ifdef DAT_HOST_CODE

void dat_hits_find(dat_program *program, const dat_vertices *vertices, const dat_references *references,
                   const dat_patches *patches, const dat_patch_pairs *patch_pairs, const dat_swept_search *search) {
    dat_extent bundles = dat_buffer_units(&patch_pairs->buffer);
    if (search)
        launch_hit_swept_patch_pairs(program, bundles, vertices, references, patches, patch_pairs, search);
    else
        launch_hit_patch_pairs(program, bundles, references, patches, patch_pairs);
    dat_sieve_hits(program, vertices, references, patches, patch_pairs, search);
}

#endif
