// The energy of a tet in a step, for each volume at rest, in double: the elasticity and damping of solid_forces.h, less
// what plastic flow would release. So a solver that minimises it finds the stress that the flow at the step's end
// leaves, however long the step.
#ifndef DAT_FORCES_SOLID_TET_ENERGY_H
#define DAT_FORCES_SOLID_TET_ENERGY_H

#include "forces/potential.h"

typedef struct {
    dvec slopes[3]; // The gradients of the shape functions of corners 1 to 3, unstressed.
    double volume;
    double yield_stress; // With its hardening so far.
} dat_tet_shape;

typedef struct {
    double mu, lambda, damping, density, hardening;
} dat_tet_material;

// The columns of the deformation gradient F, as rows.
DAT_FN dmat deformation_of(const dat_tet_shape *shape, const dvec edges[3]) {
    dmat columns = dmat_isotropic(0);
    DAT_UNROLL
    for (int k = 0; k < 3; k++) columns = dmat_add_outer(columns, shape->slopes[k], edges[k]);
    return columns;
}

// Half of F^T F - I.
DAT_FN dmat strain_of(dmat columns) {
    const dvec *f = columns.rows;
    double xy = dvec_dot(f[0], f[1]) / 2, yz = dvec_dot(f[1], f[2]) / 2, zx = dvec_dot(f[2], f[0]) / 2;
    return dmat_make(dvec_make((dvec_length_sq(f[0]) - 1) / 2, xy, zx),
                     dvec_make(xy, (dvec_length_sq(f[1]) - 1) / 2, yz),
                     dvec_make(zx, yz, (dvec_length_sq(f[2]) - 1) / 2));
}

DAT_FN double trace_of(dmat m) { return m.rows[0].x + m.rows[1].y + m.rows[2].z; }

DAT_FN double size_sq_of(dmat m) {
    return dvec_length_sq(m.rows[0]) + dvec_length_sq(m.rows[1]) + dvec_length_sq(m.rows[2]);
}

DAT_FN dmat deviator_of(dmat m) { return dmat_add(m, dmat_isotropic(-trace_of(m) / 3)); }

// Von Mises' stress over mu. It is taken from the energy of distortion, which makes the flow's a potential: the root of
// 3 (tr F^T F - 3 root^2), where `root` is the cube root of J. This form keeps its digits at small strain.
DAT_FN double von_mises_of(dmat strain, double root) {
    dmat deviator = deviator_of(strain);
    double mean = 1 + trace_of(strain) * (2.0 / 3), root_sq = root * root;
    double cubes = 2 * mean * size_sq_of(deviator) - 8 * det_of(deviator.rows[0], deviator.rows[1], deviator.rows[2]);
    return 3 * sqrt(dmax(cubes, 0) / (mean * mean + (mean + root_sq) * root_sq));
}

// The stress is shear F + tension cof F + F viscous. Apart from those two's own changes with F, the Hessian is
// bulk along cof F, less `softening` along the flow, F - cof F / cube_root(j).
typedef struct {
    dmat columns, strain, viscous;
    double j, stored, energy;
    double shear, tension, bulk, softening, per_root;
} dat_tet_state;

DAT_FN void release_by_flow(dat_tet_state *state, const dat_tet_shape *shape, const dat_tet_material *m) {
    double root = cube_root(state->j), mu = m->mu;
    double stress = mu * von_mises_of(state->strain, root);
    if (!(stress > shape->yield_stress)) return;
    double excess = stress - shape->yield_stress, per_modulus = 1 / (3 * mu + m->hardening);
    double most = 3 * mu * mu * per_modulus, lost = most * excess / stress;
    state->per_root = 1 / root;
    state->stored = state->energy -= excess * excess * per_modulus / 2;
    state->shear -= lost, state->tension += lost * state->per_root;
    state->bulk -= lost * state->per_root / (3 * state->j);
    state->softening = 3 * most * mu * mu * shape->yield_stress / (stress * stress * stress);
}

// `was` is read only with damping, which is `rate` times the moduli.
DAT_FN dat_tet_state tet_state_of(const dat_tet_shape *shape, const dat_tet_material *m, const dvec edges[3],
                                  const dvec was[3], double rate) {
    dat_tet_state state;
    state.columns = deformation_of(shape, edges), state.strain = strain_of(state.columns);
    const dvec *f = state.columns.rows, *e = state.strain.rows;
    state.j = det_of(f[0], f[1], f[2]);
    dat_squeeze squeeze = squeeze_of(state.j, m->lambda + m->mu, m->lambda + m->mu);
    // tr E - (J - 1), in a form that keeps its digits at small strain.
    double trace = trace_of(state.strain), distortion = (state.j - 1) * (state.j - 1) / 2 + size_sq_of(state.strain) -
                                                        trace * trace - 4 * det_of(e[0], e[1], e[2]);
    state.energy = state.stored = m->mu * (fabs(trace) < 0.5 ? distortion : trace - (state.j - 1)) + squeeze.energy;
    state.shear = m->mu, state.tension = squeeze.slope - m->mu, state.bulk = squeeze.curvature;
    state.softening = state.per_root = 0, state.viscous = dmat_isotropic(0);
    if (shape->yield_stress <= FLT_MAX && state.j > 0) release_by_flow(&state, shape, m);
    if (rate == 0) return state;
    dmat change = dmat_add_scaled(state.strain, strain_of(deformation_of(shape, was)), -1);
    state.viscous = dmat_add_scaled(dmat_isotropic(rate * m->lambda * trace_of(change)), change, 2 * rate * m->mu);
    state.energy += rate * (m->mu * size_sq_of(change) + m->lambda / 2 * trace_of(change) * trace_of(change));
    return state;
}

#endif
