// Taking a world's state out, and putting one in.
#ifndef DAT_WORLD_STATE_H
#define DAT_WORLD_STATE_H

#include "world/parts.h"

typedef struct {
    dat_pose pose;
    dvec velocity, angular_momentum;
} dat_rigid_state;

// On the host.
typedef struct {
    int64_t step;
    float *positions, *velocities; // In the scene's order.
    dat_rigid_state *rigids;       // The free bodies, then the scripted ones.
    char *elements, *steering;
    const void *history; // The solver's, for a state that is put in. Null starts it afresh.
} dat_state;

dat_status dat_state_take(const dat_world *world, dat_pool *pool, dat_state *state); // Its arrays, as zeros.
dat_status dat_state_read(dat_world *world, dat_pool *pool, dat_state *state);
// If `state` is refused, the world has `old` again.
dat_status dat_state_replace(dat_world *world, const dat_state *old, const dat_state *state);

#endif
