#include "linear/panels.h"

#define LONGEST_LIST 2e9

// Columns that share their rows, however many. They are cut into panels.
typedef struct {
    int32_t column, width, height, parent;
    int32_t rows, listed, last_row;
} supernode;

typedef struct {
    const dat_graph *graph;
    const int32_t *originals;
    dat_pool *pool;
    supernode *supernodes;
    int32_t supernode_count;
    int32_t *column_of, *supernode_of, *panel_of; // The first by node, and the others by column.
    dat_panel_layout *out;
} laying;

static dat_status check_length(double length) {
    if (length < LONGEST_LIST) return DAT_OK;
    return DAT_FAIL(DAT_ERR_MEMORY, "the linear system is too large to factor");
}

// Its products, the scattering of its updates, and its storage.
static double supernode_cost(double width, double below) {
    double padded = below + 0.5 * DAT_STRIP_NODES, square = 0.5 * padded * padded;
    return width * (square + width * (0.5 * padded + width / 6)) + 1.5 * square + 8 * width * (padded + width / 2) +
           150;
}

// A column takes in a child's supernode if the zeros that this stores cost less than it saves. Sets tops[j] to the last
// column of j's supernode, and widths[j] for those.
static void amalgamate(const dat_elimination *tree, int32_t *tops, int32_t *widths) {
    for (int32_t j = 0; j < tree->count; j++) widths[j] = 1, tops[j] = j;
    for (int32_t j = 0; j < tree->count; j++) {
        int32_t parent = tree->parents[j];
        if (parent < 0) continue;
        int32_t own = widths[j], other = widths[parent], below = tree->below[parent];
        if (tree->below[j] == below + other ||
            supernode_cost(own + other, below) <= supernode_cost(own, tree->below[j]) + supernode_cost(other, below))
            widths[parent] += own, tops[j] = parent;
    }
    for (int32_t j = tree->count - 1; j >= 0; j--) tops[j] = tops[tops[j]];
}

// The last columns of the supernodes are in postorder already, so only the others move.
static dat_status find_supernodes(laying *l, const dat_elimination *tree) {
    int32_t n = tree->count, *tops, *widths, *numbers;
    DAT_TAKE(l->pool, tops, 3 * (int64_t)n);
    widths = tops + n, numbers = widths + n;
    amalgamate(tree, tops, widths);
    for (int32_t j = 0; j < n; j++)
        if (tops[j] == j) numbers[j] = l->supernode_count++;
    DAT_TAKE(l->pool, l->supernodes, l->supernode_count);
    int64_t rows = 0;
    for (int32_t j = 0, column = 0; j < n; j++) {
        if (tops[j] != j) continue;
        int32_t parent = tree->parents[j] >= 0 ? numbers[tops[tree->parents[j]]] : -1;
        l->supernodes[numbers[j]] =
            (supernode){column, widths[j], widths[j] + tree->below[j], parent, (int32_t)rows, 0, -1};
        l->out->panel_count += (widths[j] + DAT_WIDEST_PANEL - 1) / DAT_WIDEST_PANEL;
        rows += widths[j] + tree->below[j], column += widths[j], widths[j] = 0;
    }
    DAT_TRY(check_length((double)rows));
    l->out->row_count = (int32_t)rows;
    for (int32_t j = 0; j < n; j++) {
        int32_t number = numbers[tops[j]], column = l->supernodes[number].column + widths[tops[j]]++;
        l->out->lists.nodes[column] = tree->nodes[j], l->column_of[tree->nodes[j]] = column;
        l->supernode_of[column] = number;
    }
    return DAT_OK;
}

