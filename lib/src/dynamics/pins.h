// Soft vertices that follow a script. Its poses are worked out on the host, in double, before each step.
#ifndef DAT_DYNAMICS_PINS_H
#define DAT_DYNAMICS_PINS_H

#include "model/model.h"
#include "scene/scene.h"

// Where a set of pins is due at the end of the step: rest + turn (rest - center) + shift.
typedef struct {
    vec turn[3]; // The rows of the rotation less the identity, so that a still pin is due exactly at rest.
    vec center, shift;
    int32_t holds;
} dat_pin_pose;

typedef struct {
    int32_t *sets;       // By moving vertex: its set of pins, or -1.
    dat_pin_pose *poses; // By set.

    // On the host.
    int32_t set_count;
    dat_pin_def *defs;
    dat_pin_pose *staging;
} dat_pins;

DAT_FN bool is_pinned(const dat_pins *pins, int32_t v) {
    return pins->sets[v] >= 0 && pins->poses[pins->sets[v]].holds;
}

DAT_FN vec way_to_script(const dat_vertices *vertices, const dat_pins *pins, int32_t v) {
    const dat_pin_pose *pose = &pins->poses[pins->sets[v]];
    vec rest = vec_of(vertices->rest[v]), arm = vec_sub(rest, pose->center);
    vec turned = vec_make(vec_dot(pose->turn[0], arm), vec_dot(pose->turn[1], arm), vec_dot(pose->turn[2], arm));
    return vec_sub(vec_add(rest, vec_add(turned, pose->shift)), vec_of(vertices->x[v]));
}

dat_status dat_pins_create(dat_pins *pins, dat_model *model, const dat_layout *layout, const dat_scene *scene);
dat_status dat_pins_pose(const dat_pins *pins, dat_device *device, double time,
                         double dt); // For a step that ends then.

#endif
