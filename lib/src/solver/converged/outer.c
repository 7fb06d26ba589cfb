#include "solver/converged/outer.h"

#include "device/kernel.h"
#include "dynamics/clamps.h"

#define DAT_CLAMP_FIRMNESS 1e4 // Times the twisting stiffness of the joints beside it.

// Counting from the end: two for each joint, one for each tie, one for each vertex of a free rigid body in air, and
// with rods one more for each tie.
DAT_FN int64_t coupling_slot(const dat_couplings *couplings, int64_t number) {
    return couplings->buffer.size->length - 1 - number;
}

DAT_FN void open_coupling(const dat_couplings *couplings, int64_t slot, dmat stiffness) {
    dat_coupling open = {symmetric_of(stiffness), {0}, {0}, {0}, true};
    couplings->at[slot] = open, couplings->forces[slot] = dvec_zero();
    for (int k = 0; k < DAT_COUPLING_NODES; k++)
        couplings->nodes[slot].at[k] = -1, couplings->arms[slot].at[k] = dvec_zero();
}

DAT_FN void couple(const dat_couplings *couplings, int64_t slot, int place, int32_t node, double weight) {
    couplings->nodes[slot].at[place] = node, couplings->at[slot].weights[place] = weight;
}

// A point of a rigid body takes two places.
DAT_FN void couple_point(const dat_couplings *couplings, int64_t slot, int place, int32_t shift, dvec arm,
                         double weight) {
    couple(couplings, slot, place, shift, weight), couple(couplings, slot, place + 1, shift + 1, 0);
    couplings->arms[slot].at[place + 1] = dvec_scale(arm, weight);
}

DAT_FN dvec speed_through_air(const dat_air *air, const dat_iterate *iterate, int32_t v, dvec x) {
    return dvec_sub(dvec_scale(dvec_sub(x, iterate->start[v]), iterate->timing->per_dt), dvec_of(air->wind));
}

// Returns its stiffness.
DAT_FN dmat add_drag(dat_pull *pull, const dat_air *air, const dat_iterate *iterate, int32_t v) {
    dvec velocity = speed_through_air(air, iterate, v, iterate->x[v]);
    dmat stiffness = dmat_isotropic(0);
    for (int64_t at = air->first[v]; at < air->first[v + 1]; at++) {
        dvec normal = dvec_of(vec_of(air->sails[at]));
        double speed = dvec_dot(normal, velocity), viscosity = air->sails[at].w * fabs(speed);
        pull->force = dvec_add_scaled(pull->force, normal, -viscosity * speed);
        stiffness = dmat_add_outer(stiffness, normal, dvec_scale(normal, 2 * viscosity * iterate->timing->per_dt));
    }
    return stiffness;
}

DAT_FN double change_of_drag(const dat_air *air, const dat_iterate *iterate, int32_t v) {
    dvec from = speed_through_air(air, iterate, v, iterate->x[v]),
         to = speed_through_air(air, iterate, v, iterate->trial[v]);
    double change = 0;
    for (int64_t at = air->first[v]; at < air->first[v + 1]; at++) {
        dvec normal = dvec_of(vec_of(air->sails[at]));
        double a = fabs(dvec_dot(normal, from)), b = fabs(dvec_dot(normal, to));
        change += air->sails[at].w * (b - a) * (a * a + a * b + b * b);
    }
    return change * iterate->timing->dt / 3;
}

// What draws a pin that is not held. With no such spring its stiffness is 0.
typedef struct {
    dvec end;
    double stiffness;
} dat_spring;

// `trials` is as load_of takes it.
DAT_FN dat_spring spring_of(const dat_vertices *vertices, const dat_nodes *nodes, const dat_pins *pins,
                            const dat_outer *outer, const dat_pose *trials, int32_t v) {
    int32_t carrier = carrier_of(pins, v);
    dat_spring spring = {{0, 0, 0}, 0};
    if (carrier >= 0) {
        const dat_placement *body = &vertices->placements[carrier];
        spring.end = placed(body, trials ? &trials[carrier] : &body->pose, vec_of(vertices->origin[v]));
        spring.stiffness = outer->joints.stiffness;
    } else if (nodes->orders[vertices->bodies[v]].yields) {
        spring.end = dvec_of(target_of(pins, v)), spring.stiffness = outer->springs[v];
    }
    return spring;
}

