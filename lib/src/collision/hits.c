#include "collision/hits.h"

#include "collision/sieve.h"
#include "device/kernel.h"

// A patch pair's search. All its bounds are in the frame of the first patch, which the pairs that follow mostly share.
typedef struct {
    const dat_patches *patches;
    const dat_float4 *x;
    const dat_moves *moves; // If `swept`.
    bool swept;
    const dat_dop_frame *frame;
    bool may_join; // The patches may share a vertex.
} dat_search;

// All of a patch's vertices, in their two groups.
typedef struct {
    wint vertices[2], places;
    wdop bounds[2];
} wpatch_corners;

DAT_FN wpatch_corners bound_corners(const dat_search *search, const dat_patch *patch) {
    wpatch_corners corners;
    corners.places = wload_int(patch->places);
    DAT_UNROLL
    for (int half = 0; half < 2; half++) {
        corners.vertices[half] = wload_int(patch->vertices + (int64_t)half * DAT_LATE_CORNERS);
        whull hull = gather_hull(search->x, search->moves, search->swept, &corners.vertices[half], 1);
        corners.bounds[half] = dop_of_points(search->frame, hull.at[0]);
        if (search->swept)
            corners.bounds[half] = both_dops(corners.bounds[half], dop_of_points(search->frame, hull.at[1]));
    }
    return corners;
}

// Eight primitives of a patch.
typedef struct {
    wint vertices[3];
    wdop bounds;
    wint counts; // Those that there are, less any that are sure to be far from the other patch.
} wprimitives;

DAT_FN void place_vertices(wprimitives *p, const wpatch_corners *corners, const dat_patch *patch) {
    p->vertices[0] = corners->vertices[0], p->bounds = corners->bounds[0], p->counts = wlane() < patch->vertex_count;
}

// Of `count` corners from `first` on, as place_in_patch numbers them.
DAT_FN void place_primitives(wprimitives *p, const dat_search *search, const wpatch_corners *corners, int first,
                             int count) {
    DAT_UNROLL
    for (int k = 0; k < count; k++) {
        wint place = place_in_patch(corners->places, first + k),
             low = wfrom_either(corners->bounds[0].low, corners->bounds[1].low, place);
        wdop own = {low, search->swept ? wfrom_either(corners->bounds[0].high, corners->bounds[1].high, place) : low};
        p->bounds = k == 0 ? own : both_dops(p->bounds, own);
        if (search->may_join) p->vertices[k] = wfrom_either(corners->vertices[0], corners->vertices[1], place);
    }
}

DAT_FN void place_triangles(wprimitives *p, const dat_search *search, const wpatch_corners *corners,
                            const dat_patch *patch) {
    place_primitives(p, search, corners, 0, 3), p->counts = wlane() < patch->triangle_count;
}

DAT_FN void place_edges(wprimitives *p, const dat_search *search, const wpatch_corners *corners, const dat_patch *patch,
                        int group) {
    place_primitives(p, search, corners, 3 + 2 * group, 2), p->counts = wlane() < patch->edge_count - group * DAT_LANES;
}

// Which of `lanes` have their bounds meet that of one of `rows`, and share no vertex with it.
DAT_FN uint64_t near_row(const dat_search *search, const wprimitives *rows, int row_corners, uint32_t row,
                         const wprimitives *lanes) {
    wdop bounds = {wsplat_int(INT_AT(rows->bounds.low, row)), wsplat_int(INT_AT(rows->bounds.high, row))};
    wint near = lanes->counts & dops_meet(bounds, lanes->bounds);
    if (!search->may_join) return (uint64_t)wballot(near) << 8 * row;
    DAT_UNROLL
    for (int k = 0; k < row_corners * (4 - row_corners); k++)
        near &= INT_AT(rows->vertices[k % row_corners], row) != lanes->vertices[k / row_corners];
    return (uint64_t)wballot(near) << 8 * row;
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
    FOR_EACH_BIT(row, wballot(rows->counts)) hits |= near_row(search, rows, row_corners, row, lanes);
    return hits;
}

typedef struct {
    int32_t patch;
    wdop bounds;
    wprimitives vertices, triangles, edges[DAT_EDGE_GROUPS];
} wplaced_patch;

DAT_FN void place_patch(wplaced_patch *placed, dat_search search, int32_t index) {
    const dat_patch *patch = &search.patches->at[index];
    wpatch_corners corners = bound_corners(&search, patch);
    search.may_join = true;
    placed->patch = index, placed->bounds = dop_of_all(both_dops(corners.bounds[0], corners.bounds[1]));
    place_vertices(&placed->vertices, &corners, patch);
    place_triangles(&placed->triangles, &search, &corners, patch);
    DAT_UNROLL
    for (int group = 0; group < DAT_EDGE_GROUPS; group++)
        place_edges(&placed->edges[group], &search, &corners, patch, group);
}

// The range along each axis. Patches that are apart along the first have less of it left for the others.
DAT_FN uint32_t units_between(const dat_dop_frame *frame, wdop a, wdop b, float range) {
    int32_t apart = wat_int(wsubtract_bytes(a.low, b.high) | wsubtract_bytes(b.low, a.high), 0) & 0xff;
    float height = greater((float)apart - 1.01f, 0) * 0.999f / frame->scales[0];
    float aside = sqrtf(greater(range * range - height * height, 0));
    uint32_t units = 0;
    DAT_UNROLL
    for (int k = 0; k < DAT_DOP_AXES; k++) units |= units_within(frame, k, k == 0 ? range : aside) << 8 * k;
    return units;
}

