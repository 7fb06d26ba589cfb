#include "collision/lists.h"

#include "device/kernel.h"

#include <stdlib.h>

DAT_FN bool has_lists(const dat_lists *lists, const dat_patches *patches, int64_t patch) {
    return (patch >= patches->moving_count) == lists->are_static;
}

DAT_FN int32_t guard_count(const dat_lists *lists, const dat_primitives *primitives) {
    return lists->are_static ? 0 : primitives->count - primitives->first_guard;
}

// One element for each patch.
DAT_THREAD_KERNEL(clear_lists, DAT_STAGE_DETECT, (dat_lists, lists)) {
    lists->of_patch.counts[i] = lists->of_earlier.counts[i] = 0;
}

// These two take an element for each bundle of patch pairs.
DAT_THREAD_KERNEL(count_items, DAT_STAGE_DETECT, (dat_lists, lists), (dat_patches, patches),
                  (dat_patch_pairs, patch_pairs)) {
    FOR_EACH_IN_BUNDLE(at, patch_pairs, i) {
        dat_couple pair = patch_pairs->at[at];
        int32_t count = hit_count(&patch_pairs->hits[at]);
        if (count > 0 && has_lists(lists, patches, pair.a)) atomic_add(&lists->of_patch.counts[pair.a], count);
        if (count > 0 && has_lists(lists, patches, pair.b))
            atomic_add(&lists->of_patch.counts[pair.b], count), atomic_add(&lists->of_earlier.counts[pair.b], 1);
    }
}

// They come in any order, and each patch then sorts its own.
DAT_THREAD_KERNEL(list_earlier, DAT_STAGE_DETECT, (dat_lists, lists), (dat_patches, patches),
                  (dat_patch_pairs, patch_pairs)) {
    FOR_EACH_IN_BUNDLE(at, patch_pairs, i) {
        dat_couple pair = patch_pairs->at[at];
        if (!has_lists(lists, patches, pair.b) || hit_count(&patch_pairs->hits[at]) == 0) continue;
        int32_t left = atomic_add(&lists->of_earlier.counts[pair.b], -1);
        patch_pairs->by_later[lists->of_earlier.offsets[pair.b + 1] - left] = (int32_t)at;
    }
}

DAT_THREAD_KERNEL(size_lists, DAT_STAGE_DETECT, (dat_lists, lists), (dat_primitives, primitives),
                  (dat_patches, patches), (dat_stop, stop)) {
    fit_buffer(&lists->buffer, stop, guard_count(lists, primitives) + lists->of_patch.offsets[patches->count]);
}

// A patch's primitives come in rows of eight: its vertices, its triangles, and its groups of edges.
enum { DAT_VERTEX_ROW, DAT_TRIANGLE_ROW, DAT_EDGE_ROW, DAT_ROWS = DAT_EDGE_ROW + DAT_EDGE_GROUPS };

DAT_FN int32_t primitive_in(const dat_primitives *primitives, const dat_patch *patch, int row, int32_t place) {
    if (row == DAT_VERTEX_ROW) return patch->vertices[place];
    if (row == DAT_TRIANGLE_ROW) return primitives->first_triangle + patch->first_triangle + place;
    return primitives->first_edge + patch->first_edge + (row - DAT_EDGE_ROW) * DAT_LANES + place;
}

DAT_FN int32_t row_length(const dat_patch *patch, int row) {
    if (row < DAT_EDGE_ROW) return row == DAT_VERTEX_ROW ? patch->vertex_count : patch->triangle_count;
    return patch->edge_count - (row - DAT_EDGE_ROW) * DAT_LANES;
}