static dat_status cut_panels(laying *l) {
    dat_panel_layout *out = l->out;
    DAT_TAKE(l->pool, out->lists.panels, out->panel_count);
    int64_t strips = 0;
    int32_t number = 0;
    for (const supernode *s = l->supernodes; s < l->supernodes + l->supernode_count; s++)
        for (int32_t done = 0; done < s->width; done += DAT_WIDEST_PANEL, number++) {
            dat_panel *panel = &out->lists.panels[number];
            *panel = (dat_panel){.values = out->value_count,
                                 .column = s->column + done,
                                 .width = s->width - done < DAT_WIDEST_PANEL ? s->width - done : DAT_WIDEST_PANEL,
                                 .rows = s->rows + done,
                                 .height = s->height - done,
                                 .strip = (int32_t)strips,
                                 .strips = (s->height - done + DAT_STRIP_NODES - 1) / DAT_STRIP_NODES};
            strips += panel->strips, out->value_count += (int64_t)panel->strips * 3 * DAT_STRIP * panel->width;
            out->entry_count += panel->width, panel->first_entry = panel->last_entry = out->entry_count - panel->width;
            for (int32_t j = panel->column; j < panel->column + panel->width; j++) {
                int32_t node = out->lists.nodes[j], later = 0;
                for (int32_t e = l->graph->first[node], end = l->graph->first[node + 1]; e < end; e++)
                    later += l->column_of[l->graph->to[e]] > j;
                out->entry_count += later, l->panel_of[j] = number;
            }
            DAT_TRY(check_length((double)panel->strips * 3 * DAT_STRIP * panel->width + (double)strips));
        }
    out->strip_count = (int32_t)strips;
    return DAT_OK;
}

// A supernode hangs from its parent's first panel even if it updates only later ones, or subtrees would interleave.
static dat_status link_panels(laying *l) {
    int32_t *parents;
    DAT_TAKE(l->pool, parents, l->out->panel_count);
    for (int32_t p = 0; p < l->out->panel_count; p++) parents[p] = p + 1;
    for (const supernode *s = l->supernodes; s < l->supernodes + l->supernode_count; s++)
        parents[l->panel_of[s->column + s->width - 1]] =
            s->parent >= 0 ? l->panel_of[l->supernodes[s->parent].column] : -1;
    l->out->parents = parents;
    return DAT_OK;
}

static int32_t row_offset(const dat_panel *panel, uint32_t row) {
    return (int32_t)(row / DAT_STRIP_NODES * 3 * DAT_STRIP * (uint32_t)panel->width + row % DAT_STRIP_NODES * 3);
}

// The block's row is the last that its supernode has listed.
static inline void add_entry(const laying *l, int32_t column, int32_t code) {
    const supernode *s = &l->supernodes[l->supernode_of[column]];
    dat_panel *panel = &l->out->lists.panels[l->panel_of[column]];
    int32_t offset = row_offset(panel, (uint32_t)(s->rows + s->listed - 1 - panel->rows));
    l->out->lists.entries[panel->last_entry++] = (dat_entry){code, offset + 3 * DAT_STRIP * (column - panel->column)};
}

// A row is in each supernode on the way up from its entries to itself. Going by rows leaves every list sorted.
static dat_status list_rows(laying *l) {
    dat_panel_lists *lists = &l->out->lists;
    const dat_graph *graph = l->graph;
    DAT_TAKE(l->pool, lists->rows, l->out->row_count);
    DAT_TAKE(l->pool, lists->entries, l->out->entry_count);
    for (int32_t row = 0; row < l->out->column_count; row++) {
        int32_t node = lists->nodes[row];
        supernode *own = &l->supernodes[l->supernode_of[row]];
        lists->rows[own->rows + own->listed++] = own->last_row = row;
        add_entry(l, row, 2 * (l->originals ? l->originals[node] : node));
        for (int32_t e = graph->first[node], end = graph->first[node + 1]; e < end; e++) {
            int32_t column = l->column_of[graph->to[e]];
            if ((uint32_t)column > (uint32_t)row) continue;
            for (supernode *s = &l->supernodes[l->supernode_of[column]]; s->last_row != row;
                 s = &l->supernodes[s->parent])
                lists->rows[s->rows + s->listed++] = s->last_row = row;
            add_entry(l, column, graph->codes[e]);
        }
    }
    return DAT_OK;
}

