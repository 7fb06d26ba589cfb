// A small scene that reaches every kernel from its first step: six rough sheets that slide on each other and on a
// static mesh, against a wall, with fixed, scripted and released pins.
#ifndef DAT_HARNESS_GPU_CHECK_SCENE_H
#define DAT_HARNESS_GPU_CHECK_SCENE_H

#include "dat/dat.h"

dat_status dat_check_scene_build(uint32_t seed, dat_scene *scene);

// The world that the scene is made for, with friction and damping.
dat_world_def dat_check_scene_world(void);

#endif
