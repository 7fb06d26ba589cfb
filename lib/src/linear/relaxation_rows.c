// The order of relaxation's rows.
#include "linear/relaxation.h"

#define LONGEST_SORTED 32 // Longer rows count as alike.

// By node. Those that are held have no colour.
typedef struct {
    int32_t *colours, colour_count;
    int32_t *lengths[DAT_TRIANGLES];
} colouring;

// Greedily. Each colour of a neighbour marks its place in `taken`, which has one more for no colour.
static dat_status colour_nodes(const dat_graph *graph, const dat_sets *parts, dat_pool *scratch, colouring *out) {
    int32_t *taken, *colours;
    DAT_TAKE_UNSET(scratch, taken, graph->count + 2);
    DAT_TAKE_UNSET(scratch, colours, graph->count);
    DAT_TAKE(scratch, out->lengths[DAT_LOWER], graph->count);
    DAT_TAKE(scratch, out->lengths[DAT_UPPER], graph->count);
    out->colours = colours, out->colour_count = 0;
    for (int32_t a = 0; a < graph->count; a++) {
        if (parts->set_of[a] < 0) continue;
        int32_t colour = 0;
        for (int32_t e = graph->first[a], end = graph->first[a + 1]; e < end; e++) taken[colours[graph->to[e]] + 1] = a;
        while (taken[colour + 1] == a) colour++;
        colours[a] = colour, out->colour_count += colour == out->colour_count;
    }
    for (int32_t a = 0; a < graph->count; a++) {
        int32_t lower = 0, upper = 0, own = colours[a];
        for (int32_t e = graph->first[a], end = graph->first[a + 1]; e < end; e++)
            lower += (uint32_t)colours[graph->to[e]]<(uint32_t)own, upper += colours[graph->to[e]]> own;
        out->lengths[DAT_LOWER][a] = lower, out->lengths[DAT_UPPER][a] = upper;
    }
    return DAT_OK;
}

static int32_t sorted_length(int32_t length) { return length < LONGEST_SORTED ? length : LONGEST_SORTED - 1; }

// Sorts `nodes`, in place, by keys that are by node. Those with the same key keep their order.
static dat_status sort_by(const int32_t *keys, int32_t key_count, int32_t *nodes, int32_t count, dat_pool *scratch) {
    int32_t *next, *given;
    DAT_TAKE(scratch, next, key_count + 1);
    DAT_TAKE_COPY(scratch, given, nodes, count);
    for (int32_t k = 0; k < count; k++) next[keys[given[k]] + 1]++;
    for (int32_t key = 0; key < key_count; key++) next[key + 1] += next[key];
    for (int32_t k = 0; k < count; k++) nodes[next[keys[given[k]]]++] = given[k];
    return DAT_OK;
}

// A group is as long as its longest row, so within a colour and a part rows are sorted by their lengths.
static dat_status sort_nodes(const colouring *c, const dat_sets *parts, int32_t node_count, dat_pool *scratch,
                             int32_t **nodes) {
    int32_t count = parts->first[parts->count], *keys;
    DAT_TAKE(scratch, keys, node_count);
    DAT_TAKE_COPY(scratch, *nodes, parts->members, count);
    for (int32_t a = 0; a < node_count; a++) {
        int32_t lower = sorted_length(c->lengths[DAT_LOWER][a]), upper = sorted_length(c->lengths[DAT_UPPER][a]);
        keys[a] = (a / DAT_ROW_WINDOW * LONGEST_SORTED + lower) * LONGEST_SORTED +
                  (lower % 2 ? LONGEST_SORTED - 1 - upper : upper);
    }
    DAT_TRY(sort_by(keys, (node_count / DAT_ROW_WINDOW + 1) * LONGEST_SORTED * LONGEST_SORTED, *nodes, count, scratch));
    DAT_TRY(sort_by(parts->set_of, parts->count, *nodes, count, scratch));
    return sort_by(c->colours, c->colour_count, *nodes, count, scratch);
}

