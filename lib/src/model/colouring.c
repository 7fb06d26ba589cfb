#include "model/colouring.h"

dat_status dat_colour_vertices(dat_pool *pool, const dat_topology *topology, int32_t *colours, int32_t *colour_count) {
    const dat_given_mesh *mesh = topology->mesh;
    const dat_stencils *triangles = &topology->triangles;
    int32_t *barred_for; // By 1 + colour: 1 + the last vertex that could not take it.
    DAT_TAKE(pool, barred_for, mesh->vertex_count + 2);
    for (int32_t v = 0; v < mesh->vertex_count; v++) colours[v] = -1;
    *colour_count = 0;

    for (int32_t v = 0; v < mesh->vertex_count; v++) {
        if (!is_moving_vertex(topology, v) || mesh->vertex_rigids[v] >= 0) continue;
        for (int64_t at = topology->tets.first[v]; at < topology->tets.first[v + 1]; at++) {
            const dat_int4 *corners = &topology->tets.corners[item_element(topology->tets.items[at])];
            for (int k = 0; k < 4; k++) barred_for[1 + colours[corners->at[k]]] = 1 + v;
        }
        for (int64_t at = topology->stitches.first[v]; at < topology->stitches.first[v + 1]; at++) {
            const dat_int4 *ends = &topology->stitches.corners[item_element(topology->stitches.items[at])];
            for (int k = 0; k < 2; k++) barred_for[1 + colours[ends->at[k]]] = 1 + v;
        }
        for (int64_t at = triangles->first[v]; at < triangles->first[v + 1] && is_sheet_vertex(topology, v); at++) {
            int32_t t = item_element(triangles->items[at]);
            for (int k = 0; k < 3; k++) barred_for[1 + colours[triangles->corners[t].at[k]]] = 1 + v;
            int32_t facing = topology->triangle_edges.corners[t].at[item_corner(triangles->items[at])];
            for (int64_t i = 0; i < wing_count(topology, facing); i++)
                barred_for[1 + colours[wing_of(topology, facing, i)]] = 1 + v;
        }
        int32_t colour = 0;
        while (barred_for[1 + colour] == 1 + v) colour++;
        colours[v] = colour;
        if (colour == *colour_count) ++*colour_count;
    }
    return DAT_OK;
}
