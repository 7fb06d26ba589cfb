// A kernel here has an element for each moving vertex, unless it is named for rigid bodies.
#include "solver/converged/nodes.h"

#include "device/kernel.h"
#include "forces/rods/frames.h"

#define DAT_MOST_TURN 1.0 // [rad] of a free body in one move

DAT_FN void clear_past(const dat_nodes *nodes, int64_t node) {
    if (nodes->pasts) nodes->pasts[node].miss = nodes->pasts[node].kick = dvec_zero();
}

DAT_THREAD_KERNEL(adopt_floats, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_nodes, nodes), (dat_iterate, iterate),
                  (dat_particles, particles)) {
    dvec x = dvec_of(vec_of(vertices->x[i]));
    if (i >= vertices->soft_count) {
        const dat_placement *body = &vertices->placements[vertices->rigids[i]];
        x = placed(body, &body->pose, vec_of(vertices->rest[i]));
    }
    iterate->x[i] = iterate->start[i] = x, nodes->velocities[i] = dvec_of(vec_of(particles->velocity[i]));
    if (i < nodes->count) clear_past(nodes, i); // A rigid body has more vertices than nodes.
}

// BDF2 is a step of backward Euler over h, from a flight that carries on a part of the last step's miss and kick.
DAT_FN dvec carried_on(const dat_nodes *nodes, const dat_timing *timing, int64_t node) {
    if (!timing->past) return dvec_zero();
    return dvec_add_scaled(dvec_scale(nodes->pasts[node].miss, 1.0 / 3), nodes->pasts[node].kick, -timing->dt / 9);
}

DAT_FN dvec flight_of(const dat_nodes *nodes, const dat_timing *timing, int64_t node, dvec velocity, dvec pull) {
    return dvec_add_scaled(dvec_add_scaled(carried_on(nodes, timing, node), velocity, timing->dt), pull,
                           timing->h * timing->h);
}

// Returns the change of velocity.
DAT_FN dvec land(const dat_nodes *nodes, const dat_timing *timing, int64_t node, dvec miss) {
    dvec kick = dvec_scale(dvec_sub(miss, carried_on(nodes, timing, node)), 1 / timing->h);
    kick = dvec_add(kick, kick_carried_on(nodes, timing, node));
    if (nodes->pasts) nodes->pasts[node].miss = miss, nodes->pasts[node].kick = kick;
    return kick;
}

DAT_THREAD_KERNEL(begin_flight, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_nodes, nodes), (dat_iterate, iterate),
                  (dat_particles, particles)) {
    iterate->start[i] = iterate->x[i];
    if (i < vertices->soft_count)
        nodes->flights[i] = flight_of(nodes, iterate->timing, i, nodes->velocities[i], pull_on(particles, (int32_t)i));
}

DAT_THREAD_KERNEL(begin_rigid_flight, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_nodes, nodes),
                  (dat_iterate, iterate), (dat_rigids, rigids)) {
    dat_rigid *body = &rigids->at[i];
    int32_t node = shift_node(nodes, i);
    body->start = vertices->placements[i].pose;
    if (is_scripted(rigids, i)) return;
    dat_rotation spun = spun_freely(body, iterate->timing->dt);
    nodes->momenta[i] = rotated(rotation_inverse(spun), body->angular_momentum);
    nodes->flights[node] = flight_of(nodes, iterate->timing, node, body->velocity, dvec_of(rigids->gravity));
    nodes->flights[node + 1] = carried_on(nodes, iterate->timing, node + 1);
    body->flown.center = dvec_add(body->start.center, nodes->flights[node]);
    body->flown.rotation = rotation_after(spun, rotation_by(nodes->flights[node + 1]));
}

// One element for each body.
DAT_THREAD_KERNEL(open_limits, DAT_STAGE_OTHER, (dat_iterate, iterate)) {
    dat_body_limits open = {bits_of(1), bits_of(1), 0, 0, 0};
    iterate->limits[i] = open;
}

