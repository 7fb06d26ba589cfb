// Running a world's programs.
#ifndef DAT_WORLD_EXECUTE_H
#define DAT_WORLD_EXECUTE_H

#include "world/parts.h"

// After a fault the positions are as before.
dat_status dat_execute(dat_world *world, dat_program_name name);

// Sets what scripts, stitches and the caller asked for at the end of the last step.
dat_status dat_pose_present(const dat_world *world);

// As dat_execute, for the step after world->step.
dat_status dat_execute_step(dat_world *world);
// For a state that has come from outside, with `history` as the solver's `load` takes it.
dat_status dat_load_history(dat_world *world, const void *history);

// A failed call leaves no lists, and the scripts posed for a step that was not taken. This mends both.
dat_status dat_ensure_lists(dat_world *world);
dat_status dat_ensure_reckonings(dat_world *world);
// For a program that only reads the world, its lists and its reckonings.
dat_status dat_execute_reading(dat_world *world, dat_program_name name);

#endif
