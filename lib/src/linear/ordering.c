#include "linear/ordering.h"

#include "linear/min_fill.h"
#include "linear/separator.h"

#define LARGEST_LEAF 96
#define DEEPEST 64

// What the searches cost, for each neighbour of each node.
#define MIN_FILL_COST 50
#define DISSECTION_COST 400

typedef struct {
    const dat_graph *graph;
    const dvec *places;
    int32_t *scratch;
    dat_elimination *tree; // Its columns from `first` on get the best order found.
    int32_t first;
    double cost;                         // Of the order that they have
    double dissect_above, dissect_below; // Costs between which dissection is worth trying
} search;

// Sorts the nodes so that each separator follows its sides, and marks those that are in none.
static dat_status dissect(const dat_separating *how, int32_t *nodes, int32_t count, int32_t depth,
                          uint8_t *is_in_leaf) {
    int32_t sizes[3] = {0};
    if (count > LARGEST_LEAF && depth < DEEPEST) DAT_TRY(dat_separate(how, nodes, count, sizes));
    if (sizes[0] == 0 || sizes[1] == 0) {
        memset(is_in_leaf, 1, (size_t)count);
        return DAT_OK;
    }
    DAT_TRY(dissect(how, nodes, sizes[0], depth + 1, is_in_leaf));
    return dissect(how, nodes + sizes[0], sizes[1], depth + 1, is_in_leaf + sizes[0]);
}

// Reorders the first `leading` nodes, and takes the order if it is the cheapest yet.
static dat_status try_min_fill(search *s, const int32_t *nodes, int32_t leading, int32_t count, dat_pool *pool) {
    dat_graph own;
    dat_elimination tree;
    int32_t *order;
    DAT_TRY(dat_graph_extract(s->graph, nodes, count, s->scratch, pool, &own));
    DAT_TAKE(pool, order, count);
    DAT_TRY(dat_min_fill(&own, leading, order));
    for (int32_t i = leading; i < count; i++) order[i] = i;
    DAT_TRY(dat_eliminate(&own, order, count, pool, &tree));
    double cost = dat_elimination_cost(&tree, 0, count);
    if (cost >= s->cost) return DAT_OK;
    s->cost = cost;
    for (int32_t j = 0; j < count; j++) {
        s->tree->nodes[s->first + j] = nodes[tree.nodes[j]], s->tree->below[s->first + j] = tree.below[j];
        s->tree->parents[s->first + j] = tree.parents[j] >= 0 ? s->first + tree.parents[j] : -1;
    }
    return DAT_OK;
}

static dat_status try_dissection(search *s, const int32_t *nodes, int32_t count, dat_pool *pool) {
    int32_t *sorted, *leaves_first, leading = 0;
    uint8_t *is_in_leaf;
    DAT_TAKE_COPY(pool, sorted, nodes, count);
    DAT_TAKE(pool, leaves_first, count);
    DAT_TAKE(pool, is_in_leaf, count);
    DAT_TRY(dissect(&(dat_separating){s->graph, s->places, true, s->scratch}, sorted, count, 0, is_in_leaf));
    for (int32_t i = 0; i < count; i++)
        if (is_in_leaf[i]) leaves_first[leading++] = sorted[i];
    for (int32_t i = 0, next = leading; i < count; i++)
        if (!is_in_leaf[i]) leaves_first[next++] = sorted[i];
    return try_min_fill(s, leaves_first, leading, count, pool);
}

static dat_status improve(search *s, const int32_t *nodes, int32_t count) {
    dat_pool pool = {0};
    dat_status status = try_min_fill(s, nodes, count, count, &pool);
    dat_pool_free(&pool);
    if (status == DAT_OK && count > LARGEST_LEAF && s->cost > s->dissect_above && s->cost < s->dissect_below)
        status = try_dissection(s, nodes, count, &pool);
    dat_pool_free(&pool);
    return status;
}

dat_status dat_order_nodes(const dat_graph *graph, const int32_t *nodes, int32_t count, bool dissects, int32_t *scratch,
                           dat_elimination *out) {
    search s = {graph, NULL, scratch, out, out->count, INFINITY, dissects ? 0 : INFINITY, INFINITY};
    out->count += count;
    return improve(&s, nodes, count);
}

static void record_costs(const dat_elimination *tree, int32_t first, int32_t last, float *costs) {
    for (int32_t j = first; j < last; j++) costs[tree->nodes[j]] = (float)dat_column_cost(tree->below[j]);
}

