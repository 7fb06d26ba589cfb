// Warns, once for each cause, of what makes a clean run differ from the one that was asked for.
#ifndef DAT_HARNESS_WARNINGS_H
#define DAT_HARNESS_WARNINGS_H

#include "base/progress.h"
#include "run/plan.h"

typedef struct {
    const dat_run_plan *plan;
    dat_progress *progress;
    bool told_radius_cap;
    bool *told_lag; // [body_count]
} dat_warnings;

void dat_warn_of_radius_cap(dat_warnings *warnings, const dat_world_stats *stats);

// Whether a body that has not been named yet may lag its script by more than the query radius.
bool dat_may_warn_of_lag(const dat_warnings *warnings, const dat_world_stats *stats);
void dat_warn_of_lag(dat_warnings *warnings, int64_t step, const dat_body_stats *bodies);

#endif
