// Applies --set, and the flags that stand for one. The last value of a key wins.
#ifndef DAT_HARNESS_SETTINGS_H
#define DAT_HARNESS_SETTINGS_H

#include "setup/options.h"

// Fills values[parameter_count] with the defaults of the size, then applies the settings that name one of them.
int dat_settings_apply_to_experiment(const dat_options *options, const dat_experiment *experiment, double *values);

// Applies all other settings, and refuses a key that the world does not have.
int dat_settings_apply_to_world(const dat_options *options, const dat_experiment *experiment, dat_world_def *world);

#endif
