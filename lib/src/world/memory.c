// A world's arrays on the device, and copies to and from them.
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

// An item packs a pair's slot with two bits for its corner.
#define LONGEST_LIST (((int64_t)1 << 30) - DAT_BIN)
// A list grows to a third more than it needs; past this length, where memory is dear, that falls to a sixteenth.
#define LONG_LIST 1e7

dat_status dat_upload(dat_world *world, void *to, const void *from, int64_t count, size_t size) {
    return count > 0 ? world->device->upload(world->device, to, from, (size_t)count * size) : DAT_OK;
}

dat_status dat_download(dat_world *world, void *to, const void *from, int64_t count, size_t size) {
    return count > 0 ? world->device->download(world->device, to, from, (size_t)count * size) : DAT_OK;
}

static dat_status check_limit(const dat_world *world, size_t more) {
    double bytes = (double)more, limit = (double)world->def.memory_limit;
    for (int32_t i = 0; i < world->array_count; i++) bytes += (double)world->arrays[i].bytes;
    if (limit == 0 || bytes <= limit) return DAT_OK;
    return DAT_FAIL(DAT_ERR_MEMORY, "the world needs at least %.1f MiB, and memory_limit is %.1f MiB",
                    bytes / (1 << 20), limit / (1 << 20));
}

// `array` is the address of a pointer. If that points to an array of the world's, the new one takes its place.
static dat_status allocate(dat_world *world, void *array, size_t bytes) {
    void *old;
    memcpy(&old, array, sizeof old);
    int32_t slot = 0;
    while (slot < world->array_count && world->arrays[slot].memory != old) slot++;
    if (slot == world->array_count) {
        if (!dat_resize(&world->arrays, slot + 1, sizeof *world->arrays)) return DAT_FAIL_MEMORY();
        world->array_count++;
    } else {
        world->device->release(world->device, old);
    }
    dat_allocation *made = &world->arrays[slot];
    *made = (dat_allocation){NULL, 0};
    dat_status status = check_limit(world, bytes);
    if (status == DAT_OK) status = world->device->allocate(world->device, bytes > 0 ? bytes : 1, &made->memory);
    if (status == DAT_OK) made->bytes = bytes;
    memcpy(array, &made->memory, sizeof old);
    return status;
}

// Turns a pointer to a host array into one to its copy on the device.
static dat_status transfer(dat_world *world, void *array, size_t bytes) {
    const void *host;
    void *copy = NULL;
    memcpy(&host, array, sizeof host);
    DAT_TRY(allocate(world, &copy, bytes));
    memcpy(array, &copy, sizeof copy);
    return dat_upload(world, copy, host, (int64_t)bytes, 1);
}

#define ALLOCATE(array, count) DAT_TRY(allocate(world, &(array), (size_t)(count) * sizeof *(array)))
#define TRANSFER(array, count) DAT_TRY(transfer(world, &(array), (size_t)(count) * sizeof *(array)))

static dat_status allocate_tally(dat_world *world, dat_tally *tally, int64_t count) {
    ALLOCATE(tally->counts, count + 1);
    ALLOCATE(tally->offsets, count + 1);
    return DAT_OK;
}

static dat_status allocate_list(dat_world *world, dat_list list, int64_t capacity) {
    dat_sim *sim = &world->sim;
    if (list == DAT_LIST_PATCH_PAIRS) {
        ALLOCATE(sim->patch_pairs, capacity);
        ALLOCATE(sim->patch_hits, capacity);
        for (int kind = 0; kind < DAT_PAIR_KINDS; kind++)
            DAT_TRY(allocate_tally(world, &sim->lists[kind].of_bundle, bundles_for(capacity)));
    } else if (list < DAT_LIST_PAIRS) {
        dat_pair_lists *lists = &sim->lists[list - DAT_LIST_CANDIDATES];
        int32_t fixed = list - DAT_LIST_CANDIDATES == DAT_PAIR_EDGE_EDGE ? sim->border_count : 0;
        if (capacity < fixed) capacity = fixed;
        ALLOCATE(lists->candidates, DAT_LANES * groups_for(capacity));
        if (sim->method == DAT_METHOD_SWEPT) ALLOCATE(lists->noted, groups_for(capacity));
        DAT_TRY(dat_upload(world, lists->candidates, world->border_pairs, fixed, sizeof(dat_couple)));
    } else {
        dat_pairs *pairs = &sim->lists[list - DAT_LIST_PAIRS].pairs;
        int64_t bins = bins_for(capacity);
        ALLOCATE(pairs->corners, DAT_BIN * bins);
        ALLOCATE(pairs->axes, DAT_BIN * bins);
        DAT_TRY(allocate_tally(world, &pairs->of_bin, bins));
        ALLOCATE(pairs->close_counts, bins);
        ALLOCATE(pairs->items, 4 * DAT_BIN * bins + DAT_ITEM_PADDING);
        if (list - DAT_LIST_PAIRS == DAT_PAIR_VERTEX_TRIANGLE) ALLOCATE(sim->pair_triangles, DAT_BIN * bins);
    }
    sim->capacity[list] = capacity;
    if (list < DAT_LIST_PAIRS || !dat_method_projects(sim->method)) return DAT_OK;
    int64_t fences = 4 * (sim->capacity[DAT_LIST_PAIRS] + sim->capacity[DAT_LIST_PAIRS + 1]) +
                     (int64_t)sim->moving_count * sim->plane_count;
    ALLOCATE(sim->fences, fences);
    if (sim->method == DAT_METHOD_DAP) ALLOCATE(sim->multipliers, fences);
    return DAT_OK;
}