DAT_FN void weigh_stitches(dat_pull *pull, const dat_stitches *stitches, const dvec *x, int32_t v) {
    for (int32_t at = stitches->first[v]; at < stitches->first[v + 1]; at++) {
        const dat_stitch *stitch = &stitches->at[stitches->items[at] / 2];
        dat_thread thread = thread_of(stitches, stitch, dvec_sub(x[stitch->ends[1]], x[stitch->ends[0]]));
        pull->load += thread.tension, pull->stiffness += thread.along;
    }
}

// One element for each moving vertex. A tie's stiffness is in its coupling.
DAT_HEAVY_KERNEL(pull_vertices, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_nodes, nodes), (dat_iterate, iterate),
                 (dat_pins, pins), (dat_rigids, rigids), (dat_outer, outer), (dat_equations, equations),
                 (dat_couplings, couplings)) {
    int32_t v = (int32_t)i;
    dat_spring spring = spring_of(vertices, nodes, pins, outer, NULL, v);
    dat_pull pull = {dvec_scale(dvec_sub(spring.end, iterate->x[v]), spring.stiffness), 0, spring.stiffness};
    dmat block = dmat_isotropic(carrier_of(pins, v) < 0 ? spring.stiffness : 0);
    if (outer->air.sails) block = dmat_add(block, add_drag(&pull, &outer->air, iterate, v));
    pull.load = dvec_length(pull.force);
    if (outer->stitches.at) weigh_stitches(&pull, &outer->stitches, iterate->x, v);
    outer->on_vertices[v] = pull;
    if (v < vertices->soft_count) {
        equations->blocks[v] = dmat_add(equations->blocks[v], block);
    } else if (outer->air.sails && v < rigids->first_scripted) {
        int32_t rigid = vertices->rigids[v];
        int64_t slot =
            coupling_slot(couplings, 2 * outer->joints.count + outer->tie_count + (v - vertices->soft_count));
        open_coupling(couplings, slot, block);
        couple_point(couplings, slot, 0, shift_node(nodes, rigid),
                     dvec_sub(iterate->x[v], vertices->placements[rigid].pose.center), 1);
    }
}

// One element for each joint.
DAT_HEAVY_KERNEL(couple_joints, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_nodes, nodes), (dat_iterate, iterate),
                 (dat_rigids, rigids), (dat_joints, joints), (dat_couplings, couplings)) {
    const dat_timing *timing = iterate->timing;
    const dat_joint_load *load = &joints->loads[i];
    int64_t of_point = coupling_slot(couplings, 2 * i), of_turn = of_point - 1;
    joints->loads[i] =
        load_of(vertices, rigids, joints, i, NULL, timing->dt, timing->iteration > 0 ? joints->expected_torques[i] : 0);
    open_coupling(couplings, of_point, dmat_isotropic(joints->stiffness));
    open_coupling(couplings, of_turn, joint_turn_stiffness(joints, load));
    for (int side = 0; side < 2 && joints->at[i].rigids[side] >= 0; side++) {
        int32_t shift = shift_node(nodes, joints->at[i].rigids[side]);
        couple_point(couplings, of_point, 2 * side, shift, load->arms[side], side ? -1 : 1);
        couple(couplings, of_turn, side, shift + 1, side ? -1 : 1);
    }
}

