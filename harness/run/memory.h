// Refuses a run that cannot fit in memory, rather than leave it to be killed.
#ifndef DAT_HARNESS_MEMORY_H
#define DAT_HARNESS_MEMORY_H

#include "setup/experiment_def.h"

// [bytes] that this process may yet take: the least of what the system has available, its control group's limit and its
// own limit on address space. INFINITY if none can be read.
double dat_memory_available(void);

// Returns an exit status. A memory_limit that was set stands for what is available.
int dat_memory_check(const dat_world_def *world, dat_scene_size size);

// The memory_limit for a world: the one that was set, or else what is available, unless it will run on a GPU.
int64_t dat_memory_limit(const dat_world_def *world);

#endif
