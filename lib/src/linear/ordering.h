// Choosing the order of elimination, for each connected part by itself. A better order is sought only where it may
// save more than the search costs.
#ifndef DAT_LINEAR_ORDERING_H
#define DAT_LINEAR_ORDERING_H

#include "linear/elimination.h"
#include "math/vec.h"

typedef struct {
    int32_t *nodes; // All of them
    float *costs;   // By node: of its column, when its part was last ordered.
} dat_known_order;

// Starts as all zeros. Its owner frees the pool.
typedef struct {
    dat_pool pool;
    dvec *places;
    int32_t *body_of; // The connected parts of the fixed graph
    dat_known_order fixed, latest;
} dat_ordering;

dat_status dat_ordering_create(dat_ordering *ordering, const dat_graph *fixed, const dvec *places);

// Starts from the fixed graph's order, or else from the latest. The tree has the parts in turn, so that their columns
// are where their members are. It spends little on a part that will cost more than `most_per_node` in any order.
dat_status dat_ordering_update(dat_ordering *ordering, const dat_graph *graph, const dat_sets *parts, bool is_afresh,
                               double most_per_node, dat_pool *pool, dat_elimination *out);

// Appends to `out` the tree of a good order for the graph among `nodes`. With `dissects` it takes five times as long.
// `scratch` is as for dat_graph_extract.
dat_status dat_order_nodes(const dat_graph *graph, const int32_t *nodes, int32_t count, bool dissects, int32_t *scratch,
                           dat_elimination *out);

#endif