// Moves the cursors of a row on by a word of hits, in which each of the row has a byte, or else a bit of every byte.
// If it `writes`, the items go there. The others are `vertices`, or if that is null are numbered from `first`.
DAT_FN void take_hits(wint *cursors, bool writes, int32_t *items, uint64_t hits, bool by_bytes, const int32_t *vertices,
                      int32_t first, bool leads) {
    if (writes) {
        FOR_EACH_BIT_OF_LANES(bit, hits, by_bytes) {
            int32_t other = (int32_t)(by_bytes ? bit % 8 : bit / 8);
            uint32_t number = (uint32_t)(vertices ? vertices[other] : first + other);
            items[LANE(*cursors, by_bytes ? bit / 8 : bit % 8)++] =
                (int32_t)(number << DAT_OTHER_SHIFT | (leads ? DAT_LEADS : 0) | DAT_TOP_LEVEL);
        }
        return;
    }
    wint low = wsplat_int((int32_t)hits), high = wsplat_int((int32_t)(hits >> 32)), sums;
    if (by_bytes) {
        wint byte = wselect_int(wlane() < 4, low, high) >> 8 * (wlane() & 3) & 0xff;
        sums = ((byte & 15) * 0x204081 & 0x01010101) + ((byte >> 4) * 0x204081 & 0x01010101); // A byte for each bit.
    } else {
        sums = (low >> wlane() & 0x01010101) + (high >> wlane() & 0x01010101);
    }
    sums += sums >> 16;
    *cursors += (sums + (sums >> 8)) & 0xff;
}

// As one of the two patches sees it. The first leads. A patch that pairs with itself is each in turn.
DAT_FN void take_patch_pair(wint cursors[DAT_ROWS], bool writes, int32_t *items, const dat_patch_hits *hits,
                            bool is_first, const dat_patch *other) {
    take_hits(&cursors[DAT_VERTEX_ROW], writes, items, hits->triangles[!is_first], true, NULL, other->first_triangle,
              is_first);
    take_hits(&cursors[DAT_TRIANGLE_ROW], writes, items, hits->triangles[is_first], false, other->vertices, 0,
              is_first);
    DAT_UNROLL
    for (int k = 0; k < DAT_EDGE_GROUPS * DAT_EDGE_GROUPS; k++) {
        int own = k / DAT_EDGE_GROUPS, group = k % DAT_EDGE_GROUPS;
        take_hits(&cursors[DAT_EDGE_ROW + own], writes, items,
                  is_first ? hits->edges[own][group] : hits->edges[group][own], is_first, NULL,
                  other->first_edge + group * DAT_LANES, is_first);
    }
}

DAT_FN void take_patch_pairs(wint cursors[DAT_ROWS], bool writes, const dat_lists *lists, const dat_patches *patches,
                             const dat_patch_pairs *patch_pairs, int64_t patch) {
    for (int64_t n = lists->of_earlier.offsets[patch]; n < lists->of_earlier.offsets[patch + 1]; n++) {
        int32_t at = patch_pairs->by_later[n];
        take_patch_pair(cursors, writes, lists->items, &patch_pairs->hits[at], false,
                        &patches->at[patch_pairs->at[at].a]);
    }
    if (lists->are_static) return;
    for (int64_t at = patch_pairs->of_patch.offsets[patch]; at < patch_pairs->of_patch.offsets[patch + 1]; at++)
        if (hit_count(&patch_pairs->hits[at]) > 0)
            take_patch_pair(cursors, writes, lists->items, &patch_pairs->hits[at], true,
                            &patches->at[patch_pairs->at[at].b]);
}

// A group for each patch.
DAT_GROUP_KERNEL(fill_lists, DAT_STAGE_DETECT, (dat_lists, lists), (dat_primitives, primitives), (dat_patches, patches),
                 (dat_patch_pairs, patch_pairs)) {
    if (!has_lists(lists, patches, i)) return;
    const int64_t *earlier = lists->of_earlier.offsets + i;
    if (IS_FIRST_LANE) sort_numbers(patch_pairs->by_later + earlier[0], (int32_t)(earlier[1] - earlier[0]));
    wsync();
    wint cursors[DAT_ROWS];
    DAT_UNROLL
    for (int row = 0; row < DAT_ROWS; row++) cursors[row] = wsplat_int(0);
    bool has_items = lists->of_patch.counts[i] > 0;
    if (has_items) take_patch_pairs(cursors, false, lists, patches, patch_pairs, i);
    int32_t first = guard_count(lists, primitives) + (int32_t)lists->of_patch.offsets[i];
    DAT_UNROLL
    for (int row = 0; row < DAT_ROWS; row++) {
        wint ends = wrunning_sum(cursors[row]) + first;
        cursors[row] = ends - cursors[row], first = wat_int(ends, DAT_LANES - 1);
        FOR_EACH_LANE(lane, wfilled(row_length(&patches->at[i], row))) {
            dat_couple span = {LANE(cursors[row], lane), LANE(ends, lane)};
            lists->spans[primitive_in(primitives, &patches->at[i], row, (int32_t)lane)] = span;
        }
    }
    if (has_items) take_patch_pairs(cursors, true, lists, patches, patch_pairs, i);
}

