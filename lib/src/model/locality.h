// An order in which things that start near each other come together, so that a kernel meets a vertex's partners while
// they are in the cache.
#ifndef DAT_MODEL_LOCALITY_H
#define DAT_MODEL_LOCALITY_H

#include "model/topology.h"

// Fills `order` with the numbers up to `count`, by where those places of `vertices` are at rest.
dat_status dat_order_by_place(dat_pool *pool, const dat_topology *topology, const int32_t *vertices, int32_t count,
                              int32_t *order);

#endif
