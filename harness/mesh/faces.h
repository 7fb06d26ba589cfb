// Drops a surface's triangles that cannot be simulated, and lose nothing: those with no area, and repeats.
#ifndef DAT_HARNESS_MESH_FACES_H
#define DAT_HARNESS_MESH_FACES_H

#include "mesh/mesh.h"

#include <stddef.h>

typedef struct {
    size_t flat, repeated;
} dat_dropped_faces;

// After dat_mesh_check_numbers: welds the seams, then drops both kinds. Vertices keep their numbers, and the other
// triangles their order. Refuses a mesh that has no area at all.
int dat_mesh_mend(dat_mesh_data *mesh, const char *name, dat_dropped_faces *dropped);
// The same, but the seams stay as they are.
int dat_mesh_drop_faces(dat_mesh_data *mesh, const char *name, dat_dropped_faces *dropped);

// Says nothing if both counts are 0.
void dat_warn_of_dropped_faces(const char *name, dat_dropped_faces dropped);

// For a mended mesh that has been moved since: drops the slivers that floats now flatten, with a warning.
int dat_mesh_mend_in_place(dat_mesh_data *mesh, const char *name);

#endif
