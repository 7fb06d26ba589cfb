// Other places for a mesh's vertices: a frame of its animation, or its rest shape.
#ifndef DAT_HARNESS_MESH_POSE_H
#define DAT_HARNESS_MESH_POSE_H

#include "mesh/mesh.h"

// As dat_mesh_read_pose. It refuses a file that has another count of vertices than `mesh`, or whose faces show that it
// has them in another order. Errors call the mesh `name`.
int dat_pose_load(const char *path, const dat_mesh_data *mesh, const char *name, dat_mesh_data *pose);

// The first vertex from `first` on that the pose has apart from the one that it is `welded_to`, by more than rounding;
// or -1.
int32_t dat_pose_find_open_seam(const dat_mesh_data *pose, const int32_t *welded_to, double rounding, int32_t first);
double dat_pose_rounding(const dat_mesh_data *pose); // A length, in the pose's units.

#endif
