// One vertex's share of the step's equations: its force, its 3 x 3 Hessian block, and its share of the energy.
#ifndef DAT_KERNELS_BLOCK_H
#define DAT_KERNELS_BLOCK_H

#include "kernels/sim.h"
#include "lanes/lanes.h"

// Summed lane by lane, in list order, and then across lanes: the same order on every back end.
typedef struct {
    wvec force;        // [N]
    wvec diagonal;     // [N/m] xx, yy, zz
    wvec off_diagonal; // [N/m] yz, zx, xy
    wfloat isotropic;  // [N/m] times the identity
} wblock;

typedef struct {
    wfloat stored;        // [J]
    wfloat friction_work; // [J] in this step
} wenergy;

// Up to DAT_BATCH vertices in a row, whose groups are taken through each stage together.
typedef struct {
    const dat_sim *s;
    dat_pass pass;
    int32_t first, count;
    wblock *blocks;  // One for each.
    wenergy *energy; // Of them all.
} dat_tile;

DAT_FN void clear_tile(dat_tile tile) {
    wvec zero = wvec_splat(vec_make(0, 0, 0));
    tile.energy->stored = tile.energy->friction_work = zero.x;
    for (wblock *block = tile.blocks; block < tile.blocks + tile.count; block++)
        block->force = zero, block->diagonal = zero, block->off_diagonal = zero, block->isotropic = zero.x;
}

DAT_FN dat_tile tile_of_one(const dat_sim *s, dat_pass pass, int32_t v, wblock *block, wenergy *energy) {
    dat_tile tile = {s, pass, v, 1, block, energy};
    clear_tile(tile);
    return tile;
}

// Adds the symmetric part of a b^T.
DAT_FN void add_product(wblock *block, wvec a, wvec b) {
    block->diagonal = wvec_add(block->diagonal, wvec_make(a.x * b.x, a.y * b.y, a.z * b.z));
    wvec twice = wvec_make(a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x);
    block->off_diagonal = wvec_add_scaled(block->off_diagonal, twice, wsplat(0.5f));
}

// Adds k a a^T.
DAT_FN void add_square(wblock *block, wvec a, wfloat k) {
    wvec b = wvec_scale(a, k), *on = &block->diagonal, *off = &block->off_diagonal;
    *on = wvec_make(wfma(a.x, b.x, on->x), wfma(a.y, b.y, on->y), wfma(a.z, b.z, on->z));
    *off = wvec_make(wfma(a.y, b.z, off->x), wfma(a.z, b.x, off->y), wfma(a.x, b.y, off->z));
}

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

DAT_FN dat_factor factor_block(const wblock *block, float inertia) {
    wvec isotropic = wvec_make(block->isotropic, block->isotropic, block->isotropic);
    return factor_of(wvec_sum(wvec_add(block->diagonal, isotropic)), wvec_sum(block->off_diagonal), inertia);
}

DAT_FN vec solve_with(const dat_factor *f, vec b) {
    float b_y = b.y - f->yx * b.x;
    float z = (b.z - f->zx * b.x - f->zy * b_y) * f->inverse_pivots.z, y = b_y * f->inverse_pivots.y - f->zy * z;
    return vec_make(b.x * f->inverse_pivots.x - f->yx * y - f->zx * z, y, z);
}

#endif
