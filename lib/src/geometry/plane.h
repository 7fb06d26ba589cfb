// Planes that bound half-spaces.
#ifndef DAT_GEOMETRY_PLANE_H
#define DAT_GEOMETRY_PLANE_H

#include "math/vec.h"

typedef struct {
    vec point, normal;
    int32_t body;
} dat_plane;

typedef struct {
    int32_t count;
    dat_plane *at;
} dat_planes;

DAT_FN float height_over(const dat_plane *plane, vec x) { return vec_dot(plane->normal, vec_sub(x, plane->point)); }

#endif
