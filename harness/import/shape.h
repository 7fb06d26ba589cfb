// The surface that was given, with its creases: what remeshed vertices stay on.
#ifndef DAT_HARNESS_IMPORT_SHAPE_H
#define DAT_HARNESS_IMPORT_SHAPE_H

#include "import/surface.h"

typedef struct {
    dat_surface surface;
    int32_t *queue;     // [triangles]
    uint32_t *searched; // [triangles]: the latest search that reached each.
    uint32_t search;
} dat_shape;

// Lengths are in element sizes. Call dat_shape_free whatever this returns.
int dat_shape_build(const dat_mesh_data *mesh, const char *name, dat_shape *shape);
void dat_shape_free(dat_shape *shape);

// Moves a vertex to the point of the shape, or of a crease, that is nearest to p. It searches along the surface,
// `reach` farther from p than the vertex is, and so never jumps to the far side of a thin part.
void dat_shape_project(dat_shape *shape, dat_surface_vertex *vertex, vec3 p, bool onto_crease, double reach);

#endif
