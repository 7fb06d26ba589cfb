// Meshes from one regular lattice: a block of tets, its surface, or a sheet.
#ifndef DAT_VALIDATION_SHAPE_H
#define DAT_VALIDATION_SHAPE_H

#include "base/vec3.h"
#include "dat/scene.h"

// Where a point of the unit cube about the origin goes.
typedef vec3 dat_warp(const void *context, vec3 p);

// The unit cube about the origin is warped, scaled, turned and moved, in that order. Vertex (i, j, k) of a solid or
// cloth is number (i * (cells[1] + 1) + j) * (cells[2] + 1) + k, so those of one i, a section, are consecutive.
typedef struct {
    int32_t cells[3]; // Cloth has 0 along z.
    vec3 size;        // [m]
    vec3 center;      // [m]
    vec3 turn;        // The axis times the angle [rad].
    dat_warp *warp;   // Or NULL.
    const void *context;
} dat_shape;

dat_warp dat_warp_to_ball, dat_warp_to_rod; // Of diameter 1; the rod lies along x.

static inline int32_t dat_shape_section_size(const dat_shape *shape) {
    return (shape->cells[1] + 1) * (shape->cells[2] + 1);
}

// Adds `def` with the mesh that its type needs.
dat_status dat_shape_add(const dat_shape *shape, dat_body_def def, dat_scene *scene);

#endif
