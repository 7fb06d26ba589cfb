// Solving a symmetric positive definite system of 3 x 3 blocks on a device, in double. It knows no physics. The matrix
// is the sum of a part whose pattern never changes, and of couplings that come and go. The solution owes nothing to the
// back end, the threads, the capacities of arrays, or anything before the last dat_linear_forget.
#ifndef DAT_LINEAR_LINEAR_H
#define DAT_LINEAR_LINEAR_H

#include "linear/sparse.h"

typedef struct {
    dat_equations equations;
    dat_couplings couplings;
    dat_linear_limits limits; // Set at creation, and free to change until the first solve.
    struct dat_linear_work *work;
} dat_linear;

// It starts as all zeros, and must stay where it is. Whatever happens, the caller destroys it.
dat_status dat_linear_create(dat_linear *linear, dat_device *device, const dat_pattern *pattern);
void dat_linear_destroy(dat_linear *linear, dat_device *device);

// Lets go of what earlier solves have left for later ones.
void dat_linear_forget(dat_linear *linear);

typedef struct {
    int32_t iterations, factorings; // A factor that is exact needs no iterations.
    bool is_relaxed;
    double longest;   // If so: of a node's solution.
    bool is_accurate; // If not, the solution is still a direction of descent, unless it is not finite.
} dat_linear_report;

// Each bounds the error of the solution over its size, both in the matrix's norm, in each connected part. For a part
// that is solved by iterations that is an estimate.
typedef struct {
    double factored, relaxed; // The second holds where no factor is used, and so each digit costs as much as the first.
} dat_accuracy;

// Adds its times to stage_ms, unless that is null.
dat_status dat_linear_solve(dat_linear *linear, dat_accuracy accuracy, double *stage_ms, dat_linear_report *report);
// After a solve or a refinement that was relaxed, and with new stiffnesses in the same couplings: adds to the solution
// the answer to what it has left of the right side, plus J^T force of each coupling. The accuracy is over the root of
// the sum of the parts' energies. Unless the report says that it was relaxed, it adds nothing.
dat_status dat_linear_refine(dat_linear *linear, double accuracy, double *stage_ms, dat_linear_report *report);

// The whole matrix of the last solve. The struct stays where it is. Its blocks hold once the second has run.
const dat_matrix *dat_linear_matrix(const dat_linear *linear);
void dat_linear_launch_summing(dat_program *program, const dat_linear *linear);
// For a caller that has no couplings and never solves: the equations' own blocks, as a matrix.
dat_status dat_linear_view_blocks(dat_linear *linear, dat_matrix *matrix);

#endif
