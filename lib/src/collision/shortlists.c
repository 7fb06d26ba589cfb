#include "collision/shortlists.h"

#include "device/kernel.h"

#define DAT_MOST_SHORTLISTED (1 << 24)

// One element for each moving vertex. Each of its rows has room for a group of padding.
DAT_THREAD_KERNEL(find_room, DAT_STAGE_DETECT, (dat_pairs, pairs)) {
    pairs->shortlists.room.counts[i] =
        pairs->lists.loads[i] > 0 ? pairs->lists.loads[i] + DAT_PAIR_KINDS * DAT_LANES : 0;
}

DAT_THREAD_KERNEL(size_shortlists, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_pairs, pairs), (dat_stop, stop)) {
    int64_t length = pairs->shortlists.room.offsets[vertices->moving_count];
    fit_buffer(&pairs->shortlists.buffer, stop, length <= DAT_MOST_SHORTLISTED ? length : 0);
}

// Returns where the row goes on.
DAT_FN int32_t copy_pairs(const dat_pairs *pairs, int32_t holder, int32_t slot, int32_t to) {
    int32_t first = first_other(&pairs->primitives, holder);
    for (int32_t at = pairs->lists.spans[holder].a, end = pairs->lists.spans[holder].b; at < end; at += DAT_LANES) {
        wint item = wload_int(pairs->lists.items + at);
        uint32_t ballot = wballot((wlane() < end - at) & ((item & DAT_TIER_BITS) != DAT_UNLISTED));
        wint entry =
            wshift_up(other_in(item) + first, DAT_ENTRY_SHIFT) | (item & DAT_ITEM_BITS) | slot << DAT_SLOT_SHIFT;
        wstore_int(pairs->shortlists.entries + to, wpacked(ballot, entry));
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
        int32_t start = to;
        for (int32_t at = first[0]; at < first[1]; at++)
            to = copy_pairs(pairs, pairs->holders.at[kind][at], at - first[0], to);
        wstore_int(shortlists->entries + to, wsplat_int((int32_t)i << DAT_ENTRY_SHIFT | DAT_UNLISTED));
        to = start + (int32_t)groups_for(to - start) * DAT_LANES;
        if (IS_FIRST_LANE) shortlists->ends[DAT_PAIR_KINDS * i + kind] = to;
    }
}

#ifdef DAT_HOST_CODE

static dat_status allocate(dat_buffer *buffer) {
    DAT_ALLOCATE(buffer->device, ((dat_shortlists *)buffer)->entries, buffer->capacity);
    return DAT_OK;
}

dat_status dat_shortlists_create(dat_pairs *pairs, const dat_model *model) {
    static const dat_buffer_kind kind = {1, DAT_MOST_SHORTLISTED, DAT_LIST_ADVICE, allocate};
    dat_shortlists *shortlists = &pairs->shortlists;
    if (model->device->backend == DAT_BACKEND_CUDA) return DAT_OK;             // Other warps hide the turns.
    if (pairs->primitives.count > INT32_MAX >> DAT_ENTRY_SHIFT) return DAT_OK; // No entry could name them.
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
