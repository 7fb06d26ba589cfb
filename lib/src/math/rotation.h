// Rotations, in double.
#ifndef DAT_MATH_ROTATION_H
#define DAT_MATH_ROTATION_H

#include "math/functions.h"

// A unit quaternion.
typedef struct {
    dvec v;
    double w;
} dat_rotation;

DAT_FN dat_rotation rotation_make(dvec v, double w) {
    dat_rotation made = {v, w};
    return made;
}

DAT_FN dat_rotation rotation_inverse(dat_rotation q) { return rotation_make(dvec_scale(q.v, -1), q.w); }

DAT_FN dvec rotated(dat_rotation q, dvec a) {
    dvec twice = dvec_scale(dvec_cross(q.v, a), 2);
    return dvec_add(dvec_add_scaled(a, twice, q.w), dvec_cross(q.v, twice));
}

// First `first`, then `then`. The result is scaled back to unit length.
DAT_FN dat_rotation rotation_after(dat_rotation then, dat_rotation first) {
    dvec v = dvec_add_scaled(dvec_add_scaled(dvec_cross(then.v, first.v), first.v, then.w), then.v, first.w);
    double w = then.w * first.w - dvec_dot(then.v, first.v), unit = 1 / sqrt(w * w + dvec_length_sq(v));
    return rotation_make(dvec_scale(v, unit), w * unit);
}

// `turn` is an axis times an angle of at most two full turns.
DAT_FN dat_rotation rotation_by(dvec turn) {
    double angle = dvec_length(turn);
    dat_turn half = turn_by(angle / 2);
    return rotation_make(dvec_scale(turn, angle > 0 ? half.sine / angle : 0), 1 - half.versine);
}

// The shortest turn from one attitude to another.
DAT_FN dvec turn_between(dat_rotation from, dat_rotation to) {
    dat_rotation q = rotation_after(to, rotation_inverse(from));
    double sine = dvec_length(q.v), angle = 4 * arctangent(sine / (1 + fabs(q.w)));
    return dvec_scale(q.v, sine > 0 ? (q.w < 0 ? -angle : angle) / sine : 0);
}

// Right-handed unit axes, from three points.
DAT_FN void axes_of(dvec origin, dvec ahead, dvec aside, dvec axes[3]) {
    axes[0] = dvec_sub(ahead, origin), axes[2] = dvec_cross(axes[0], dvec_sub(aside, origin));
    axes[1] = dvec_cross(axes[2], axes[0]);
    for (int k = 0; k < 3; k++) axes[k] = dvec_scale(axes[k], 1 / dvec_length(axes[k]));
}

// These two are for the host. The first is what a spin [rad/s] has made of any time [s].
dat_rotation dat_rotation_of_spin(dvec spin, double time);
dat_rotation dat_rotation_to_axes(const dvec axes[3]); // From the standard ones.

#endif
