// Projected Newton on one step's incremental potential, until every body is within the tolerance.
#ifndef DAT_SOLVER_CONVERGED_NEWTON_H
#define DAT_SOLVER_CONVERGED_NEWTON_H

#include "solver/converged/driving.h"

// Of the coordinates: no move need be known more closely.
#define DAT_FINEST_MOVE 1e-12

typedef struct {
    double longest;              // [m] of its last Newton step
    double longest_part;         // [m] of the solves whose sum that is
    double before;               // [m] the same, for the next iteration
    double debt;                 // [J] its part in how far its island's energy is over the least so far
    double climb;                // [m] its island's last move, if the energy did not fall enough
    int32_t in_debt;             // For how many iterations.
    int32_t probation, sentence; // The iterations for which it must still descend, and those of the last such time.
    double fresh;                // [J] that new contacts took on in its last move
    double stored;               // [J] when the step began
    bool was_driven;             // In this step.
} dat_body_progress;

// Why a step was not solved.
typedef enum {
    DAT_SOLVED,
    DAT_UNBALANCED,
    DAT_UNSETTLED,
    DAT_UNGRIPPED,
    DAT_UNARRIVED,
    DAT_JAMMED,
    DAT_DOUBTFUL,
    DAT_REBOUNDED,
    DAT_OVERFLOWED
} dat_shortfall;

typedef struct {
    dat_shortfall shortfall;
    int32_t body;
    double excess; // How many times the tolerance.
} dat_verdict;

typedef struct {
    dat_line_search search;
    dat_driving driving;
    dat_body_progress *progress; // By body, like the sums.
    dat_equilibrium_sum *sums;
    double *island_debts;
    bool holds_friction;
    double longest;     // Of the bodies' last moves, over what the tolerance allows
    double tightest;    // [m] the least that it allows any
    double loosest;     // [m] and the most
    bool was_shortened; // The last move, by the line search
    // Of the last linear solve:
    bool was_relaxed;
    double roughness; // Its accuracy over the usual one
} dat_newton;

dat_status dat_newton_create(dat_newton *newton, const dat_problem *problem);
void dat_newton_destroy(dat_newton *newton);

// From a problem that has begun. It leaves that evaluated at its last iterate, and adds to *solves.
dat_status dat_newton_solve(dat_newton *newton, dat_problem *problem, int32_t most_iterations, int64_t *solves,
                            dat_verdict *verdict);

// After a step is solved: whether it held friction's loads, and those are far from the true ones.
dat_status dat_newton_check_held(dat_newton *newton, dat_problem *problem, bool *is_far_off);

#endif
