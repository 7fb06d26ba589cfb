// Where lists are short, a CPU spends more on turning from one to the next than on their items. So in a scene that has
// the memory, each vertex also gets its holders' pairs in one row, in the same order. No result depends on that.
#ifndef DAT_COLLISION_SHORTLISTS_H
#define DAT_COLLISION_SHORTLISTS_H

#include "collision/pairs.h"

// A vertex with more holders of a kind has no row of it.
#define DAT_SLOTS (2 * DAT_LANES)

DAT_FN bool has_shortlists(const dat_pairs *pairs) {
    return DAT_BATCH > 1 && !pairs->lists.are_static && pairs->shortlists.ends &&
           pairs->shortlists.buffer.size->length > 0;
}

// Turns a walk from a vertex's holders to its row, if it has one. They stay in `next` and `last`.
DAT_FN bool turn_to_shortlist(wwalk *walk, const dat_pairs *pairs, dat_pair_kind kind, int32_t v) {
    if (walk->last == walk->next || walk->last - walk->next > DAT_SLOTS) return false;
    const int32_t *ends = pairs->shortlists.ends + DAT_PAIR_KINDS * (int64_t)v;
    walk->at = kind == DAT_PAIR_EDGE_EDGE ? ends[0] : (int32_t)pairs->shortlists.room.offsets[v];
    walk->end = ends[kind];
    return true;
}

DAT_FN wint from_slots(wint early, wint late, wint slot) {
    return wselect_int(slot >= DAT_LANES, wfrom_lane_int(late, slot), wfrom_lane_int(early, slot));
}

// As fill_walk, for those that are due.
DAT_FN bool fill_from_shortlist(wwalk *walk, const dat_pairs *pairs, dat_pair_kind kind) {
    const dat_shortlists *rows = &pairs->shortlists;
    const uint8_t *others = pairs->levels + (kind == DAT_PAIR_EDGE_EDGE ? pairs->primitives.first_edge : 0);
    int32_t at = walk->at, end = walk->end, length = walk->length, holder_count = walk->last - walk->next;
    wint passed_level = walk->passed_level, past_tier = wsplat_int(walk->last_tier + 1), holders[2], levels[2];
    DAT_UNROLL
    for (int half = 0; half < 2; half++) {
        holders[half] = wload_int(walk->primitives + walk->next + (int64_t)half * DAT_LANES);
        levels[half] = wgather_bytes(pairs->levels, holders[half], wlane() < holder_count - half * DAT_LANES);
    }
    for (; at < end && length < DAT_BATCH_LANES; at += DAT_LANES) {
        wint item = wload_int(rows->items + at), other = other_in(item);
        wint wanted = (wlane() < end - at) & ((item & DAT_TIER_BITS) < past_tier);
        if (!wany(wanted)) continue;
        wint slot = wload_bytes(rows->slots + at);
        if (kind == DAT_PAIR_VERTEX_TRIANGLE) // The first holder is the vertex itself.
            other += wbits(wkeep(slot == 0, wfrom_bits(wsplat_int(pairs->primitives.first_triangle))));
        uint32_t ballot = wballot(those_due(&passed_level, from_slots(levels[0], levels[1], slot),
                                            wgather_bytes(others, other, wanted), item, wanted));
        wpacking packing = wpacking_for(ballot, length);
        wenqueue(&walk->owns, packing, from_slots(holders[0], holders[1], slot)), wenqueue(&walk->items, packing, item);
        length += bit_count(ballot);
    }
    walk->at = at, walk->length = length, walk->passed_level = passed_level;
    if (at < end) return true;
    return pad_walk(walk), false;
}

dat_status dat_shortlists_create(dat_pairs *pairs, const dat_model *model);
// Once the lists are filled.
void dat_shortlists_size(dat_program *program, dat_pairs *pairs, const dat_vertices *vertices);
// Once they are sorted.
void dat_shortlists_fill(dat_program *program, const dat_pairs *pairs, const dat_vertices *vertices);

#endif
