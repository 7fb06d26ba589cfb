// The elasticity of a tile's cloth vertices.
#ifndef DAT_KERNELS_CLOTH_H
#define DAT_KERNELS_CLOTH_H

#include "kernels/bending.h"
#include "kernels/membrane.h"

// A fan on its way to its vertex's block.
typedef struct {
    wtriangle triangle;
    whinge hinges[DAT_FAN_HINGES];
    wfloat angles[DAT_FAN_HINGES];
    int32_t v;
} wfan;

DAT_FN void add_fan(dat_tile tile, int32_t at, const wfan *fan) {
    const dat_sim *s = tile.s;
    const dat_material *material = &s->materials[s->vertices[fan->v].body];
    wblock *block = &tile.blocks[in_batch(fan->v - tile.first)];
    add_membrane(block, tile.energy, s, fan->v, &s->fans[at], &fan->triangle, material);
    DAT_UNROLL
    for (int which = 0; which < DAT_FAN_HINGES; which++)
        add_bending(block, tile.energy, s, fan->v, &s->fans[at], which, fan->angles[which], fan->hinges[which].gradient,
                    material);
}

// Of soft vertices.
DAT_FN void add_cloth(dat_tile tile) {
    const dat_sim *s = tile.s;
    int32_t v = tile.first, end = s->fan_first[tile.first + tile.count];
    for (int32_t first = s->fan_first[v]; first < end; first += DAT_BATCH) {
        int32_t count = batch_for((int64_t)(end - first) * DAT_LANES);
        wfan batch[DAT_BATCH];
        for (int32_t g = 0; g < count; g++) {
            while (s->fan_first[v + 1] <= first + g) v++;
            batch[g].v = v;
            place_triangle(&batch[g].triangle, s->x, v, &s->fans[first + g]);
        }
        for (int32_t g = 0; g < count; g++) {
            DAT_UNROLL
            for (int which = 0; which < DAT_FAN_HINGES; which++)
                batch[g].hinges[which] = hinge_of(s->x, batch[g].v, &s->fans[first + g], &batch[g].triangle, which);
        }
        for (int32_t g = 0; g < count; g++) {
            prefetch_ahead(&s->fans[first + g], sizeof *s->fans, DAT_BATCH);
            DAT_UNROLL
            for (int which = 0; which < DAT_FAN_HINGES; which++)
                batch[g].angles[which] = angle_of(batch[g].hinges[which]);
        }
        for (int32_t g = 0; g < count; g++) add_fan(tile, first + g, &batch[g]);
    }
}

#endif
