#include "forces/potential.h"

// Greedily, 64 colours at a time. Returns the number of colours.
static int32_t colour_stencils(const dat_int4 *corners, int32_t count, int32_t corner_count, uint64_t *taken,
                               int32_t *waiting, int32_t *colours) {
    int32_t colour_count = 0;
    for (int32_t i = 0; i < count; i++) waiting[i] = i;
    for (int32_t left = 0; count > 0; count = left, left = 0) {
        int32_t base = colour_count;
        for (int32_t i = 0; i < count; i++)
            for (int k = 0; k < corner_count; k++) taken[corners[waiting[i]].at[k]] = 0;
        for (int32_t i = 0; i < count; i++) {
            const int32_t *own = corners[waiting[i]].at;
            uint64_t used = 0;
            for (int k = 0; k < corner_count; k++) used |= taken[own[k]];
            if (used == UINT64_MAX) {
                waiting[left++] = waiting[i];
                continue;
            }
            int32_t colour = (int32_t)lowest_wide_bit(~used);
            for (int k = 0; k < corner_count; k++) taken[own[k]] |= (uint64_t)1 << colour;
            colours[waiting[i]] = base + colour;
            if (base + colour >= colour_count) colour_count = base + colour + 1;
        }
    }
    return colour_count;
}

dat_status dat_stencil_set_create(dat_stencil_set *set, const dat_potential_source *source, const dat_int4 *corners,
                                  int32_t count, int32_t corner_count) {
    dat_pool *scratch = source->layout->scratch;
    uint64_t *taken;
    int32_t *colours, *next;
    DAT_TAKE(scratch, taken, source->layout->soft_count);
    DAT_TAKE(scratch, colours, count);
    DAT_TAKE(scratch, set->origins, count);
    DAT_TAKE(scratch, set->host_corners, count);
    set->count = count, set->corner_count = corner_count;
    set->colour_count =
        set->is_gathered ? count > 0 : colour_stencils(corners, count, corner_count, taken, set->origins, colours);
    DAT_TAKE(source->kept, set->colour_first, set->colour_count + 1);
    for (int32_t i = 0; i < count; i++) set->colour_first[colours[i] + 1]++;
    for (int32_t c = 0; c < set->colour_count; c++) set->colour_first[c + 1] += set->colour_first[c];
    DAT_TAKE_COPY(scratch, next, set->colour_first, set->colour_count);
    for (int32_t i = 0; i < count; i++) {
        int32_t place = next[colours[i]]++;
        set->origins[place] = i, set->host_corners[place] = corners[i];
    }
    DAT_ALLOCATE_COPY(source->model->device, set->corners, set->host_corners, count);
    DAT_ALLOCATE(source->model->device, set->energies, count);
    return DAT_OK;
}
