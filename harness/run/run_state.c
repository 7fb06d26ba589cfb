#include "run/run_state.h"

bool dat_run_remember_step(dat_run_state *run, const dat_world_stats *stats, const double *metrics) {
    size_t metric_bytes = (size_t)run->plan->experiment->metric_count * sizeof *metrics;
    dat_imbalance_note_step(&run->imbalance, stats);
    return dat_summary_add_step(&run->summary, stats) &&
           dat_list_append(&run->times, &stats->time, sizeof stats->time) &&
           (metric_bytes == 0 || dat_list_append(&run->metrics, metrics, metric_bytes));
}
