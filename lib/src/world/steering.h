// What a caller changes between steps, as bytes of a snapshot: where its vertices were last due, where they are due
// next, and the joints' motors.
#ifndef DAT_WORLD_STEERING_H
#define DAT_WORLD_STEERING_H

#include "world/parts.h"

size_t dat_steering_size(const dat_system *system);
void dat_steering_save(const dat_system *system, char *steering);
dat_status dat_steering_check(const dat_system *system, const char *steering);
void dat_steering_load(const dat_system *system, const char *steering);
// Makes the vertices due at these positions, [vertex_count][3].
void dat_steering_settle(const dat_system *system, char *steering, const float *positions);

#endif
