// Joints between rigid bodies, as springs so stiff that they open by a ten-thousandth of a step's fall. Each solver
// takes them into one linear system with the bodies that they join, so their stiffness costs nothing.
#ifndef DAT_DYNAMICS_JOINTS_H
#define DAT_DYNAMICS_JOINTS_H

#include "dynamics/rigids.h"
#include "math/matrix.h"
#include "math/precise.h"

#define DAT_MOST_MOTOR_TURN 1.0 // [rad] in a step

typedef struct {
    double speed, torque; // As dat_joint_def has them.
} dat_motor;

typedef struct {
    dat_joint_type type;
    int32_t rigids[2]; // The second is -1 if it never moves.
    dvec anchor, axis; // At the start. The axis is a unit long.
} dat_joint;

// A joint at two poses. Forces are on its first body, and the opposite on its second.
typedef struct {
    dvec arms[2];           // From each centre to the anchor.
    dvec force, torque;     // The torque is about the anchor, and leaves out the motor's.
    dvec axis;              // Of a hinge; else zero.
    double angle;           // [rad]
    double overrun;         // [rad] how much farther it has turned in the step than its motor would have it
    double motor_torque;    // [N m]
    double motor_stiffness; // [N m], for the linear system
    double energy;          // [J]
} dat_joint_load;

typedef struct {
    int32_t count;
    double stiffness, turn_stiffness; // [N/m], [N m]
    dat_joint *at;
    dat_motor *motors;
    dat_joint_load *loads;    // As the solver last found them.
    double *expected_torques; // Of the motors, by the step's last linear solve.

    // On the host. The motors are for the next step, and the loads as last downloaded.
    dat_joint *host;
    dat_motor *host_motors;
    dat_joint_load *host_loads;
} dat_joints;

DAT_FN dat_rotation relative_rotation(dat_rotation own, dat_rotation other) {
    return rotation_after(rotation_inverse(other), own);
}

// The part of a rotation that is about the axis, from -pi to pi.
DAT_FN double angle_about(dat_rotation rotation, dvec axis) {
    double sine = dvec_dot(rotation.v, axis);
    return 2 * datan2(rotation.w < 0 ? -sine : sine, fabs(rotation.w));
}

// A motor is a spring on its overrun, up to its torque. Past that its stiffness is the slope to the torque that was
// expected at no overrun, so that one that is strong enough finds its spring, as friction does.
DAT_FN void load_motor(dat_joint_load *load, const dat_joints *joints, double limit, double expected) {
    double k = joints->turn_stiffness, size = fabs(load->overrun), way = load->overrun < 0 ? 1 : -1;
    bool slips = k * size >= limit;
    load->motor_torque = way * (slips ? limit : k * size);
    load->motor_stiffness = slips ? dmin((limit - way * expected) / (size + DAT_TINY), k) : k;
    load->energy += slips ? limit * (size - limit / (2 * k)) : k * size * size / 2;
}

// `trials` has a pose for each rigid body, or is null for where they are. `expected` is the motor's torque.
DAT_FN dat_joint_load load_of(const dat_vertices *vertices, const dat_rigids *rigids, const dat_joints *joints,
                              int64_t i, const dat_pose *trials, double dt, double expected) {
    const dat_joint *joint = &joints->at[i];
    dat_joint_load load;
    memset(&load, 0, sizeof load);
    dat_rotation now[2], was[2];
    dvec anchors[2];
    DAT_UNROLL
    for (int side = 0; side < 2; side++) {
        int32_t rigid = joint->rigids[side];
        now[side] = was[side] = rotation_make(dvec_zero(), 1), anchors[side] = joint->anchor;
        if (rigid < 0) continue;
        const dat_pose *pose = trials ? &trials[rigid] : &vertices->placements[rigid].pose;
        now[side] = pose->rotation, was[side] = rigids->at[rigid].start.rotation;
        load.arms[side] = rotated(pose->rotation, dvec_sub(joint->anchor, vertices->placements[rigid].rest_center));
        anchors[side] = dvec_add(pose->center, load.arms[side]);
    }
    dvec gap = dvec_sub(anchors[1], anchors[0]), own = rotated(now[0], joint->axis),
         other = rotated(now[1], joint->axis);
    dvec twist = joint->type == DAT_JOINT_FIXED ? turn_between(now[0], now[1]) : dvec_sub(other, own);
    load.force = dvec_scale(gap, joints->stiffness);
    load.torque = dvec_scale(joint->type == DAT_JOINT_FIXED ? twist : dvec_cross(own, twist), joints->turn_stiffness);
    load.energy = (joints->stiffness * dvec_length_sq(gap) + joints->turn_stiffness * dvec_length_sq(twist)) / 2;
    if (joint->type == DAT_JOINT_FIXED) return load;

    dat_rotation turned = relative_rotation(now[0], now[1]);
    load.axis = dvec_scale(dvec_add(own, other), 1 / (dvec_length(dvec_add(own, other)) + DAT_TINY));
    load.angle = angle_about(turned, joint->axis);
    if (joints->motors[i].torque == 0) return load;
    dat_rotation due = rotation_after(rotation_by(dvec_scale(joint->axis, joints->motors[i].speed * dt)),
                                      relative_rotation(was[0], was[1]));
    load.overrun = angle_about(relative_rotation(turned, due), joint->axis);
    load_motor(&load, joints, joints->motors[i].torque, expected);
    return load;
}

// About the centre of the body on this side.
DAT_FN dvec joint_torque_on(const dat_joint_load *load, int side) {
    dvec torque = dvec_add_scaled(load->torque, load->axis, load->motor_torque);
    return dvec_scale(dvec_add(torque, dvec_cross(load->arms[side], load->force)), side ? -1 : 1);
}

// Against the first body's turn less the second's.
DAT_FN dmat joint_turn_stiffness(const dat_joints *joints, const dat_joint_load *load) {
    return dmat_add_outer(dmat_isotropic(joints->turn_stiffness), load->axis,
                          dvec_scale(load->axis, load->motor_stiffness - joints->turn_stiffness));
}

// A pull at the end of an arm resists the arm's turning. For a light link with a heavy load, that is most of what does.
DAT_FN dmat swing_stiffness(dvec force, dvec arm) {
    double pull = dmax(dvec_dot(force, arm), 0);
    return dmat_add_outer(dmat_isotropic(pull), arm, dvec_scale(arm, -pull / (dvec_length_sq(arm) + DAT_TINY)));
}

// Once a linear solve has found the first body's turn less the second's.
DAT_FN void expect_torque(const dat_joints *joints, int64_t i, dvec turn) {
    const dat_joint_load *load = &joints->loads[i];
    double torque = load->motor_torque - load->motor_stiffness * dvec_dot(load->axis, turn);
    joints->expected_torques[i] = dmax(dmin(torque, joints->motors[i].torque), -joints->motors[i].torque);
}

// `mass` is that of all that is simulated, which is the most that could hang from a joint.
dat_status dat_joints_create(dat_joints *joints, dat_model *model, const dat_layout *layout, const dat_scene *scene,
                             const dat_rigids *rigids, double mass, double dt);
// Refuses a motor that is out of range, or would turn too far in a step.
dat_status dat_joints_check_motor(int32_t joint, dat_motor motor, double dt);
dat_status dat_joints_upload_motors(const dat_joints *joints, dat_device *device);
dat_status dat_joints_download_loads(const dat_joints *joints, dat_device *device);

#endif
