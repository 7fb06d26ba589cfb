// A step's incremental potential on the device, and the programs that the host's loops run on it.
#ifndef DAT_SOLVER_CONVERGED_PROBLEM_H
#define DAT_SOLVER_CONVERGED_PROBLEM_H

#include "solver/converged/equilibrium.h"
#include "solver/converged/islands.h"

typedef enum {
    DAT_TASK_ADOPT,
    DAT_TASK_STAND, // Lists the near pairs for no move.
    DAT_TASK_OPEN,  // Once in a step, however often it is halved.
    DAT_TASK_BEGIN,
    DAT_TASK_EVALUATE,
    DAT_TASK_RENEW,    // The elements' shapes, after they have flowed.
    DAT_TASK_ADVANCE,  // The contacts, to the solution, so that it can be refined.
    DAT_TASK_REMEMBER, // As AIM, for a new solution.
    DAT_TASK_AIM,      // At the solution; finds the limits, and bounds the islands.
    DAT_TASK_AIM_HELD, // At the held nodes' part of the solution alone.
    DAT_TASK_CUT,      // As AIM, once the method has cut the steps.
    DAT_TASK_TRY,
    DAT_TASK_ACCEPT,
    DAT_TASK_FINISH,
    DAT_TASK_REWIND,
    DAT_TASK_RECKON,
    DAT_TASK_CLEAR_PUSHES,
    DAT_TASK_ADD_PUSHES,
    DAT_TASKS
} dat_task;

typedef struct {
    dat_system *system;
    dat_iterate iterate;
    dat_nodes nodes;
    dat_elasticity elasticity;
    dat_collision search;
    dat_near near;
    dat_contact_points contacts;
    dat_outer outer;
    dat_linear linear;
    dat_equilibrium equilibrium;
    dat_islands islands;

    dat_timing timing;         // As last set.
    dat_reckoning *reckonings; // On the device, and always the same.
    double *stage_ms;          // Takes the times, or is null.
    bool has_near_pairs;       // They hold all that are within the radius at the iterate.
    dat_program programs[DAT_TASKS];
} dat_problem;

// What its parts are made from. That lasts as long as the layout.
dat_status dat_problem_describe(dat_potential_source *source, dat_system *system, const dat_scene *scene,
                                const dat_layout *layout);

// It starts as all zeros, and must stay where it is. Whatever happens, the caller destroys it.
dat_status dat_problem_create(dat_problem *problem, dat_system *system, const dat_scene *scene,
                              const dat_layout *layout);
void dat_problem_destroy(dat_problem *problem, dat_device *device);

dat_status dat_problem_run(dat_problem *problem, dat_task task);
dat_status dat_problem_set_timing(dat_problem *problem, dat_timing timing);

#endif
