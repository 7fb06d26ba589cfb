#include "solver/vbd/vertex_blocks.h"

#include "device/kernel.h"
#include "truncation/bound.h"

// For the vertices of the leg.
DAT_TILE_KERNEL(solve, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_pairs, pairs), (dat_leg_data, leg),
                (dat_particles, particles), (dat_pins, pins), (dat_elements, elements), (dat_contacts, contacts)) {
    wblock blocks[DAT_BATCH];
    wenergy energy;
    float leeways[DAT_BATCH] = {0}, clearances[DAT_BATCH];
    dat_tile tile = {leg->moves.range, leg->moves.range.first + (int32_t)i, tile_size, blocks, &energy, leeways};
    dat_factor hessians[DAT_BATCH];
    vec moves[DAT_BATCH];
    for (int32_t v = tile.first; v < tile.first + tile_size; v += 2)
        prefetch(&particles->velocity[v], 0), prefetch(&leg->travel[v], 0), prefetch(&leg->travel[v + 1], 0),
            prefetch(&pairs->anchors[v], 0);
    clear_tile(tile);
    add_elasticity(vertices, elements, tile);
    add_outer_forces(vertices, elements, tile);
    add_contacts(vertices, pairs, contacts, tile, false, clearances);
    for (int32_t j = 0; j < tile_size; j++)
        hessians[j] = factor_block(&blocks[j], inertia_of(particles, tile.first + j));
    for (int32_t j = 0, v = tile.first; j < tile_size; j++, v++)
        moves[j] =
            solve_with(&hessians[j], vec_add_scaled(wvec_sum(blocks[j].force), way_to_inertia(vertices, particles, v),
                                                    inertia_of(particles, v)));
    for (int32_t j = 0, v = tile.first; j < tile_size && IS_FIRST_LANE; j++, v++) {
        if (is_pinned(pins, v)) moves[j] = way_to_script(vertices, pins, v), hessians[j] = identity_factor();
        if (leg->leeways) leg->leeways[v] = leeways[j];
        propose(vertices, pairs, leg, v, moves[j], clearances[j], hessians[j]);
    }
}

#ifdef DAT_HOST_CODE

void dat_vertex_blocks_solve(dat_program *program, dat_system *system, const dat_method_descriptor *method,
                             int32_t colour) {
    dat_range range = {system->model.class_first[colour], system->model.class_first[colour + 1]};
    const dat_leg_data *leg = dat_truncation_open_leg(program, &system->truncation, method, DAT_LEG_COLOUR, range);
    launch_solve(program, dat_each_vertex(leg), &system->model.vertices, &system->truncation.collision.pairs, leg,
                 &system->particles, &system->pins, &system->elements, &system->contacts);
    dat_system_take_leg(program, system, method, leg);
}

#endif
