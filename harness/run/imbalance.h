// The first step that vbd left so far from converged that the user should know.
#ifndef DAT_HARNESS_IMBALANCE_H
#define DAT_HARNESS_IMBALANCE_H

#include "run/plan.h"

// Starts zeroed. It follows from the logged steps alone, so a resumed run has the same.
typedef struct {
    int64_t step; // 0 until there is one.
    int32_t body;
    double share;
} dat_imbalance_record;

typedef struct {
    char text[512];
} dat_imbalance_text;

void dat_imbalance_note_step(dat_imbalance_record *record, const dat_world_stats *stats);
dat_imbalance_text dat_imbalance_describe(const dat_imbalance_record *record, const dat_run_plan *plan);

#endif
