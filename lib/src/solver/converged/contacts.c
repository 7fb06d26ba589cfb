#include "solver/converged/contacts.h"

#include "device/kernel.h"

// Two contacts of a vertex are with the same part of a surface if the cosine between their normals is over this.
#define DAT_ALIKE 0.7

// A vertex's memories with faces or planes are told apart by their normals, and so have zeros. Those of two edges have
// their other corners, and the first of these is mixed with the rest, so that it alone rules out nearly all others.
DAT_FN dat_int4 key_for(int32_t kind, dat_int4 corners) {
    const int32_t *at = corners.at;
    uint32_t mixed = (uint32_t)at[1] + 1021u * (uint32_t)at[2] + 1048573u * (uint32_t)at[3];
    dat_int4 of_edges = {{0, (int32_t)mixed, at[2], at[3]}}, of_vertex = {{0, 0, 0, 0}};
    return kind == DAT_PAIR_EDGE_EDGE ? of_edges : of_vertex;
}

// The first number of its key, or -1 if there is none. A vertex that slides onto another face keeps its memory. If
// `ghosts` count, one that bears a load comes first, so that a contact takes back the load that was held apart from it.
DAT_FN int32_t recall(const dat_memories *memories, const dat_near_pair *pair, const dat_touch *touch, bool ghosts) {
    int32_t found = -1, compared = ghosts ? 3 : 7;
    double best = 0;
    dat_int4 own = key_for(pair->kind, pair->corners);
    dat_couple run = memories->keys_of[pair->corners.at[0]];
    for (const dat_int4 *key = memories->keys + run.a; key < memories->keys + run.a + run.b; key++) {
        if (key->at[1] != own.at[1]) continue;
        if (key->at[2] != own.at[2] || key->at[3] != own.at[3] || (key->at[0] & compared) != pair->kind) continue;
        const dat_memory *memory = &memories->at[key->at[0] >> 3];
        double cosine = dvec_dot(dvec_of(memory->normal), touch->normal), rank = cosine + (memory->expected.load > 0);
        if (cosine > DAT_ALIKE && rank > best) best = rank, found = key->at[0];
    }
    return found;
}

DAT_FN dat_expectation take_expectation(const dat_memories *memories, const dat_near_pair *pair, const dat_touch *touch,
                                        const dat_timing *timing) {
    int32_t found = timing->iteration > 0 ? recall(memories, pair, touch, !timing->holds_friction) : -1;
    dat_expectation expected = {0, 0, 1, 0, {0, 0, 0}};
    if (found < 0) return expected;
    const dat_memory *memory = &memories->at[found >> 3];
    expected = memory->expected;
    if (pair->kind == DAT_PAIR_EDGE_EDGE) expected.load *= memory->count / touch->count;
    int32_t live = found & 4 ? recall(memories, pair, touch, false) : -1;
    if (live >= 0) expected.push = memories->at[live >> 3].expected.push;
    if (timing->holds_friction)
        expected.load = 0;
    else
        raise_flag(&memories->is_taken[found >> 3]);
    return expected;
}

// Returns its group.
DAT_FN dat_contact_group *set_contact(const dat_contact_list *list, int64_t slot, const dat_near_pair *pair,
                                      const dat_touch *touch, dat_barrier barrier, double friction,
                                      dat_expectation expected) {
    dat_contact_group *group = &list->groups[(uint64_t)slot / DAT_LANES];
    int lane = (int)((uint64_t)slot % DAT_LANES);
    prefetch_ahead((char *)(group + 2) + lane * offsetof(dat_contact_group, base) / DAT_LANES,
                   offsetof(dat_contact_group, base) / DAT_LANES, 0);
    list->incidence.corners[slot] = pair->corners;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) group->weights[k][lane] = touch->weights[k];
    set_vec_of_lane(&group->normal, lane, touch->normal);
    group->gap[lane] = touch->gap, group->count[lane] = touch->count;
    group->radius[lane] = barrier.radius, group->firmness[lane] = barrier.stiffness;
    group->thickness[lane] = barrier.thickness;
    group->kind[lane] = pair->kind, group->plane[lane] = pair->plane, group->friction[lane] = (float)friction;
    group->expected.push[lane] = expected.push, group->expected.load[lane] = expected.load;
    group->expected.share[lane] = expected.share, group->expected.last_way[lane] = expected.last_way;
    round_vec_of_lane(&group->expected.grip, lane, dvec_of(expected.grip));
    return group;
}

