// What a run logs of each body and joint.
#ifndef DAT_HARNESS_BODY_LOG_H
#define DAT_HARNESS_BODY_LOG_H

#include "run/plan.h"
#include "run_file/run_header.h"

enum { DAT_MAX_SERIES = 16 };

// Starts zeroed, and stays so for a run that does not measure its bodies.
typedef struct {
    dat_run_series series[DAT_MAX_SERIES];
    size_t offsets[DAT_MAX_SERIES]; // Of each in dat_body_stats or dat_joint_stats.
    int count;
    size_t width; // Values in a row, of all the series.
} dat_body_log;

// Chooses the series that say something about this scene.
dat_body_log dat_body_log_plan(const dat_run_plan *plan);

void dat_body_log_fill_row(const dat_body_log *log, const dat_body_stats *bodies, const dat_joint_stats *joints,
                           double *row);

#endif
