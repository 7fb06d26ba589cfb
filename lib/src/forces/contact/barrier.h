// The contact law of the converged solver, in double: a barrier, and Coulomb friction that sticks.
#ifndef DAT_FORCES_CONTACT_BARRIER_H
#define DAT_FORCES_CONTACT_BARRIER_H

#include "math/packs.h"
#include "math/precise.h"

// It begins at the radius as a spring, and then pushes as the inverse fourth power of the gap. So one stiffness serves
// loads a million times apart, and need never change, which would change the energy.
typedef struct {
    double radius, stiffness; // [m], [N/m]
    double thickness;         // [m] of the rods in it, which is no part of the gap
} dat_barrier;

typedef struct {
    pdouble radius, stiffness, thickness;
} pbarrier;

DAT_FN pbarrier pbarrier_splat(dat_barrier barrier) {
    pbarrier made = {psplat(barrier.radius), psplat(barrier.stiffness), psplat(barrier.thickness)};
    return made;
}

DAT_FN dat_barrier barrier_at(pbarrier barrier, int place) {
    dat_barrier own = {pat(barrier.radius, place), pat(barrier.stiffness, place), pat(barrier.thickness, place)};
    return own;
}

// Of the radius. The guarantee is for centre lines, so a caller may put rods within their thickness. Below this gap the
// push on them grows no more.
#define DAT_HARDEST_GAP (1.0 / 256)

DAT_FN pdouble hardest_gap(pbarrier barrier, pdouble gap) {
    return pchoose(barrier.thickness > 0, pmax(gap, DAT_HARDEST_GAP * barrier.radius), gap);
}

// These two are for a gap within the radius.
DAT_FN pdouble barrier_push(pbarrier barrier, pdouble gap) {
    gap = hardest_gap(barrier, gap);
    pdouble ratio = barrier.radius / gap;
    return barrier.stiffness / 4 * (barrier.radius - gap) * ratio * (ratio + 1) * (ratio * ratio + 1);
}

DAT_FN pdouble barrier_energy(pbarrier barrier, pdouble gap) {
    pdouble hardest = hardest_gap(barrier, gap), ratio = barrier.radius / hardest, depth = barrier.radius - hardest;
    pdouble energy = barrier.stiffness * (1.0 / 12) * depth * depth * ratio * (ratio * ratio + 2 * ratio + 3);
    if (!pballot(hardest > gap)) return energy;
    return pchoose(hardest > gap, energy + barrier_push(barrier, gap) * (hardest - gap), energy);
}

// The slope of the push from this gap to the one at which it is `expected`. If that is the push in the end, one Newton
// step gets there; the tangent would take a dozen to climb out of so steep a barrier.
DAT_FN pdouble barrier_secant(pbarrier barrier, pdouble gap, pdouble expected) {
    pdouble hardest = hardest_gap(barrier, gap);
    pdouble a = barrier.radius / hardest, b = psqrt(psqrt(1 + 4 * expected / (barrier.stiffness * barrier.radius)));
    pdouble slope = barrier.stiffness / 4 * a * b * (a + b) * (a * a + b * b);
    if (!pballot(hardest > gap)) return slope;
    pdouble way = pmax(barrier.radius / b - hardest, hardest);
    return pchoose(hardest > gap, slope * way / (way + hardest - gap), slope);
}

// Friction's energy over its full force. Up to a slip of `stick` it is a spring.
DAT_FN pdouble friction_energy(pvec slip, pdouble stick) {
    pdouble length = pvec_length(slip);
    return pchoose(length < stick, length * length / (2 * stick), length - stick / 2);
}

// The gradient of that: where friction grips, as a share of its full force.
DAT_FN pvec friction_grip(pvec slip, pdouble stick) { return pvec_scale(slip, 1 / pmax(pvec_length(slip), stick)); }

// The change of the grip with the slip. It is the true one if the grip that the last iteration `expected` is the
// slip's own, and otherwise stiffer along the slip, which lets a contact that should stick find its spring
// (Hintermueller and Stadler 2006).
DAT_FN pmat friction_slope(pvec normal, pvec slip, pdouble stick, pvec expected) {
    pdouble length = pvec_length(slip), per_length = 1 / pmax(length, stick);
    pmat slope = pmat_outer(normal, pvec_scale(normal, -per_length));
    slope.rows[0].x += per_length, slope.rows[1].y += per_length, slope.rows[2].z += per_length;
    pvec along = pvec_scale(slip, pkeep(length >= stick, -per_length * per_length / 2));
    return pmat_add_outer(pmat_add_outer(slope, expected, along), along, expected);
}

#endif
