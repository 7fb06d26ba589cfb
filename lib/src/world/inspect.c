// Reading a world.
#include "kernels/pose.h"
#include "world/world.h"

#define BINS_IN_A_COPY 16

dat_backend dat_world_backend(const dat_world *world) { return world->device->backend; }

const char *dat_world_device_name(const dat_world *world) { return world->device->name; }

dat_status dat_world_get_positions(dat_world *world, float *positions) {
    return dat_download_vertices(world, world->sim.x, world->sim.vertex_count, positions);
}

dat_status dat_world_get_velocities(dat_world *world, float *velocities) {
    return dat_download_vertices(world, world->sim.velocity, world->sim.moving_count, velocities);
}

// A failed call leaves no lists, and the scripts posed for a step that was not taken.
static dat_status ensure_lists(dat_world *world) {
    if (world->has_lists) return DAT_OK;
    DAT_TRY(dat_pose_scripts(world, world->step));
    return dat_execute(world, DAT_PROGRAM_RESTART, NULL);
}

dat_status dat_execute_on_lists(dat_world *world, dat_program_name name) {
    DAT_TRY(ensure_lists(world));
    return dat_execute(world, name, NULL);
}

dat_status dat_world_get_forces(dat_world *world, float *forces) {
    DAT_TRY(dat_execute_on_lists(world, DAT_PROGRAM_MEASURE));
    return dat_download_vertices(world, world->sim.next, world->sim.moving_count, forces);
}

dat_status dat_world_get_plastic_strains(dat_world *world, float *strains) {
    DAT_TRY(dat_download_tets(world));
    for (int32_t t = 0; t < world->sim.tet_count; t++) strains[t] = world->tets[t].plastic_strain;
    return DAT_OK;
}

static dat_status add_rigid_totals(dat_world *world, dat_world_stats *stats) {
    DAT_TRY(dat_download_rigids(world));
    for (int32_t i = 0; i < world->sim.free_rigid_count && world->sim.has_poses; i++) {
        const dat_rigid *body = &world->rigids[i];
        dvec momentum = dvec_scale(body->state.velocity, body->mass);
        stats->kinetic_energy += kinetic_energy_of(body);
        stats->potential_energy -= body->mass * dvec_dot(dvec_of(world->sim.gravity), body->state.pose.center);
        stats->momentum[0] += momentum.x, stats->momentum[1] += momentum.y, stats->momentum[2] += momentum.z;
    }
    return DAT_OK;
}

dat_status dat_world_measure(dat_world *world, dat_world_stats *out, size_t size) {
    int64_t blocks = dat_totals_count(&world->sim);
    DAT_TRY(dat_execute_on_lists(world, DAT_PROGRAM_MEASURE));
    DAT_TRY(dat_download(world, world->totals, world->sim.totals, blocks, sizeof(dat_totals)));

    dat_world_stats stats = {
        .step = world->step,
        .time = (double)world->step * world->def.dt,
        .step_ms = world->step_ms,
        .detect_ms = world->stage_ms[DAT_STAGE_DETECT],
        .solve_ms = world->stage_ms[DAT_STAGE_SOLVE],
        .truncate_ms = world->stage_ms[DAT_STAGE_TRUNCATE],
        .min_distance = float_of(world->control.distance_bits),
        .least_j = world->sim.tet_count > 0 ? INFINITY : 1,
        .lock_rounds = world->control.lock_rounds,
    };
    for (int kind = 0; kind < DAT_PAIR_KINDS; kind++) stats.pairs += world->control.pair_count[kind];
    double free_count = 0, proposed = 0, accepted = 0;
    for (const dat_totals *block = world->totals; block < world->totals + blocks; block++) {
        free_count += block->free_count, proposed += block->proposed, accepted += block->accepted;
        stats.residual += block->residual;
        stats.residual_l2 += block->residual_sq;
        stats.residual_max = fmax(stats.residual_max, block->residual_max);
        for (int bin = 0; bin < DAT_SWEEP_BINS; bin++) stats.sweeps[bin] += block->sweeps[bin];
        stats.kinetic_energy += block->kinetic;
        stats.potential_energy += block->potential;
        for (int k = 0; k < 3; k++) stats.momentum[k] += block->momentum[k];
        stats.capped_vertices += (int64_t)block->capped_count;
        stats.least_j = fmin(stats.least_j, block->least_j);
        stats.max_speed = fmax(stats.max_speed, block->speed);
        stats.pin_lag = fmax(stats.pin_lag, block->lag);
        stats.min_distance = fmin(stats.min_distance, block->plane_distance);
    }
    DAT_TRY(add_rigid_totals(world, &stats));
    stats.residual /= fmax(free_count, 1);
    stats.residual_l2 = sqrt(stats.residual_l2);
    stats.retention = proposed > 0 ? fmin(accepted / proposed, 1) : 1;
    dat_export_struct(out, size, &stats, sizeof stats);
    return DAT_OK;
}

// Appends to `out` the pairs of some bins from `first` on: those of one tier, until it holds `capacity`.
static dat_status copy_pairs(dat_world *world, dat_pair_kind kind, int tier, int64_t first, dat_pair *out,
                             int64_t capacity, int64_t *count) {
    const dat_pairs *pairs = &world->sim.lists[kind].pairs;
    int64_t bins = (int64_t)fmin(BINS_IN_A_COPY, (double)(world->control.bin_count[kind] - first));
    dat_int4 corners[BINS_IN_A_COPY][DAT_BIN];
    dat_float4 axes[BINS_IN_A_COPY][DAT_BIN];
    int32_t counts[BINS_IN_A_COPY];
    uint8_t close_counts[BINS_IN_A_COPY];
    DAT_TRY(dat_download(world, corners, pairs->corners + first * DAT_BIN, bins, sizeof *corners));
    DAT_TRY(dat_download(world, axes, pairs->axes + first * DAT_BIN, bins, sizeof *axes));
    DAT_TRY(dat_download(world, counts, pairs->of_bin.counts + first, bins, sizeof *counts));
    DAT_TRY(dat_download(world, close_counts, pairs->close_counts + first, bins, sizeof *close_counts));
    for (int64_t bin = 0; bin < bins; bin++) {
        const int32_t bounds[DAT_TIERS + 1] = {0, close_counts[bin], counts[bin]};
        for (int32_t i = bounds[tier]; i < bounds[tier + 1] && *count < capacity; i++, ++*count) {
            int32_t slot = slot_in_bin(i, close_counts[bin]);
            out[*count] = (dat_pair){.kind = kind, .axis = {axes[bin][slot].x, axes[bin][slot].y, axes[bin][slot].z}};
            for (int k = 0; k < 4; k++) out[*count].vertices[k] = world->scene_vertex[corners[bin][slot].at[k]];
        }
    }
    return DAT_OK;
}

// Tier by tier, so that the order owes nothing to where the bins begin.
dat_status dat_world_get_pairs(dat_world *world, dat_pair *pairs, int64_t capacity, int64_t *count) {
    DAT_TRY(ensure_lists(world));
    int64_t copied = 0;
    *count = 0;
    for (dat_pair_kind kind = 0; kind < DAT_PAIR_KINDS; kind++) {
        *count += world->control.pair_count[kind];
        for (int tier = 0; tier < DAT_TIERS; tier++)
            for (int64_t bin = 0; bin < world->control.bin_count[kind] && copied < capacity; bin += BINS_IN_A_COPY)
                DAT_TRY(copy_pairs(world, kind, tier, bin, pairs, capacity, &copied));
    }
    return DAT_OK;
}