// Only counts them, in last_update, while there is no list.
static void visit_updates(const laying *l) {
    const dat_panel_lists *lists = &l->out->lists;
    for (int32_t p = 0; p < l->out->panel_count; p++) {
        const dat_panel *source = &lists->panels[p];
        const int32_t *rows = lists->rows + source->rows;
        for (int32_t first = source->width, last = first; first < source->height; first = last) {
            dat_panel *target = &lists->panels[l->panel_of[rows[first]]];
            while (last < source->height && rows[last] < target->column + target->width) last++;
            if (lists->updates) lists->updates[target->last_update] = (dat_update){p, first, last, 0};
            target->last_update++;
        }
    }
}

static dat_status list_updates(laying *l) {
    dat_panel_layout *out = l->out;
    dat_panel *panels = out->lists.panels;
    visit_updates(l);
    int64_t count = 0;
    for (dat_panel *panel = panels; panel < panels + out->panel_count; panel++) {
        panel->first_update = (int32_t)count, count += panel->last_update;
        panel->last_update = panel->first_update;
    }
    DAT_TRY(check_length((double)count));
    out->update_count = (int32_t)count;
    DAT_TAKE(l->pool, out->lists.updates, count);
    visit_updates(l);
    count = 0;
    for (dat_update *update = out->lists.updates; update < out->lists.updates + out->update_count; update++) {
        update->offsets = (int32_t)count;
        count += DAT_STRIP_NODES * (panels[update->source].strips - update->first / DAT_STRIP_NODES);
    }
    out->offset_count = (int32_t)count;
    return check_length((double)count);
}

static dat_status list_offsets(laying *l) {
    dat_panel_layout *out = l->out;
    dat_panel_lists *lists = &out->lists;
    int32_t *offset_of = l->supernode_of; // No longer needed.
    DAT_TAKE_UNSET(l->pool, lists->offsets, out->offset_count);

    DAT_TAKE(l->pool, out->costs, out->panel_count);
    for (int32_t p = 0; p < out->panel_count; p++) {
        const dat_panel *panel = &lists->panels[p];
        const int32_t *rows = lists->rows + panel->rows;
        for (int32_t i = 0; i < panel->height; i++) offset_of[rows[i]] = row_offset(panel, (uint32_t)i);

        out->costs[p] = panel->width * (panel->height * (0.5 * panel->width + 6) + 60);
        for (const dat_update *u = lists->updates + panel->first_update; u < lists->updates + panel->last_update; u++) {
            const dat_panel *source = &lists->panels[u->source];
            int32_t *offsets = lists->offsets + u->offsets + u->first % DAT_STRIP_NODES;
            const int32_t *from = lists->rows + source->rows + u->first;
            for (int32_t i = 0, count = source->height - u->first; i < count; i++) offsets[i] = offset_of[from[i]];
            out->costs[p] +=
                (source->width + 3.0) * (u->last - u->first) * (source->height + 2 - 0.5 * (u->first + u->last));
        }
    }
    return DAT_OK;
}

dat_status dat_panels_lay_out(const dat_graph *graph, const int32_t *originals, const dat_elimination *tree,
                              dat_pool *pool, dat_panel_layout *out) {
    laying l = {.graph = graph, .originals = originals, .pool = pool, .out = out};
    *out = (dat_panel_layout){.column_count = tree->count};
    DAT_TAKE(pool, out->lists.nodes, tree->count);
    DAT_TAKE_UNSET(pool, l.column_of, graph->count);
    DAT_TAKE(pool, l.supernode_of, tree->count);
    DAT_TAKE(pool, l.panel_of, tree->count);
    DAT_TRY(find_supernodes(&l, tree));
    DAT_TRY(cut_panels(&l));
    DAT_TRY(link_panels(&l));
    DAT_TRY(list_rows(&l));
    DAT_TRY(list_updates(&l));
    DAT_TRY(list_offsets(&l));
    for (int32_t j = 0; originals && j < tree->count; j++) out->lists.nodes[j] = originals[out->lists.nodes[j]];
    return DAT_OK;
}
