#ifndef DAT_HARNESS_IMPORT_READ_H
#define DAT_HARNESS_IMPORT_READ_H

#include "mesh/mesh.h"

// Reads a file of any format and checks its numbers. Seams are left as the file has them. Call dat_mesh_free whatever
// this returns.
int dat_import_read(const char *path, dat_mesh_data *mesh);
int dat_import_read_pose(const char *path, dat_mesh_data *pose); // As dat_mesh_read_pose.

#endif
