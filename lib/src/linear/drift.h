// How far the matrix has moved since it was factored, judged by its diagonal blocks. A change to a sum of positive
// semidefinite terms shows there.
#ifndef DAT_LINEAR_DRIFT_H
#define DAT_LINEAR_DRIFT_H

#include "linear/assembly.h"

typedef struct {
    dmat *factored; // By node
    uint32_t *most; // Raised to the bits of a float: a block's change, in the norm of what it was.
} dat_drift;

void dat_drift_launch_record(dat_program *program, const dat_drift *drift, const dat_matrix *matrix,
                             const dat_equations *equations);
void dat_drift_launch_measure(dat_program *program, const dat_drift *drift, const dat_matrix *matrix,
                              const dat_equations *equations);

#endif
