#include "world/figures.h"

#include "device/kernel.h"
#include "dynamics/lag.h"

#include <stdlib.h>

DAT_FN void note_neighbour(dat_vertex_figures *own, const dat_figures *figures, int32_t body, float gap) {
    own->contacts[figures->types[body]]++;
    if (gap < own->nearest_gap) own->nearest_gap = gap, own->nearest_body = body;
}

// The first vertex of each side counts a pair for its body.
DAT_FN void count_contacts(dat_vertex_figures *own, const dat_vertices *vertices, const dat_pairs *pairs,
                           const dat_figures *figures, dat_pair_kind kind, int32_t v) {
    wwalk walk;
    start_walk_of(&walk, pairs, kind, v);
    FOR_EACH_BATCH(groups, &walk, pairs, DAT_WALK_ITEMS) {
        for (int32_t g = 0; g < groups; g++) {
            witems items = queued_items(&walk, g);
            wcorners corners = corners_of_items(pairs, kind, items);
            wint corner = corner_of(&corners, v),
                 others = gather_bodies(vertices, vertex_across(kind, corner, corners));
            wint counts = items.filled & ((items.item & DAT_TIER_BITS) != DAT_UNLISTED) &
                          (others != vertices->bodies[v]) & ((corner == 0) | (corner == side_a_count(kind)));
            if (!wany(counts)) continue;
            wpoints points = gather_points(vertices->x, corners);
            wfloat gap = wsqrt(wvec_length_sq(closest_offset(kind, &points)));
            if (vertices->strands) gap -= gather_thickness(vertices, &corners);
            FOR_EACH_BIT(lane, wballot(counts & (gap < pairs->contact_radius)))
                note_neighbour(own, figures, wat_int(others, lane), wat(gap, lane));
        }
    }
}

// A group for each moving vertex.
DAT_GROUP_KERNEL(figure, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_pairs, pairs), (dat_pins, pins),
                 (dat_rigids, rigids), (dat_elements, elements), (dat_contacts, contacts), (dat_figures, figures)) {
    int32_t v = (int32_t)i;
    dat_swelling swelling = swelling_at(vertices, &elements->solid, v);
    dat_vertex_figures own = {swelling.volume, swelling.least_j, lag_of(vertices, pins, rigids, v), INFINITY, -1, {0}};
    if (pairs->lists.loads[v] > 0) {
        count_contacts(&own, vertices, pairs, figures, DAT_PAIR_VERTEX_TRIANGLE, v);
        count_contacts(&own, vertices, pairs, figures, DAT_PAIR_EDGE_EDGE, v);
    }
    FOR_EACH_PLANE(plane, &contacts->planes, v) {
        float height = height_over(plane, vec_of(vertices->x[v])) - radius_at(vertices->strands, v);
        if (height < pairs->contact_radius) note_neighbour(&own, figures, plane->body, height);
    }
    if (IS_FIRST_LANE) figures->of_vertex[v] = own;
}

#ifdef DAT_HOST_CODE

dat_status dat_figures_prepare(dat_figures *figures, const dat_system *system) {
    const dat_model *model = &system->model;
    if (figures->of_vertex) return DAT_OK;
    dat_body_type *types = malloc((size_t)model->body_count * sizeof *types);
    if (!types) return DAT_FAIL_MEMORY();
    for (int32_t body = 0; body < model->body_count; body++) types[body] = system->bodies[body].def.type;
    dat_status status =
        dat_memory_allocate_copy(model->device, &figures->types, types, (size_t)model->body_count * sizeof *types);
    free(types);
    DAT_TRY(status);
    DAT_ALLOCATE(model->device, figures->of_vertex, model->vertices.moving_count);
    return DAT_OK;
}

void dat_figures_write(dat_program *program, const dat_figures *figures, const dat_system *system) {
    launch_figure(program, dat_times(system->model.vertices.moving_count), &system->model.vertices,
                  &system->truncation.collision.pairs, &system->pins, &system->rigids, &system->elements,
                  &system->contacts, figures);
}

#endif
