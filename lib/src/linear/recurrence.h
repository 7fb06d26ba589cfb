// The scalars of conjugate gradients. Each connected part takes its own steps, and stops by its own measure.
#ifndef DAT_LINEAR_RECURRENCE_H
#define DAT_LINEAR_RECURRENCE_H

#include "linear/graph.h"

// The most that a node's diagonal is over its inertia, as the bits of floats: without the couplings, and with them.
typedef struct {
    uint32_t fixed, whole;
} dat_stiffness_ratios;

// What the host sets before a program, and reads after it.
typedef struct {
    double accuracy;
    // How many times too stiff the preconditioner may be, in a motion that the iterations have not yet met.
    double doubt_if_whole, doubt_if_cut;
    uint32_t least_pivot, drift; // The bits of floats, as is the next.
    uint32_t shortfall;          // The most that a part's error has over what it may, in energy; 0 once all are done.
    uint32_t longest;            // Likewise: of a node's solution, once relaxation has added to it.
    dat_stiffness_ratios ratios;
    uint8_t has_broken_down;
    uint8_t refines; // The last solution, whose energy then counts too.
} dat_linear_control;

// A run of a part's members, whose products one element sums.
typedef struct {
    int32_t first, last;
} dat_run;

typedef struct {
    double step, turn;    // The usual alpha and beta
    double product;       // Of the residual and the preconditioned one
    double energy;        // Of the solution so far
    double length, trace; // The direction's square, in the preconditioner's norm, over `product`; see judge_parts.
    bool is_done;
} dat_part_state;

// A member is a node, or a group of them.
typedef struct {
    dat_sets parts;
    dat_run *runs;
    int32_t *first_run; // By part
    uint8_t *is_cut;
    dat_part_state *states;
    double *products; // By member: its share of the dot product that is summed next.
    double *sums;     // By run
    dat_linear_control *control;
    int32_t run_count;
} dat_recurrence;

// Null if the member is in no part, or that is done.
DAT_FN const dat_part_state *active_state(const dat_recurrence *recurrence, int64_t member) {
    int32_t part = recurrence->parts.set_of[member];
    return part >= 0 && !recurrence->states[part].is_done ? &recurrence->states[part] : NULL;
}

// It outdates the launches that were written before. `is_cut` is by part.
dat_status dat_recurrence_plan(dat_recurrence *recurrence, dat_device *device, const dat_sets *parts,
                               int32_t member_count, const uint8_t *is_cut);

// The first and the last take the products of the residual and the preconditioned one, and the second those of the
// direction and its image.
void dat_recurrence_launch_start(dat_program *program, const dat_recurrence *recurrence);
void dat_recurrence_launch_step(dat_program *program, const dat_recurrence *recurrence);
void dat_recurrence_launch_turn(dat_program *program, const dat_recurrence *recurrence);

#endif
