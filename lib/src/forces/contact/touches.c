#include "forces/contact/touches.h"

dat_status dat_stars_create(dat_stars *stars, dat_device *device, const dat_layout *layout,
                            const dat_features *features) {
    const dat_stencils *triangles = &layout->topology.triangles;
    int32_t vertex_count = layout->mesh->vertex_count;
    int64_t *first, count = 0;
    dat_couple *across;
    DAT_TAKE(layout->scratch, first, vertex_count + 1);
    DAT_TAKE(layout->scratch, across, triangles->first[vertex_count]);
    for (int32_t v = 0; v < vertex_count; first[++v] = count) {
        int32_t given = layout->given_vertex[v];
        for (int64_t at = triangles->first[given]; at < triangles->first[given + 1]; at++) {
            const int32_t *corners = triangles->corners[item_element(triangles->items[at])].at;
            int32_t corner = item_corner(triangles->items[at]);
            across[count++] = (dat_couple){layout->model_vertex[corners[(corner + 1) % 3]],
                                           layout->model_vertex[corners[(corner + 2) % 3]]};
        }
    }
    stars->features = *features;
    DAT_ALLOCATE_COPY(device, stars->first, first, vertex_count + 1);
    DAT_ALLOCATE_COPY(device, stars->across, across, count);
    return DAT_OK;
}
