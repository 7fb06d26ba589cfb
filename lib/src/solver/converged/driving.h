// When pins, scripted bodies and animated ones go for their places in a step, and when they give up and lag.
#ifndef DAT_SOLVER_CONVERGED_DRIVING_H
#define DAT_SOLVER_CONVERGED_DRIVING_H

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
    int32_t yields; // For how many more iterations, if it is animated and has stalled.
} dat_drive;

typedef struct {
    dat_drive *of_body;
    bool *has_yielded; // By island: some body did in the last move.
} dat_driving;

dat_status dat_driving_create(dat_driving *driving, dat_model *model);
void dat_driving_begin(dat_driving *driving, const dat_system *system);
// For the next move. Returns whether any body drives in it.
bool dat_driving_order(const dat_driving *driving, const dat_system *system, dat_order *orders);
// After a search. What a script has crushed may be what stalls it as it draws back, so before it is given up it moves
// alone.
dat_status dat_driving_try_alone(const dat_driving *driving, dat_line_search *search, dat_problem *problem);
// After a move.
void dat_driving_advance(dat_driving *driving, const dat_search_part *parts, const dat_equilibrium_sum *sums,
                         const dat_problem *problem);
// Once the rest is solved. Returns whether any was waiting.
bool dat_driving_retry(dat_driving *driving, int32_t body_count);

#endif
