// One step of many iterations with each method, all from the state that a run ended in.
#ifndef DAT_EXPERIMENTS_LONG_STEP_H
#define DAT_EXPERIMENTS_LONG_STEP_H

#include "run/run.h"

#define DAT_LONG_STEP_MOST_REPEATS 99

// Stores each method's residuals and times under /METHOD, and its end state as an audited frame. Returns an exit
// status.
int dat_long_step_study(const dat_run_end *end, int32_t iterations, int32_t detect_every, int repeats);

#endif
