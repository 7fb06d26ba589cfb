// A sparse Cholesky factor on the device.
#ifndef DAT_LINEAR_CHOLESKY_H
#define DAT_LINEAR_CHOLESKY_H

#include "device/program.h"
#include "linear/schedule.h"
#include "math/matrix.h"

typedef struct {
    dat_panel_lists lists;
    dat_task *tasks;
    double *values; // The diagonal holds reciprocals, and what is above it zeros.
    double *sums;   // A column for each strip, for substitution.
    dvec *solution; // By column
    // The caller's.
    const dmat *blocks;
    const dvec *right_side;
    uint32_t *least_pivot; // Lowered to the bits of a float: a pivot over the matrix's diagonal there.
} dat_factor;

typedef struct {
    int32_t first;
} dat_first_task;

// Starts as all zeros. Its owner frees the pool.
typedef struct {
    dat_factor factor;
    dat_pool pool;
    dat_schedule schedule;
    int32_t column_count, *nodes; // The matrix's node for each column, on the host.
    double factoring_cost, substitution_cost;
} dat_cholesky;

// For the arguments, see dat_panels_lay_out. It outdates the launches that were written before.
dat_status dat_cholesky_plan(dat_cholesky *cholesky, dat_device *device, const dat_graph *graph,
                             const int32_t *originals, const dat_elimination *tree);

void dat_cholesky_launch_factoring(dat_program *program, const dat_cholesky *cholesky);
void dat_cholesky_launch_substitution(dat_program *program, const dat_cholesky *cholesky);

#endif
