// The pairs that were within the query radius at the last detection, and walking through them. A pair's axis is not
// stored: it is found again from the anchors, with the same bits, by whoever needs it.
#ifndef DAT_COLLISION_PAIRS_H
#define DAT_COLLISION_PAIRS_H

#include "collision/lists.h"
#include "math/queue.h"

// While nothing has drifted past this level, it is not worth asking what has.
#define DAT_QUIET_LEVEL 9

typedef struct {
    int32_t count, tally; // Of the pairs: by the last pass over them all, and so far in this one.
    uint32_t
        touching[DAT_PAIR_KINDS]; // The first primitive whose list has a pair that no axis separates, or DAT_NO_ONE.
    int32_t are_sorted;           // The items have their tiers, and what is by vertex or primitive below is good.
    uint32_t top_level;           // Of all the primitives.
} dat_pair_control;

// See shortlists.h. There are none if `ends` is null or the buffer is empty.
typedef struct {
    dat_buffer buffer;
    int32_t *entries;
    dat_tally room; // By moving vertex.
    int32_t *ends;  // By moving vertex that has a load, and kind.
} dat_shortlists;

typedef struct {
    float query_radius, contact_radius, rest_exclusion; // [m], as dat_world_def has them
    float radius_cap;                                   // [m] from an anchor: below half of the query radius
    bool allows_touching;
    dat_primitives primitives;
    dat_holders holders;
    dat_lists lists;
    dat_shortlists shortlists;
    dat_float4 *anchors;  // By vertex: x at the last detection.
    uint32_t *least_gaps; // [m] by vertex: a lower bound on the free gaps of its pairs then, as a float's bits
    uint8_t *levels;      // By primitive, and DAT_SPAN_PADDING more.
    dat_pair_control *control;
} dat_pairs;

// What a walk gives for each item that it wants.
typedef enum {
    DAT_WALK_ITEMS, // Through a vertex's holders: the item, and the primitive whose list it is in.
    DAT_WALK_DUE,   // Likewise, but it wants only those that may push by now.
    DAT_WALK_LEADS, // Through a run: likewise, for those that lead.
    DAT_WALK_PLACES // Through a run: where each item is that leads or is static, and the primitive.
} dat_walk_mode;

// A walk through the lists of some primitives. It packs the items that it wants into full groups.
typedef struct {
    const int32_t *primitives; // From `next` to `last` of these are to come; or, in a run, those numbers themselves.
    int32_t next, last;
    int32_t last_tier;    // It wants none later.
    int32_t at, end, own; // The rest of the list that is begun.
    int32_t length;       // Of the two queues. Padding has an `own` of -1.
    wint passed_level;    // If it wants those that are due: the highest of the pairs that it has passed over.
    wqueue owns, items;
} wwalk;

DAT_FN void start_walk(wwalk *walk, dat_range primitives) {
    walk->primitives = NULL, walk->next = primitives.first, walk->last = primitives.last;
    walk->last_tier = DAT_UNLISTED;
    walk->at = walk->end = walk->own = walk->length = 0, walk->passed_level = wsplat_int(0);
    DAT_OPEN(walk->owns), DAT_OPEN(walk->items);
}

// The queues stay as they are.
DAT_FN void turn_to_holders(wwalk *walk, const dat_pairs *pairs, dat_pair_kind kind, int32_t v) {
    const int32_t *first = pairs->holders.first[kind] + v;
    walk->primitives = pairs->holders.at[kind];
    walk->next = first[0], walk->last = pairs->lists.loads[v] > 0 ? first[1] : first[0];
}

// Through all that may be pairs of the vertex.
DAT_FN void start_walk_of(wwalk *walk, const dat_pairs *pairs, dat_pair_kind kind, int32_t v) {
    dat_range none = {0, 0};
    start_walk(walk, none), turn_to_holders(walk, pairs, kind, v);
    if (pairs->control->are_sorted) walk->last_tier = DAT_INERT;
}

DAT_FN wint other_in(wint item) { return wshift_down(item, DAT_OTHER_SHIFT); }