DAT_FN void set_slopes(dat_contact_group *group, int64_t slot, dvec by_offset, dvec by_first, dvec by_second) {
    int lane = (int)((uint64_t)slot % DAT_LANES);
    round_vec_of_lane(&group->by_offset, lane, by_offset);
    round_vec_of_lane(&group->by_edges[0], lane, by_first), round_vec_of_lane(&group->by_edges[1], lane, by_second);
}

DAT_FN void list_vertex(const dat_contact_points *contacts, const dat_near *near, const dat_iterate *iterate,
                        const dat_near_pair *pair) {
    dat_barrier barrier = barrier_of(&near->surfaces, pair);
    dat_touch touches[DAT_MOST_TOUCHES];
    int64_t at = pair - near->pairs.at, first = near->pairs.touches.offsets[at];
    bool is_lone = near->pairs.touches.counts[at] == 1;
    prefetch_ahead(&near->pairs.lone[at], sizeof(dat_touch), 16);
    if (is_lone) touches[0] = near->pairs.lone[at];
    for (int n = is_lone ? 1 : find_touches(near, pair, barrier, iterate->x, touches); n-- > 0;) {
        dat_contact_group *group =
            set_contact(&contacts->list, first + n, pair, &touches[n], barrier, friction_of(near, pair),
                        take_expectation(&contacts->memories, pair, &touches[n], iterate->timing));
        set_slopes(group, first + n, dvec_zero(), dvec_zero(), dvec_zero());
        if (touches[n].count < 0) raise_flag(&contacts->list.is_pulled[pair->corners.at[0]]);
    }
}

DAT_FN void list_edges(const dat_contact_points *contacts, const dat_near *near, const dat_iterate *iterate,
                       const ppairs *pairs) {
    pbarrier barriers;
    pedge_touch touches = find_edge_touches(near, pairs, iterate->x, &barriers);
    for (int j = 0; j < pairs->filled; j++) {
        const dat_near_pair *pair = pairs->at[DAT_PACK == 1 ? 0 : j];
        int64_t slot = near->pairs.touches.offsets[pair - near->pairs.at];
        dat_touch touch = edge_touch_at(&touches, j);
        dat_contact_group *group =
            set_contact(&contacts->list, slot, pair, &touch, barrier_at(barriers, j), friction_of(near, pair),
                        take_expectation(&contacts->memories, pair, &touch, iterate->timing));
        set_slopes(group, slot, pvec_at(touches.by_offset, j), pvec_at(touches.by_edges[0], j),
                   pvec_at(touches.by_edges[1], j));
    }
}

// One element for each near pair.
DAT_KERNEL(list_touches, DAT_STAGE_DETECT, 1, DAT_PAIR_TILE, DAT_PAIR_TILE, (dat_contact_points, contacts),
           (dat_near, near), (dat_iterate, iterate)) {
    const dat_memories *memories = &contacts->memories;
    dat_pair_choice touching, edges;
    touching.count = edges.count = 0;
    for (int64_t at = i; at < i + tile_size; at++)
        touching.at[touching.count] = &near->pairs.at[at], touching.count += near->pairs.touches.counts[at] > 0;
    for (int32_t k = 0; k < touching.count && iterate->timing->iteration > 0; k++) {
        prefetch_ahead(memories->keys + memories->keys_of[touching.at[k]->corners.at[0]].a, 128, 0);
        prefetch_ahead(memories->at + near->pairs.touches.offsets[i] + k, sizeof(dat_memory),
                       512); // The list changes little.
    }
    for (int32_t k = 0; k < touching.count; k++) {
        if (touching.at[k]->kind == DAT_PAIR_EDGE_EDGE)
            edges.at[edges.count++] = touching.at[k];
        else
            list_vertex(contacts, near, iterate, touching.at[k]);
    }
    for (int32_t first = 0; first < edges.count; first += DAT_PACK) {
        ppairs pairs = pack_pairs(&edges, first);
        list_edges(contacts, near, iterate, &pairs);
    }
}

// These two have an element for each memory.
DAT_THREAD_KERNEL(count_ghosts, DAT_STAGE_DETECT, (dat_memories, memories), (dat_iterate, iterate)) {
    memories->ghosts.counts[i] = iterate->timing->iteration > 0 && !memories->is_taken[i] &&
                                 memories->labels[i].kind != DAT_NO_KIND && memories->at[i].expected.load > 0;
}