DAT_THREAD_KERNEL(aim_rigid_nodes, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_nodes, nodes),
                  (dat_iterate, iterate), (dat_rigids, rigids), (dat_offer, offer)) {
    int32_t node = shift_node(nodes, i), body = rigids->at[i].body;
    dvec shift = offered(offer, iterate, body, node), turn = offered(offer, iterate, body, node + 1);
    double angle = dvec_length(turn);
    if (!is_scripted(rigids, i) && angle > DAT_MOST_TURN) {
        limit_by_element(iterate, rigids->at[i].first_vertex, DAT_MOST_TURN / dmin(angle, DAT_MOST_LEG_TURN));
        turn = dvec_scale(turn, dmin(DAT_MOST_LEG_TURN / angle, 1));
    }
    nodes->steps[node] = shift, nodes->steps[node + 1] = turn;
    vec parts[3] = {vec_rounded(vertices->placements[i].pose.center), vec_rounded(shift), vec_rounded(turn)};
    memcpy(&nodes->moves.motions[i], parts, sizeof parts);
}

// [m]; a bound, for a rigid body's vertex.
DAT_FN float longest_part_of(const dat_vertices *vertices, const dat_nodes *nodes, const dat_iterate *iterate,
                             const float *parts, int32_t v) {
    if (v < vertices->soft_count) return parts[v];
    int32_t rigid = vertices->rigids[v], node = shift_node(nodes, rigid);
    dvec arm = dvec_sub(iterate->x[v], vertices->placements[rigid].pose.center);
    return parts[node] + parts[node + 1] * (float)dvec_length(arm);
}

DAT_THREAD_KERNEL(aim_vertices, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_nodes, nodes), (dat_iterate, iterate),
                  (dat_pins, pins), (dat_rigids, rigids), (dat_offer, offer)) {
    int32_t v = (int32_t)i, body = vertices->bodies[v];
    if (v < vertices->soft_count) iterate->move[v] = nodes->steps[v] = offered(offer, iterate, body, v);
    dat_arc arc = path_of(vertices, nodes, iterate, v);
    iterate->move[v] = arc_at(&arc, 1).offset;
    nodes->moves.proposals[v] = row_of(vec_rounded(iterate->move[v]), (float)arc_bulge(&arc));
    bool held = is_held(vertices, nodes, pins, v) || v >= rigids->first_scripted;
    atomic_raise(held ? &iterate->limits[body].longest_driven : &iterate->limits[body].longest,
                 bits_of((float)dvec_length(iterate->move[v])));
    if (offer->longest_parts)
        atomic_raise(&iterate->limits[body].longest_part,
                     bits_of(longest_part_of(vertices, nodes, iterate, offer->longest_parts, v)));
}

DAT_FN double turning_energy(const dat_rigid *body, dat_rotation attitude) {
    dvec twist = twist_of(body, attitude);
    return dvec_dot(twist, inertia_times(body, rotation_make(dvec_zero(), 1), false, twist)) / 2;
}

// The change goes to the body's first vertex.
DAT_THREAD_KERNEL(try_rigid_nodes, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_nodes, nodes),
                  (dat_iterate, iterate), (dat_rigids, rigids)) {
    const dat_rigid *body = &rigids->at[i];
    const dat_pose *now = &vertices->placements[i].pose;
    const dvec *steps = &nodes->steps[shift_node(nodes, i)];
    double share = nodes->orders[body->body].share, change = 0;
    dat_pose trial = {dvec_add_scaled(now->center, steps[0], share), now->rotation};
    if (share * dvec_length_sq(steps[1]) > 0)
        trial.rotation = rotation_after(rotation_by(dvec_scale(steps[1], share)), now->rotation);
    if (!is_scripted(rigids, i)) {
        dvec shift = dvec_sub(trial.center, now->center);
        change = body->mass * dvec_dot(shift, dvec_add_scaled(dvec_sub(now->center, body->flown.center), shift, 0.5)) +
                 (turning_energy(body, trial.rotation) - turning_energy(body, now->rotation));
    }
    nodes->trials[i] = trial, nodes->changes[body->first_vertex] = change * iterate->timing->per_h_sq;
}

DAT_THREAD_KERNEL(try_vertices, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_nodes, nodes), (dat_iterate, iterate),
                  (dat_particles, particles), (dat_pins, pins), (dat_rigids, rigids)) {
    int32_t v = (int32_t)i;
    if (v >= vertices->soft_count) {
        int32_t rigid = vertices->rigids[v];
        iterate->trial[v] = placed(&vertices->placements[rigid], &nodes->trials[rigid], vec_of(vertices->rest[v]));
        if (v != rigids->at[rigid].first_vertex) nodes->changes[v] = 0;
        return;
    }
    iterate->trial[v] = dvec_add_scaled(iterate->x[v], iterate->move[v], nodes->orders[vertices->bodies[v]].share);
    dvec move = dvec_sub(iterate->trial[v], iterate->x[v]);
    nodes->changes[v] = follows_orders(pins, v)
                            ? 0
                            : particles->masses[v] * iterate->timing->per_h_sq *
                                  dvec_dot(move, dvec_add_scaled(deviation_of(nodes, iterate, v), move, 0.5));
}

