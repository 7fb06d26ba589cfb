// Nothing pops: bodies that start within their radius keep the gap that they have.
#ifndef DAT_SOLVER_CONVERGED_START_GAPS_H
#define DAT_SOLVER_CONVERGED_START_GAPS_H

#include "solver/converged/problem.h"

// Gives the surfaces their own radii, from a problem that is evaluated at the start.
dat_status dat_keep_start_gaps(dat_problem *problem, dat_pool *scratch);

#endif
