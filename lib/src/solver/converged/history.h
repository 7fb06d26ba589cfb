// What the converged solver remembers beyond the system's floats, as bytes of a snapshot: a header, then in the scene's
// order each vertex's position and velocity in double, and then, with BDF2, each vertex's past and two for each rigid
// body.
#ifndef DAT_SOLVER_CONVERGED_HISTORY_H
#define DAT_SOLVER_CONVERGED_HISTORY_H

#include "solver/converged/problem.h"

size_t dat_history_size(const dat_problem *problem);
// `has_past` is whether the last step was a whole one, which BDF2 can build on.
dat_status dat_history_save(const dat_problem *problem, bool has_past, void *history);
// Refuses positions and velocities that do not round to the system's.
dat_status dat_history_check(const dat_problem *problem, const void *history);
dat_status dat_history_load(const dat_problem *problem, const void *history, bool *has_past);

#endif
