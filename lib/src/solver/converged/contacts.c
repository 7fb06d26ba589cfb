#include "solver/converged/contacts.h"

#include "device/kernel.h"

// Two contacts of a vertex are with the same part of a surface if the cosine between their normals is over this.
#define DAT_ALIKE 0.7
// Friction takes the expected push at once for this many iterations. Then its share grows by this, unless it is halved.
#define DAT_EAGER_ITERATIONS 4
#define DAT_REGAIN 1.2
#define DAT_STICK_SPEED 1e-3 // [1/s] times the contact radius
#define NO_KIND 3

// Null if there is none. A vertex that slides onto another face keeps its memory. If `ghosts` count, one that bears a
// load comes first, so that a contact takes back the load that was held apart from it.
DAT_FN const dat_memory *recall(const dat_memories *memories, const dat_near_pair *pair, const dat_touch *touch,
                                bool ghosts) {
    const dat_memory *found = NULL;
    double best = 0;
    const int32_t *own = pair->corners.at;
    dat_couple run = memories->keys_of[own[0]];
    for (const dat_int4 *key = memories->keys + run.a; key < memories->keys + run.a + run.b; key++) {
        bool is_same = (key->at[1] == own[1]) & (key->at[2] == own[2]) & (key->at[3] == own[3]);
        if (!(((key->at[0] & 3) == pair->kind) & (is_same | (pair->kind != DAT_PAIR_EDGE_EDGE)))) continue;
        const dat_memory *memory = &memories->at[(uint32_t)key->at[0] / 4];
        if (memory->is_ghost && !ghosts) continue;
        double cosine = dvec_dot(memory->touch.normal, touch->normal), rank = cosine + (memory->expected.load > 0);
        if (cosine > DAT_ALIKE && rank > best) best = rank, found = memory;
    }
    return found;
}

DAT_FN dat_expectation take_expectation(const dat_memories *memories, const dat_near_pair *pair, const dat_touch *touch,
                                        const dat_timing *timing) {
    const dat_memory *memory = timing->iteration > 0 ? recall(memories, pair, touch, !timing->holds_friction) : NULL;
    dat_expectation expected = {0, {0, 0, 0}, 0, 1, 0};
    if (!memory) return expected;
    expected = memory->expected;
    if (pair->kind == DAT_PAIR_EDGE_EDGE) expected.load *= memory->touch.count / touch->count;
    const dat_memory *live = memory->is_ghost ? recall(memories, pair, touch, false) : NULL;
    if (live) expected.push = live->expected.push;
    if (timing->holds_friction)
        expected.load = 0;
    else
        raise_flag(&memories->is_taken[memory - memories->at]);
    return expected;
}

// One element for each near pair.
DAT_HEAVY_KERNEL(list_touches, DAT_STAGE_DETECT, (dat_contact_points, contacts), (dat_near, near),
                 (dat_iterate, iterate)) {
    if (near->pairs.touches.counts[i] == 0) return;
    if (iterate->timing->iteration > 0 && i + 8 < near->pairs.buffer.size->length)
        prefetch_ahead(contacts->memories.keys + contacts->memories.keys_of[near->pairs.at[i + 8].corners.at[0]].a, 128,
                       0);
    const dat_near_pair *pair = &near->pairs.at[i];
    dat_barrier barrier = barrier_of(&near->surfaces, pair);
    dat_touch touches[DAT_MOST_TOUCHES];
    dvec slopes[5] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    int64_t first = near->pairs.touches.offsets[i];
    prefetch_ahead(contacts->list.at + first, sizeof(dat_contact_point), 4);
    prefetch_ahead(contacts->list.shares + 4 * first, 4 * sizeof(dat_corner_share), 4);
    prefetch_ahead(contacts->memories.at + first, sizeof(dat_memory), 4); // The list changes little.
    for (int n = find_touches(near, pair, barrier, iterate->x, touches, slopes); n-- > 0;) {
        dat_contact_point *contact = &contacts->list.at[first + n];
        const dat_touch *touch = &touches[n];
        double energy = barrier_energy(barrier, touch->gap), push = barrier_push(barrier, touch->gap);
        contacts->list.incidence.corners[first + n] = pair->corners;
        contact->touch = *touch, contact->kind = pair->kind, contact->barrier = barrier;
        contact->plane = pair->plane, contact->friction = friction_of(near, pair);
        contact->push = push, contact->stored = touch->count * energy;
        contact->expected = take_expectation(&contacts->memories, pair, touch, iterate->timing);
        double root = sqrt(energy / (2 * fabs(touch->count)));
        contact->fading = dvec_scale(slopes[4], root);
        for (int side = 0; side < 2; side++)
            contact->rocking[side] = root * dvec_dot(slopes[2 * side + 1], touch->normal);
        if (touch->count < 0) raise_flag(&contacts->list.is_pulled[pair->corners.at[0]]);
        DAT_UNROLL
        for (int k = 0; k < 4; k++)
            contacts->list.shares[4 * (first + n) + k].gradient =
                dvec_add_scaled(dvec_scale(slopes[k], energy), touch->normal, -touch->count * push * touch->weights[k]);
    }
}

