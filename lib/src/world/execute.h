// Running a world's programs.
#ifndef DAT_WORLD_EXECUTE_H
#define DAT_WORLD_EXECUTE_H

#include "world/parts.h"

// After a fault the positions are as before.
dat_status dat_execute(dat_world *world, dat_program_name name);

// A failed call leaves no lists, and the scripts posed for a step that was not taken. This mends both.
dat_status dat_ensure_lists(dat_world *world);
// For a program that only reads the world.
dat_status dat_execute_on_lists(dat_world *world, dat_program_name name);

#endif