DAT_FN void store_rounded(const dat_vertices *vertices, int64_t v, dvec x) {
    vertices->x[v] = row_of(vec_rounded(x), 0);
    vertices->moved[v] = row_of(vec_sub(vec_of(vertices->x[v]), vec_of(vertices->start[v])), 0);
}

DAT_THREAD_KERNEL(accept_trial, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_nodes, nodes),
                  (dat_iterate, iterate), (dat_leg_data, leg)) {
    float length = (float)dvec_length(iterate->move[i]);
    leg->travel[i].proposed += length;
    leg->travel[i].accepted += length * (float)nodes->orders[vertices->bodies[i]].share;
    iterate->x[i] = iterate->trial[i];
    store_rounded(vertices, i, iterate->x[i]);
    if (i < vertices->rigid_count) vertices->placements[i].pose = nodes->trials[i];
}

DAT_THREAD_KERNEL(land_vertices, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_nodes, nodes), (dat_iterate, iterate),
                  (dat_particles, particles), (dat_pins, pins)) {
    const dat_timing *timing = iterate->timing;
    dvec moved = dvec_sub(iterate->x[i], iterate->start[i]), *velocity = &nodes->velocities[i];
    if (i < vertices->soft_count && !follows_orders(pins, (int32_t)i)) {
        *velocity = dvec_add(*velocity, land(nodes, timing, i, dvec_add_scaled(moved, *velocity, -timing->dt)));
    } else {
        *velocity = dvec_scale(moved, timing->per_dt);
        if (i < vertices->soft_count) clear_past(nodes, i);
    }
    particles->velocity[i] = row_of(vec_rounded(*velocity), 0);
}

// The kick is added in the body's own frame. In the world's, a thin body that was turned from its flight would find
// momentum about its long axis, and gain energy.
DAT_THREAD_KERNEL(land_rigid_nodes, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_nodes, nodes),
                  (dat_iterate, iterate), (dat_rigids, rigids)) {
    const dat_timing *timing = iterate->timing;
    dat_rigid *body = &rigids->at[i];
    const dat_pose *pose = &vertices->placements[i].pose;
    dvec moved = dvec_sub(pose->center, body->start.center);
    if (is_scripted(rigids, i)) {
        body->velocity = dvec_scale(moved, timing->per_dt);
        body->angular_momentum = dvec_scale(turn_between(body->start.rotation, pose->rotation), timing->per_dt);
        return;
    }
    int32_t node = shift_node(nodes, i);
    body->velocity =
        dvec_add(body->velocity, land(nodes, timing, node, dvec_add_scaled(moved, body->velocity, -timing->dt)));
    dvec kick = land(nodes, timing, node + 1, dvec_add(twist_of(body, pose->rotation), nodes->flights[node + 1]));
    body->angular_momentum = rotated(
        pose->rotation, dvec_add(nodes->momenta[i], inertia_times(body, rotation_make(dvec_zero(), 1), false, kick)));
    body->angular_momentum = dvec_scale(body->angular_momentum, 1 - nodes->orders[body->body].spin_lost);
}

DAT_THREAD_KERNEL(rewind_iterate, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_iterate, iterate)) {
    iterate->x[i] = iterate->start[i];
    store_rounded(vertices, i, iterate->x[i]);
}

#ifdef DAT_HOST_CODE

static dat_status create_iterate(dat_iterate *iterate, const dat_model *model, const dvec *origin, const dvec *zeros) {
    dat_device *device = model->device;
    int32_t count = model->vertices.count;
    iterate->bodies = model->vertices.bodies;
    DAT_ALLOCATE_COPY(device, iterate->x, origin, count);
    DAT_ALLOCATE_COPY(device, iterate->start, origin, count);
    DAT_ALLOCATE_COPY(device, iterate->trial, origin, count);
    DAT_ALLOCATE_COPY(device, iterate->move, zeros, count);
    DAT_ALLOCATE(device, iterate->limits, model->body_count);
    DAT_ALLOCATE(device, iterate->timing, 1);
    return DAT_OK;
}