// These two have an element for each memory.
DAT_THREAD_KERNEL(count_ghosts, DAT_STAGE_DETECT, (dat_memories, memories), (dat_iterate, iterate)) {
    memories->ghosts.counts[i] = iterate->timing->iteration > 0 && !memories->is_taken[i] &&
                                 memories->kinds[i] != NO_KIND && memories->at[i].expected.load > 0;
}

DAT_THREAD_KERNEL(list_ghosts, DAT_STAGE_DETECT, (dat_contact_points, contacts), (dat_near, near)) {
    const dat_memories *memories = &contacts->memories;
    memories->is_taken[i] = 0; // One iterate may be evaluated twice.
    if (memories->ghosts.counts[i] == 0) return;
    int64_t slot = near->pairs.touches.offsets[near->pairs.buffer.size->length] + memories->ghosts.offsets[i];
    const dat_memory *memory = &memories->at[i];
    dat_contact_point *contact = &contacts->list.at[slot];
    DAT_CLEAR(contact);
    contact->touch = memory->touch, contact->kind = memories->kinds[i], contact->expected = memory->expected;
    contact->plane = memory->plane, contact->friction = memory->friction;
    contacts->list.incidence.corners[slot] = memory->corners;
    for (int k = 0; k < 4; k++) contacts->list.shares[4 * slot + k].gradient = dvec_zero();
}

// One element for each vertex.
DAT_THREAD_KERNEL(clear_pulled, DAT_STAGE_DETECT, (dat_contact_points, contacts)) { contacts->list.is_pulled[i] = 0; }

DAT_THREAD_KERNEL(size_touches, DAT_STAGE_DETECT, (dat_contact_points, contacts), (dat_near, near), (dat_stop, stop)) {
    fit_buffer(&contacts->list.buffer, stop, near->pairs.touches.offsets[near->pairs.buffer.size->length]);
    contacts->listing->capacity = contacts->list.buffer.capacity;
}

// The ghosts are known only once the touches are listed. If the list grows for them, it loses those.
DAT_THREAD_KERNEL(size_contacts, DAT_STAGE_DETECT, (dat_contact_points, contacts), (dat_near, near), (dat_stop, stop)) {
    int64_t count = near->pairs.touches.offsets[near->pairs.buffer.size->length] +
                    contacts->memories.ghosts.offsets[contacts->memories.buffer.size->length];
    contacts->listing->has_grown = contacts->listing->capacity != contacts->list.buffer.capacity;
    fit_buffer(&contacts->list.buffer, stop, count);
}

DAT_THREAD_KERNEL(size_couplings, DAT_STAGE_DETECT, (dat_contact_points, contacts), (dat_couplings, couplings),
                  (dat_stop, stop)) {
    fit_buffer(&couplings->buffer, stop, contacts->list.buffer.size->length + contacts->later_couplings);
}

// A contact of the same vertex with a face, if the item is one.
DAT_FN const dat_contact_point *sibling_at(const dat_contact_list *list, int64_t at) {
    uint32_t item = (uint32_t)list->incidence.items[at];
    const dat_contact_point *other = &list->at[item / 4];
    return item % 4 == 0 && other->kind == DAT_PAIR_VERTEX_TRIANGLE && other->push > 0 ? other : NULL;
}

DAT_FN double likeness(const dat_contact_point *a, const dat_contact_point *b) {
    return 1 / (dvec_length_sq(dvec_sub(a->touch.normal, b->touch.normal)) + 1e-20);
}