// One element for each rigid body.
DAT_HEAVY_KERNEL(pull_rigids, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_nodes, nodes), (dat_iterate, iterate),
                 (dat_pins, pins), (dat_outer, outer), (dat_equations, equations), (dat_couplings, couplings)) {
    int32_t shift = shift_node(nodes, i);
    dat_rigid_pull pull = {{0, 0, 0}, {0, 0, 0}, 0, 0, 0};
    dmat swing = dmat_isotropic(0);
    for (int32_t at = outer->side_first[i]; at < outer->side_first[i + 1]; at++) {
        const dat_joint_load *load = &outer->joints.loads[outer->sides[at] / 2];
        int side = outer->sides[at] % 2;
        dvec force = dvec_scale(load->force, side ? -1 : 1);
        pull.force = dvec_add(pull.force, force), pull.torque = dvec_add(pull.torque, joint_torque_on(load, side));
        pull.load += dvec_length(force), pull.stiffness += outer->joints.stiffness;
        pull.turn_stiffness += outer->joints.turn_stiffness;
        swing = dmat_add(swing, swing_stiffness(force, load->arms[side]));
    }
    for (int32_t tie = outer->tie_first[i]; tie < outer->tie_first[i + 1]; tie++) {
        int32_t v = outer->ties[tie];
        int64_t slot = coupling_slot(couplings, 2 * outer->joints.count + tie);
        dat_spring spring = spring_of(vertices, nodes, pins, outer, NULL, v);
        open_coupling(couplings, slot, dmat_isotropic(spring.stiffness));
        if (spring.stiffness == 0) continue;
        dvec arm = dvec_sub(spring.end, vertices->placements[i].pose.center);
        dvec force = dvec_scale(dvec_sub(iterate->x[v], spring.end), spring.stiffness);
        couple(couplings, slot, 0, v, 1), couple_point(couplings, slot, 1, shift, arm, -1);
        pull.force = dvec_add(pull.force, force), pull.torque = dvec_add(pull.torque, dvec_cross(arm, force));
        pull.load += dvec_length(force), pull.stiffness += spring.stiffness;
        pull.turn_stiffness += spring.stiffness * dvec_length_sq(arm);
        swing = dmat_add(swing, swing_stiffness(force, arm));
    }
    outer->on_rigids[i] = pull, equations->blocks[shift + 1] = swing;
}

// [N m]
DAT_FN double clamp_stiffness(const dat_rods *rods, int32_t s) {
    int32_t next = rods->segments[s].next;
    return DAT_CLAMP_FIRMNESS *
           (rods->segments[s].twisting + (next == DAT_NO_SEGMENT ? 0 : rods->segments[next].twisting));
}

DAT_FN dat_rotation exact_frame(const dat_rods *rods, const dat_iterate *iterate, int32_t s) {
    return aligned(rods->frames[s], exact_edge(iterate->x, rods->segments[s].ends));
}

// One element for each rigid body. The coupling's x is the spin's node less the radius times the turn about its axis.
DAT_HEAVY_KERNEL(pull_clamps, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_nodes, nodes), (dat_iterate, iterate),
                 (dat_pins, pins), (dat_outer, outer), (dat_equations, equations), (dat_couplings, couplings)) {
    const dvec first = {1, 0, 0};
    for (int32_t tie = outer->tie_first[i]; tie < outer->tie_first[i + 1]; tie++) {
        int32_t s = carried_segment(&outer->rods, pins, outer->ties[tie]);
        int64_t slot = coupling_slot(couplings, outer->coupling_count - 1 - tie);
        open_coupling(couplings, slot, dmat_isotropic(0));
        if (s == DAT_NO_SEGMENT) continue;
        const dat_segment *segment = &outer->rods.segments[s];
        dat_rotation frame = exact_frame(&outer->rods, iterate, s);
        dvec lever = rotated(frame, dvec_make(0, 0, -segment->radius));
        double stiffness = clamp_stiffness(&outer->rods, s);
        double force = stiffness * spin_to_carrier(segment, frame, &vertices->placements[i].pose) / segment->radius;
        couplings->at[slot].stiffness.xx = stiffness / (segment->radius * segment->radius);
        couple(couplings, slot, 0, nodes->count + s, 1), couple(couplings, slot, 1, shift_node(nodes, i) + 1, lever.x);
        couplings->arms[slot].at[1] = dvec_cross(first, lever);
        equations->right_side[nodes->count + s].x = force;
        outer->on_rigids[i].torque = dvec_add_scaled(outer->on_rigids[i].torque, lever, force);
    }
}

DAT_FN double change_of_clamp(const dat_vertices *vertices, const dat_nodes *nodes, const dat_iterate *iterate,
                              const dat_rods *rods, int32_t carrier, int32_t s) {
    double from =
               spin_to_carrier(&rods->segments[s], exact_frame(rods, iterate, s), &vertices->placements[carrier].pose),
           to = spin_to_carrier(&rods->segments[s], iterate->trial_frames[s], &nodes->trials[carrier]);
    return clamp_stiffness(rods, s) / 2 * (to - from) * (to + from);
}

