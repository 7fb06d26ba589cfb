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
    const bool *exempt; // By vertex, if there are planes: it is not simulated, so it passes through them.
} dat_planes;

DAT_FN int32_t plane_count_for(const dat_planes *planes, int64_t v) {
    return planes->count > 0 && planes->exempt[v] ? 0 : planes->count;
}

// Those that hold the vertex back.
#define FOR_EACH_PLANE(plane, planes, v)                                                             \
    for (const dat_plane *plane = (planes)->at, *plane##_end = (plane) + plane_count_for(planes, v); \
         (plane) < plane##_end; (plane)++)

DAT_FN float height_over(const dat_plane *plane, vec x) { return vec_dot(plane->normal, vec_sub(x, plane->point)); }

#endif
