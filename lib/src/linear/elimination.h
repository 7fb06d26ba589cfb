// The elimination tree of a graph in some order, and the lengths of its factor's columns.
#ifndef DAT_LINEAR_ELIMINATION_H
#define DAT_LINEAR_ELIMINATION_H

#include "linear/graph.h"

// Columns are in postorder, which has the fill of the order given.
typedef struct {
    int32_t count;
    int32_t *nodes;   // By column
    int32_t *parents; // By column; -1 for a root.
    int32_t *below;   // By column: its blocks under the diagonal.
} dat_elimination;

// An empty one, with room for that many columns.
dat_status dat_elimination_take(dat_pool *pool, int64_t room, dat_elimination *out);

// Nodes that are not in `order` are left out of the graph.
dat_status dat_eliminate(const dat_graph *graph, const int32_t *order, int32_t count, dat_pool *pool,
                         dat_elimination *out);

// Costs are in products of two blocks, at the speed of the dense kernel: about 1.5 ns on one core.
static inline double dat_column_cost(double below) { return below * (0.5 * below + 16) + 60; }
double dat_elimination_cost(const dat_elimination *tree, int32_t first, int32_t last); // Of those columns

// Renumbers a forest whose parents come after their children: node i goes to places[i]. `sizes` is scratch.
void dat_postorder(const int32_t *parents, int32_t count, int32_t *sizes, int32_t *places);

#endif
