// All that comes before a run's first step.
#ifndef DAT_HARNESS_PREPARE_H
#define DAT_HARNESS_PREPARE_H

#include "run/run_state.h"

// Checks all input, and ends with a world and an open run file. Returns an exit status.
int dat_run_prepare(dat_run_state *run);

#endif