// Of a group of items, whose sides have these levels.
DAT_FN wint those_due(wint *passed_level, wint own_levels, wint other_levels, wint item, wint listed) {
    wint level = wgreater_bytes(own_levels, other_levels), is_early = (item & DAT_TIER_BITS) > level;
    *passed_level = wgreater_bytes(*passed_level, wbits(wkeep(listed & is_early, wfrom_bits(level))));
    return listed & (is_early == 0);
}

DAT_FN void pad_walk(wwalk *walk) {
    wpad_queue(&walk->owns, walk->length, -1);
    walk->length = (int32_t)groups_for(walk->length) * DAT_LANES;
}

// Until the queues hold a batch. Returns false if the lists ran out first, and then pads the last group.
DAT_FN bool fill_walk(wwalk *walk, const dat_pairs *pairs, dat_walk_mode mode) {
    int32_t at = walk->at, end = walk->end, own = walk->own, next = walk->next, length = walk->length;
    const int32_t *items = pairs->lists.items, *primitives = walk->primitives, last = walk->last;
    const uint8_t *levels = pairs->levels;
    wint passed_level = walk->passed_level, past_tier = wsplat_int(walk->last_tier + 1);
    while (length < DAT_BATCH_LANES) {
        while (at >= end && next < last) {
            own = mode == DAT_WALK_ITEMS || mode == DAT_WALK_DUE ? primitives[next] : next, next++;
            if (mode == DAT_WALK_DUE && pairs->lists.first_tiers[own] > walk->last_tier) continue;
            at = pairs->lists.spans[own].a, end = pairs->lists.spans[own].b;
        }
        if (at >= end) break;
        wint item = mode == DAT_WALK_PLACES ? wload_changing(items + at) : wload_int(items + at);
        wint wanted = wlane() < end - at;
        if (mode == DAT_WALK_LEADS || (mode == DAT_WALK_PLACES && !pairs->lists.are_static))
            wanted &= (item & DAT_LEADS) != 0;
        if (mode == DAT_WALK_PLACES)
            item = wlane() + at;
        else
            wanted &= (item & DAT_TIER_BITS) < past_tier;
        at += DAT_LANES;
        if (mode == DAT_WALK_DUE) {
            if (!wany(wanted)) continue;
            wint others = wgather_bytes(levels + first_other(&pairs->primitives, own),
                                        wselect_int(wanted, other_in(item), wsplat_int(0)));
            wanted = those_due(&passed_level, wsplat_int(levels[own]), others, item, wanted);
        }
        uint32_t ballot = wballot(wanted);
        wenqueue(&walk->items, wpacking_for(ballot, length), item);
        wpad_queue(&walk->owns, length, own), length += bit_count(ballot);
    }
    walk->at = at, walk->end = end, walk->own = own, walk->next = next, walk->length = length;
    walk->passed_level = passed_level;
    if (at < end || next < last) return true;
    return pad_walk(walk), false;
}

// Drops the groups of the batch.
DAT_FN void end_batch(wwalk *walk) {
    int32_t groups = full_groups(walk->length);
    wdequeue(&walk->owns, groups), wdequeue(&walk->items, groups);
    walk->length -= groups * DAT_LANES;
}

// Declares `groups`, which the body's queued_items may number.
#define FOR_EACH_BATCH(groups, walk, pairs, mode) \
    for (int32_t groups; (fill_walk(walk, pairs, mode), (groups) = full_groups((walk)->length)) > 0; end_batch(walk))

// Lanes that are not filled repeat the first.
typedef struct {
    wint filled, own, item;
} witems;

DAT_FN witems queued_items(const wwalk *walk, int32_t group) {
    wint own = wqueued(&walk->owns, group), filled = own >= 0, source = wselect_int(filled, wlane(), wsplat_int(0));
    witems items = {filled, wfrom_lane_int(own, source), wfrom_lane_int(wqueued(&walk->items, group), source)};
    return items;
}

