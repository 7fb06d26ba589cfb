// Whether a step that is solved can be trusted. The equations of a long step may have a solution that the motion has
// not.
#ifndef DAT_SOLVER_CONVERGED_REVIEW_H
#define DAT_SOLVER_CONVERGED_REVIEW_H

#include "solver/converged/newton.h"

// Of an island, and its leader has it.
typedef struct {
    double gain;    // [J] of energy in the step, beyond what the tolerance explains
    double allowed; // [J] the gain that is the integrator's own error
    double spin;    // [J] of its rigid bodies
} dat_island_energy;

typedef struct {
    dat_island_energy *islands; // By body.
} dat_review;

dat_status dat_review_create(dat_review *review, const dat_problem *problem);
// Leaves the verdict solved, and the problem ready to finish; or else makes it DAT_DOUBTFUL, to be taken in halves, or
// DAT_REBOUNDED, to be taken with no past. The step began at `start` [s].
dat_status dat_review_step(dat_review *review, dat_newton *newton, dat_problem *problem, double start,
                           dat_verdict *verdict);

#endif
