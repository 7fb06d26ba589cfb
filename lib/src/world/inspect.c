// Reading a world.
#include "device/open.h"
#include "forces/solid/plasticity.h"
#include "world/execute.h"

dat_backend dat_world_backend(const dat_world *world) { return world->system.model.device->backend; }

const char *dat_world_device_name(const dat_world *world) { return world->system.model.device->name; }

const char *dat_world_fallback_reason(const dat_world *world) {
    return dat_device_fallback_reason(world->system.model.device);
}

dat_status dat_world_get_positions(dat_world *world, float *positions) {
    const dat_model *model = &world->system.model;
    return dat_model_download(model, model->vertices.x, model->vertices.count, positions);
}

dat_status dat_world_get_velocities(dat_world *world, float *velocities) {
    const dat_model *model = &world->system.model;
    return dat_model_download(model, world->system.particles.velocity, model->vertices.moving_count, velocities);
}

dat_status dat_world_get_forces(dat_world *world, float *forces) {
    const dat_model *model = &world->system.model;
    DAT_TRY(dat_execute_on_lists(world, DAT_PROGRAM_TOTALS));
    return dat_model_download(model, world->totals.forces, model->vertices.moving_count, forces);
}

dat_status dat_world_get_plastic_strains(dat_world *world, float *strains) {
    return dat_plasticity_read_strains(&world->system.elements.solid, world->system.model.device, strains);
}

dat_status dat_world_get_pairs(dat_world *world, dat_pair *pairs, int64_t capacity, int64_t *count) {
    DAT_TRY(dat_ensure_lists(world));
    return dat_collision_read_pairs(&world->system.truncation.collision, pairs, capacity, count);
}

dat_status dat_world_measure(dat_world *world, dat_world_stats *out, size_t size) {
    dat_world_stats stats;
    DAT_TRY(dat_execute_on_lists(world, DAT_PROGRAM_TOTALS));
    DAT_TRY(dat_totals_read(&world->totals, &world->system, &stats));
    stats.step = world->step, stats.time = (double)world->step * world->system.def.dt;
    stats.step_ms = world->step_ms, stats.detect_ms = world->stage_ms[DAT_STAGE_DETECT];
    stats.solve_ms = world->stage_ms[DAT_STAGE_SOLVE], stats.truncate_ms = world->stage_ms[DAT_STAGE_TRUNCATE];
    dat_export_struct(out, size, &stats, sizeof stats);
    return DAT_OK;
}