// As gather_pair_corners takes them: the same from both of a pair's items.
DAT_FN wcouple couples_of(const dat_primitives *primitives, dat_pair_kind kind, witems items) {
    wint other = other_in(items.item);
    wint is_a = kind == DAT_PAIR_EDGE_EDGE ? (items.item & DAT_LEADS) != 0 : items.own < primitives->first_triangle;
    wint as_a = kind == DAT_PAIR_EDGE_EDGE ? items.own - primitives->first_edge : items.own,
         as_b = kind == DAT_PAIR_EDGE_EDGE ? as_a : items.own - primitives->first_triangle;
    wcouple couples = {wselect_int(is_a, as_a, other), wselect_int(is_a, other, as_b)};
    return couples;
}

// As couples_of, for one item.
DAT_FN dat_couple couple_of(const dat_primitives *primitives, dat_pair_kind kind, int32_t own, int32_t item) {
    int32_t other = (int32_t)((uint32_t)item >> DAT_OTHER_SHIFT);
    bool is_a = kind == DAT_PAIR_EDGE_EDGE ? (item & DAT_LEADS) != 0 : own < primitives->first_triangle;
    own -= kind == DAT_PAIR_EDGE_EDGE ? primitives->first_edge : is_a ? 0 : primitives->first_triangle;
    dat_couple couple = {is_a ? own : other, is_a ? other : own};
    return couple;
}

DAT_FN wcorners corners_of_items(const dat_pairs *pairs, dat_pair_kind kind, witems items) {
    return gather_pair_corners(&pairs->primitives, kind, couples_of(&pairs->primitives, kind, items));
}

// The first that is the vertex.
DAT_FN wint corner_of(const wcorners *corners, int32_t v) {
    wint late = wselect_int(corners->at[2] == v, wsplat_int(2), wsplat_int(3));
    return wselect_int(corners->at[0] == v, wsplat_int(0), wselect_int(corners->at[1] == v, wsplat_int(1), late));
}

// A pass over all pairs takes a group for each run of this many primitives.
#define DAT_RUN DAT_SPAN_PADDING

DAT_FN int32_t runs_for(int32_t primitive_count) { return (primitive_count + DAT_RUN - 1) / DAT_RUN; }

static inline dat_extent dat_each_run(const dat_pairs *pairs) {
    const dat_primitives *all = &pairs->primitives;
    return dat_times((all->first_edge + DAT_RUN - 1) / DAT_RUN +
                     (all->count - all->first_edge + DAT_RUN - 1) / DAT_RUN);
}

DAT_FN dat_pair_kind kind_of_run(const dat_pairs *pairs, int64_t run) {
    return run < runs_for(pairs->primitives.first_edge) ? DAT_PAIR_VERTEX_TRIANGLE : DAT_PAIR_EDGE_EDGE;
}

// Returns false if its lists are all empty.
DAT_FN bool start_run(wwalk *walk, const dat_pairs *pairs, int64_t run) {
    const dat_primitives *all = &pairs->primitives;
    int32_t of_edges = (int32_t)run - runs_for(all->first_edge), end = of_edges < 0 ? all->first_edge : all->count;
    dat_range range = {of_edges < 0 ? (int32_t)run * DAT_RUN : all->first_edge + of_edges * DAT_RUN, end};
    if (range.first + DAT_RUN < end) range.last = range.first + DAT_RUN;
    start_walk(walk, range);
    wcouple early = wload_couples(pairs->lists.spans + range.first),
            late = wload_couples(pairs->lists.spans + range.first + DAT_LANES);
    return wany((early.a < early.b) | (late.a < late.b));
}

// Calls function(..., kind, walk) for a run that has items. The kind is a constant, so each gets code of its own.
#define WALK_RUN(pairs, run, function, ...)                             \
    do {                                                                \
        wwalk run_walk;                                                 \
        if (!start_run(&run_walk, pairs, run)) break;                   \
        if (kind_of_run(pairs, run) == DAT_PAIR_EDGE_EDGE)              \
            function(__VA_ARGS__, DAT_PAIR_EDGE_EDGE, &run_walk);       \
        else                                                            \
            function(__VA_ARGS__, DAT_PAIR_VERTEX_TRIANGLE, &run_walk); \
    } while (0)

#endif
