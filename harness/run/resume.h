// What a run puts in its checkpoints, and how it goes on from one.
#ifndef DAT_HARNESS_RESUME_H
#define DAT_HARNESS_RESUME_H

#include "run/run_state.h"
#include "run_file/checkpoint.h"

// Between steps, both write a checkpoint: the first only if one is due. A failure is a warning, since the run can go
// on.
void dat_resume_save_if_due(dat_run_state *run);
void dat_resume_save(dat_run_state *run);

dat_solver dat_resume_solver(const dat_checkpoint *checkpoint); // That wrote it, or DAT_SOLVER_AUTO if it does not say.

// These two return an exit status. The first refuses a checkpoint of another run. The second needs the world: it
// restores that and all else, and opens the run file.
int dat_resume_check(const dat_run_state *run, const dat_checkpoint *checkpoint);
int dat_resume_restore(dat_run_state *run, const dat_checkpoint *checkpoint);

#endif
