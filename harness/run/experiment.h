// The one header that an experiment needs. It fills in a dat_experiment, which setup/experiment_def.h describes, and
// its main is one call to dat_experiment_main.
#ifndef DAT_HARNESS_EXPERIMENT_H
#define DAT_HARNESS_EXPERIMENT_H

#include "base/failure.h"
#include "setup/experiment_def.h"

// For `build`: DAT_OK for an exit status of 0. Any other becomes the program's, with no further message, so
//     return dat_build_status(setup, DAT_FAIL(DAT_EXIT_INPUT, "%s has no tets", setup->mesh));
dat_status dat_build_status(const dat_setup *setup, int exit_status);

// For `build`: prints a line on stderr, even with --quiet, and adds it to the run file's `remarks`.
void dat_build_remark(const dat_setup *setup, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Parses the flags, runs, logs, audits and sums up. Returns the exit status.
int dat_experiment_main(const dat_experiment *experiment, int argc, char **argv);

#endif
