#include "run/imbalance.h"

#include <inttypes.h>
#include <stdio.h>

// Soft scenes that vbd gets right stay under 0.05, and those that it gets badly wrong pass 0.9.
static const double WORTH_TELLING = 0.25;

void dat_imbalance_note_step(dat_imbalance_record *record, const dat_world_stats *stats) {
    if (record->step > 0 || stats->imbalance < WORTH_TELLING) return;
    *record = (dat_imbalance_record){stats->step, stats->imbalance_body, stats->imbalance};
}

dat_imbalance_text dat_imbalance_describe(const dat_imbalance_record *record, const dat_run_plan *plan) {
    dat_imbalance_text words;
    snprintf(words.text, sizeof words.text,
             "vbd did not converge: in step %" PRId64 " the forces on body %" PRId32 " (%.200s) were %.0f%% out of "
             "balance, so its motion may be far from right. --set solver=converged cures that.",
             record->step, record->body, dat_run_plan_body_name(plan, record->body), 100 * record->share);
    return words;
}