// One element for each joint.
DAT_THREAD_KERNEL(remember_motors, DAT_STAGE_SOLVE, (dat_nodes, nodes), (dat_joints, joints)) {
    const int32_t *sides = joints->at[i].rigids;
    dvec turn = nodes->steps[shift_node(nodes, sides[0]) + 1];
    expect_torque(joints, i, sides[1] < 0 ? turn : dvec_sub(turn, nodes->steps[shift_node(nodes, sides[1]) + 1]));
}

// One element for each joint. A script that has jammed what it holds lags, and does not pull the joint apart.
DAT_THREAD_KERNEL(limit_joints, DAT_STAGE_TRUNCATE, (dat_nodes, nodes), (dat_iterate, iterate), (dat_rigids, rigids),
                  (dat_outer, outer)) {
    if (!iterate->timing->drives) return;
    const dat_joint_load *load = &outer->joints.loads[i];
    const int32_t *sides = outer->joints.at[i].rigids;
    dvec gap = dvec_scale(load->force, 1 / outer->joints.stiffness), end = gap;
    for (int side = 0; side < 2 && sides[side] >= 0; side++) {
        const dvec *steps = &nodes->steps[shift_node(nodes, sides[side])];
        end = dvec_add_scaled(end, dvec_add(steps[0], dvec_cross(steps[1], load->arms[side])), side ? 1 : -1);
    }
    double now = dvec_length(gap), then = dvec_length(end);
    if (then > dmax(now, outer->widest_joint))
        limit_by_element(iterate, rigids->at[sides[0]].first_vertex, (outer->widest_joint - now) / (then - now));
}

// One element for each moving vertex.
DAT_THREAD_KERNEL(try_pulls, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_nodes, nodes), (dat_iterate, iterate),
                  (dat_pins, pins), (dat_outer, outer)) {
    int32_t v = (int32_t)i;
    dat_spring now = spring_of(vertices, nodes, pins, outer, NULL, v),
               then = spring_of(vertices, nodes, pins, outer, nodes->trials, v);
    dvec from = dvec_sub(iterate->x[v], now.end), to = dvec_sub(iterate->trial[v], then.end);
    nodes->changes[v] += now.stiffness / 2 * dvec_dot(dvec_sub(to, from), dvec_add(to, from));
    int32_t s = carried_segment(&outer->rods, pins, v);
    if (s != DAT_NO_SEGMENT)
        nodes->changes[v] += change_of_clamp(vertices, nodes, iterate, &outer->rods, carrier_of(pins, v), s);
    if (outer->air.sails && !follows_orders(pins, v)) nodes->changes[v] += change_of_drag(&outer->air, iterate, v);
}

// One element for each rigid body. A joint's change goes to its first body's first vertex.
DAT_HEAVY_KERNEL(try_joints, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_nodes, nodes), (dat_iterate, iterate),
                 (dat_rigids, rigids), (dat_outer, outer)) {
    for (int32_t at = outer->side_first[i]; at < outer->side_first[i + 1]; at++) {
        int32_t joint = outer->sides[at] / 2;
        if (outer->sides[at] % 2 == 0)
            nodes->changes[rigids->at[i].first_vertex] +=
                load_of(vertices, rigids, &outer->joints, joint, nodes->trials, iterate->timing->dt, 0).energy -
                outer->joints.loads[joint].energy;
    }
}

#ifdef DAT_HOST_CODE

// Sorts the numbers up to `count` by their rigid bodies, and leaves out those that have none.
static dat_status list_by_rigid(const dat_potential_source *source, const int32_t *rigids, int32_t count,
                                int32_t **device_first, int32_t **device_items, int32_t *item_count) {
    int32_t rigid_count = source->layout->mesh->rigid_count, *first, *items;
    DAT_TAKE(source->layout->scratch, first, rigid_count + 2);
    DAT_TAKE(source->layout->scratch, items, count);
    int32_t *next = first + 1; // Filling moves each body's start along to the next one's.
    for (int32_t i = 0; i < count; i++)
        if (rigids[i] >= 0) next[rigids[i] + 1]++;
    for (int32_t rigid = 0; rigid < rigid_count; rigid++) next[rigid + 1] += next[rigid];
    for (int32_t i = 0; i < count; i++)
        if (rigids[i] >= 0) items[next[rigids[i]]++] = i;
    *item_count = first[rigid_count];
    DAT_ALLOCATE_COPY(source->model->device, *device_first, first, rigid_count + 1);
    DAT_ALLOCATE_COPY(source->model->device, *device_items, items, *item_count);
    return DAT_OK;
}

