#include "collision/narrow_phase.h"

#include "collision/drift.h"
#include "collision/shortlists.h"
#include "collision/slack.h"
#include "device/kernel.h"

// One element for each vertex.
DAT_THREAD_KERNEL(anchor, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_references, references),
                  (dat_pairs, pairs)) {
    if (i == 0) pairs->control->are_sorted = 0, pairs->control->top_level = 0, references->control->detections++;
    pairs->least_gaps[i] = bits_of(DAT_WIDE_GAP * pairs->contact_radius);
    pairs->anchors[i] = vertices->x[i] = row_of(vec_of(vertices->x[i]), 0);
    if (i < vertices->moving_count) check_position(vertices, references, i);
}

DAT_FN wint is_excluded_at_rest(const dat_vertices *vertices, const dat_pairs *pairs, dat_pair_kind kind,
                                wcorners corners) {
    wint one_body = gather_bodies(vertices, corners.at[0]) == gather_bodies(vertices, corners.at[3]);
    if (!wany(one_body)) return one_body;
    wpoints rest = gather_points(vertices->rest, corners);
    return one_body & (wvec_length_sq(closest_offset(kind, &rest)) < pairs->rest_exclusion * pairs->rest_exclusion);
}

DAT_FN wint are_within_neighbourhood(const dat_vertices *vertices, const dat_pairs *pairs, dat_pair_kind kind,
                                     wint listed, const wcorners *corners) {
    wint within = wsplat_int(0);
    FOR_EACH_LANE(lane, listed) {
        dat_int4 own = corners_in_lane(*corners, lane);
        float reach = 2 * vertices->strands[own.at[0]].radius + pairs->contact_radius;
        if (has_neighbours(vertices->strands, kind, own, reach)) LANE(within, lane) = -1;
    }
    return within;
}

DAT_FN wint tier_of(const dat_vertices *vertices, const dat_pairs *pairs, dat_pair_kind kind, const wdetected *pair) {
    wfloat radius = thickened(vertices, &pair->corners, pairs->contact_radius);
    wint tier = tier_for_slack(pairs, slack_of(pairs, kind, pair, radius));
    if (pairs->rest_exclusion > 0 || vertices->strands) {
        wint inert =
            pairs->rest_exclusion > 0 ? is_excluded_at_rest(vertices, pairs, kind, pair->corners) : wsplat_int(0);
        if (vertices->strands) inert |= are_within_neighbourhood(vertices, pairs, kind, pair->within, &pair->corners);
        tier = wselect_int(inert, wsplat_int(DAT_INERT), tier);
    }
    return wselect_int(pair->within, tier, wsplat_int(DAT_UNLISTED));
}

// The other sides' items of some leading ones.
typedef struct {
    wint items, firsts; // Each with its new tier, and where its list begins.
    uint32_t changed;
} wtwins;

DAT_FN void find_twins(wtwins *twins, const dat_pairs *pairs, dat_pair_kind kind, witems items, wint tier,
                       wint changed) {
    const dat_primitives *all = &pairs->primitives;
    wint is_vertex = items.own < all->first_triangle, triangles = wsplat_int(all->first_triangle), zero = wsplat_int(0);
    wint own_sort = kind == DAT_PAIR_EDGE_EDGE ? wsplat_int(all->first_edge) : wselect_int(is_vertex, zero, triangles);
    wint other_sort = kind == DAT_PAIR_EDGE_EDGE ? own_sort : triangles - own_sort;
    wcouple spans = wgather_couples(pairs->lists.spans, other_sort + other_in(items.item));
    twins->items = wshift_up(items.own - own_sort, DAT_OTHER_SHIFT) | tier, twins->firsts = spans.a;
    twins->changed = wballot(changed & (spans.a < spans.b)); // Static primitives have no lists.
    FOR_ALL_LANES(lane) prefetch(pairs->lists.items, (uint32_t)LANE(twins->firsts, lane));
}

// Those that do not lead are first in their lists, so the search is short.
DAT_FN void tell_twins(const dat_pairs *pairs, const wtwins *batch, int32_t groups) {
    uint64_t changed = 0;
    for (int32_t g = 0; g < groups; g++) changed |= (uint64_t)batch[g].changed << DAT_LANES * g;
    FOR_EACH_WIDE_BIT(bit, changed) {
        const wtwins *twins = &batch[in_batch(bit / DAT_LANES)];
        int32_t twin = INT_AT(twins->items, bit % DAT_LANES),
                *at = pairs->lists.items + INT_AT(twins->firsts, bit % DAT_LANES);
        uint32_t found;
        for (;; at += 2 * (int64_t)DAT_LANES) {
            found = wballot((wload_changing(at) | DAT_TIER_BITS) == (twin | DAT_TIER_BITS)) |
                    wballot((wload_changing(at + DAT_LANES) | DAT_TIER_BITS) == (twin | DAT_TIER_BITS)) << DAT_LANES;
            if (found) break;
        }
        if (IS_FIRST_LANE) at[lowest_bit(found)] = twin;
    }
}

