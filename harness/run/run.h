// A run from start to summary: the same for an experiment and for a scene file.
#ifndef DAT_HARNESS_RUN_H
#define DAT_HARNESS_RUN_H

#include "audit/auditor.h"
#include "run/plan.h"
#include "run_file/writer.h"

// A run whose steps are done and whose file is still open. What its auditor finds decides the run's status.
struct dat_run_end {
    const dat_run_plan *plan;
    dat_world *world;
    dat_run_writer *writer;
    dat_auditor *auditor;
};

// Returns the exit status. It creates no file until the start has passed the audit and the world exists.
int dat_run(const dat_run_plan *given);

#endif
