// An inverse of the matrix, exact in each part that is cheap enough to factor, and by additive Schwarz in the others.
#ifndef DAT_LINEAR_PRECONDITIONER_H
#define DAT_LINEAR_PRECONDITIONER_H

#include "linear/coarse.h"

// The caller's, on the device.
typedef struct {
    const dvec *residual;
    dvec *result;
    uint32_t *least_pivot;
} dat_preconditioning;

typedef struct {
    dat_sets columns; // For each node, those of its copies.
    dvec *result;
} dat_copies;

// Starts as all zeros.
typedef struct {
    dat_cholesky cholesky;
    dat_copies copies;
    dat_coarse coarse;
    bool has_cuts;
    double exact_cost; // Of factoring whole the parts that are cut. It is infinite if they may never be.
    double factoring_cost, applying_cost;
} dat_preconditioner;

typedef struct {
    const dat_assembly *assembly;
    const dat_sets *parts;
    dat_ordering *ordering;
    bool is_afresh;   // As in dat_ordering_update
    bool avoids_cuts; // Unless the fill would pass its limit.
    dat_linear_limits limits;
    dat_preconditioning arrays;
} dat_preconditioner_def;

// Sets is_cut[part]. It outdates the launches that were written before.
dat_status dat_preconditioner_plan(dat_preconditioner *preconditioner, dat_device *device,
                                   const dat_preconditioner_def *def, uint8_t *is_cut);
void dat_preconditioner_destroy(dat_preconditioner *preconditioner);

void dat_preconditioner_launch_factoring(dat_program *program, const dat_preconditioner *preconditioner,
                                         const dat_matrix *matrix);
void dat_preconditioner_launch(dat_program *program, const dat_preconditioner *preconditioner);

#endif