DAT_FN void sort_out(const dat_vertices *vertices, const dat_pairs *pairs, dat_pair_kind kind, wwalk *walk) {
    int32_t count = 0;
    FOR_EACH_BATCH(groups, walk, pairs, DAT_WALK_PLACES) {
        wdetected batch[DAT_BATCH];
        wint places[DAT_BATCH];
        wtwins twins[DAT_BATCH];
        for (int32_t g = 0; g < groups; g++) {
            batch[g].items = queued_items(walk, g), places[g] = batch[g].items.item;
            batch[g].items.item = wgather_changing(pairs->lists.items, places[g]);
        }
        detect_groups(batch, groups, vertices, pairs, kind);
        for (int32_t g = 0; g < groups; g++) {
            const wdetected *pair = &batch[in_batch(g)];
            wint leads = pairs->lists.are_static ? wsplat_int(0) : pair->items.filled;
            wint tier = tier_of(vertices, pairs, kind, pair), item = (pair->items.item & ~DAT_TIER_BITS) | tier;
            wscatter_int(pairs->lists.items, places[in_batch(g)], pair->items.filled, item);
            find_twins(&twins[in_batch(g)], pairs, kind, pair->items, tier, leads & (item != pair->items.item));
            count += note_pairs(pairs, kind, pair, leads);
            note_gaps(pairs, leads & pair->within, &pair->corners, pair->found.gap - pair->band);
        }
        tell_twins(pairs, twins, groups);
    }
    tally_pairs(pairs, count);
}

// A group for each run of primitives.
DAT_GROUP_KERNEL(sort_out_pairs, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_pairs, pairs)) {
    WALK_RUN(pairs, i, sort_out, vertices, pairs);
}

// A group for each run of primitives. Shortlists leave little for first tiers to save.
DAT_LIGHT_GROUP_KERNEL(note_first_tiers, DAT_STAGE_DETECT, (dat_pairs, pairs)) {
    const dat_lists *lists = &pairs->lists;
    int32_t first = (int32_t)i * DAT_RUN;
    if (!lists->are_static) {
        if (i == 0 && IS_FIRST_LANE) pairs->control->are_sorted = 1;
        for (int32_t at = first; at < first + DAT_RUN; at += DAT_LANES)
            FOR_ALL_LANES(lane) pairs->levels[at + lane] = 0;
    }
    if (has_shortlists(pairs)) {
        for (int32_t at = first; at < first + DAT_RUN; at += DAT_LANES)
            FOR_ALL_LANES(lane) lists->first_tiers[at + lane] = 0;
        return;
    }
    for (int32_t own = first; own < first + DAT_RUN; own++) {
        wfloat least = wsplat(DAT_UNLISTED);
        for (int32_t at = lists->spans[own].a, end = lists->spans[own].b; at < end; at += DAT_LANES)
            least = wselect(wlane() < end - at, wmin(least, wfrom_int(wload_int(lists->items + at) & DAT_TIER_BITS)),
                            least);
        uint8_t tier = (uint8_t)wleast(least);
        if (IS_FIRST_LANE) lists->first_tiers[own] = tier;
    }
}

// Of the primitive's pairs, the one whose sides are least well separated.
DAT_RARE_FN dat_int4 tightest_pair(const dat_pairs *pairs, dat_pair_kind kind, int32_t own) {
    const dat_primitives *all = &pairs->primitives;
    dat_int4 tightest = {{0, 0, 0, 0}};
    float least = INFINITY;
    for (int32_t at = pairs->lists.spans[own].a; at < pairs->lists.spans[own].b; at++) {
        dat_int4 corners = pair_corners(all, kind, couple_of(all, kind, own, pairs->lists.items[at]));
        dvec to[4];
        load_exactly(pairs->anchors, corners, to);
        float gap = careful_axis(kind, to).w;
        if (gap < least) least = gap, tightest = corners;
    }
    return tightest;
}

DAT_THREAD_KERNEL(end_pass, DAT_STAGE_DETECT, (dat_pairs, pairs), (dat_stop, stop)) {
    dat_pair_control *control = pairs->control;
    control->count = control->tally, control->tally = 0;
    dat_pair_kind kind =
        control->touching[DAT_PAIR_VERTEX_TRIANGLE] != DAT_NO_ONE ? DAT_PAIR_VERTEX_TRIANGLE : DAT_PAIR_EDGE_EDGE;
    if (control->touching[kind] != DAT_NO_ONE)
        halt_for_touching(stop, kind, tightest_pair(pairs, kind, (int32_t)control->touching[kind]));
}

#ifdef DAT_HOST_CODE

dat_status dat_pairs_create(dat_pairs *pairs, const dat_model *model, const dat_patches *patches, int64_t capacity) {
    DAT_ALLOCATE(model->device, pairs->anchors, model->vertices.count);
    DAT_ALLOCATE(model->device, pairs->least_gaps, model->vertices.count);
    DAT_ALLOCATE(model->device, pairs->levels, pairs->primitives.count + DAT_SPAN_PADDING);
    DAT_ALLOCATE_CONTROL(model->device, pairs->control, (dat_pair_control){.touching = {DAT_NO_ONE, DAT_NO_ONE}});
    return dat_lists_create(&pairs->lists, model->device, &pairs->primitives, patches, false, capacity);
}

void dat_pairs_anchor(dat_program *program, const dat_pairs *pairs, const dat_vertices *vertices,
                      const dat_references *references) {
    launch_anchor(program, dat_times(vertices->count), vertices, references, pairs);
}

void dat_pairs_sort_out(dat_program *program, const dat_pairs *pairs, const dat_vertices *vertices) {
    launch_sort_out_pairs(program, dat_each_run(pairs), vertices, pairs);
    launch_note_first_tiers(program, dat_times(runs_for(pairs->primitives.count)), pairs);
}

void dat_pairs_end_pass(dat_program *program, const dat_pairs *pairs, dat_model *model) {
    launch_end_pass(program, dat_times(1), pairs, dat_touching_stop(program, model));
}

#endif
