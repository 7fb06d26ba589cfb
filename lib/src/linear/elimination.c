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

static void find_parents(const dat_graph *graph, const int32_t *order, int32_t count, const int32_t *column_of,
                         int32_t *ancestors, int32_t *parents) {
    for (int32_t j = 0; j < count; j++) {
        parents[j] = -1, ancestors[j] = j;
        for (int32_t e = graph->first[order[j]], end = graph->first[order[j] + 1]; e < end; e++) {
            uint32_t column = (uint32_t)column_of[graph->to[e]];
            for (int32_t k = column < (uint32_t)j ? (int32_t)column : j, next; ancestors[k] != j; k = next) {
                next = ancestors[k], ancestors[k] = j;
                if (next == k) parents[k] = j;
            }
        }
    }
}

static int32_t find_root(int32_t *ancestors, int32_t i) {
    while (ancestors[i] != i) i = ancestors[i] = ancestors[ancestors[i]];
    return i;
}

// Gilbert, Ng and Peyton: a row covers a subtree, so it adds 1 at each of its leaves and takes 1 where two meet.
static void count_columns(const dat_graph *graph, const int32_t *column_of, int32_t *ancestors, int32_t *earliest,
                          int32_t *last_seen, int32_t *last_leaf, dat_elimination *tree) {
    int32_t *counts = tree->below;
    for (int32_t j = 0; j < tree->count; j++) ancestors[j] = earliest[j] = j, last_seen[j] = last_leaf[j] = -1;
    for (int32_t j = 0; j < tree->count; j++) {
        counts[j] += earliest[j] == j;
        for (int32_t e = graph->first[tree->nodes[j]], end = graph->first[tree->nodes[j] + 1]; e < end; e++) {
            int32_t row = column_of[graph->to[e]];
            if (row < j) continue;
            if (last_seen[row] < earliest[j]) {
                counts[j]++;
                if (last_leaf[row] >= 0) counts[find_root(ancestors, last_leaf[row])]--;
                last_leaf[row] = j;
            }
            last_seen[row] = j;
        }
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

dat_status dat_eliminate(const dat_graph *graph, const int32_t *order, int32_t count, dat_pool *pool,
                         dat_elimination *out) {
    int32_t *column_of, *scratch;
    out->count = count;
    DAT_TAKE(pool, out->nodes, 3 * (int64_t)count);
    out->parents = out->nodes + count, out->below = out->parents + count;
    DAT_TAKE_UNSET(pool, column_of, graph->count);
    DAT_TAKE(pool, scratch, 4 * (int64_t)count);
    int32_t *parents = scratch + count, *places = parents + count;
    for (int32_t j = 0; j < count; j++) column_of[order[j]] = j;
    find_parents(graph, order, count, column_of, scratch, parents);
    dat_postorder(parents, count, scratch, places);
    for (int32_t j = 0; j < count; j++) {
        out->nodes[places[j]] = order[j], column_of[order[j]] = places[j];
        out->parents[places[j]] = parents[j] >= 0 ? places[parents[j]] : -1;
    }
    count_columns(graph, column_of, scratch, parents, places, places + count, out);
    return DAT_OK;
}