static dat_status order_bodies(dat_ordering *ordering, const dat_graph *graph, dat_pool *pool) {
    int32_t n = graph->count, *scratch;
    dat_sets bodies;
    dat_elimination tree;
    DAT_TAKE_UNSET(pool, scratch, n);
    DAT_TRY(dat_elimination_take(pool, n, &tree));
    DAT_TRY(dat_sets_collect(ordering->body_of, n, dat_graph_find_parts(graph, NULL, tree.nodes, ordering->body_of),
                             pool, &bodies));
    // A lone node comes last, since it may be coupled to a great many.
    for (int32_t b = bodies.count - 1, last = n; b >= 0; b--)
        if (bodies.first[b + 1] - bodies.first[b] == 1) tree.nodes[--last] = bodies.members[bodies.first[b]];
    for (int32_t b = 0; b < bodies.count; b++) {
        int32_t size = bodies.first[b + 1] - bodies.first[b];
        if (size == 1) continue;
        search s = {graph, ordering->places, scratch, &tree, tree.count, INFINITY, 0, INFINITY};
        DAT_TRY(improve(&s, bodies.members + bodies.first[b], size));
        tree.count += size;
    }
    memcpy(ordering->fixed.nodes, tree.nodes, (size_t)n * sizeof *tree.nodes);
    record_costs(&tree, 0, n, ordering->fixed.costs);
    return DAT_OK;
}

dat_status dat_ordering_create(dat_ordering *ordering, const dat_graph *fixed, const dvec *places) {
    dat_pool *pool = &ordering->pool, scratch = {0};
    DAT_TAKE_COPY(pool, ordering->places, places, fixed->count);
    DAT_TAKE(pool, ordering->body_of, fixed->count);
    DAT_TAKE(pool, ordering->fixed.nodes, fixed->count);
    DAT_TAKE(pool, ordering->fixed.costs, fixed->count);
    DAT_TAKE(pool, ordering->latest.nodes, fixed->count);
    DAT_TAKE(pool, ordering->latest.costs, fixed->count);
    dat_status status = order_bodies(ordering, fixed, &scratch);
    dat_pool_free(&scratch);
    return status;
}

// Each part's nodes together, in the order that they have in `known`, and then those that are in no part.
static dat_status group_by_part(const int32_t *known, int32_t count, const dat_sets *parts, dat_pool *pool,
                                int32_t *order) {
    int32_t *next, last = parts->first[parts->count];
    DAT_TAKE_COPY(pool, next, parts->first, parts->count);
    for (int32_t i = 0; i < count; i++) {
        int32_t part = parts->set_of[known[i]];
        order[part >= 0 ? next[part]++ : last++] = known[i];
    }
    return DAT_OK;
}

dat_status dat_ordering_update(dat_ordering *ordering, const dat_graph *graph, const dat_sets *parts, bool is_afresh,
                               double most_per_node, dat_pool *pool, dat_elimination *out) {
    int32_t n = graph->count, free_count = parts->first[parts->count], *order, *scratch;
    const dat_known_order *known = is_afresh ? &ordering->fixed : &ordering->latest;
    float *costs = ordering->latest.costs;
    if (is_afresh) memcpy(costs, known->costs, (size_t)n * sizeof *costs);
    DAT_TAKE(pool, order, n);
    DAT_TAKE_UNSET(pool, scratch, n);
    DAT_TRY(group_by_part(known->nodes, n, parts, pool, order));
    DAT_TRY(dat_eliminate(graph, order, free_count, pool, out));
    for (int32_t p = 0; p < parts->count; p++) {
        int32_t first = parts->first[p], count = parts->first[p + 1] - first;
        double cost = dat_elimination_cost(out, first, first + count), before = 0, entries = 0;
        for (const int32_t *a = order + first; a < order + first + count; a++)
            before += costs[*a], entries += graph->first[*a + 1] - graph->first[*a];
        if (cost < 1.1 * before + 2 * MIN_FILL_COST * entries || before > most_per_node * count) continue;
        double dissect_above = 1.2 * before + 3 * DISSECTION_COST * entries;
        double dissect_below = 2 * most_per_node * count; // It saves about half.
        search s = {graph, ordering->places, scratch, out, first, cost, dissect_above, dissect_below};
        DAT_TRY(improve(&s, parts->members + first, count));
        if (s.cost < dissect_below) record_costs(out, first, first + count, costs);
    }
    memcpy(order, out->nodes, (size_t)free_count * sizeof *order);
    memcpy(ordering->latest.nodes, order, (size_t)n * sizeof *order);
    return DAT_OK;
}
