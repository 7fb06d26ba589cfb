// Runs a case on its meshes and time steps, and stores and prints what it measured.
#ifndef DAT_VALIDATION_STUDY_H
#define DAT_VALIDATION_STUDY_H

#include "run_file/writer.h"
#include "validation/cases.h"

typedef struct {
    dat_world_def world; // A case sets its own time step, gravity and friction.
    int levels;          // Of each series, from the coarsest.
    bool quiet;
    dat_run_writer *writer;
} dat_validation;

// Returns an exit status: DAT_EXIT_CHECK if the audit failed. A run that the solver gives up measures NaN, with a
// warning, since that is a result.
int dat_validate(const dat_validation *study, const dat_case *which);

#endif
