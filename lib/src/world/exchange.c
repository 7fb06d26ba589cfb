// One leg on a caller's arrays, which may be on the host or on the device.
#include "world/world.h"

dat_status dat_exchange_leg(dat_world *world, const dat_leg *leg) {
    dat_device *device = world->device;
    const dat_sim *sim = &world->sim;
    size_t bytes = (size_t)sim->vertex_count * sizeof(float[3]), rigids = (size_t)sim->rigid_count;
    bool in_metric = leg->metrics && sim->method == DAT_METHOD_DAP;
    if (!leg->positions || !leg->displacements || !leg->ends)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "positions, displacements or ends is NULL");
    if (rigids && !leg->motions) return DAT_FAIL(DAT_ERR_ARGUMENT, "motions is NULL, but there are rigid bodies");

    DAT_TRY(device->upload(device, sim->exchange.positions, leg->positions, bytes));
    DAT_TRY(device->upload(device, sim->exchange.displacements, leg->displacements, bytes));
    if (in_metric) DAT_TRY(device->upload(device, sim->exchange.metrics, leg->metrics, 2 * bytes));
    if (rigids) DAT_TRY(device->upload(device, sim->motions, leg->motions, rigids * sizeof *leg->motions));
    DAT_TRY(dat_execute(world, in_metric ? DAT_PROGRAM_TRUNCATE_IN_METRIC : DAT_PROGRAM_TRUNCATE, NULL));
    if (rigids && leg->rigid_shares)
        DAT_TRY(device->download(device, leg->rigid_shares, sim->exchange.rigid_shares, rigids * sizeof(float)));
    return device->download(device, leg->ends, sim->exchange.ends, bytes);
}
