// --help and --version.
#ifndef DAT_HARNESS_HELP_H
#define DAT_HARNESS_HELP_H

#include "run/experiment.h"

// Lists the parameters with the values that `setup` gives them.
void dat_print_help(const dat_experiment *experiment, const dat_setup *setup, bool takes_scene);
void dat_print_version(void);

#endif
