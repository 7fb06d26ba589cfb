#include "collision/shortlists.h"

#include "device/kernel.h"

#define DAT_MOST_SHORTLISTED (1 << 24)

// One element for each moving vertex. A row is written in whole groups, so it has one to spare.
DAT_THREAD_KERNEL(find_room, DAT_STAGE_DETECT, (dat_pairs, pairs)) {
    pairs->shortlists.room.counts[i] = pairs->lists.loads[i] > 0 ? pairs->lists.loads[i] + DAT_LANES : 0;
}

DAT_THREAD_KERNEL(size_shortlists, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_pairs, pairs), (dat_stop, stop)) {
    int64_t length = pairs->shortlists.room.offsets[vertices->moving_count];
    fit_buffer(&pairs->shortlists.buffer, stop, length <= DAT_MOST_SHORTLISTED ? length : 0);
}

// Returns where the row goes on.
DAT_FN int32_t copy_pairs(const dat_pairs *pairs, int32_t holder, int32_t slot, int32_t to) {
    for (int32_t at = pairs->lists.spans[holder].a, end = pairs->lists.spans[holder].b; at < end; at += DAT_LANES) {
        wint item = wload_int(pairs->lists.items + at);
        uint32_t ballot = wballot((wlane() < end - at) & ((item & DAT_TIER_BITS) != DAT_UNLISTED));
        wstore_int(pairs->shortlists.items + to, wpacked(ballot, item));
        FOR_ALL_LANES(lane) pairs->shortlists.slots[to + lane] = (uint8_t)slot;
        to += bit_count(ballot);
    }
    return to;
}

// A group for each moving vertex.
DAT_LIGHT_GROUP_KERNEL(fill_shortlists, DAT_STAGE_DETECT, (dat_pairs, pairs)) {
    const dat_shortlists *shortlists = &pairs->shortlists;
    if (pairs->lists.loads[i] == 0 || shortlists->buffer.size->length == 0) return;
    int32_t to = (int32_t)shortlists->room.offsets[i];
    for (int kind = 0; kind < DAT_PAIR_KINDS; kind++) {
        const int32_t *first = pairs->holders.first[kind] + i;
        for (int32_t at = first[0]; at < first[1]; at++)
            to = copy_pairs(pairs, pairs->holders.at[kind][at], at - first[0], to);
        if (IS_FIRST_LANE) shortlists->ends[DAT_PAIR_KINDS * i + kind] = to;
    }
}

#ifdef DAT_HOST_CODE

static dat_status allocate(dat_buffer *buffer) {
    DAT_ALLOCATE(buffer->device, ((dat_shortlists *)buffer)->items, buffer->capacity);
    DAT_ALLOCATE(buffer->device, ((dat_shortlists *)buffer)->slots, buffer->capacity);
    return DAT_OK;
}

dat_status dat_shortlists_create(dat_pairs *pairs, const dat_model *model) {
    static const dat_buffer_kind kind = {1, DAT_MOST_SHORTLISTED, DAT_LIST_ADVICE, allocate};
    dat_shortlists *shortlists = &pairs->shortlists;
    if (model->device->backend == DAT_BACKEND_CUDA) return DAT_OK;                      // Other warps hide the turns.
    if (model->vertices.moving_count > DAT_MOST_SHORTLISTED / DAT_LANES) return DAT_OK; // Few could have a row.
    DAT_TRY(dat_memory_allocate_tally(model->device, &shortlists->room, model->vertices.moving_count));
    DAT_ALLOCATE(model->device, shortlists->ends, DAT_PAIR_KINDS * (int64_t)model->vertices.moving_count);
    return dat_buffer_create(&shortlists->buffer, model->device, &kind, DAT_LANES);
}

void dat_shortlists_size(dat_program *program, dat_pairs *pairs, const dat_vertices *vertices) {
    if (!pairs->shortlists.ends) return;
    launch_find_room(program, dat_times(vertices->moving_count), pairs);
    dat_program_scan(program, dat_times(vertices->moving_count), &pairs->shortlists.room);
    launch_size_shortlists(program, dat_times(1), vertices, pairs, dat_buffer_stop(program, &pairs->shortlists.buffer));
}

void dat_shortlists_fill(dat_program *program, const dat_pairs *pairs, const dat_vertices *vertices) {
    if (pairs->shortlists.ends) launch_fill_shortlists(program, dat_times(vertices->moving_count), pairs);
}

#endif
