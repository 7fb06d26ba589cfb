// Where scripted bodies and pins are due, worked out on the host, in double.
#ifndef DAT_DYNAMICS_SCRIPTS_H
#define DAT_DYNAMICS_SCRIPTS_H

#include "dynamics/rigid_body.h"

typedef struct {
    const dat_body *bodies;
    dat_phase *phases;
    int32_t phase_count;
} dat_scripts;

// Borrows `bodies`, a lasting copy of the scene's. Refuses any rigid one that would turn too far in a step.
dat_status dat_scripts_create(dat_scripts *scripts, dat_pool *pool, const dat_scene *scene, const dat_body *bodies,
                              double dt);
dat_pose dat_scripted_pose(const dat_scripts *scripts, int32_t body, double time);
// Of the set of pins with this number and def. Its centre counts from where that started.
dat_pose dat_scripted_pins_pose(const dat_scripts *scripts, int32_t pins, const dat_pin_def *def, double time);

#endif
