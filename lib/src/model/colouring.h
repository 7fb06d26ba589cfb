// Greedy colouring, in time proportional to the mesh.
#ifndef DAT_MODEL_COLOURING_H
#define DAT_MODEL_COLOURING_H

#include "model/topology.h"

// Colours the soft vertices from 0 so that no triangle, hinge or tet has two of one colour; the others get -1.
dat_status dat_colour_vertices(dat_pool *pool, const dat_topology *topology, int32_t *colours, int32_t *colour_count);

#endif
