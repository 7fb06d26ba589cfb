// Patches: a few joined triangles each, which own the vertices and edges that they meet first.
#ifndef DAT_MODEL_PARTITION_H
#define DAT_MODEL_PARTITION_H

#include "model/topology.h"

#define DAT_PATCH_TRIANGLES 8
#define DAT_PATCH_VERTICES 8
#define DAT_EDGE_GROUPS 2
#define DAT_PATCH_EDGES (DAT_EDGE_GROUPS * DAT_LANES)

// Triangles in patch order, moving bodies first.
typedef struct {
    int32_t patch_count, moving_patch_count;
    int32_t *patch_first; // [patch_count + 1] into triangles
    int32_t *triangles;
    uint8_t *owned; // By given triangle: a bit for each corner that it owns, then for each edge that faces one.
} dat_partition;

// Splits the triangles into compact patches within the sizes above.
dat_status dat_partition_build(dat_pool *pool, const dat_topology *topology, dat_partition *partition);

#endif
