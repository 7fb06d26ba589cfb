// Measuring each joint.
#include "world/execute.h"

static dvec spin_at(const dat_rigids *rigids, int32_t rigid) {
    return rigid < 0 ? dvec_zero() : spin_of(&rigids->host[rigid], rigids->host_placements[rigid].pose.rotation);
}

dat_status dat_world_measure_joints(dat_world *world, dat_joint_stats *out, size_t size) {
    const dat_system *system = &world->system;
    const dat_joints *joints = &system->joints;
    if (joints->count == 0) return DAT_OK;
    DAT_TRY(dat_ensure_reckonings(world));
    DAT_TRY(dat_joints_download_loads(joints, system->model.device));
    DAT_TRY(dat_rigids_download(&system->rigids, &system->model));
    for (int32_t i = 0; i < joints->count; i++) {
        const dat_joint_load *load = &joints->host_loads[i];
        const int32_t *sides = joints->host[i].rigids;
        double motor = world->has_stepped ? load->motor_torque : 0;
        dvec spin = dvec_sub(spin_at(&system->rigids, sides[0]), spin_at(&system->rigids, sides[1]));
        dvec torque = dvec_add_scaled(load->torque, load->axis, motor);
        dat_joint_stats stats = {.angle = load->angle,
                                 .speed = dvec_dot(spin, load->axis),
                                 .gap = dvec_length(load->force) / joints->stiffness,
                                 .force = {load->force.x, load->force.y, load->force.z},
                                 .torque = {torque.x, torque.y, torque.z},
                                 .motor_torque = motor};
        dat_export_struct((char *)out + (size_t)i * size, size, &stats, sizeof stats);
    }
    return DAT_OK;
}
