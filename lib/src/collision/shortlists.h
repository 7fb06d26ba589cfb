// Where lists are short, a CPU spends more on turning from one to the next than on their items. So in a scene that has
// the memory, each vertex also gets its holders' pairs in one row, in the same order. No result depends on that.
#ifndef DAT_COLLISION_SHORTLISTS_H
#define DAT_COLLISION_SHORTLISTS_H

#include "collision/pairs.h"

// A vertex with more holders of a kind has no row of it.
#define DAT_SLOTS (2 * DAT_LANES)

// An entry is an item's low bits; its slot, which is its holder's place among the vertex's; and the other primitive,
// numbered among them all. A row ends with a whole group, which is padded with entries that are unlisted.
#define DAT_SLOT_SHIFT DAT_OTHER_SHIFT
#define DAT_ENTRY_SHIFT (DAT_SLOT_SHIFT + 4)
#define DAT_ITEM_BITS ((1 << DAT_SLOT_SHIFT) - 1)

// A tile walks one kind of row and then the other, which a processor does not foresee.
#define DAT_ENTRIES_AHEAD 1024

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

// As fill_walk, for those that are due. It queues only entries, and pads with -1.
DAT_FN bool fill_from_shortlist(wwalk *walk, const dat_pairs *pairs) {
    int32_t at = walk->at, end = walk->end, length = walk->length, holder_count = walk->last - walk->next;
    const int32_t *entries = pairs->shortlists.entries, *holders = walk->primitives + walk->next;
    const uint8_t *levels = pairs->levels;
    wint passed_level = walk->passed_level, past_tier = wsplat_int(walk->last_tier + 1);
    wint early = wgather_bytes(levels, wload_int(holders)),
         late = holder_count > DAT_LANES ? wgather_bytes(levels, wload_int(holders + DAT_LANES)) : early;
    bool is_quiet = walk->last_tier <= DAT_QUIET_LEVEL;
    for (; at < end && length < DAT_BATCH_LANES; at += DAT_LANES) {
        wint entry = wload_int(entries + at);
        prefetch(entries, (uint32_t)at + DAT_ENTRIES_AHEAD);
        if (is_quiet && !wany((entry & DAT_TIER_BITS) < past_tier)) continue;
        uint32_t ballot = wballot(those_due(&passed_level, wfrom_either(early, late, entry >> DAT_SLOT_SHIFT),
                                            wgather_bytes(levels, entry >> DAT_ENTRY_SHIFT), entry, wsplat_int(-1)));
        wenqueue(&walk->items, wpacking_for(ballot, length), entry), length += bit_count(ballot);
    }
    walk->at = at, walk->length = length, walk->passed_level = passed_level;
    if (at < end) return true;
    wpad_queue(&walk->items, length, -1), walk->length = (int32_t)groups_for(length) * DAT_LANES;
    return false;
}

// As queued_items, for a group of the vertex's entries.
DAT_FN witems queued_entries(const wwalk *walk, int32_t group, const dat_pairs *pairs, dat_pair_kind kind, int32_t v) {
    const int32_t *holders = pairs->holders.at[kind] + pairs->holders.first[kind][v];
    wint entry = wqueued(&walk->items, group), filled = entry >= 0;
    entry = wselect_int(filled, entry, wsplat_int(wat_int(entry, 0)));
    wint own = wfrom_either(wload_int(holders), wload_int(holders + DAT_LANES), entry >> DAT_SLOT_SHIFT);
    wint other = entry >> DAT_ENTRY_SHIFT, triangles = wsplat_int(pairs->primitives.first_triangle);
    other -= kind == DAT_PAIR_EDGE_EDGE ? wsplat_int(pairs->primitives.first_edge)
                                        : wselect_int(own < triangles, triangles, wsplat_int(0));
    witems items = {filled, own, wshift_up(other, DAT_OTHER_SHIFT) | (entry & DAT_ITEM_BITS)};
    return items;
}

dat_status dat_shortlists_create(dat_pairs *pairs, const dat_model *model);
// Once the lists are filled.
void dat_shortlists_size(dat_program *program, dat_pairs *pairs, const dat_vertices *vertices);
// Once they are sorted.
void dat_shortlists_fill(dat_program *program, const dat_pairs *pairs, const dat_vertices *vertices);

#endif
