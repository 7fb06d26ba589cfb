#ifndef DAT_HARNESS_MESH_CHECK_H
#define DAT_HARNESS_MESH_CHECK_H

#include "mesh/mesh.h"

// Refuses a mesh that is empty, or has a vertex that is not finite or a corner that is not a vertex.
int dat_mesh_check_numbers(const dat_mesh_data *mesh, const char *name);
int dat_mesh_check_pose_numbers(const dat_mesh_data *mesh, const char *name); // It may have only vertices.

// After dat_mesh_check_numbers: refuses what the library would refuse in a body of this type, whatever the mesh's
// units. A solid's triangles become its boundary.
int dat_mesh_check_as(dat_mesh_data *mesh, dat_body_type type, const char *name);

// For a mesh with tets, after dat_mesh_check_numbers: checks them as a solid. Refuses a triangle that is not one of
// their faces, since the boundary takes its place.
int dat_mesh_take_tets(dat_mesh_data *mesh, const char *name);

// For a reader that has left some out. Says nothing if both counts are 0.
void dat_warn_of_lines_and_points(const char *name, size_t line_count, size_t point_count);

#endif
