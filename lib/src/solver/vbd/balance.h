// The forces as VBD's iterations left them, and how far each body is from balancing them. What the iterations are
// slowest to mend is a body's motion as a whole, and motion that truncation cuts shows there too, as a missing force.
#ifndef DAT_SOLVER_VBD_BALANCE_H
#define DAT_SOLVER_VBD_BALANCE_H

#include "solver/solver.h"

// Of some vertices of one body. Moments are about the origin.
typedef struct {
    dvec force, torque;               // Out of balance.
    double weight, inertial, contact; // [N] sums of sizes. Weight includes loads.
    double held;                      // [N] likewise, of pins, stitches, joints and air
    double noise;                     // [N] the most of `force` that rounding explains
    double mass, second_moment;
    dvec moment;
} dat_balance_sums;

typedef struct {
    int32_t body, first, last; // Into the members.
} dat_balance_chunk;

typedef struct {
    dat_reckoning *reckonings;
    float *stiffnesses; // [N/m] by moving vertex, of those of its forces that do not cancel within its body
    vec *outer_forces;  // [N] by moving vertex, from stitches and air
    int32_t *members;   // The moving vertices, by body. A carried pin is of its carrier too.
    dat_balance_chunk *chunks;
    dat_balance_sums *sums; // By chunk.
} dat_balance_arrays;

typedef struct {
    dat_balance_arrays arrays;
    int32_t chunk_count;
    dat_balance_chunk *host_chunks;
    dat_balance_sums *host_sums;
    dat_balance_sums *of_body; // On the host.
    dat_program reckoning, summing;
} dat_balance;

// It starts as all zeros.
dat_status dat_balance_create(dat_balance *balance, dat_system *system, const dat_scene *scene,
                              const dat_layout *layout);
void dat_balance_destroy(dat_balance *balance, dat_device *device);

// As the solver's `reckon`, `find_imbalance` and `find_excess`. `reckonings` is always the same array.
dat_status dat_balance_reckon(dat_balance *balance, const dat_system *system, dat_reckoning *reckonings);
dat_status dat_balance_find_worst(dat_balance *balance, const dat_system *system, dat_imbalance *worst);
dat_status dat_balance_find_excess(dat_balance *balance, const dat_system *system, dat_excess *by_body);

#endif