static dat_status add_rigid_pulls(dat_outer *outer, const dat_system *system, const dat_potential_source *source) {
    const dat_layout *layout = source->layout;
    int32_t *carriers, *jointed, side_count = 2 * system->joints.count;
    DAT_TAKE(layout->scratch, carriers, layout->soft_count);
    DAT_TAKE(layout->scratch, jointed, side_count);
    for (int32_t v = 0; v < layout->soft_count; v++)
        carriers[v] = dat_carrier_at(&system->pins, layout, source->scene, v);
    for (int32_t side = 0; side < side_count; side++) jointed[side] = system->joints.host[side / 2].rigids[side % 2];
    DAT_TRY(list_by_rigid(source, carriers, layout->soft_count, &outer->tie_first, &outer->ties, &outer->tie_count));
    DAT_TRY(list_by_rigid(source, jointed, side_count, &outer->side_first, &outer->sides, &side_count));
    if (side_count + outer->tie_count > 0) DAT_ALLOCATE(source->model->device, outer->on_rigids, system->rigids.count);
    return DAT_OK;
}

dat_status dat_outer_create(dat_outer *outer, const dat_system *system, const dat_surfaces *surfaces,
                            const dat_potential_source *source) {
    const dat_vertices *vertices = &system->model.vertices;
    outer->air = system->elements.air, outer->stitches = system->elements.stitches, outer->joints = system->joints;
    DAT_TRY(add_rigid_pulls(outer, system, source));
    outer->springs = surfaces->springs, outer->widest_joint = surfaces->radius;
    outer->coupling_count = 2 * outer->joints.count + outer->tie_count;
    if (outer->air.sails) outer->coupling_count += system->rigids.first_scripted - vertices->soft_count;
    outer->rods = system->elements.rods;
    if (outer->rods.count > 0) outer->coupling_count += outer->tie_count;
    if (outer->air.sails || outer->stitches.at || outer->tie_count > 0 || outer->springs)
        DAT_ALLOCATE(system->model.device, outer->on_vertices, vertices->moving_count);
    return DAT_OK;
}

void dat_outer_assemble(dat_program *program, const dat_outer *outer, const dat_system *system, const dat_nodes *nodes,
                        const dat_iterate *iterate, const dat_linear *linear) {
    const dat_vertices *vertices = &system->model.vertices;
    if (outer->on_vertices)
        launch_pull_vertices(program, dat_times(vertices->moving_count), vertices, nodes, iterate, &system->pins,
                             &system->rigids, outer, &linear->equations, &linear->couplings);
    launch_couple_joints(program, dat_times(outer->joints.count), vertices, nodes, iterate, &system->rigids,
                         &outer->joints, &linear->couplings);
    if (outer->on_rigids)
        launch_pull_rigids(program, dat_times(system->rigids.count), vertices, nodes, iterate, &system->pins, outer,
                           &linear->equations, &linear->couplings);
    if (outer->rods.count > 0 && outer->tie_count > 0)
        launch_pull_clamps(program, dat_times(system->rigids.count), vertices, nodes, iterate, &system->pins, outer,
                           &linear->equations, &linear->couplings);
}

void dat_outer_remember(dat_program *program, const dat_outer *outer, const dat_nodes *nodes) {
    launch_remember_motors(program, dat_times(outer->joints.count), nodes, &outer->joints);
}

void dat_outer_limit(dat_program *program, const dat_outer *outer, const dat_system *system, const dat_nodes *nodes,
                     const dat_iterate *iterate) {
    launch_limit_joints(program, dat_times(outer->joints.count), nodes, iterate, &system->rigids, outer);
}

void dat_outer_try(dat_program *program, const dat_outer *outer, const dat_system *system, const dat_nodes *nodes,
                   const dat_iterate *iterate) {
    const dat_vertices *vertices = &system->model.vertices;
    if (outer->on_vertices)
        launch_try_pulls(program, dat_times(vertices->moving_count), vertices, nodes, iterate, &system->pins, outer);
    if (outer->joints.count > 0)
        launch_try_joints(program, dat_times(system->rigids.count), vertices, nodes, iterate, &system->rigids, outer);
}

#endif
