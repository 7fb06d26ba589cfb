#include "scene_file/placement.h"

#include <math.h>

void dat_placement_move(const dat_placement *place, dat_mesh_data *mesh) {
    for (int axis = 0; axis < 3; ++axis) {
        double rotation[3] = {0};
        rotation[axis] = place->degrees[axis] / 180 * M_PI;
        dat_mesh_rotate(mesh, rotation);
    }
    dat_mesh_translate(mesh, place->translate);
}