// In a crease two faces push and their edge pulls. Friction and stiffness cannot be negative, so each pull is taken
// from the pushes, and most from the one that is most like it.
DAT_FN double net_count(const dat_contact_list *list, int64_t i) {
    const dat_contact_point *own = &list->at[i];
    if (own->touch.count < 0) return 0;
    int32_t v = list->incidence.corners[i].at[0];
    if (own->kind != DAT_PAIR_VERTEX_TRIANGLE || own->push == 0 || !list->is_pulled[v]) return own->touch.count;
    const int64_t *first = &list->incidence.first[v];
    double count = own->touch.count;
    for (int64_t at = first[0]; at < first[1]; at++) {
        const dat_contact_point *pull = sibling_at(list, at);
        if (!pull || pull->touch.count > 0) continue;
        double total = 0;
        for (int64_t other = first[0]; other < first[1]; other++)
            if (sibling_at(list, other) && sibling_at(list, other)->touch.count > 0)
                total += likeness(sibling_at(list, other), pull);
        count += pull->touch.count * pull->push / own->push * likeness(own, pull) / total;
    }
    return dmax(count, 0);
}

// Side A's less side B's, of what the vertices before `count` have in `a`, less what they have in `b`.
DAT_FN dvec relative(const dat_touch *touch, dat_int4 corners, int32_t count, const dvec *a, const dvec *b) {
    dvec sum = dvec_zero();
    DAT_UNROLL
    for (int k = 0; k < 4; k++)
        if (corners.at[k] < count)
            sum = dvec_add_scaled(sum, b ? dvec_sub(a[corners.at[k]], b[corners.at[k]]) : a[corners.at[k]],
                                  touch->weights[k]);
    return sum;
}

DAT_FN dvec tangential(dvec a, dvec normal) { return dvec_add_scaled(a, normal, -dvec_dot(a, normal)); }

DAT_FN bool has_rigid_side(const dat_vertices *vertices, dat_int4 corners) {
    return (corners.at[0] >= vertices->soft_count && corners.at[0] < vertices->moving_count) ||
           (corners.at[3] >= vertices->soft_count && corners.at[3] < vertices->moving_count);
}

DAT_FN dmat grip_slope_of(const dat_contact_point *c) {
    return friction_slope(c->touch.normal, c->gripped, c->stick, tangential(c->expected.grip, c->touch.normal));
}

// A side of a rigid body has its shift and its turn for nodes.
DAT_FN void couple_nodes(dat_coupled_nodes *coupled, dat_coupling *coupling, const dat_vertices *vertices,
                         const dat_nodes *nodes, const dat_iterate *iterate, const dat_touch *touch, dat_int4 corners) {
    int count = 0;
    coupling->has_arms = has_rigid_side(vertices, corners);
    DAT_UNROLL
    for (int k = 0; k < DAT_COUPLING_NODES; k++) coupled->at[k] = -1, coupling->weights[k] = 0;
    for (int k = 0; k < DAT_COUPLING_NODES && coupling->has_arms; k++) coupling->arms[k] = dvec_zero();
    for (int k = 0; k < 4; k++) {
        int32_t v = corners.at[k];
        if (k == 3 && v == corners.at[2]) continue; // A segment's second end.
        if (v < vertices->soft_count) coupled->at[count] = v, coupling->weights[count++] = touch->weights[k];
        if (v < vertices->soft_count || v >= vertices->moving_count) continue;
        int32_t rigid = vertices->rigids[v], node = shift_node(nodes, rigid);
        if (count == 0 || coupled->at[count - 1] != node + 1)
            coupled->at[count++] = node, coupled->at[count++] = node + 1;
        coupling->weights[count - 2] += touch->weights[k];
        coupling->arms[count - 1] =
            dvec_add_scaled(coupling->arms[count - 1], dvec_sub(iterate->x[v], vertices->placements[rigid].pose.center),
                            touch->weights[k]);
    }
}

// Without this, a vertex among edges that are nearly parallel overshoots along their normal, to and fro. A rigid side
// has other contacts to hold it.
DAT_FN void couple_rocking(dat_coupling *coupling, const dat_contact_point *c, int32_t soft_count, dat_int4 corners) {
    coupling->has_levers = !coupling->has_arms && c->kind == DAT_PAIR_EDGE_EDGE;
    if (!coupling->has_levers) return;
    bool has_first = corners.at[0] < soft_count;
    coupling->axis = c->touch.normal;
    coupling->levers[1] = has_first ? c->rocking[0] : c->rocking[1], coupling->levers[0] = -coupling->levers[1];
    coupling->levers[3] = c->rocking[1], coupling->levers[2] = -c->rocking[1];
}