dat_status dat_memory_grow(dat_world *world, dat_list list, int64_t needed) {
    if (needed > LONGEST_LIST)
        return DAT_FAIL(DAT_ERR_MEMORY, "%lld pairs of one kind are near, and the limit is %lld: lower query_radius",
                        (long long)needed, (long long)LONGEST_LIST);
    dat_programs_forget(world);
    int64_t old = world->sim.capacity[list],
            roomy = needed + (int64_t)fmin((double)needed / 3, fmax((double)needed / 16, LONG_LIST / 3));
    dat_status status = allocate_list(world, list, roomy < LONGEST_LIST ? roomy : LONGEST_LIST);
    if (status != DAT_OK) world->lost_lists = allocate_list(world, list, old) != DAT_OK;
    return status;
}

static dat_status transfer_model(dat_world *world, const dat_model *model) {
    dat_sim *sim = &world->sim;
    sim->x = sim->start = sim->rest;
    TRANSFER(sim->x, sim->vertex_count);
    TRANSFER(sim->start, sim->vertex_count);
    TRANSFER(sim->moved, sim->vertex_count);
    TRANSFER(sim->rest, sim->vertex_count);
    TRANSFER(sim->velocity, sim->moving_count);
    TRANSFER(sim->vertices, sim->vertex_count);
    TRANSFER(sim->materials, model->body_count);
    TRANSFER(sim->planes, sim->plane_count);
    TRANSFER(sim->triangles, model->triangle_count);
    TRANSFER(sim->fan_first, sim->soft_count + 1);
    TRANSFER(sim->fans, model->fan_count);
    TRANSFER(sim->edges, model->edge_count);
    TRANSFER(sim->patches, sim->patch_count);
    TRANSFER(sim->rims, model->triangle_count);
    TRANSFER(sim->witnesses, sim->witness_first[model->feature_count]);
    TRANSFER(sim->witness_first, model->feature_count + 1);
    return DAT_OK;
}

static dat_status add_tets(dat_world *world, const dat_model *model) {
    dat_sim *sim = &world->sim;
    TRANSFER(sim->tet_corners, sim->tet_count);
    TRANSFER(sim->tet_slots, sim->tet_count);
    TRANSFER(sim->tets, sim->tet_count);
    TRANSFER(sim->tet_first, sim->soft_count + 1);
    TRANSFER(sim->tet_groups, model->tet_group_count);
    TRANSFER(sim->far_weights, model->tet_group_count);
    ALLOCATE(sim->leeways, sim->soft_count);
    return DAT_OK;
}

static dat_status add_rigids_and_wholes(dat_world *world) {
    dat_sim *sim = &world->sim;
    ALLOCATE(sim->motions, sim->rigid_count);
    ALLOCATE(sim->rigid_shares, sim->rigid_count);
    ALLOCATE(sim->script_poses, sim->rigid_count - sim->free_rigid_count);
    if (sim->has_poses) TRANSFER(sim->rigids, sim->rigid_count);
    TRANSFER(sim->wholes, world->whole_count);
    TRANSFER(sim->chunks, world->chunk_count);
    TRANSFER(sim->members, world->member_count + DAT_LANES);
    ALLOCATE(sim->member_blocks, 3 * (int64_t)world->member_count);
    return DAT_OK;
}

