// --help of a simulation.
#ifndef DAT_HARNESS_HELP_H
#define DAT_HARNESS_HELP_H

#include "setup/experiment_def.h"

// Lists the parameters with the values that `setup` gives them.
void dat_print_help(const dat_experiment *experiment, const dat_setup *setup, bool takes_scene);

#endif