// One element for each contact.
DAT_HEAVY_KERNEL(couple_contacts, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_surfaces, surfaces),
                 (dat_contact_points, contacts), (dat_nodes, nodes), (dat_iterate, iterate),
                 (dat_couplings, couplings)) {
    dat_contact_point *c = &contacts->list.at[i];
    dat_coupling *coupling = &couplings->at[i];
    dat_corner_share *shares = &contacts->list.shares[4 * i];
    const dat_timing *timing = iterate->timing;
    prefetch_ahead(c, sizeof *c, 4), prefetch_ahead(shares, 4 * sizeof *shares, 4);
    prefetch_ahead(coupling + 4, offsetof(dat_coupling, arms), 0);
    dat_int4 corners = contacts->list.incidence.corners[i];
    dvec normal = c->touch.normal,
         motion = relative(&c->touch, corners, vertices->moving_count, iterate->x, iterate->start);
    double count = net_count(&contacts->list, i);
    double stick = c->stick = DAT_STICK_SPEED * usual_radius(surfaces, corners) * timing->dt;
    dvec slip = c->slip = tangential(motion, normal);
    if (timing->iteration == 0) {
        dvec velocity = relative(&c->touch, corners, vertices->moving_count, nodes->velocities, NULL);
        dvec foretold = tangential(dvec_scale(velocity, timing->dt), normal);
        if (dvec_length(foretold) > stick && dvec_length_sq(slip) == 0) slip = foretold;
        c->expected.push = c->expected.load = c->push, c->expected.grip = friction_grip(slip, stick);
    }
    c->stiffness = c->barrier.stiffness > 0 ? barrier_secant(c->barrier, c->touch.gap, c->expected.push) : 0;
    c->viscosity = count * c->barrier.stiffness * contacts->damping * timing->per_dt;
    c->closing = dmin(-dvec_dot(motion, normal), c->barrier.radius - c->touch.gap);
    double damped = c->viscosity * dmax(c->closing, 0);
    c->load = c->friction * (count * c->expected.load + (timing->holds_friction ? 0 : damped));
    c->gripped = slip;
    dvec grip = friction_grip(slip, stick);
    dmat grip_slope = grip_slope_of(c);
    double gripping = dvec_length(grip), excess = c->expected.load * gripping - c->push;
    double lag =
        (timing->holds_friction ? 0 : c->friction) * count * (gripping > 1 - 1e-9 ? fabs(excess) : dmax(excess, 0));
    double stored = c->stored / moving_corners(corners, vertices->moving_count);
    float stiffness = (float)(c->stiffness + c->load * dmat_trace(&grip_slope));

    dvec gradient = dvec_add_scaled(dvec_scale(grip, c->load), normal, -damped);
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        shares[k].gradient = dvec_add_scaled(shares[k].gradient, gradient, c->touch.weights[k]);
        shares[k].stored = stored, shares[k].lag = (float)(lag * fabs(c->touch.weights[k])),
        shares[k].stiffness = stiffness;
    }
    dmat block = dmat_add_outer(dmat_add_scaled(dmat_isotropic(0), grip_slope, c->load), normal,
                                dvec_scale(normal, count * c->stiffness + (c->closing >= 0) * c->viscosity));
    coupling->stiffness = dmat_add_outer(block, c->fading, c->fading);
    couple_nodes(&couplings->nodes[i], coupling, vertices, nodes, iterate, &c->touch, corners);
    couple_rocking(coupling, c, vertices->soft_count, corners);
}

DAT_THREAD_KERNEL(size_memories, DAT_STAGE_SOLVE, (dat_contact_points, contacts), (dat_stop, stop)) {
    fit_buffer(&contacts->memories.buffer, stop, contacts->list.buffer.size->length);
}

// A slip that would turn back has passed through sticking, and what it expects is then unknown.
DAT_FN dat_expectation expectation_of(const dat_contact_point *c, dvec motion, const dat_timing *timing) {
    dvec own = friction_grip(c->gripped, c->stick), grip = dvec_add(own, dmat_times(grip_slope_of(c), motion));
    bool turns_back = dvec_length_sq(own) > 1 - 1e-9 && dvec_dot(own, dvec_add(c->slip, motion)) < 0;
    dat_expectation expected = c->expected;
    expected.push = dmax(c->push - c->stiffness * dvec_dot(c->touch.normal, motion), 0);
    expected.grip = dvec_scale(grip, turns_back ? 0 : 1 / dmax(dvec_length(grip), 1));
    if (timing->holds_friction) return expected;
    double way = expected.push - expected.load;
    if (timing->iteration >= DAT_EAGER_ITERATIONS)
        expected.share = way * expected.last_way < 0 ? expected.share / 2 : dmin(expected.share * DAT_REGAIN, 1);
    expected.load += expected.share * way, expected.last_way = way;
    return expected;
}

