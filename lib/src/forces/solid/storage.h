// How the tets of solids are stored.
#ifndef DAT_FORCES_SOLID_STORAGE_H
#define DAT_FORCES_SOLID_STORAGE_H

#include "model/tets.h"

typedef struct {
    float metric[6];      // The inverse Gram matrix of its unstressed edges from corner 0: 11, 22, 33, 23, 31, 12.
    float volume;         // [m^3] at rest
    float plastic_strain; // Equivalent
} dat_tet;

// Whether its metric is positive definite, and has the determinant that its volume calls for.
DAT_FN bool is_sound_tet(const dat_tet *tet) {
    const float *m = tet->metric;
    dvec rows[3] = {dvec_make(m[0], m[5], m[4]), dvec_make(m[5], m[1], m[3]), dvec_make(m[4], m[3], m[2])};
    dvec cofactors = dvec_cross(rows[0], rows[1]);
    return m[0] > 0 && cofactors.z > 0 &&
           fabs(dvec_dot(cofactors, rows[2]) * 36 * tet->volume * tet->volume - 1) <= 1e-3;
}

// For a dat_tet_group. Its unused places have zeros.
typedef struct {
    float weights[3][DAT_LANES]; // [m] of the edges to the others
    float per_det[DAT_LANES];    // [1/m^3] one over six times the rest volume
} dat_near_weights;

// Of the edges that face the others. Only damping and energy read them.
typedef struct {
    float weights[3][DAT_LANES];
} dat_far_weights;

typedef struct {
    float mu, lambda, damping, yield_stress, hardening;
} dat_solid_material;

// With no tets the arrays are null.
typedef struct {
    dat_tets tets; // The model's.
    float per_dt;
    bool can_yield;
    dat_solid_material *materials;  // By body.
    dat_tet *states;                // By tet.
    dat_int4 *slots;                // For each corner of each tet: DAT_LANES * its group + its lane.
    dat_near_weights *near_weights; // By group.
    dat_far_weights *far_weights;
} dat_solid;

#endif
