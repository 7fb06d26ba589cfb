// One vertex's share of the step's equations: its force, its 3 x 3 Hessian block, and its share of the energy.
#ifndef DAT_KERNELS_BLOCK_H
#define DAT_KERNELS_BLOCK_H

#include "lanes/lanes.h"

// Summed lane by lane, in list order, and then across lanes: the same order on every back end.
typedef struct {
    wvec force;        // [N]
    wvec diagonal;     // [N/m] xx, yy, zz
    wvec off_diagonal; // [N/m] yz, zx, xy
    wfloat isotropic;  // [N/m] times the identity
    wfloat energy;     // [J]
} wblock;

DAT_FN wblock empty_block(void) {
    wvec zero = wvec_splat(vec_make(0, 0, 0));
    wblock block = {zero, zero, zero, zero.x, zero.x};
    return block;
}

// Adds the symmetric part of a b^T.
DAT_FN void add_product(wblock *block, wvec a, wvec b) {
    block->diagonal = wvec_add(block->diagonal, wvec_make(a.x * b.x, a.y * b.y, a.z * b.z));
    wvec twice = wvec_make(a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x);
    block->off_diagonal = wvec_add_scaled(block->off_diagonal, twice, wsplat(0.5f));
}

// Adds k a a^T.
DAT_FN void add_square(wblock *block, wvec a, wfloat k) {
    wvec b = wvec_scale(a, k);
    block->diagonal = wvec_add(block->diagonal, wvec_make(a.x * b.x, a.y * b.y, a.z * b.z));
    block->off_diagonal = wvec_add(block->off_diagonal, wvec_make(a.y * b.z, a.z * b.x, a.x * b.y));
}

// Solves (H + inertia I) d = force by L D L^T. The pivots are at least `inertia` in exact arithmetic; a very stiff
// contact can round that away, so they are kept above their own error.
DAT_FN vec newton_step(const wblock *block, float inertia, vec force) {
    vec h = wvec_sum(wvec_add(block->diagonal, wvec_make(block->isotropic, block->isotropic, block->isotropic)));
    vec off = wvec_sum(block->off_diagonal);
    float least = greater(inertia, 16 * DAT_ROUNDOFF * (h.x + h.y + h.z));
    float inverse_x = 1 / greater(h.x + least, least), yx = off.z * inverse_x, zx = off.y * inverse_x;
    float inverse_y = 1 / greater(h.y + least - yx * off.z, least), coupling = off.x - zx * off.z;
    float zy = coupling * inverse_y, pivot_z = greater(h.z + least - zx * off.y - zy * coupling, least);
    float force_y = force.y - yx * force.x;
    float z = (force.z - zx * force.x - zy * force_y) / pivot_z, y = force_y * inverse_y - zy * z;
    return vec_make(force.x * inverse_x - yx * y - zx * z, y, z);
}

#endif