DAT_FN dvec coupled_motion(const dat_couplings *couplings, int64_t i, const dvec *steps) {
    const dat_coupling *coupling = &couplings->at[i];
    dvec motion = dvec_zero();
    for (int k = 0; k < DAT_COUPLING_NODES && couplings->nodes[i].at[k] >= 0; k++) {
        dvec step = steps[couplings->nodes[i].at[k]];
        motion = dvec_add(dvec_add_scaled(motion, step, coupling->weights[k]), dvec_cross(step, coupling->arms[k]));
    }
    return motion;
}

// One element for each contact.
DAT_THREAD_KERNEL(remember_contacts, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_contact_points, contacts),
                  (dat_nodes, nodes), (dat_iterate, iterate), (dat_couplings, couplings)) {
    const dat_contact_point *contact = &contacts->list.at[i];
    dat_memory *memory = &contacts->memories.at[i];
    prefetch_ahead(contact, sizeof *contact, 8), prefetch_ahead(memory, sizeof *memory, 8);
    dat_int4 corners = contacts->list.incidence.corners[i];
    dvec motion = has_rigid_side(vertices, corners)
                      ? coupled_motion(couplings, i, nodes->steps)
                      : relative(&contact->touch, corners, vertices->soft_count, nodes->steps, NULL);
    memory->corners = corners, memory->touch = contact->touch;
    memory->expected = expectation_of(contact, motion, iterate->timing);
    memory->plane = contact->plane, memory->friction = contact->friction, memory->is_ghost = contact->push == 0;
    contacts->memories.is_taken[i] = 0,
    contacts->memories.kinds[i] = contact->touch.count > 0 ? (uint8_t)contact->kind : NO_KIND;
}

// One element for each vertex. Its keys take the places of its first items.
DAT_THREAD_KERNEL(list_keys, DAT_STAGE_SOLVE, (dat_contact_points, contacts)) {
    const dat_incidence *incidence = &contacts->list.incidence;
    const dat_memories *memories = &contacts->memories;
    dat_couple run = {(int32_t)incidence->first[i], 0};
    for (int64_t at = incidence->first[i]; at < incidence->first[i + 1]; at++) {
        uint32_t item = (uint32_t)incidence->items[at];
        if (item % 4 != 0 || memories->kinds[item / 4] == NO_KIND) continue;
        dat_int4 *key = &memories->keys[run.a + run.b++];
        *key = incidence->corners[item / 4], key->at[0] = (int32_t)(item + memories->kinds[item / 4]);
    }
    memories->keys_of[i] = run;
}

// One element for each contact. Its near pair has the barrier's energy at the trial. Damping resists only closing, so
// it never pulls.
DAT_THREAD_KERNEL(try_contacts, DAT_STAGE_SOLVE, (dat_contact_points, contacts), (dat_near, near),
                  (dat_iterate, iterate)) {
    const dat_contact_point *c = &contacts->list.at[i];
    prefetch_ahead(c, sizeof *c, 8);
    dat_int4 corners = contacts->list.incidence.corners[i];
    dvec motion = relative(&c->touch, corners, near->surfaces.moving_count, iterate->trial, iterate->x);
    double stick = c->stick;
    double closed = dmax(c->closing, 0), closes = dmax(c->closing - dvec_dot(motion, c->touch.normal), 0);
    double rubbed = friction_energy(dvec_add(c->slip, tangential(motion, c->touch.normal)), stick) -
                    friction_energy(c->slip, stick);
    dat_change change = {c->load * rubbed + c->viscosity / 2 * (closes - closed) * (closes + closed) - c->stored,
                         moving_body_of(&near->surfaces, corners), 0};
    contacts->list.changes[i] = change;
}

#ifdef DAT_HOST_CODE

static dat_status allocate_list(dat_buffer *buffer) {
    dat_contact_list *list = (dat_contact_list *)buffer;
    DAT_ALLOCATE(buffer->device, list->at, buffer->capacity);
    DAT_ALLOCATE(buffer->device, list->shares, 4 * buffer->capacity);
    DAT_ALLOCATE(buffer->device, list->changes, buffer->capacity);
    DAT_ALLOCATE(buffer->device, list->incidence.corners, buffer->capacity);
    DAT_ALLOCATE(buffer->device, list->incidence.items, 4 * buffer->capacity + DAT_ITEM_PADDING);
    return DAT_OK;
}

