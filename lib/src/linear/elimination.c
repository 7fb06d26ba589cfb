#include "linear/elimination.h"

void dat_postorder(const int32_t *parents, int32_t count, int32_t *sizes, int32_t *places) {
    for (int32_t i = 0; i < count; i++) sizes[i] = 1;
    for (int32_t i = 0; i < count; i++)
        if (parents[i] >= 0) sizes[parents[i]] += sizes[i];
    // Once a node is placed, its size gives way to the end of the room that is left for its children.
    for (int32_t i = count - 1, roots_end = count; i >= 0; i--) {
        int32_t *end = parents[i] >= 0 ? &sizes[parents[i]] : &roots_end;
        places[i] = *end - 1, *end -= sizes[i], sizes[i] = places[i];
    }
}

// Lists the columns of a node's neighbours that are from `low` up to `high`. A branch here would be hard to predict.
static int32_t list_columns(const dat_graph *graph, int32_t node, const int32_t *column_of, int32_t low, int32_t high,
                            int32_t *columns) {
    int32_t count = 0;
    for (int32_t e = graph->first[node], end = graph->first[node + 1]; e < end; e++) {
        int32_t column = column_of[graph->to[e]];
        columns[count] = column, count += (uint32_t)(column - low) < (uint32_t)(high - low);
    }
    return count;
}

static void find_parents(const dat_graph *graph, const int32_t *order, int32_t count, const int32_t *column_of,
                         int32_t *ancestors, int32_t *parents, int32_t *columns) {
    for (int32_t j = 0; j < count; j++) {
        parents[j] = -1, ancestors[j] = j;
        for (int32_t e = 0, end = list_columns(graph, order[j], column_of, 0, j, columns); e < end; e++)
            for (int32_t k = columns[e], next; ancestors[k] != j; k = next) {
                next = ancestors[k], ancestors[k] = j;
                parents[k] = next == k ? j : parents[k];
            }
    }
}

static int32_t find_root(int32_t *ancestors, int32_t i) {
    while (ancestors[i] != i) i = ancestors[i] = ancestors[ancestors[i]];
    return i;
}

// Gilbert, Ng and Peyton: a row covers a subtree, so it adds 1 at each of its leaves and takes 1 where two meet.
static void count_columns(const dat_graph *graph, const int32_t *column_of, int32_t *scratch, dat_elimination *tree) {
    int32_t n = tree->count, *counts = tree->below, *ancestors = scratch, *earliest = ancestors + n;
    int32_t *last_seen = earliest + n, *last_leaf = last_seen + n, *rows = last_leaf + n;
    for (int32_t j = 0; j < n; j++) ancestors[j] = earliest[j] = j, last_seen[j] = last_leaf[j] = -1;
    for (int32_t j = 0; j < n; j++) {
        int32_t leaves = 0;
        for (int32_t e = 0, end = list_columns(graph, tree->nodes[j], column_of, j, n, rows); e < end; e++) {
            int32_t row = rows[e];
            rows[leaves] = row, leaves += last_seen[row] < earliest[j], last_seen[row] = j;
        }
        counts[j] += leaves + (earliest[j] == j);
        for (const int32_t *row = rows; row < rows + leaves; last_leaf[*row++] = j)
            if (last_leaf[*row] >= 0) counts[find_root(ancestors, last_leaf[*row])]--;
        int32_t parent = tree->parents[j];
        if (parent < 0) continue;
        counts[parent]--, ancestors[j] = parent;
        if (earliest[j] < earliest[parent]) earliest[parent] = earliest[j];
    }
    for (int32_t j = 0; j < tree->count; j++) {
        if (tree->parents[j] >= 0) counts[tree->parents[j]] += counts[j];
        counts[j]--;
    }
}

dat_status dat_elimination_take(dat_pool *pool, int64_t room, dat_elimination *out) {
    DAT_TAKE(pool, out->nodes, 3 * room);
    out->parents = out->nodes + room, out->below = out->parents + room, out->count = 0;
    return DAT_OK;
}

dat_status dat_eliminate(const dat_graph *graph, const int32_t *order, int32_t count, dat_pool *pool,
                         dat_elimination *out) {
    int32_t *column_of, *scratch;
    DAT_TRY(dat_elimination_take(pool, count, out));
    out->count = count;
    DAT_TAKE_UNSET(pool, column_of, graph->count);
    DAT_TAKE(pool, scratch, 5 * (int64_t)count);
    int32_t *parents = scratch + count, *places = parents + count;
    for (int32_t j = 0; j < count; j++) column_of[order[j]] = j;
    find_parents(graph, order, count, column_of, scratch, parents, places);
    dat_postorder(parents, count, scratch, places);
    for (int32_t j = 0; j < count; j++) {
        out->nodes[places[j]] = order[j], column_of[order[j]] = places[j];
        out->parents[places[j]] = parents[j] >= 0 ? places[parents[j]] : -1;
    }
    count_columns(graph, column_of, scratch, out);
    return DAT_OK;
}

double dat_elimination_cost(const dat_elimination *tree, int32_t first, int32_t last) {
    double cost = 0;
    for (int32_t j = first; j < last; j++) cost += dat_column_cost(tree->below[j]);
    return cost;
}
