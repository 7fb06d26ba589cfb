// Bodies that fly freely, with no strain and no spin, move as their inertia alone would have them. That needs no
// factor.
#ifndef DAT_LINEAR_FREE_FLIGHT_H
#define DAT_LINEAR_FREE_FLIGHT_H

#include "linear/recurrence.h"
#include "linear/sparse.h"

// For equations that no coupling adds to. Sets their solution to that, and a shortfall unless it is accurate.
void dat_free_flight_launch(dat_program *program, const dat_matrix *matrix, const dat_equations *equations,
                            dat_linear_control *control);

#endif
