// What a run puts in its run file.
#ifndef DAT_HARNESS_RUN_LOG_H
#define DAT_HARNESS_RUN_LOG_H

#include "run/plan.h"
#include "run_file/writer.h"

// A row holds this many values from dat_world_stats, then the experiment's metrics, then the series of body_log.h.
int dat_run_log_stats_width(const dat_run_plan *plan);

// The attribute `parameters` of a run that starts at `positions`; NULL when out of memory. The caller frees it.
char *dat_run_log_parameters(const dat_run_plan *plan, const dat_mesh *mesh, const float *positions);

// These three return an exit status.
int dat_run_log_create(const char *path, const dat_run_plan *plan, const dat_world *world, const dat_mesh *mesh,
                       const char *parameters, dat_run_writer **writer);
int dat_run_log_reopen(const char *path, const dat_run_plan *plan, const dat_mesh *mesh, dat_bytes bookmark,
                       dat_run_writer **writer);

// Shows `visit` the file's rows, of which there must be `steps`. It returns false when out of memory.
typedef bool dat_row_visitor(void *context, const dat_world_stats *stats, const double *metrics);
int dat_run_log_replay(const char *path, const dat_run_plan *plan, int64_t steps, dat_row_visitor *visit,
                       void *context);

void dat_run_log_fill_row(const dat_run_plan *plan, const dat_world_stats *stats, double *row);

#endif
