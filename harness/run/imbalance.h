// Whether the steps that vbd has left unconverged have come to matter.
#ifndef DAT_HARNESS_IMBALANCE_H
#define DAT_HARNESS_IMBALANCE_H

#include "run/plan.h"

// Starts zeroed. It follows from the logged steps alone, so a resumed run has the same.
typedef struct {
    int64_t step; // At which it came to matter, or 0.
    int32_t body;
    double share;
} dat_imbalance_record;

typedef struct {
    char text[512];
} dat_imbalance_text;

void dat_imbalance_note_step(dat_imbalance_record *record, const dat_world_def *world, const dat_world_stats *stats);
dat_imbalance_text dat_imbalance_describe(const dat_imbalance_record *record, const dat_run_plan *plan);

#endif
