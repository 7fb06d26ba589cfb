// Solving a symmetric positive definite system of 3 x 3 blocks on a device, in double. It knows no physics. The matrix
// is the sum of a part whose pattern never changes, and of couplings that come and go. The solution owes nothing to the
// back end, the threads, the capacities of arrays, or anything before the last dat_linear_forget.
#ifndef DAT_LINEAR_LINEAR_H
#define DAT_LINEAR_LINEAR_H

#include "device/buffer.h"
#include "math/matrix.h"

#define DAT_COUPLING_NODES 5

// It adds J^T stiffness J, where J x is the sum over its nodes of weight x[node] + x[node] cross arm.
typedef struct {
    dmat stiffness; // Symmetric, and positive semidefinite.
    double weights[DAT_COUPLING_NODES];
    dvec arms[DAT_COUPLING_NODES];
} dat_coupling;

typedef struct {
    int32_t at[DAT_COUPLING_NODES]; // All different. The unused come last, as -1; all may be.
} dat_coupled_nodes;

// The caller sizes this with fit_buffer, and fills it.
typedef struct {
    dat_buffer buffer;
    dat_coupled_nodes *nodes;
    dat_coupling *at;
} dat_couplings;

// The caller fills all but `solution` before each solve, which leaves them as they are.
typedef struct {
    int32_t node_count;
    int64_t block_count;
    dmat *blocks; // The diagonal, by node; then the block at row a and column b of each link.
    dvec *right_side, *solution;
    uint8_t *held; // By node: its solution is its right side, and its equation is left out.
} dat_equations;

// On the host.
typedef struct {
    int32_t node_count;
    int64_t link_count;
    const dat_couple *links; // With a < b, ascending, and none twice.
    const dvec *places;      // Of each node at rest, to guide the ordering.
} dat_pattern;

typedef struct {
    dat_equations equations;
    dat_couplings couplings;
    struct dat_linear_work *work;
} dat_linear;

// It starts as all zeros, and must stay where it is. Whatever happens, the caller destroys it.
dat_status dat_linear_create(dat_linear *linear, dat_device *device, const dat_pattern *pattern);
void dat_linear_destroy(dat_linear *linear, dat_device *device);

// Lets go of what earlier solves have left for later ones.
void dat_linear_forget(dat_linear *linear);

typedef struct {
    int32_t iterations, factorings;
    bool is_accurate; // If not, the solution is still a direction of descent.
} dat_linear_report;

// `accuracy` bounds the error of the solution over its size, both in the matrix's norm, in each connected part.
// Adds its times to stage_ms.
dat_status dat_linear_solve(dat_linear *linear, double accuracy, double *stage_ms, dat_linear_report *report);

#endif
