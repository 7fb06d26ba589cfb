// What a world holds.
#ifndef DAT_WORLD_PARTS_H
#define DAT_WORLD_PARTS_H

#include "solver/solver.h"
#include "world/figures.h"
#include "world/totals.h"

typedef enum {
    DAT_PROGRAM_STEP,
    DAT_PROGRAM_MOVE,
    DAT_PROGRAM_REST, // As RESTART, for the rest shape.
    DAT_PROGRAM_RESTART,
    DAT_PROGRAM_REWIND,
    DAT_PROGRAM_TOTALS,
    DAT_PROGRAM_FIGURES,
    DAT_PROGRAM_COUNT
} dat_program_name;

struct dat_world {
    dat_system system;
    const dat_solver_descriptor *solver;
    void *solver_state;
    dat_totals totals;
    dat_figures figures;
    dat_program programs[DAT_PROGRAM_COUNT]; // Each is written when it is first run.
    bool has_lists;                          // False until a detection has run to its end, and after a failure.

    int64_t step;
    double step_ms, stage_ms[DAT_STAGE_COUNT];
    dat_leg_observer *leg_observer;
    void *leg_context;
    float *leg_ends[2];
    dat_iteration_observer *iteration_observer;
    void *iteration_context;
};

#endif