dat_status dat_memory_create(dat_world *world, const dat_model *model) {
    dat_sim *sim = &world->sim;
    DAT_TRY(transfer_model(world, model));
    if (sim->tet_count > 0) DAT_TRY(add_tets(world, model));
    if (sim->has_loads) TRANSFER(sim->loads, sim->soft_count);
    if (sim->tet_count > 0 || sim->method == DAT_METHOD_SWEPT) ALLOCATE(sim->locks, sim->moving_count);
    DAT_TRY(add_rigids_and_wholes(world));
    ALLOCATE(sim->control, 1);
    ALLOCATE(sim->poses, world->pin_set_count);
    ALLOCATE(sim->vicinities, sim->vertex_count);
    ALLOCATE(sim->anchor, sim->moving_count);
    ALLOCATE(sim->surveyed, sim->vertex_count);
    ALLOCATE(sim->proposal, sim->moving_count);
    ALLOCATE(sim->next, sim->moving_count);
    ALLOCATE(sim->travel, sim->moving_count);
    if (sim->method == DAT_METHOD_DAP) ALLOCATE(sim->metrics, sim->moving_count);
    ALLOCATE(sim->totals, dat_totals_count(sim));
    ALLOCATE(sim->boxes, sim->patch_count + sim->level_first[sim->level_count]);
    ALLOCATE(sim->nodes, sim->level_first[sim->level_count]);
    ALLOCATE(sim->slabs, sim->patch_count);
    ALLOCATE(sim->keys, sim->patch_count);
    ALLOCATE(sim->sorted_keys, sim->patch_count);
    ALLOCATE(sim->patch_numbers, sim->patch_count);
    ALLOCATE(sim->sorted_patches, sim->patch_count);
    DAT_TRY(allocate_tally(world, &sim->of_patch, sim->moving_patch_count));
    for (int kind = 0; kind < DAT_PAIR_KINDS; kind++)
        ALLOCATE(sim->lists[kind].pairs.first, DAT_TIERS * (int64_t)sim->moving_count + 1);
    for (dat_list list = 0; list < DAT_LIST_COUNT; list++)
        DAT_TRY(allocate_list(
            world, list, world->def.list_capacity > 0 ? world->def.list_capacity : 2 * (int64_t)sim->moving_count));
    return DAT_OK;
}

dat_status dat_memory_add_exchange(dat_world *world) {
    dat_exchange *exchange = &world->sim.exchange;
    int64_t vertices = world->sim.vertex_count;
    dat_programs_forget(world);
    exchange->scene_vertex = world->scene_vertex;
    TRANSFER(exchange->scene_vertex, vertices);
    ALLOCATE(exchange->positions, 3 * vertices);
    ALLOCATE(exchange->displacements, 3 * vertices);
    ALLOCATE(exchange->ends, 3 * vertices);
    ALLOCATE(exchange->rigid_shares, world->sim.rigid_count);
    if (world->sim.method == DAT_METHOD_DAP) ALLOCATE(exchange->metrics, 6 * vertices);
    return DAT_OK;
}

dat_status dat_memory_add_figures(dat_world *world) {
    if (world->sim.figures) return DAT_OK;
    ALLOCATE(world->sim.figures, world->sim.moving_count);
    return DAT_OK;
}

void dat_memory_destroy(dat_world *world) {
    for (int32_t i = 0; i < world->array_count; i++) world->device->release(world->device, world->arrays[i].memory);
    free(world->arrays);
}

dat_status dat_download_vertices(dat_world *world, const dat_float4 *rows, int32_t count, float *xyz) {
    DAT_TRY(dat_download(world, world->staging, rows, count, sizeof *rows));
    memset(world->staging + count, 0, (size_t)(world->sim.vertex_count - count) * sizeof *rows);
    for (int32_t v = 0; v < world->sim.vertex_count; v++)
        memcpy(xyz + 3 * (int64_t)world->scene_vertex[v], &world->staging[v], 3 * sizeof *xyz);
    return DAT_OK;
}

dat_status dat_upload_vertices(dat_world *world, dat_float4 *rows, const float *xyz) {
    for (int32_t v = 0; v < world->sim.moving_count; v++)
        world->staging[v] = row_of(vec_at(xyz, world->scene_vertex[v]), 0);
    return dat_upload(world, rows, world->staging, world->sim.moving_count, sizeof *rows);
}

dat_status dat_download_rigids(dat_world *world) {
    const dat_sim *sim = &world->sim;
    return dat_download(world, world->rigids, sim->rigids, sim->has_poses ? sim->rigid_count : 0, sizeof *sim->rigids);
}

dat_status dat_download_tets(dat_world *world) {
    const dat_sim *sim = &world->sim;
    return dat_download(world, world->tets, sim->tets, world->has_plastic ? sim->tet_count : 0, sizeof *sim->tets);
}
