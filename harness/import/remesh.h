// Even triangles on a shape, by splitting, collapsing, flipping and relaxing (Botsch and Kobbelt, 2004). Gmsh's own
// remeshing leaves tiny edges between its patches, and fails where the new surface crosses itself.
#ifndef DAT_HARNESS_IMPORT_REMESH_H
#define DAT_HARNESS_IMPORT_REMESH_H

#include "import/shape.h"

// Edges are 1 long, but shorter near a fine spot.
typedef struct {
    vec3 at;
    double size;
} dat_fine_spot;

double dat_size_at(const dat_list *fine_spots, vec3 p);

// Creases nearer to each other than `crease_gap` edges may merge. Call dat_mesh_free whatever this returns.
int dat_remesh(dat_shape *shape, const dat_list *fine_spots, double crease_gap, dat_mesh_data *mesh);

#endif
