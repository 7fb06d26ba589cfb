// The bodies of the mixed check scene that have a volume.
#ifndef DAT_HARNESS_GPU_CHECK_BODIES_H
#define DAT_HARNESS_GPU_CHECK_BODIES_H

#include "base/random.h"
#include "dat/dat.h"

#define DAT_CHECK_TILE_HEIGHT 0.003 // [m]

// Adds six tiles side by side, each within reach of its neighbours, from the corner `low` [m]: two rigid, then solids
// that are stiff, plastic, both, and elastic with pins and a load.
dat_status dat_check_bodies_add(dat_random *random, const double low[3], dat_scene *scene);

#endif
