#include "world/totals.h"

#include "device/kernel.h"
#include "dynamics/lag.h"

DAT_THREAD_KERNEL(clear_distance, DAT_STAGE_OTHER, (dat_pairs, pairs), (dat_totals, totals)) {
    *totals->distance_bits = bits_of(pairs->query_radius);
}

// A group for each soft vertex.
DAT_GROUP_KERNEL(least_j, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_solid, solid), (dat_totals, totals)) {
    float least = swelling_at(vertices, solid, (int32_t)i).least_j;
    if (IS_FIRST_LANE) totals->least_js[i] = least;
}

// A group for each run of primitives.
DAT_GROUP_KERNEL(least_distance, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_pairs, pairs), (dat_totals, totals)) {
    dat_pair_kind kind = kind_of_run(pairs, i);
    wfloat least_sq = wsplat(INFINITY);
    wwalk walk;
    if (!start_run(&walk, pairs, i)) return;
    walk.last_tier = DAT_INERT;
    FOR_EACH_BATCH(groups, &walk, pairs, DAT_WALK_LEADS) {
        for (int32_t g = 0; g < groups; g++) {
            wpoints points = gather_points(vertices->x, corners_of_items(pairs, kind, queued_items(&walk, g)));
            least_sq = wmin(wvec_length_sq(closest_offset(kind, &points)), least_sq);
        }
    }
    float distance = sqrtf(wleast(least_sq));
    if (IS_FIRST_LANE && distance < pairs->query_radius) atomic_lower(totals->distance_bits, bits_of(distance));
}

// One element for each block of moving vertices.
DAT_THREAD_KERNEL(total, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_pairs, pairs), (dat_leg_data, leg),
                  (dat_particles, particles), (dat_pins, pins), (dat_rigids, rigids), (dat_totals, totals)) {
    int64_t block = i;
    dat_block_totals sum;
    memset(&sum, 0, sizeof sum);
    sum.least_j = INFINITY, sum.least_distance = float_of(*totals->distance_bits);
    sum.lock_rounds = leg->control->lock_rounds, sum.pairs = pairs->control->count;
    sum.global_sweeps = leg->control->global_sweeps;
    int32_t first = (int32_t)block * DAT_TOTALS_BLOCK;
    for (int32_t v = first; v < first + DAT_TOTALS_BLOCK && v < vertices->moving_count; v++) {
        const dat_reckoning *own = &totals->reckonings[v];
        double mass = particles->masses[v];
        vec x = vec_of(vertices->x[v]), velocity = vec_of(particles->velocity[v]);
        sum.lag = greater(sum.lag, lag_of(vertices, pins, rigids, v));
        if (totals->least_js && v < vertices->soft_count) sum.least_j = lesser(sum.least_j, totals->least_js[v]);
        if (v < vertices->soft_count && !is_pinned(pins, v)) {
            float residual = vec_length(own->residual);
            sum.residual += residual;
            sum.residual_sq += (double)residual * residual;
            sum.residual_max = greater(sum.residual_max, residual);
            sum.free_count += 1;
        }
        for (int bin = 0; bin < DAT_SWEEP_BINS; bin++) sum.sweeps[bin] += leg->sweeps ? leg->sweeps[v].bins[bin] : 0;
        sum.capped_count += leg->travel[v].capped;
        sum.proposed += leg->travel[v].proposed;
        sum.accepted += leg->travel[v].accepted;
        sum.kinetic += 0.5 * mass * dvec_length_sq(dvec_of(velocity));
        sum.potential += (double)own->elastic_energy + own->contact_energy -
                         mass * dvec_dot(dvec_of(particles->gravity), dvec_of(x));
        sum.momentum[0] += mass * velocity.x, sum.momentum[1] += mass * velocity.y,
            sum.momentum[2] += mass * velocity.z;
        sum.speed = greater(sum.speed, vec_length(velocity));
        FOR_EACH_PLANE(plane, &leg->planes, v)
            sum.least_distance = lesser(sum.least_distance, fabsf(height_over(plane, x)));
    }
    totals->of_block[block] = sum;
}

#ifdef DAT_HOST_CODE

