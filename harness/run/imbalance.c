#include "run/imbalance.h"

#include <inttypes.h>
#include <stdio.h>

void dat_imbalance_note_step(dat_imbalance_record *record, const dat_world_def *world, const dat_world_stats *stats) {
    (void)world;
    if (record->step > 0 || stats->imbalance < 0.25) return;
    *record = (dat_imbalance_record){stats->step, stats->imbalance_body, stats->imbalance};
}

dat_imbalance_text dat_imbalance_describe(const dat_imbalance_record *record, const dat_run_plan *plan) {
    dat_imbalance_text words;
    snprintf(words.text, sizeof words.text,
             "vbd did not converge: in step %" PRId64 " the forces on body %" PRId32 " (%.200s) were %.0f%% out of "
             "balance, so its motion is wrong. --set solver=converged cures that.",
             record->step, record->body, dat_run_plan_body_name(plan, record->body), 100 * record->share);
    return words;
}
