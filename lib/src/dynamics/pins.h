// Soft vertices that go where they are told: pins, and the vertices of animated bodies. Where they are due is worked
// out on the host, in double, before each step; but a free rigid body carries its pins as it goes.
#ifndef DAT_DYNAMICS_PINS_H
#define DAT_DYNAMICS_PINS_H

#include "dynamics/scripts.h"
#include "dynamics/targets.h"

// Where a set of pins is due at the end of the step: origin + turn (origin - center) + shift.
typedef struct {
    vec turn[3]; // The rows of the rotation less the identity, so that a still pin is due exactly at its origin.
    vec center, shift;
    int32_t holds;
    int32_t carrier; // The free rigid body that takes the place of all that, or -1.
} dat_pin_pose;

typedef struct {
    int32_t *sets;       // By moving vertex: its set of pins, or -1. After the scene's, each animated body is a set.
    dat_pin_pose *poses; // By set.
    dat_targets targets; // A vertex that has one needs no pose.

    // On the host.
    int32_t set_count;
    dat_pin_def *defs; // With null vertices.
    dat_pin_pose *staging;
    const dat_scripts *scripts;
} dat_pins;

DAT_FN bool is_pinned(const dat_pins *pins, int32_t v) {
    return pins->sets[v] >= 0 && pins->poses[pins->sets[v]].holds;
}

// The free rigid body that holds the vertex, or -1.
DAT_FN int32_t carrier_of(const dat_pins *pins, int32_t v) {
    return is_pinned(pins, v) ? pins->poses[pins->sets[v]].carrier : -1;
}

DAT_FN bool has_target(const dat_pins *pins, int32_t v) { return pins->targets.slots && pins->targets.slots[v] >= 0; }
DAT_FN vec target_of(const dat_pins *pins, int32_t v) { return pins->targets.due[pins->targets.slots[v]]; }

DAT_FN vec way_to_script(const dat_vertices *vertices, const dat_pins *pins, int32_t v) {
    const dat_pin_pose *pose = &pins->poses[pins->sets[v]];
    vec x = vec_of(vertices->x[v]), origin = vec_of(vertices->origin[v]), arm = vec_sub(origin, pose->center);
    if (has_target(pins, v)) return vec_sub(target_of(pins, v), x);
    if (pose->carrier >= 0) {
        const dat_placement *body = &vertices->placements[pose->carrier];
        return vec_sub(vec_rounded(placed(body, &body->pose, origin)), x);
    }
    vec turned = vec_make(vec_dot(pose->turn[0], arm), vec_dot(pose->turn[1], arm), vec_dot(pose->turn[2], arm));
    return vec_sub(vec_add(origin, vec_add(turned, pose->shift)), x);
}

// On the host: the free rigid body that a moving vertex is pinned to until its release, or -1.
static inline int32_t dat_carrier_at(const dat_pins *pins, const dat_layout *layout, const dat_scene *scene,
                                     int32_t v) {
    int32_t set = scene->vertex_pins[layout->given_vertex[v]];
    return set < 0 ? -1 : pins->staging[set].carrier;
}

// It borrows `scripts`.
dat_status dat_pins_create(dat_pins *pins, dat_model *model, const dat_layout *layout, const dat_scene *scene,
                           const dat_scripts *scripts);
// Their poses, for a step that ends then.
dat_status dat_pins_pose(const dat_pins *pins, dat_device *device, double time, double dt);

#endif