static int64_t block_count(const dat_model *model) {
    return (model->vertices.moving_count + DAT_TOTALS_BLOCK - 1) / DAT_TOTALS_BLOCK;
}

dat_status dat_totals_create(dat_totals *totals, dat_model *model, const dat_reckoning *reckonings) {
    totals->reckonings = reckonings;
    DAT_TAKE(&model->pool, totals->staging, block_count(model));
    if (model->tets.count > 0) DAT_ALLOCATE(model->device, totals->least_js, model->vertices.soft_count);
    DAT_ALLOCATE(model->device, totals->of_block, block_count(model));
    DAT_ALLOCATE(model->device, totals->distance_bits, 1);
    return DAT_OK;
}

void dat_totals_write(dat_program *program, const dat_totals *totals, const dat_system *system) {
    const dat_pairs *pairs = &system->truncation.collision.pairs;
    launch_clear_distance(program, dat_times(1), pairs, totals);
    if (totals->least_js)
        launch_least_j(program, dat_times(system->model.vertices.soft_count), &system->model.vertices,
                       &system->elements.solid, totals);
    launch_least_distance(program, dat_each_run(pairs), &system->model.vertices, pairs, totals);
    launch_total(program, dat_times(block_count(&system->model)), &system->model.vertices, pairs,
                 &system->truncation.common_leg, &system->particles, &system->pins, &system->rigids, totals);
}

dat_status dat_totals_download_soon(const dat_totals *totals, const dat_system *system) {
    if (system->rigids.free_count > 0) DAT_TRY(dat_rigids_download_soon(&system->rigids, &system->model));
    return dat_download_soon(system->model.device, totals->staging, totals->of_block, block_count(&system->model),
                             sizeof *totals->staging);
}

static void add_rigid_bodies(const dat_rigids *rigids, dat_world_stats *stats) {
    for (int32_t i = 0; i < rigids->free_count; i++) {
        const dat_rigid *body = &rigids->host[i];
        const dat_pose *pose = &rigids->host_placements[i].pose;
        dvec momentum = dvec_scale(body->velocity, body->mass);
        stats->kinetic_energy += kinetic_energy_of(body, pose->rotation);
        stats->potential_energy -= body->mass * dvec_dot(dvec_of(rigids->gravity), pose->center);
        stats->momentum[0] += momentum.x, stats->momentum[1] += momentum.y, stats->momentum[2] += momentum.z;
    }
}

void dat_totals_read(const dat_totals *totals, const dat_system *system, dat_world_stats *stats) {
    int64_t blocks = block_count(&system->model);
    *stats = (dat_world_stats){.pairs = totals->staging->pairs,
                               .min_distance = INFINITY,
                               .least_j = system->model.tets.count > 0 ? INFINITY : 1,
                               .lock_rounds = totals->staging->lock_rounds,
                               .global_sweeps = totals->staging->global_sweeps,
                               .query_radius = system->truncation.collision.pairs.query_radius};
    double free_count = 0, proposed = 0, accepted = 0;
    for (const dat_block_totals *block = totals->staging; block < totals->staging + blocks; block++) {
        free_count += block->free_count, proposed += block->proposed, accepted += block->accepted;
        stats->residual += block->residual;
        stats->residual_l2 += block->residual_sq;
        stats->residual_max = fmax(stats->residual_max, block->residual_max);
        for (int bin = 0; bin < DAT_SWEEP_BINS; bin++) stats->sweeps[bin] += block->sweeps[bin];
        stats->kinetic_energy += block->kinetic;
        stats->potential_energy += block->potential;
        for (int k = 0; k < 3; k++) stats->momentum[k] += block->momentum[k];
        stats->capped_vertices += (int64_t)block->capped_count;
        stats->least_j = fmin(stats->least_j, block->least_j);
        stats->max_speed = fmax(stats->max_speed, block->speed);
        stats->pin_lag = fmax(stats->pin_lag, block->lag);
        stats->min_distance = fmin(stats->min_distance, block->least_distance);
    }
    stats->residual /= fmax(free_count, 1);
    stats->residual_l2 = sqrt(stats->residual_l2);
    stats->retention = proposed > 0 ? fmin(accepted / proposed, 1) : 1;
    add_rigid_bodies(&system->rigids, stats);
}

#endif