// Sets the rows' nodes, and the inverse.
static dat_status number_rows(dat_relaxation *relaxation, const colouring *c, const dat_sets *parts, int32_t node_count,
                              dat_pool *scratch, dat_rows *rows) {
    int32_t *sorted, row = 0;
    DAT_TRY(sort_nodes(c, parts, node_count, scratch, &sorted));
    DAT_TAKE(&relaxation->pool, relaxation->first_group, c->colour_count + 1);
    DAT_TAKE(scratch, rows->row_of, node_count);
    relaxation->colour_count = c->colour_count;
    for (int32_t k = 0; k < parts->first[parts->count]; k++) {
        int32_t a = sorted[k], before = sorted[k > 0 ? k - 1 : 0];
        if (c->colours[a] != c->colours[before] || parts->set_of[a] != parts->set_of[before])
            row = DAT_LANES * (int32_t)groups_for(row);
        rows->row_of[a] = row++, relaxation->first_group[c->colours[a] + 1] = (int32_t)groups_for(row);
    }
    rows->row_count = DAT_LANES * (int32_t)groups_for(row);
    DAT_TAKE_UNSET(scratch, rows->nodes, rows->row_count);
    for (int32_t a = 0; a < node_count; a++) {
        if (parts->set_of[a] < 0)
            rows->row_of[a] = rows->row_count;
        else
            rows->nodes[rows->row_of[a]] = a;
    }
    return DAT_OK;
}

static dat_status plan_recurrence(dat_recurrence *recurrence, dat_device *device, const dat_rows *rows,
                                  const dat_sets *parts, dat_pool *scratch) {
    int32_t count = rows->row_count / DAT_LANES, *part_of;
    uint8_t *is_cut;
    dat_sets groups;
    DAT_TAKE(scratch, part_of, count);
    DAT_TAKE(scratch, is_cut, parts->count);
    for (int64_t group = 0; group < count; group++) part_of[group] = parts->set_of[rows->nodes[DAT_LANES * group]];
    DAT_TRY(dat_sets_collect(part_of, count, parts->count, scratch, &groups));
    return dat_recurrence_plan(recurrence, device, &groups, count, is_cut);
}

// Returns the end of the triangle's blocks.
static int32_t place_groups(const dat_rows *rows, const int32_t *lengths, int32_t start, int32_t *first) {
    first[0] = start;
    for (int32_t group = 0; group < rows->row_count / DAT_LANES; first[++group] = start) {
        int32_t longest = 0;
        for (int32_t lane = 0; lane < DAT_LANES; lane++) {
            int32_t node = rows->nodes[DAT_LANES * group + lane];
            if (node >= 0 && lengths[node] > longest) longest = lengths[node];
        }
        start += longest;
    }
    return start;
}

static dat_status order_by_place(dat_rows *rows, int32_t node_count, dat_pool *scratch) {
    int32_t count = rows->row_count / DAT_LANES, *windows;
    DAT_TAKE(scratch, windows, count);
    DAT_TAKE(scratch, rows->by_place, count);
    for (int64_t group = 0; group < count; group++)
        windows[group] = rows->nodes[DAT_LANES * group] / DAT_ROW_WINDOW, rows->by_place[group] = (int32_t)group;
    return sort_by(windows, node_count / DAT_ROW_WINDOW + 1, rows->by_place, count, scratch);
}

static dat_status plan(dat_relaxation *relaxation, dat_device *device, const dat_graph *graph, const dat_sets *parts,
                       dat_pool *scratch) {
    colouring c;
    dat_rows host, *rows = &relaxation->rows;
    DAT_TRY(colour_nodes(graph, parts, scratch, &c));
    DAT_TRY(number_rows(relaxation, &c, parts, graph->count, scratch, &host));
    int32_t group_count = host.row_count / DAT_LANES, end = 0;
    for (int triangle = 0; triangle < DAT_TRIANGLES; triangle++) {
        DAT_TAKE(scratch, host.first[triangle], group_count + 1);
        end = place_groups(&host, c.lengths[triangle], end, host.first[triangle]);
        DAT_RESERVE_COPY(device, rows->first[triangle], host.first[triangle], group_count + 1);
    }
    DAT_TRY(order_by_place(&host, graph->count, scratch));
    rows->row_count = host.row_count;
    DAT_RESERVE_COPY(device, rows->by_place, host.by_place, group_count);
    DAT_RESERVE_COPY(device, rows->nodes, host.nodes, host.row_count);
    DAT_RESERVE_COPY(device, rows->row_of, host.row_of, graph->count);
    DAT_RESERVE(device, rows->groups, group_count);
    DAT_RESERVE(device, rows->blocks, end);
    DAT_RESERVE(device, rows->codes, DAT_LANES * (int64_t)end);
    DAT_RESERVE(device, rows->columns, DAT_LANES * (int64_t)end);
    DAT_RESERVE(device, rows->swept, host.row_count + 1);
    return plan_recurrence(&relaxation->recurrence, device, &host, parts, scratch);
}

dat_status dat_relaxation_plan(dat_relaxation *relaxation, dat_device *device, const dat_graph *graph,
                               const dat_sets *parts) {
    dat_pool scratch = {0};
    dat_pool_free(&relaxation->pool);
    dat_status status = plan(relaxation, device, graph, parts, &scratch);
    dat_pool_free(&scratch);
    return status;
}
