// Where a scene puts a body's mesh.
#ifndef DAT_HARNESS_SCENE_PLACEMENT_H
#define DAT_HARNESS_SCENE_PLACEMENT_H

#include "mesh/mesh.h"

// What is done to it, in this order.
typedef struct {
    double scale[3], element_size, degrees[3], translate[3];
} dat_placement;

// The last two, for a mesh that is scaled.
void dat_placement_move(const dat_placement *place, dat_mesh_data *mesh);

#endif
