// Projected Newton on one step's incremental potential, until every body is within the tolerance.
#ifndef DAT_SOLVER_CONVERGED_NEWTON_H
#define DAT_SOLVER_CONVERGED_NEWTON_H

#include "solver/converged/line_search.h"

// Where a body's script stands in this step.
typedef enum {
    DAT_SCRIPT_DRIVES,
    DAT_SCRIPT_WAITS,   // For what is in its way to give.
    DAT_SCRIPT_RETRIES, // Now that that has given all that it will.
    DAT_SCRIPT_RESTS    // It has arrived, or cannot.
} dat_script_state;

typedef struct {
    dat_script_state script;
    int32_t retries;
    double longest;              // [m] of its last Newton step
    double before;               // [m] the same, for the next iteration
    double debt;                 // [J] its part in how far its island's energy is over the least so far
    double climb;                // [m] its island's last move, if the energy did not fall enough
    int32_t in_debt;             // For how many iterations.
    int32_t probation, sentence; // The iterations for which it must still descend, and those of the last such time.
    double fresh;                // [J] that new contacts took on in its last move
    double stored;               // [J] when the step began
    bool was_driven;             // In this step.
    int32_t yields;              // For how many more iterations, if it is animated and has stalled.
} dat_body_progress;

// Why a step was not solved.
typedef enum {
    DAT_SOLVED,
    DAT_UNBALANCED,
    DAT_UNSETTLED,
    DAT_UNGRIPPED,
    DAT_UNARRIVED,
    DAT_JAMMED,
    DAT_GAINED,
    DAT_OVERFLOWED
} dat_shortfall;

typedef struct {
    dat_shortfall shortfall;
    int32_t body;
    double excess; // How many times the tolerance.
} dat_verdict;

typedef struct {
    dat_line_search search;
    dat_body_progress *progress; // By body, like the sums.
    dat_equilibrium_sum *sums;
    double *island_debts, *island_gains;
    bool *has_yielded; // By island: some body did in the last move.
    bool holds_friction;
} dat_newton;

dat_status dat_newton_create(dat_newton *newton, const dat_problem *problem);
void dat_newton_destroy(dat_newton *newton);

// From a problem that has begun. It leaves that evaluated at its last iterate, and adds to *solves.
dat_status dat_newton_solve(dat_newton *newton, dat_problem *problem, int64_t *solves, dat_verdict *verdict);

// After a step is solved: whether an island that nothing drove has gained energy. Backward Euler cannot gain where
// the potential is convex, but a long step can end on the far side of a corner, which then pushes the body on.
// The step began at `start` [s].
bool dat_newton_has_gained(dat_newton *newton, const dat_problem *problem, double start);

#endif
