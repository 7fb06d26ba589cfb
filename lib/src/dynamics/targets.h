// Vertices that are each due at a place of their own: those of animated bodies and steered pins, whose places the
// caller gives, and pins that ride on an animated body.
#ifndef DAT_DYNAMICS_TARGETS_H
#define DAT_DYNAMICS_TARGETS_H

#include "model/model.h"
#include "scene/scene.h"

typedef struct {
    int32_t corners[3];   // The slots of its triangle.
    double weights[3];    // Of those, in the point of it that was nearest at the start.
    dvec offset;          // From that point, at the start,
    double own_offset[3]; // and in the triangle's own axes.
} dat_rider;

// With no such vertices the arrays on the device are null.
typedef struct {
    int32_t *slots; // By moving vertex, or -1. The caller's come first, and then the riders'.
    vec *due;       // By slot, at the end of the step.

    // On the host.
    int32_t given_count, count;
    dat_range *of_body, *of_pins; // The caller's slots, by body and by set of pins.
    int32_t *vertices;            // By slot, in the scene's numbering.
    vec *last, *next; // By the caller's slot: where it was due after the last step, and where after the next.
    dat_rider *riders;
    vec *staging;
} dat_targets;

dat_status dat_targets_create(dat_targets *targets, dat_model *model, const dat_layout *layout, const dat_scene *scene);
// For this share of the way from the last to the next.
dat_status dat_targets_pose(const dat_targets *targets, dat_device *device, double share);
void dat_targets_advance(const dat_targets *targets); // After a step.

#endif
