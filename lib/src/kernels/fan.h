// Loading a cloth vertex's triangles, a lane for each.
#ifndef DAT_KERNELS_FAN_H
#define DAT_KERNELS_FAN_H

#include "kernels/sim.h"
#include "lanes/lanes.h"

// A triangle seen from one of its vertices.
typedef struct {
    wvec to[2];
    wvec facing; // From the first end to the second.
    wvec normal; // Twice its area long.
    wfloat twice_area, per_twice_area;
} wtriangle;

DAT_FN wvec way_to(const dat_float4 *x, int32_t v, const int32_t *eight) {
    return wvec_sub(wgather_xyz(x, wload_int(eight)), wvec_splat(vec_of(x[v])));
}

DAT_FN void place_triangle(wtriangle *t, const dat_float4 *x, int32_t v, const dat_fan *fan) {
    t->to[0] = way_to(x, v, fan->ends[0]), t->to[1] = way_to(x, v, fan->ends[1]);
    t->facing = wvec_sub(t->to[1], t->to[0]), t->normal = wvec_cross(t->to[0], t->to[1]);
    t->twice_area = wsqrt(wvec_length_sq(t->normal) + DAT_TINY), t->per_twice_area = 1.0f / t->twice_area;
}

#endif
