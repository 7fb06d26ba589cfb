// What a caller changes between steps.
#include "world/parts.h"

dat_status dat_world_animate(dat_world *world, int32_t body, const float *positions) {
    (void)world, (void)positions;
    return DAT_FAIL(DAT_ERR_ARGUMENT, "body %d is not an animated body", body);
}

dat_status dat_world_move_pins(dat_world *world, int32_t pins, const float *positions) {
    (void)world, (void)positions;
    return DAT_FAIL(DAT_ERR_ARGUMENT, "set %d of pins is not steered", pins);
}

dat_status dat_world_set_motor(dat_world *world, int32_t joint, double speed, double torque) {
    (void)world, (void)speed, (void)torque;
    return DAT_FAIL(DAT_ERR_ARGUMENT, "joint %d is not a hinge", joint);
}

dat_status dat_world_measure_joints(dat_world *world, dat_joint_stats *stats, size_t size) {
    (void)world, (void)stats, (void)size;
    return DAT_OK;
}
