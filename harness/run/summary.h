// The figures that close a run.
#ifndef DAT_HARNESS_SUMMARY_H
#define DAT_HARNESS_SUMMARY_H

#include "audit/auditor.h"
#include "base/list.h"
#include "setup/experiment_def.h"

// Starts zeroed.
typedef struct {
    dat_list step_ms; // Of double.
    double total_ms, detect_ms, solve_ms, truncate_ms;
    double retention_sum, least_retention, least_distance, least_j, most_lag, time;
    int64_t last_pairs, most_pairs, solves, most_solves, halved_steps;
} dat_summary;

bool dat_summary_add_step(dat_summary *summary, const dat_world_stats *stats); // False when out of memory.
void dat_summary_free(dat_summary *summary);

// `solver` may be NULL.
void dat_summary_print_heading(const char *name, const dat_mesh *mesh, const char *solver, dat_method method,
                               dat_backend backend, const char *hardware);

// Each prints lines of a label and its figures on stdout.
void dat_summary_print_steps(dat_summary *summary, int64_t planned_steps, bool has_tets);
void dat_summary_print_solver(const dat_summary *summary, const dat_world_def *world);
void dat_summary_print_warning(const char *text);
void dat_summary_print_audit(const dat_auditor *auditor);
void dat_summary_print_findings(const dat_experiment *experiment, const double *findings);
void dat_summary_print_file(const char *path, const char *status);

#endif
