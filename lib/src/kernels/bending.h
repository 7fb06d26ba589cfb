// Dihedral bending, k length (angle - rest angle)^2 / 2 for each hinge, and damping on the angle's rate.
#ifndef DAT_KERNELS_BENDING_H
#define DAT_KERNELS_BENDING_H

#include "kernels/block.h"
#include "kernels/fan.h"
#include "lanes/functions.h"

typedef struct {
    wfloat sine, cosine; // Of its angle, times one factor.
    wvec gradient;       // Of its angle, by the fan's vertex.
} whinge;

// 0 when flat. Wings never pass through each other, so it never wraps.
DAT_FN wfloat angle_of(whinge hinge) { return watan2(hinge.sine, hinge.cosine); }

// A wing turns a hinge by its move along its normal over its height; the edge's ends share the opposite.
DAT_FN whinge hinge_of(const dat_float4 *x, int32_t v, const dat_fan *fan, const wtriangle *t, int which) {
    wvec edge = which == DAT_SPOKE ? t->to[0] : t->facing, wing = way_to(x, v, fan->wings[which]);
    if (which == DAT_RIM) wing = wvec_sub(wing, t->to[0]);
    wvec normal = wvec_cross(wing, edge);
    wfloat length_sq = wvec_length_sq(edge), length = wsqrt(length_sq);
    wfloat per_normal_sq = t->per_twice_area * t->per_twice_area;
    whinge hinge;
    hinge.sine = length * wvec_dot(t->normal, wing), hinge.cosine = wvec_dot(t->normal, normal);
    if (which == DAT_RIM) {
        hinge.gradient = wvec_scale(t->normal, length * per_normal_sq);
    } else {
        wfloat per_length = 1.0f / (length + DAT_TINY);
        wfloat near = wvec_dot(t->facing, edge) * per_length, far = (wvec_dot(wing, edge) - length_sq) * per_length;
        hinge.gradient = wvec_add_scaled(wvec_scale(t->normal, near * per_normal_sq), normal,
                                         far / (wvec_length_sq(normal) + DAT_TINY));
    }
    return hinge;
}

// A group for each soft vertex. Notes the angles at the step's start, and at rest too if pass.which is set.
DAT_FN void kernel_note_angles(const dat_sim *s, dat_pass pass, int64_t v) {
    for (int32_t at = s->fan_first[v]; at < s->fan_first[v + 1]; at++) {
        wtriangle triangle;
        place_triangle(&triangle, s->x, (int32_t)v, &s->fans[at]);
        DAT_UNROLL
        for (int which = 0; which < DAT_FAN_HINGES; which++) {
            wfloat angle = angle_of(hinge_of(s->x, (int32_t)v, &s->fans[at], &triangle, which));
            if (s->damps_bending) wstore(s->start_angles[at].at[which], angle);
            if (pass.which) wstore(s->fans[at].rest_angles[which], angle);
        }
    }
}

// Of fan number `at`.
DAT_FN void add_bending(wblock *block, wenergy *energy, const dat_sim *s, int32_t at, int which, wfloat angle,
                        wvec gradient, const dat_material *material) {
    float damping = material->bending_damping * s->per_dt;
    wfloat stiffness = wload(s->fans[at].lengths[which]) * material->bending;
    wfloat bend = angle - wload(s->fans[at].rest_angles[which]), strain = bend;
    if (damping > 0) strain = wfma(angle - wload(s->start_angles[at].at[which]), wsplat(damping), bend);
    block->force = wvec_add_scaled(block->force, gradient, -stiffness * strain);
    add_square(block, gradient, stiffness * (1 + damping));
    energy->stored += 0.125f * stiffness * bend * bend;
}

#endif
