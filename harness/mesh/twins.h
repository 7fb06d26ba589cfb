// The two sides of a double-sided polygon would be cut along different diagonals, and so cross. Cut alike, their
// triangles are repeats, which dat_mesh_mend drops.
#ifndef DAT_HARNESS_MESH_TWINS_H
#define DAT_HARNESS_MESH_TWINS_H

#include "base/list.h"
#include "mesh/mesh.h"

// Notes a polygon whose count - 2 triangles start at `first_triangle`. Returns false when out of memory.
bool dat_twins_note(dat_list *polygons, const double *positions, const int32_t *corners, int count,
                    size_t first_triangle);

// Cuts each polygon as the first with its outline is cut, and keeps its own vertices. Reorders the list.
void dat_twins_cut_alike(dat_list *polygons, dat_mesh_data *mesh);

#endif
