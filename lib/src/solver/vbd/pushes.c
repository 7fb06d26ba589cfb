#include "solver/vbd/pushes.h"

#include "device/kernel.h"

typedef struct {
    const dat_reckoning *at;
} dat_reckoned;

// A group for each moving vertex.
DAT_LIGHT_GROUP_KERNEL(push_moving, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_pairs, pairs),
                       (dat_contacts, contacts), (dat_reckoned, reckoned), (dat_pushes, pushes)) {
    dat_range none = {0, 0};
    if (IS_FIRST_LANE) pushes->on_vertices[i] = reckoned->at[i].contact_force;
    for (int32_t plane = 0; plane < contacts->planes.count; plane++) {
        wblock block;
        wenergy energy;
        dat_tile tile = tile_of_one(none, (int32_t)i, &block, &energy);
        if (!contacts->planes.exempt[i]) add_plane(vertices, pairs, contacts, &contacts->planes.at[plane], tile, 0);
        vec force = wvec_sum(block.force);
        if (IS_FIRST_LANE) pushes->from_planes[plane * (int64_t)vertices->moving_count + i] = force;
    }
}

// A group for each static vertex.
DAT_LIGHT_GROUP_KERNEL(push_static, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_pairs, pairs),
                       (dat_contacts, contacts), (dat_pushes, pushes)) {
    int32_t v = vertices->moving_count + (int32_t)i;
    wblock block;
    wenergy energy;
    wsurroundings unused = {drift_of(wsplat(0)), wsplat_int(0)};
    dat_range none = {0, 0};
    dat_tile tile = tile_of_one(none, v, &block, &energy);
    add_pairs(vertices, pairs, contacts, tile, DAT_PAIR_VERTEX_TRIANGLE, false, 1, &unused);
    add_pairs(vertices, pairs, contacts, tile, DAT_PAIR_EDGE_EDGE, false, 1, &unused);
    vec force = wvec_sum(block.force);
    if (IS_FIRST_LANE) pushes->on_vertices[v] = force;
}

#ifdef DAT_HOST_CODE

static dat_status copy_pairs(dat_push_finder *finder, const dat_system *system) {
    const dat_collision *collision = &system->truncation.collision;
    dat_lists lists = finder->pairs.lists;
    finder->pairs = collision->pairs, finder->pairs.lists = lists;
    if (lists.items) return DAT_OK;
    return dat_lists_create(&finder->pairs.lists, system->model.device, &collision->pairs.primitives,
                            &collision->patches, true, DAT_LANES);
}

static void write_program(dat_push_finder *finder, dat_system *system, const dat_reckoning *reckonings) {
    dat_program *program = &finder->program;
    const dat_vertices *vertices = &system->model.vertices;
    const dat_pairs *pairs = &system->truncation.collision.pairs;
    launch_push_moving(program, dat_times(vertices->moving_count), vertices, pairs, &system->contacts,
                       DAT_KEEP(program, dat_reckoned, reckonings), &system->pushes);
    if (vertices->count == vertices->moving_count) return;
    dat_collision_list_static(program, &system->truncation.collision, &finder->pairs);
    launch_push_static(program, dat_times(vertices->count - vertices->moving_count), vertices, &finder->pairs,
                       &system->contacts, &system->pushes);
}

dat_status dat_pushes_find(dat_push_finder *finder, dat_system *system, const dat_reckoning *reckonings) {
    if (system->model.vertices.count > system->model.vertices.moving_count) DAT_TRY(copy_pairs(finder, system));
    if (finder->program.ops.count == 0) write_program(finder, system, reckonings);
    return dat_program_run(&finder->program, system->model.device, NULL);
}

#endif
