#include "stiffness.h"

#include "world/parts.h"

#include <stdlib.h>

dvec block_times(rig *r, int32_t scene_vertex, dvec d) {
    int32_t v = 0;
    const dat_system *system = &r->world->system;
    while (system->model.given_vertex[v] != scene_vertex) v++;
    wblock block;
    wenergy energy;
    float unused;
    dat_tile tile = tile_of_one((dat_range){v, v + 1}, v, &block, &energy);
    add_elasticity(&system->model.vertices, &system->elements, tile);
    add_contacts(&system->model.vertices, &system->truncation.collision.pairs, &system->contacts, tile, false, &unused);
    vec on = wvec_sum(block.diagonal), off = wvec_sum(block.off_diagonal);
    dvec product = {on.x * d.x + off.z * d.y + off.y * d.z, off.z * d.x + on.y * d.y + off.x * d.z,
                    off.y * d.x + off.x * d.y + on.z * d.z};
    return dvec_add_scaled(product, d, wsum(block.isotropic));
}

void move_one(rig *r, int32_t v, dvec move) {
    memset(r->scratch, 0, (size_t)r->vertex_count * sizeof(float[3]));
    rig_put(r->scratch, v, move);
    rig_move(r, r->scratch);
}

dvec force_slope(rig *r, int32_t v, dvec move, dvec direction, double step) {
    float *x = rig_copy(r, r->x);
    dvec slope = {0, 0, 0};
    for (int sign = -1; sign <= 1; sign += 2) {
        move_one(r, v, dvec_add_scaled(move, direction, sign * step));
        assert_ok(dat_world_get_forces(r->world, r->scratch));
        slope = dvec_add_scaled(slope, rig_get(r->scratch, v), -sign / (2 * step));
        rig_place(r, x);
    }
    free(x);
    return slope;
}

void assert_block_is_slope(rig *r, int32_t v, dvec direction, double step, double tolerance) {
    dvec expected = block_times(r, v, direction), slope = force_slope(r, v, dvec_make(0, 0, 0), direction, step);
    assert_between(dvec_length(dvec_sub(slope, expected)) / dvec_length(expected), 0, tolerance);
}
