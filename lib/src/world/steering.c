#include "world/steering.h"

static size_t size_of_places(const dat_system *system) {
    return (size_t)system->pins.targets.given_count * sizeof(vec);
}
static size_t size_of_motors(const dat_system *system) { return (size_t)system->joints.count * sizeof(dat_motor); }

size_t dat_steering_size(const dat_system *system) { return 2 * size_of_places(system) + size_of_motors(system); }

void dat_steering_save(const dat_system *system, char *steering) {
    size_t size = size_of_places(system);
    memcpy(steering, system->pins.targets.last, size), memcpy(steering + size, system->pins.targets.next, size);
    memcpy(steering + 2 * size, system->joints.host_motors, size_of_motors(system));
}

void dat_steering_load(const dat_system *system, const char *steering) {
    size_t size = size_of_places(system);
    memcpy(system->pins.targets.last, steering, size), memcpy(system->pins.targets.next, steering + size, size);
    memcpy(system->joints.host_motors, steering + 2 * size, size_of_motors(system));
}

void dat_steering_settle(const dat_system *system, char *steering, const float *positions) {
    const dat_targets *targets = &system->pins.targets;
    for (int32_t slot = 0; slot < 2 * targets->given_count; slot++)
        memcpy(steering + (size_t)slot * sizeof(vec),
               positions + 3 * (int64_t)targets->vertices[slot % targets->given_count], sizeof(vec));
}

static bool is_within_range(vec x) {
    return fabsf(x.x) <= DAT_FARTHEST_COORDINATE && fabsf(x.y) <= DAT_FARTHEST_COORDINATE &&
           fabsf(x.z) <= DAT_FARTHEST_COORDINATE;
}

dat_status dat_steering_check(const dat_system *system, const char *steering) {
    const char *motors = steering + 2 * size_of_places(system);
    for (const char *at = steering; at < motors; at += sizeof(vec)) {
        vec x;
        memcpy(&x, at, sizeof x);
        if (!is_within_range(x))
            return DAT_FAIL(DAT_ERR_ARGUMENT, "the snapshot is damaged: a vertex is due at (%g, %g, %g)", x.x, x.y,
                            x.z);
    }
    for (int32_t joint = 0; joint < system->joints.count; joint++) {
        dat_motor motor;
        memcpy(&motor, motors + (size_t)joint * sizeof motor, sizeof motor);
        DAT_TRY(dat_joints_check_motor(joint, motor, system->def.dt));
    }
    return DAT_OK;
}

static dat_status set_next(const dat_model *model, const dat_targets *targets, dat_range slots,
                           const float *positions) {
    if (slots.first == slots.last) return DAT_OK;
    if (!positions) return DAT_FAIL(DAT_ERR_ARGUMENT, "positions is NULL");
    for (int32_t slot = slots.first; slot < slots.last; slot++) {
        vec x = vec_at(positions, slot - slots.first);
        if (is_within_range(x)) continue;
        int32_t body = model->given_vertex_bodies[targets->vertices[slot]];
        return DAT_FAIL(
            DAT_ERR_ARGUMENT, "body %d: vertex %d is due at (%g, %g, %g), expected finite coordinates within %g m",
            body, targets->vertices[slot] - model->bodies[body].first_vertex, x.x, x.y, x.z, DAT_FARTHEST_COORDINATE);
    }
    memcpy(targets->next + slots.first, positions, (size_t)(slots.last - slots.first) * sizeof(vec));
    return DAT_OK;
}

dat_status dat_world_animate(dat_world *world, int32_t body, const float *positions) {
    const dat_system *system = &world->system;
    if (body < 0 || body >= system->model.body_count || system->bodies[body].def.type != DAT_BODY_ANIMATED)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "body %d is not an animated body", body);
    return set_next(&system->model, &system->pins.targets, system->pins.targets.of_body[body], positions);
}

dat_status dat_world_move_pins(dat_world *world, int32_t pins, const float *positions) {
    const dat_system *system = &world->system;
    if (pins < 0 || pins >= system->pins.set_count || !system->pins.defs[pins].steered)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "%d is not a set of pins that is steered", pins);
    return set_next(&system->model, &system->pins.targets, system->pins.targets.of_pins[pins], positions);
}

dat_status dat_world_set_motor(dat_world *world, int32_t joint, double speed, double torque) {
    const dat_joints *joints = &world->system.joints;
    if (joint < 0 || joint >= joints->count || joints->host[joint].type != DAT_JOINT_HINGE)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "joint %d is not a hinge", joint);
    DAT_TRY(dat_joints_check_motor(joint, (dat_motor){speed, torque}, world->system.def.dt));
    joints->host_motors[joint] = (dat_motor){speed, torque};
    return DAT_OK;
}