DAT_FN bool keep_near(wprimitives *p, const wplaced_patch *first, uint32_t units) {
    p->bounds = grown_dop(p->bounds, units), p->counts &= dops_meet(p->bounds, first->bounds);
    return wany(p->counts);
}

// Within one group of edges, only later ones are tried against earlier.
#define DAT_LATER_BITS 0x0080c0e0f0f8fcfe

DAT_FN void hit_corners(dat_patch_hits *hits, const dat_search *search, const wplaced_patch *first, int32_t second,
                        const wpatch_corners *corners, uint32_t units) {
    const dat_patch *patch = &search->patches->at[second];
    bool is_itself = second == first->patch;
    wprimitives others;
    place_triangles(&others, search, corners, patch); // They hold its vertices and edges.
    if (!keep_near(&others, first, units)) return;
    uint64_t bits = transposed_bits(hits_between(search, &others, 3, &first->vertices));
    if (IS_FIRST_LANE) hits->triangles[0] = bits;

    place_vertices(&others, corners, patch);
    if (!is_itself && keep_near(&others, first, units)) {
        bits = hits_between(search, &others, 1, &first->triangles);
        if (IS_FIRST_LANE) hits->triangles[1] = bits;
    }
    DAT_UNROLL
    for (int j = 0; j < DAT_EDGE_GROUPS; j++) {
        place_edges(&others, search, corners, patch, j);
        if (!keep_near(&others, first, units)) continue;
        uint64_t of_group[DAT_EDGE_GROUPS] = {0};
        FOR_EACH_BIT(row, wballot(others.counts)) {
            DAT_UNROLL
            for (int i = 0; i < DAT_EDGE_GROUPS; i++)
                of_group[i] |= near_row(search, &others, 2, row, &first->edges[i]);
        }
        DAT_UNROLL
        for (int i = 0; i < DAT_EDGE_GROUPS; i++) {
            uint64_t tried = !is_itself || i < j ? UINT64_MAX : i == j ? DAT_LATER_BITS : 0;
            if (IS_FIRST_LANE) hits->edges[i][j] = transposed_bits(of_group[i]) & tried;
        }
    }
}

DAT_FN void hit_patch(dat_patch_hits *hits, dat_search search, const wplaced_patch *first, int32_t second,
                      float range) {
    const dat_patch *patch = &search.patches->at[second];
    wpatch_corners corners = bound_corners(&search, patch);
    wdop bounds = dop_of_all(both_dops(corners.bounds[0], corners.bounds[1]));
    uint32_t units = units_between(search.frame, first->bounds, bounds, range);
    if (patch->body == search.patches->at[first->patch].body && wany(dops_meet(bounds, first->bounds)))
        search.may_join = true, hit_corners(hits, &search, first, second, &corners, units);
    else
        search.may_join = false, hit_corners(hits, &search, first, second, &corners, units);
}

DAT_FN void hit_bundle(const dat_patch_pairs *patch_pairs, dat_search search, float radius, int64_t bundle) {
    const dat_patches *patches = search.patches;
    const dat_couple *pairs = patch_pairs->at + bundle * DAT_BUNDLE;
    dat_patch_hits *hits = patch_pairs->hits + bundle * DAT_BUNDLE;
    uint32_t waiting = 0;
    FOR_EACH_IN_BUNDLE(at, patch_pairs, bundle) {
        if (IS_FIRST_LANE) DAT_CLEAR(&patch_pairs->hits[at]);
        if (is_renewed(patches, patch_pairs->at[at]) && make_contact(patches, patch_pairs->at[at]))
            waiting |= 1u << at % DAT_BUNDLE;
    }
    while (waiting) {
        wplaced_patch first;
        uint32_t n = lowest_bit(waiting);
        search.frame = &patches->frames[pairs[n].a], place_patch(&first, search, pairs[n].a);
        do {
            hit_patch(&hits[n], search, &first, pairs[n].b, range_between(patches, pairs[n], radius));
            waiting &= waiting - 1;
        } while (waiting && pairs[n = lowest_bit(waiting)].a == first.patch);
    }
}

// These two take a group for each bundle of patch pairs.
DAT_GROUP_KERNEL(hit_patch_pairs, DAT_STAGE_DETECT, (dat_references, references), (dat_patches, patches),
                 (dat_patch_pairs, patch_pairs)) {
    dat_search search = {patches, references->at, NULL, false, NULL, true};
    hit_bundle(patch_pairs, search, references->radius + references->control->widening, i);
}

DAT_GROUP_KERNEL(hit_swept_patch_pairs, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_references, references),
                 (dat_patches, patches), (dat_patch_pairs, patch_pairs), (dat_moves, moves)) {
    dat_search search = {patches, vertices->x, moves, true, NULL, true};
    hit_bundle(patch_pairs, search, references->radius, i);
}

#ifdef DAT_HOST_CODE

void dat_hits_find(dat_program *program, const dat_vertices *vertices, const dat_references *references,
                   const dat_patches *patches, const dat_patch_pairs *patch_pairs, const dat_swept_search *search) {
    dat_extent bundles = dat_buffer_units(&patch_pairs->buffer);
    if (search)
        launch_hit_swept_patch_pairs(program, bundles, vertices, references, patches, patch_pairs, &search->moves);
    else
        launch_hit_patch_pairs(program, bundles, references, patches, patch_pairs);
    dat_sieve_hits(program, vertices, references, patches, patch_pairs, search);
}

#endif
