// Conjugate gradients, with a factor for a preconditioner.
#ifndef DAT_LINEAR_GRADIENTS_H
#define DAT_LINEAR_GRADIENTS_H

#include "linear/preconditioner.h"
#include "linear/recurrence.h"

typedef struct {
    dat_recurrence recurrence; // Its members are nodes.
    dvec *residual, *preconditioned, *direction, *image;
} dat_gradients;

dat_status dat_gradients_create(dat_gradients *gradients, dat_device *device, int32_t node_count);

// Sets the solution to the held values and zeros, and the residual to match.
void dat_gradients_launch_residual(dat_program *program, const dat_gradients *gradients, const dat_matrix *matrix,
                                   const dat_equations *equations, bool has_held);
// After that and the preconditioner's launch: takes the result of an exact one as the solution.
void dat_gradients_launch_acceptance(dat_program *program, const dat_gradients *gradients,
                                     const dat_equations *equations);
// Or begins to iterate instead.
void dat_gradients_launch_start(dat_program *program, const dat_gradients *gradients, const dat_equations *equations);
void dat_gradients_launch_iteration(dat_program *program, const dat_gradients *gradients, const dat_matrix *matrix,
                                    const dat_equations *equations, const dat_preconditioner *preconditioner);

#endif
