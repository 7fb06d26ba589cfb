// The one rotation of the harness and the experiments. Scenes are built with it, so its rounding is part of their bits.
#ifndef DAT_HARNESS_ROTATION_H
#define DAT_HARNESS_ROTATION_H

#include "base/vec3.h"

typedef struct {
    vec3 axis; // Unit, or zero for no rotation.
    double cosine, sine;
} dat_rotation;

// From the axis times the angle [rad], right-handed.
static inline dat_rotation dat_rotation_of(vec3 turn) {
    const double angle = hypot(hypot(turn.x, turn.y), turn.z);
    return (dat_rotation){angle == 0 ? turn : divide(turn, angle), cos(angle), sin(angle)};
}

// About the origin, by Rodrigues' formula.
static inline vec3 dat_rotate(dat_rotation by, vec3 p) {
    if (by.sine == 0) return p; // The formula would lose the sign of a zero.
    return advance(advance(scale(by.cosine, p), by.sine, cross(by.axis, p)), (1 - by.cosine) * dot(by.axis, p),
                   by.axis);
}

static inline vec3 dat_rotate_about_z(double angle, vec3 p) {
    return dat_rotate(dat_rotation_of((vec3){0, 0, angle}), p);
}

#endif
