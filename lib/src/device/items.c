// A stable counting sort of the stencils' corners. Each part of the slots has its own counts, so the result is the same
// for any split.
#include "device/items.h"

typedef struct {
    const dat_incidence *incidence;
    int64_t count, parts;
    int32_t vertex_count;
    uint32_t *cursors; // By part and vertex.
} sorter;

// Moves the cursors of a stencil's corners on, and writes its items there unless `items` is null.
DAT_FN void visit(const sorter *s, uint32_t *cursors, int32_t *items, int64_t slot) {
    dat_int4 corners = s->incidence->corners[slot];
    uint32_t places[4];
    // Corners with no list include the first or the last, and only the first or last two can be the same.
    if (corners.at[0] >= s->vertex_count || corners.at[3] >= s->vertex_count || corners.at[0] == corners.at[1] ||
        corners.at[2] == corners.at[3]) {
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
    return s->cursors + part * dat_cursor_count(s->incidence, 1);
}

DAT_FN void visit_part(sorter s, int64_t part, int32_t *items) {
    dat_incidence incidence = *s.incidence;
    uint32_t *cursors = cursors_of(&s, part);
    s.incidence = &incidence;
    for (int64_t slot = s.count * part / s.parts, end = s.count * (part + 1) / s.parts; slot < end; slot++)
        visit(&s, cursors, items, slot);
}

static void count_parts(const void *context, int64_t first, int64_t last) {
    const sorter *s = context;
    for (int64_t part = first; part < last; part++) {
        memset(cursors_of(s, part), 0, (size_t)s->vertex_count * sizeof *s->cursors);
        visit_part(*s, part, NULL);
    }
}

static void fill_parts(const void *context, int64_t first, int64_t last) {
    const sorter *s = context;
    for (int64_t part = first; part < last; part++) visit_part(*s, part, s->incidence->items);
}

void dat_list_items(dat_team *team, int32_t threads, uint32_t *cursors, const dat_incidence *incidence, int64_t count) {
    int32_t vertex_count = incidence->vertex_count;
    int64_t worthwhile = 1 + 2 * count / (vertex_count + 1024);
    int64_t most = dat_cursor_count(incidence, threads) / dat_cursor_count(incidence, 1);
    sorter s = {incidence, count, worthwhile < most ? worthwhile : most, vertex_count, cursors};
    dat_team_share(team, s.parts, 1, count_parts, &s);
    uint32_t sum = 0;
    for (int32_t v = 0; v < vertex_count; v++) {
        incidence->first[v] = sum;
        for (int64_t part = 0; part < s.parts; part++) {
            uint32_t *cursor = cursors_of(&s, part) + v, own = *cursor;
            *cursor = sum;
            sum += own;
        }
    }
    incidence->first[vertex_count] = sum;
    dat_team_share(team, s.parts, 1, fill_parts, &s);
}