DAT_THREAD_KERNEL(list_ghosts, DAT_STAGE_DETECT, (dat_contact_points, contacts), (dat_near, near)) {
    const dat_memories *memories = &contacts->memories;
    memories->is_taken[i] = 0; // One iterate may be evaluated twice.
    if (memories->ghosts.counts[i] == 0) return;
    int64_t slot = near->pairs.touches.offsets[near->pairs.buffer.size->length] + memories->ghosts.offsets[i];
    const dat_memory *memory = &memories->at[i];
    const dat_memory_label *label = &memories->labels[i];
    dat_near_pair pair = {label->corners, label->plane, label->kind, false, false};
    // Though they were rounded, its normal is of unit length and its weights balance.
    dat_touch touch = touch_at(dvec_of(memory->normal), memory->count);
    for (int k = 1; k < 4; k++) touch.weights[k] = memory->weights[k - 1];
    if (pair.kind != DAT_PAIR_VERTEX_PLANE)
        touch.weights[0] = -(touch.weights[1] + touch.weights[2] + touch.weights[3]);
    dat_barrier none = {0, 0, 0};
    set_slopes(set_contact(&contacts->list, slot, &pair, &touch, none, friction_of(near, &pair), memory->expected),
               slot, dvec_zero(), dvec_zero(), dvec_zero());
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
    contacts->listing->group_count = groups_for(count);
    contacts->listing->has_grown = contacts->listing->capacity != contacts->list.buffer.capacity;
    fit_buffer(&contacts->list.buffer, stop, count);
}

DAT_THREAD_KERNEL(size_couplings, DAT_STAGE_DETECT, (dat_contact_points, contacts), (dat_couplings, couplings),
                  (dat_stop, stop)) {
    fit_buffer(&couplings->buffer, stop, contacts->list.buffer.size->length + contacts->later_couplings);
}

DAT_THREAD_KERNEL(size_memories, DAT_STAGE_SOLVE, (dat_contact_points, contacts), (dat_stop, stop)) {
    fit_buffer(&contacts->memories.buffer, stop, contacts->list.buffer.size->length);
}

// One element for each vertex. Its keys take the places of its first items.
DAT_THREAD_KERNEL(list_keys, DAT_STAGE_SOLVE, (dat_contact_points, contacts)) {
    const dat_incidence *incidence = &contacts->list.incidence;
    const dat_memories *memories = &contacts->memories;
    dat_couple run = {(int32_t)incidence->first[i], 0};
    for (int64_t at = incidence->first[i]; at < incidence->first[i + 1]; at++) {
        uint32_t item = (uint32_t)incidence->items[at];
        const dat_memory_label *label = &memories->labels[item / 4];
        if (item % 4 != 0 || label->kind == DAT_NO_KIND) continue;
        dat_int4 *key = &memories->keys[run.a + run.b++];
        *key = key_for(label->kind, label->corners),
        key->at[0] = (int32_t)(2 * item + 4 * label->is_ghost + label->kind);
    }
    memories->keys_of[i] = run;
}

#ifdef DAT_HOST_CODE

static dat_status allocate_list(dat_buffer *buffer) {
    dat_contact_list *list = (dat_contact_list *)buffer;
    list->group_capacity = groups_for(buffer->capacity);
    DAT_ALLOCATE(buffer->device, list->groups, list->group_capacity);
    DAT_ALLOCATE(buffer->device, list->shares, 4 * buffer->capacity);
    DAT_ALLOCATE(buffer->device, list->changes, buffer->capacity);
    DAT_ALLOCATE(buffer->device, list->incidence.corners, buffer->capacity);
    DAT_ALLOCATE(buffer->device, list->incidence.items, 4 * buffer->capacity + DAT_ITEM_PADDING);
    return DAT_OK;
}

static dat_status allocate_memories(dat_buffer *buffer) {
    dat_memories *memories = (dat_memories *)buffer;
    DAT_ALLOCATE(buffer->device, memories->at, buffer->capacity);
    DAT_ALLOCATE(buffer->device, memories->labels, buffer->capacity);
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
                             const dat_iterate *iterate, const dat_vertices *vertices, dat_couplings *couplings) {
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
}

void dat_memories_open(dat_program *program, dat_contact_points *contacts) {
    launch_size_memories(program, dat_times(1), contacts, dat_buffer_stop(program, &contacts->memories.buffer));
}

void dat_memories_index(dat_program *program, const dat_contact_points *contacts) {
    launch_list_keys(program, dat_times(contacts->list.incidence.vertex_count), contacts);
}

#endif
