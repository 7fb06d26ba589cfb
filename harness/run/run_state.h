// A run under way. Private to this folder.
#ifndef DAT_HARNESS_RUN_STATE_H
#define DAT_HARNESS_RUN_STATE_H

#include "run/body_log.h"
#include "run/imbalance.h"
#include "run/summary.h"
#include "run/warnings.h"
#include "run_file/writer.h"

#include <limits.h>

typedef struct {
    const dat_run_plan *plan;
    dat_world_def *def; // The plan's, which dat_run_prepare resolves.
    const char *path;
    char default_path[PATH_MAX];
    char *parameters; // As in the run file.
    dat_mesh mesh;
    dat_body_info *bodies;
    int32_t *joined;
    dat_world *world;
    dat_run_writer *writer; // NULL after dat_run_prepare if there is nothing to do.

    // The last step that is logged, and its positions. A copy that fails goes no further than next_positions.
    int64_t step;
    int64_t saved_step; // Of the last frame; -1 before the first.
    float *positions, *next_positions;
    float *strains; // NULL unless some body is plastic.
    dat_body_stats *body_stats;
    dat_joint_stats *joint_stats;
    dat_body_log body_log;
    double *row, *findings;
    dat_list times, metrics; // The experiment's history.

    dat_auditor auditor;
    dat_summary summary;
    dat_imbalance_record imbalance;
    dat_progress progress;
    dat_warnings warnings;
    bool told_audit_failure, write_failed, unconverged, animation_failed;

    int64_t checkpoint_step; // Of the last one; -1 if there is none.
    double checkpoint_due;   // [s] of omp_get_wtime, for a run with no --checkpoint-every
    bool told_checkpoint_failure;
} dat_run_state;

// Adds a step to the summary, the record of imbalance and the history. Returns false when out of memory.
bool dat_run_remember_step(dat_run_state *run, const dat_world_stats *stats, const double *metrics);

#endif
