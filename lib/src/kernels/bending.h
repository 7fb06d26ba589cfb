// Dihedral bending, k length (angle - rest angle)^2 / 2 for each hinge, and damping on the angle's rate.
#ifndef DAT_KERNELS_BENDING_H
#define DAT_KERNELS_BENDING_H

#include "kernels/block.h"
#include "kernels/stencil.h"
#include "lanes/functions.h"

typedef struct {
    wvec normal[2];
    wfloat length;
    wfloat angle; // 0 when flat. Wings never pass through each other, so it never wraps.
} whinge;

DAT_FN whinge hinge_of(const wpoints *p) {
    whinge hinge;
    hinge.normal[0] = wvec_cross(p->to[1], p->to[2]);
    hinge.normal[1] = wvec_cross(p->to[3], p->to[1]);
    hinge.length = wsqrt(wvec_length_sq(p->to[1]));
    hinge.angle =
        watan2(hinge.length * wvec_dot(hinge.normal[0], p->to[3]), wvec_dot(hinge.normal[0], hinge.normal[1]));
    return hinge;
}

// A group for each eight hinges. Notes the angle at the step's start, and at rest too if pass.which is set.
DAT_FN void kernel_note_angles(const dat_sim *s, dat_pass pass, int64_t group) {
    int64_t first = group * DAT_LANES, remaining = s->hinge_count - first;
    wpoints points = gather_points(s->x, wgather_corners(s->hinges.corners + first, wcount_up(remaining)));
    wfloat angle = hinge_of(&points).angle;
    FOR_EACH_LANE(lane, wfilled(remaining)) {
        s->hinges.data[first + lane].z = LANE(angle, lane);
        if (pass.which) s->hinges.data[first + lane].y = LANE(angle, lane);
    }
}

DAT_FN void add_bending(wblock *block, const dat_sim *s, int32_t v, const dat_material *material) {
    float damping = material->bending_damping * s->per_dt;
    FOR_EACH_GROUP_OF_ITEMS(at, &s->hinges, v) {
        witems items = load_items(&s->hinges, v, at);
        wpoints p = gather_points(s->x, wgather_corners(s->hinges.corners, items.element));
        wrow rest = wgather(s->hinges.data, items.element);
        whinge hinge = hinge_of(&p);

        // A wing turns the hinge by its move along its normal over its height; the edge's ends share the opposite.
        wvec gradient = p.to[0];
        wfloat per_length_sq = 1.0f / (wvec_length_sq(p.to[1]) + DAT_TINY);
        DAT_UNROLL
        for (int wing = 0; wing < 2; wing++) {
            wfloat along = wvec_dot(p.to[2 + wing], p.to[1]) * per_length_sq;
            wfloat share = pick_corner(items.corner, along - 1.0f, -along, wsplat(wing ? 0 : 1), wsplat(wing ? 1 : 0));
            gradient = wvec_add_scaled(gradient, hinge.normal[wing],
                                       share * hinge.length / (wvec_length_sq(hinge.normal[wing]) + DAT_TINY));
        }
        wfloat stiffness = wkeep(items.filled, rest.at[0] * material->bending), bend = hinge.angle - rest.at[1];
        wfloat torque = stiffness * (bend + (hinge.angle - rest.at[2]) * damping);
        block->force = wvec_add_scaled(block->force, gradient, -torque);
        add_square(block, gradient, stiffness * (1 + damping));
        block->energy += 0.125f * stiffness * bend * bend;
    }
}

#endif
