// Each vertex's items, by a stable counting sort of the pairs' corners. Each part of the bins has its own counts, so
// the result is the same for any split.
#include "device/host.h"

#include <string.h>

typedef struct {
    const dat_pairs *pairs;
    int64_t bin_count, parts;
    int32_t vertex_count;
    uint32_t *cursors; // By part, tier and vertex.
} sorter;

// Moves the cursors of a pair's corners on, and writes its items there unless `items` is null.
DAT_FN void visit(const sorter *s, uint32_t *cursors, int32_t *items, int64_t slot) {
    dat_int4 corners = s->pairs->corners[slot];
    uint32_t places[4];
    // A side is static as a whole, and only a border pair repeats a vertex.
    if (corners.at[0] >= s->vertex_count || corners.at[3] >= s->vertex_count || corners.at[0] == corners.at[1]) {
        for (int k = 0; k < 4; k++) {
            if (corners.at[k] >= s->vertex_count) continue;
            places[k] = cursors[corners.at[k]]++;
            if (items) items[places[k]] = (int32_t)(4 * (uint32_t)slot + k);
        }
        return;
    }
    // With all four read before any is written, none waits on another.
    DAT_UNROLL
    for (int k = 0; k < 4; k++) places[k] = cursors[corners.at[k]];
    DAT_UNROLL
    for (int k = 0; k < 4; k++) cursors[corners.at[k]] = places[k] + 1;
    if (!items) return;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) prefetch(items, places[k] + 8), items[places[k]] = (int32_t)(4 * (uint32_t)slot + k);
}

static uint32_t *cursors_of(const sorter *s, int64_t part) {
    return s->cursors + part * dat_cursor_count(s->vertex_count, 1);
}

// The parts are even in pairs, not in bins.
static int64_t first_bin(const sorter *s, int64_t part) {
    const int64_t *offsets = s->pairs->of_bin.offsets;
    int64_t low = 0, high = s->bin_count, wanted = offsets[s->bin_count] * part / s->parts;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (offsets[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

DAT_FN void visit_part(sorter s, int64_t part, int32_t *items) {
    dat_pairs pairs = *s.pairs;
    uint32_t *cursors = cursors_of(&s, part);
    int64_t first = first_bin(&s, part), last = first_bin(&s, part + 1);
    s.pairs = &pairs;
    for (int64_t bin = first; bin < last; bin++) {
        prefetch_ahead(pairs.corners + bin * DAT_BIN, DAT_BIN * sizeof *pairs.corners, 1);
        int32_t close_count = pairs.close_counts[bin], count = pairs.of_bin.counts[bin];
        for (int32_t i = 0; i < close_count; i++)
            visit(&s, cursors, items, bin * DAT_BIN + slot_in_bin(i, close_count));
        for (int32_t i = close_count; i < count; i++)
            visit(&s, cursors + s.vertex_count, items, bin * DAT_BIN + slot_in_bin(i, close_count));
    }
}

static void count_parts(const void *context, int64_t first, int64_t last) {
    const sorter *s = context;
    for (int64_t part = first; part < last; part++) {
        memset(cursors_of(s, part), 0, DAT_TIERS * (size_t)s->vertex_count * sizeof *s->cursors);
        visit_part(*s, part, NULL);
    }
}

static void fill_parts(const void *context, int64_t first, int64_t last) {
    const sorter *s = context;
    for (int64_t part = first; part < last; part++) visit_part(*s, part, s->pairs->items);
}

void dat_list_items(const dat_host *host, const dat_pairs *pairs, int64_t bin_count, int32_t vertex_count) {
    int64_t keys = DAT_TIERS * (int64_t)vertex_count,
            worthwhile = 1 + 2 * pairs->of_bin.offsets[bin_count] / (vertex_count + 1024);
    int64_t most = dat_cursor_count(vertex_count, host->threads) / dat_cursor_count(vertex_count, 1);
    sorter s = {pairs, bin_count, worthwhile < most ? worthwhile : most, vertex_count, host->cursors};
    dat_team_share(host->team, s.parts, 1, count_parts, &s);
    uint32_t sum = 0;
    for (int64_t key = 0; key < keys; key++) {
        pairs->first[key] = sum;
        for (int64_t part = 0; part < s.parts; part++) {
            uint32_t *cursor = cursors_of(&s, part) + key, own = *cursor;
            *cursor = sum;
            sum += own;
        }
    }
    pairs->first[keys] = sum;
    dat_team_share(host->team, s.parts, 1, fill_parts, &s);
}