// One element for each guard.
DAT_THREAD_KERNEL(list_guards, DAT_STAGE_DETECT, (dat_lists, lists), (dat_primitives, primitives)) {
    uint32_t twin = (uint32_t)(primitives->first_guard - primitives->first_edge + (i ^ 1));
    dat_couple span = {(int32_t)i, (int32_t)i + 1};
    lists->spans[primitives->first_guard + i] = span;
    lists->items[i] = (int32_t)(twin << DAT_OTHER_SHIFT | (i % 2 ? 0 : DAT_LEADS) | DAT_TOP_LEVEL);
}

// One element for each vertex.
DAT_THREAD_KERNEL(load_vertices, DAT_STAGE_DETECT, (dat_lists, lists), (dat_holders, holders)) {
    int32_t load = 0;
    for (int kind = 0; kind < DAT_PAIR_KINDS; kind++) {
        for (int32_t at = holders->first[kind][i]; at < holders->first[kind][i + 1]; at++) {
            dat_couple span = lists->spans[holders->at[kind][at]];
            load += span.b - span.a;
        }
    }
    lists->loads[i] = load;
}

#ifdef DAT_HOST_CODE

static dat_status allocate(dat_buffer *buffer) {
    DAT_ALLOCATE(buffer->device, ((dat_lists *)buffer)->items, buffer->capacity + DAT_SPAN_PADDING); // Loads read on.
    return DAT_OK;
}

dat_status dat_lists_create(dat_lists *lists, dat_device *device, const dat_primitives *primitives,
                            const dat_patches *patches, bool are_static, int64_t capacity) {
    static const dat_buffer_kind kind = {1, 2 * DAT_LONGEST_LIST, DAT_LIST_ADVICE, allocate};
    size_t bytes = ((size_t)primitives->count + DAT_SPAN_PADDING) * sizeof *lists->spans;
    void *empty = calloc(1, bytes);
    dat_status status = empty ? dat_memory_allocate_copy(device, &lists->spans, empty, bytes) : DAT_FAIL_MEMORY();
    free(empty);
    DAT_TRY(status);
    lists->are_static = are_static;
    DAT_ALLOCATE(device, lists->first_tiers, primitives->count + DAT_SPAN_PADDING);
    DAT_ALLOCATE(device, lists->loads, primitives->first_triangle + 1);
    DAT_TRY(dat_memory_allocate_tally(device, &lists->of_patch, patches->count));
    DAT_TRY(dat_memory_allocate_tally(device, &lists->of_earlier, patches->count));
    return dat_buffer_create(&lists->buffer, device, &kind, capacity);
}

void dat_lists_fill(dat_program *program, dat_lists *lists, const dat_primitives *primitives,
                    const dat_holders *holders, const dat_patches *patches, const dat_patch_pairs *patch_pairs) {
    dat_extent each_patch = dat_times(patches->count), bundles = dat_buffer_units(&patch_pairs->buffer);
    launch_clear_lists(program, each_patch, lists);
    launch_count_items(program, bundles, lists, patches, patch_pairs);
    dat_program_scan(program, each_patch, &lists->of_patch);
    dat_program_scan(program, each_patch, &lists->of_earlier);
    launch_size_lists(program, dat_times(1), lists, primitives, patches, dat_buffer_stop(program, &lists->buffer));
    launch_list_earlier(program, bundles, lists, patches, patch_pairs);
    launch_fill_lists(program, each_patch, lists, primitives, patches, patch_pairs);
    launch_list_guards(program, dat_times(guard_count(lists, primitives)), lists, primitives);
    launch_load_vertices(program, dat_times(primitives->first_triangle), lists, holders);
}

#endif