dat_status dat_nodes_create(dat_nodes *nodes, dat_iterate *iterate, const dat_system *system,
                            const dat_potential_source *source) {
    const dat_model *model = &system->model;
    const dat_vertices *vertices = &model->vertices;
    dat_device *device = model->device;
    dvec *zeros;
    DAT_TAKE(source->layout->scratch, zeros, vertices->count);
    DAT_TRY(create_iterate(iterate, model, source->origin, zeros));
    nodes->soft_count = vertices->soft_count, nodes->count = shift_node(nodes, vertices->rigid_count);
    nodes->moves.range = (dat_range){0, vertices->moving_count};
    DAT_ALLOCATE(device, nodes->flights, nodes->count);
    DAT_ALLOCATE(device, nodes->steps, nodes->count + system->elements.rods.count);
    DAT_ALLOCATE(device, iterate->trial_frames, system->elements.rods.count);
    if (system->def.integrator == DAT_INTEGRATOR_BDF2) DAT_ALLOCATE(device, nodes->pasts, nodes->count);
    DAT_ALLOCATE(device, nodes->velocities, vertices->moving_count);
    DAT_ALLOCATE(device, nodes->trials, vertices->rigid_count);
    DAT_ALLOCATE(device, nodes->momenta, vertices->rigid_count);
    DAT_ALLOCATE(device, nodes->orders, model->body_count);
    DAT_ALLOCATE(device, nodes->moves.motions, vertices->rigid_count);
    return dat_memory_allocate_copy(device, &nodes->moves.proposals, zeros,
                                    (size_t)vertices->count * sizeof(dat_float4));
}

static dat_extent each_vertex(const dat_system *system) { return dat_times(system->model.vertices.moving_count); }
static dat_extent each_rigid(const dat_system *system) { return dat_times(system->rigids.count); }

void dat_nodes_adopt(dat_program *program, const dat_nodes *nodes, const dat_iterate *iterate,
                     const dat_system *system) {
    launch_adopt_floats(program, each_vertex(system), &system->model.vertices, nodes, iterate, &system->particles);
}

void dat_nodes_begin(dat_program *program, const dat_nodes *nodes, const dat_iterate *iterate,
                     const dat_system *system) {
    launch_begin_flight(program, each_vertex(system), &system->model.vertices, nodes, iterate, &system->particles);
    launch_begin_rigid_flight(program, each_rigid(system), &system->model.vertices, nodes, iterate, &system->rigids);
    dat_frames_keep(program, &system->elements.rods);
}

void dat_nodes_aim(dat_program *program, const dat_nodes *nodes, const dat_iterate *iterate, const dat_system *system,
                   dat_offer given) {
    const dat_vertices *vertices = &system->model.vertices;
    const dat_offer *offer = DAT_KEEP(program, dat_offer, given.steps, given.only, given.longest_parts);
    launch_open_limits(program, dat_times(system->model.body_count), iterate);
    launch_aim_rigid_nodes(program, each_rigid(system), vertices, nodes, iterate, &system->rigids, offer);
    launch_aim_vertices(program, each_vertex(system), vertices, nodes, iterate, &system->pins, &system->rigids, offer);
}

void dat_nodes_try(dat_program *program, const dat_nodes *nodes, const dat_iterate *iterate, const dat_system *system) {
    const dat_vertices *vertices = &system->model.vertices;
    launch_try_rigid_nodes(program, each_rigid(system), vertices, nodes, iterate, &system->rigids);
    launch_try_vertices(program, each_vertex(system), vertices, nodes, iterate, &system->particles, &system->pins,
                        &system->rigids);
}

void dat_nodes_accept(dat_program *program, const dat_nodes *nodes, const dat_iterate *iterate,
                      const dat_system *system) {
    launch_accept_trial(program, each_vertex(system), &system->model.vertices, nodes, iterate,
                        &system->truncation.common_leg);
}

void dat_nodes_finish(dat_program *program, const dat_nodes *nodes, const dat_iterate *iterate,
                      const dat_system *system) {
    const dat_vertices *vertices = &system->model.vertices;
    launch_land_vertices(program, each_vertex(system), vertices, nodes, iterate, &system->particles, &system->pins);
    launch_land_rigid_nodes(program, each_rigid(system), vertices, nodes, iterate, &system->rigids);
}

void dat_nodes_rewind(dat_program *program, const dat_iterate *iterate, const dat_system *system) {
    launch_rewind_iterate(program, each_vertex(system), &system->model.vertices, iterate);
    dat_rigids_rewind(program, &system->rigids, &system->model.vertices);
    dat_frames_rewind(program, &system->elements.rods);
}

#endif
