// A run from start to summary: the same for an experiment and for a scene file.
#ifndef DAT_HARNESS_RUN_H
#define DAT_HARNESS_RUN_H

#include "run/options.h"

#include <jansson.h>

typedef struct {
    const dat_options *options;
    const dat_experiment *experiment; // For a scene file, only a name.
    const dat_setup *setup;
    const dat_scene *scene;
    const char *const *body_names; // NULL, or a name or NULL for each body; the type stands in for a missing one.
    json_t *parameters;            // An object of what the run file should record beside the world's and the flags'.
    int64_t steps, save_every;
    bool check_findings;
} dat_run_plan;

// Returns the exit status. It creates no file until the start has passed the audit and the world exists.
int dat_run(const dat_run_plan *plan);

#endif