static dat_status allocate_memories(dat_buffer *buffer) {
    dat_memories *memories = (dat_memories *)buffer;
    DAT_ALLOCATE(buffer->device, memories->at, buffer->capacity);
    DAT_ALLOCATE(buffer->device, memories->kinds, buffer->capacity);
    DAT_ALLOCATE(buffer->device, memories->is_taken, buffer->capacity);
    DAT_ALLOCATE(buffer->device, memories->keys, 4 * buffer->capacity);
    return dat_memory_allocate_tally(buffer->device, &memories->ghosts, buffer->capacity);
}

dat_status dat_contact_points_create(dat_contact_points *contacts, const dat_system *system, int32_t later_couplings) {
    static const dat_buffer_kind of_list = {1, DAT_LONGEST_LIST / 4, DAT_LIST_ADVICE, allocate_list},
                                 of_memories = {1, DAT_LONGEST_LIST / 4, DAT_LIST_ADVICE, allocate_memories};
    const dat_world_def *def = &system->def;
    dat_device *device = system->model.device;
    int32_t vertex_count = system->model.vertices.count;
    int64_t capacity = def->list_capacity > 0 ? def->list_capacity : 64;
    contacts->later_couplings = later_couplings, contacts->damping = def->contact_damping;
    contacts->list.incidence.vertex_count = vertex_count;
    DAT_ALLOCATE(device, contacts->list.incidence.first, (int64_t)vertex_count + 1);
    DAT_ALLOCATE(device, contacts->list.is_pulled, vertex_count);
    DAT_ALLOCATE(device, contacts->memories.keys_of, vertex_count);
    DAT_ALLOCATE_CONTROL(device, contacts->listing, (dat_listing){0});
    DAT_TRY(dat_buffer_create(&contacts->list.buffer, device, &of_list, capacity));
    return dat_buffer_create(&contacts->memories.buffer, device, &of_memories, capacity);
}

void dat_contact_points_find(dat_program *program, dat_contact_points *contacts, const dat_near *near,
                             const dat_nodes *nodes, const dat_iterate *iterate, const dat_vertices *vertices,
                             dat_couplings *couplings) {
    dat_extent pairs = dat_each_entry(&near->pairs.buffer);
    dat_extent memories = dat_each_entry(&contacts->memories.buffer);
    dat_program_scan(program, pairs, &near->pairs.touches);
    launch_clear_pulled(program, dat_times(vertices->count), contacts);
    launch_size_touches(program, dat_times(1), contacts, near, dat_buffer_stop(program, &contacts->list.buffer));
    launch_list_touches(program, pairs, contacts, near, iterate);
    launch_count_ghosts(program, memories, &contacts->memories, iterate);
    dat_program_scan(program, memories, &contacts->memories.ghosts);
    launch_size_contacts(program, dat_times(1), contacts, near, dat_buffer_stop(program, &contacts->list.buffer));
    launch_size_couplings(program, dat_times(1), contacts, couplings, dat_buffer_stop(program, &couplings->buffer));
    program->gate = &contacts->listing->has_grown;
    launch_list_touches(program, pairs, contacts, near, iterate);
    program->gate = NULL;
    launch_list_ghosts(program, memories, contacts, near);
    dat_program_list_items(program, dat_each_entry(&contacts->list.buffer), &contacts->list.incidence);
    launch_couple_contacts(program, dat_each_entry(&contacts->list.buffer), vertices, &near->surfaces, contacts, nodes,
                           iterate, couplings);
}

void dat_contact_points_remember(dat_program *program, dat_contact_points *contacts, const dat_vertices *vertices,
                                 const dat_nodes *nodes, const dat_iterate *iterate, const dat_couplings *couplings) {
    launch_size_memories(program, dat_times(1), contacts, dat_buffer_stop(program, &contacts->memories.buffer));
    launch_remember_contacts(program, dat_each_entry(&contacts->list.buffer), vertices, contacts, nodes, iterate,
                             couplings);
    launch_list_keys(program, dat_times(vertices->count), contacts);
}

void dat_contact_points_try(dat_program *program, const dat_contact_points *contacts, const dat_near *near,
                            const dat_iterate *iterate) {
    launch_try_contacts(program, dat_each_entry(&contacts->list.buffer), contacts, near, iterate);
}

#endif
