// Solving with a positive definite 3 x 3 matrix.
#ifndef DAT_MATH_FACTOR_H
#define DAT_MATH_FACTOR_H

#include "math/vec.h"

// A positive definite 3 x 3 matrix as L D L^T.
typedef struct {
    vec inverse_pivots;
    float yx, zx, zy;
} dat_factor;

// Factors the matrix plus inertia I. The pivots are at least `inertia` in exact arithmetic; a very stiff contact can
// round that away, so they are kept above their own error.
DAT_FN dat_factor factor_of(vec diagonal, vec off, float inertia) {
    float least = greater(inertia, 16 * DAT_ROUNDOFF * (diagonal.x + diagonal.y + diagonal.z));
    dat_factor f;
    f.inverse_pivots.x = least <= FLT_MAX ? 1 / greater(diagonal.x + least, least) : NAN; // 0 would hide the overflow.
    f.yx = off.z * f.inverse_pivots.x, f.zx = off.y * f.inverse_pivots.x;
    f.inverse_pivots.y = 1 / greater(diagonal.y + least - f.yx * off.z, least);
    float coupling = off.x - f.zx * off.z;
    f.zy = coupling * f.inverse_pivots.y;
    f.inverse_pivots.z = 1 / greater(diagonal.z + least - f.zx * off.y - f.zy * coupling, least);
    return f;
}

DAT_FN dat_factor identity_factor(void) {
    dat_factor identity = {{1, 1, 1}, 0, 0, 0};
    return identity;
}

DAT_FN vec solve_with(const dat_factor *f, vec b) {
    float b_y = b.y - f->yx * b.x;
    float z = (b.z - f->zx * b.x - f->zy * b_y) * f->inverse_pivots.z, y = b_y * f->inverse_pivots.y - f->zy * z;
    return vec_make(b.x * f->inverse_pivots.x - f->yx * y - f->zx * z, y, z);
}

#endif
