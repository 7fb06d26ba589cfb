// What becomes of a run that is already at --out. Those that return `int` return an exit status.
#ifndef DAT_HARNESS_EARLIER_RUN_H
#define DAT_HARNESS_EARLIER_RUN_H

#include "dat/world.h"

#include <jansson.h>
#include <limits.h>
#include <stdbool.h>

// Whether the file's run reached its end, with whatever verdict.
bool dat_earlier_run_finished(const char *path);

char *dat_earlier_run_parameters(const char *path); // NULL if they cannot be read. The caller frees them.
// The solver that `parameters` name: vbd if they are from before there was a choice, and DAT_SOLVER_AUTO if they cannot
// be read.
dat_solver dat_earlier_run_solver(const char *parameters);

// Refuses a run of another experiment, or with a parameter that could give other results. Each pair is a run file's
// `experiment` and `parameters`.
int dat_earlier_run_check_same(const char *path, const char *its_name, const char *its_parameters, const char *name,
                               const char *parameters);

// --resume on a finished run: checks that it is the one asked for, and returns the status that it ended with.
int dat_earlier_run_accept(const char *path, const char *name, const char *parameters, bool quiet);

// Just before a new run's file is created. A run that may have finished, or has a checkpoint, is renamed PATH.~N~
// unless `force`. Sets `place` to the path to create, which is the target if `path` is a symbolic link.
int dat_earlier_run_make_way(const char *path, bool force, char place[PATH_MAX]);

#endif
