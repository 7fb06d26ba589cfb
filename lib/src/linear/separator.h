// Finding few nodes whose removal leaves a graph in two large sides.
#ifndef DAT_LINEAR_SEPARATOR_H
#define DAT_LINEAR_SEPARATOR_H

#include "linear/graph.h"
#include "math/vec.h"

#define DAT_SEPARATOR 2 // The sides are 0 and 1.

typedef struct {
    const dat_graph *graph;
    const dvec *places; // By node, to try cuts along the axes; or null.
    bool coarsens;      // Also try a search that needs no places. It takes longer.
    int32_t *scratch;   // As for dat_graph_extract
} dat_separating;

// Sorts `nodes` into side 0, side 1 and the separator, and gives the size of each. A side may be empty.
dat_status dat_separate(const dat_separating *how, int32_t *nodes, int32_t count, int32_t sizes[3]);

#endif
