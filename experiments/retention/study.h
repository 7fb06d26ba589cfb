// Runs every sample of a plan, soup by soup.
#ifndef DAT_RETENTION_STUDY_H
#define DAT_RETENTION_STUDY_H

#include "base/progress.h"
#include "retention/tally.h"

typedef struct {
    const dat_plan *plan;
    dat_triangle *soup;
    dat_sampler *sampler; // For the soup and protocol at hand.
    dat_results *results; // [DAT_PROTOCOLS]
    dat_progress progress;
    int64_t legs_done;
} dat_retention;

// Those that return int return an exit status.

// Draws the first soup and makes its truncators, so that bad input is refused before any file is touched. Call
// dat_retention_free whatever this returns.
int dat_retention_prepare(const dat_plan *plan, dat_retention *study);
void dat_retention_free(dat_retention *study);

// Ends after the proposal at hand once it is interrupted. A failed audit is counted and told, and the study goes on.
int dat_retention_run(dat_retention *study, bool quiet);

#endif
