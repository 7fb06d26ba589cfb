#include "dynamics/pins.h"

dat_status dat_pins_create(dat_pins *pins, dat_model *model, const dat_layout *layout, const dat_scene *scene) {
    int32_t *sets;
    DAT_TAKE(layout->scratch, sets, layout->moving_count);
    for (int32_t v = 0; v < layout->moving_count; v++) sets[v] = scene->vertex_pins[layout->given_vertex[v]];
    pins->set_count = scene->pin_set_count;
    DAT_TAKE_COPY(&model->pool, pins->defs, scene->pin_sets, pins->set_count);
    DAT_TAKE(&model->pool, pins->staging, pins->set_count);
    DAT_ALLOCATE_COPY(model->device, pins->sets, sets, layout->moving_count);
    DAT_ALLOCATE(model->device, pins->poses, pins->set_count);
    return DAT_OK;
}

static dat_pin_pose pose_at(const dat_pin_def *def, double time, double dt) {
    double elapsed = fmin(time, def->stop_time);
    dat_pin_pose pose = {.center = vec_rounded(dvec_at(def->center)),
                         .shift = vec_rounded(dvec_scale(dvec_at(def->velocity), elapsed)),
                         .holds = time < def->release_time + dt / 2};
    // A row of a rotation is a unit vector turned backward.
    dat_rotation backward = dat_rotation_of_spin(dvec_at(def->angular_velocity), -elapsed);
    for (int row = 0; row < 3; row++) {
        dvec unit = dvec_make(row == 0, row == 1, row == 2);
        pose.turn[row] = vec_rounded(dvec_sub(rotated(backward, unit), unit));
    }
    return pose;
}

dat_status dat_pins_pose(const dat_pins *pins, dat_device *device, double time, double dt) {
    for (int32_t i = 0; i < pins->set_count; i++) pins->staging[i] = pose_at(&pins->defs[i], time, dt);
    return dat_upload(device, pins->poses, pins->staging, pins->set_count, sizeof *pins->poses);
}
