// A world's settings: their names, defaults and limits.
#ifndef DAT_WORLD_SETTINGS_H
#define DAT_WORLD_SETTINGS_H

#include "truncation/methods.h"

// Lays `given` over the defaults, resolves and checks it, and takes out the truncator's part.
dat_status dat_settings_import(dat_world_def *def, dat_truncation_def *truncation, const dat_world_def *given,
                               const dat_scene *scene);

#endif
