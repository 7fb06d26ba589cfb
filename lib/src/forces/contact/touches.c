#include "forces/contact/touches.h"

dat_status dat_stars_create(dat_stars *stars, dat_device *device, const dat_layout *layout,
                            const dat_features *features) {
    int32_t vertex_count = layout->mesh->vertex_count;
    int64_t *first, count = 0;
    dat_couple *across;
    DAT_TAKE(layout->scratch, first, vertex_count + 1);
    DAT_TAKE(layout->scratch, across, layout->topology.triangles.first[vertex_count]);
    for (int32_t v = 0; v < vertex_count; first[++v] = count) count += dat_list_across(layout, v, across + count);
    stars->features = *features;
    DAT_ALLOCATE_COPY(device, stars->first, first, vertex_count + 1);
    DAT_ALLOCATE_COPY(device, stars->across, across, count);
    return DAT_OK;
}
