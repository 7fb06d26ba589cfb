// An order of elimination that greedily takes the node which seems to add least fill.
#ifndef DAT_LINEAR_MIN_FILL_H
#define DAT_LINEAR_MIN_FILL_H

#include "linear/graph.h"

// Orders the first `count` nodes. The others are taken to come later, and need no neighbours among themselves.
dat_status dat_min_fill(const dat_graph *graph, int32_t count, int32_t *order);

#endif
