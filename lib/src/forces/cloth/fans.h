// How cloth is stored: each vertex has its own copy of its triangles and hinges, which it reads straight through, a
// lane for each.
#ifndef DAT_FORCES_CLOTH_FANS_H
#define DAT_FORCES_CLOTH_FANS_H

#include "model/layout.h"

// A triangle's hinges, as one of its vertices sees them: along its edge to the first end, and between the two ends.
enum { DAT_SPOKE, DAT_RIM, DAT_FAN_HINGES };

// Eight of a vertex's triangles. A hinge that finds no room in its triangle goes with a copy, whose area is negated.
typedef struct {
    int32_t ends[2][DAT_LANES];                    // The triangle's other corners.
    int32_t wings[DAT_FAN_HINGES][DAT_LANES];      // Across each hinge; with no hinge, the triangle's own third corner.
    float cot[3][DAT_LANES];                       // Of the angles at rest: the vertex's, then the ends'.
    float area[DAT_LANES];                         // [m^2] at rest
    float slack_angles[DAT_FAN_HINGES][DAT_LANES]; // Where bending and its damping cancel in this step.
} dat_fan;

typedef struct {
    float mu, lambda, bending;
    float damping, bending_damping; // [s]; the first is of the membrane
} dat_cloth_material;

// With no cloth the arrays are null.
typedef struct {
    float per_dt;
    bool damps_bending;
    dat_cloth_material *materials; // By body.
    int32_t *fan_first;            // [soft_count + 1] into fans
    dat_fan *fans;
} dat_cloth;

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

// As dat_cloth has them, but in the layout's scratch.
dat_status dat_fans_build(const dat_layout *layout, int32_t **fan_first, dat_fan **fans);

#endif
