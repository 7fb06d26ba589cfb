#include "dynamics/joints.h"

#define FIRMNESS 1e4 // Times the stiffness of the mass's inertia.

dat_status dat_joints_check_motor(int32_t joint, dat_motor motor, double dt) {
    DAT_TRY(dat_check_motor(motor.speed, motor.torque));
    if (fabs(motor.speed) * dt <= DAT_MOST_MOTOR_TURN) return DAT_OK;
    return DAT_FAIL(DAT_ERR_ARGUMENT,
                    "the motor of joint %d would turn by %g rad in a step, and the limit is %g: lower dt", joint,
                    fabs(motor.speed) * dt, DAT_MOST_MOTOR_TURN);
}

static dat_joint joint_of(const dat_layout *layout, const dat_scene *scene, const dat_joint_def *def) {
    const int32_t *rigids = layout->mesh->vertex_rigids;
    dat_joint joint = {def->type,
                       {rigids[scene->bodies[def->body].first_vertex],
                        def->other == DAT_NO_BODY ? -1 : rigids[scene->bodies[def->other].first_vertex]},
                       scene->bodies[def->body].shape.center,
                       {0, 0, 1}};
    if (def->type == DAT_JOINT_FIXED) return joint;
    joint.anchor = dvec_at(def->anchor),
    joint.axis = dvec_scale(dvec_at(def->axis), 1 / dvec_length(dvec_at(def->axis)));
    return joint;
}

// The square of how far a free body's mass lies from the anchor [m^2].
static double reach_sq(const dat_rigids *rigids, int32_t rigid, dvec anchor) {
    if (rigid < 0 || is_scripted(rigids, rigid)) return 0;
    const dat_rigid *body = &rigids->host[rigid];
    return dvec_length_sq(dvec_sub(anchor, body->start.center)) +
           (body->moments[0] + body->moments[1] + body->moments[2]) / (2 * body->mass);
}

dat_status dat_joints_create(dat_joints *joints, dat_model *model, const dat_layout *layout, const dat_scene *scene,
                             const dat_rigids *rigids, double mass, double dt) {
    int32_t count = joints->count = scene->joint_count;
    joints->stiffness = FIRMNESS * mass / (dt * dt);
    DAT_TAKE(&model->pool, joints->host, count);
    DAT_TAKE(&model->pool, joints->host_motors, count);
    DAT_TAKE(&model->pool, joints->host_loads, count);
    if (count == 0) return DAT_OK;
    for (int32_t i = 0; i < count; i++) {
        dat_joint joint = joints->host[i] = joint_of(layout, scene, &scene->joints[i]);
        joints->host_motors[i] = (dat_motor){scene->joints[i].motor_speed, scene->joints[i].motor_torque};
        DAT_TRY(dat_joints_check_motor(i, joints->host_motors[i], dt));
        for (int side = 0; side < 2; side++)
            joints->turn_stiffness =
                fmax(joints->turn_stiffness, joints->stiffness * reach_sq(rigids, joint.rigids[side], joint.anchor));
    }
    DAT_ALLOCATE_COPY(model->device, joints->at, joints->host, count);
    DAT_ALLOCATE(model->device, joints->motors, count);
    DAT_ALLOCATE(model->device, joints->loads, count);
    DAT_ALLOCATE(model->device, joints->expected_torques, count);
    return DAT_OK;
}

dat_status dat_joints_upload_motors(const dat_joints *joints, dat_device *device) {
    return dat_upload(device, joints->motors, joints->host_motors, joints->count, sizeof(dat_motor));
}

dat_status dat_joints_download_loads(const dat_joints *joints, dat_device *device) {
    return dat_download(device, joints->host_loads, joints->loads, joints->count, sizeof(dat_joint_load));
}
