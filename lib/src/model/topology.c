#include "model/topology.h"

// Past this a mesh is not a surface, and its hinges would be meaningless.
#define MOST_CLOTH_WINGS 16

dat_status dat_take_items(dat_pool *pool, dat_stencils *stencils, int64_t count, int32_t vertex_count) {
    const int32_t *corners = (const int32_t *)stencils->corners;
    DAT_TAKE(pool, stencils->first, vertex_count + 2);
    DAT_TAKE(pool, stencils->items, 4 * count);
    // Filling moves each vertex's start along to the next one's.
    int64_t *next = stencils->first + 1;
    for (int64_t i = 0; i < 4 * count; i++)
        if (corners[i] < vertex_count) next[corners[i] + 1]++;
    for (int32_t v = 0; v < vertex_count; v++) next[v + 1] += next[v];
    for (int64_t i = 0; i < 4 * count; i++)
        if (corners[i] < vertex_count) stencils->items[next[corners[i]]++] = (int32_t)(uint32_t)i;
    return DAT_OK;
}

// Each edge is made at its lower vertex.
static dat_status find_edges(dat_pool *pool, dat_topology *topology) {
    const dat_scene *scene = topology->scene;
    const dat_stencils *triangles = &topology->triangles;
    int32_t *edge_to; // 1 + the last edge made that ends at a vertex.
    DAT_TAKE(pool, edge_to, scene->vertex_count);
    DAT_TAKE(pool, topology->edges, 3 * (int64_t)scene->triangle_count);
    for (int32_t v = 0; v < scene->vertex_count; v++) {
        for (int64_t at = triangles->first[v]; at < triangles->first[v + 1]; at++) {
            int32_t t = item_element(triangles->items[at]), corner = item_corner(triangles->items[at]);
            for (int step = 1; step < 3; step++) {
                int32_t other = triangles->corners[t].at[(corner + step) % 3];
                if (other < v) continue;
                if (!edge_to[other] || topology->edges[edge_to[other] - 1].a != v) {
                    topology->edges[topology->edge_count++] = (dat_couple){v, other};
                    edge_to[other] = topology->edge_count;
                }
                topology->triangle_edges.corners[t].at[(corner + 3 - step) % 3] = edge_to[other] - 1;
            }
        }
    }
    return dat_take_items(pool, &topology->triangle_edges, scene->triangle_count, topology->edge_count);
}

static dat_status check_cloth_edge(const dat_topology *topology, int32_t edge) {
    const dat_scene *scene = topology->scene;
    dat_couple ends = topology->edges[edge];
    int32_t body = scene->vertex_bodies[ends.a], first = scene->bodies[body].first_vertex;
    if (wing_count(topology, edge) > MOST_CLOTH_WINGS)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "body %d: more than %d triangles share the edge from vertex %d to %d", body,
                        MOST_CLOTH_WINGS, ends.a - first, ends.b - first);
    for (int64_t i = 0; i < wing_count(topology, edge); i++) {
        for (int64_t j = 0; j < i; j++) {
            if (wing_of(topology, edge, i) == wing_of(topology, edge, j))
                return DAT_FAIL(DAT_ERR_ARGUMENT, "body %d: the triangle of vertices %d, %d and %d is there twice",
                                body, ends.a - first, ends.b - first, wing_of(topology, edge, i) - first);
        }
    }
    return DAT_OK;
}

static dat_status number_rigids(dat_pool *pool, dat_topology *topology) {
    const dat_scene *scene = topology->scene;
    DAT_TAKE(pool, topology->rigids, scene->vertex_count);
    for (int32_t v = 0; v < scene->vertex_count; v++)
        topology->rigids[v] = scene->vertex_rigids ? scene->vertex_rigids[v] : -1;
    topology->rigid_count = scene->rigid_count;
    for (int scripted = 0; scripted < 2; scripted++) {
        topology->free_rigid_count = topology->rigid_count;
        for (const dat_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++) {
            if (body->def.type != (scripted ? DAT_BODY_SCRIPTED : DAT_BODY_RIGID)) continue;
            for (int32_t i = 0; i < body->def.vertex_count; i++)
                topology->rigids[body->first_vertex + i] = topology->rigid_count;
            topology->rigid_count++;
        }
    }
    return DAT_OK;
}

static double typical_edge(const dat_topology *topology) {
    double log_sum = 0, count = 0;
    for (int32_t t = 0; t < topology->scene->triangle_count; t++) {
        const int32_t *corners = topology->triangles.corners[t].at;
        if (is_moving_vertex(topology, corners[0]))
            log_sum += log(triangle_area(topology->scene->positions, corners)), count++;
    }
    return sqrt(2 * exp(log_sum / fmax(count, 1)));
}

dat_status dat_topology_build(dat_pool *pool, const dat_scene *scene, dat_topology *topology) {
    *topology = (dat_topology){.scene = scene};
    DAT_TAKE(pool, topology->triangles.corners, scene->triangle_count);
    DAT_TAKE(pool, topology->triangle_edges.corners, scene->triangle_count);
    for (int32_t t = 0; t < scene->triangle_count; t++) {
        const int32_t *corners = scene->triangles + 3 * (int64_t)t;
        topology->triangles.corners[t] = (dat_int4){{corners[0], corners[1], corners[2], DAT_NO_CORNER}};
        topology->triangle_edges.corners[t].at[3] = DAT_NO_CORNER;
    }
    DAT_TRY(dat_take_items(pool, &topology->triangles, scene->triangle_count, scene->vertex_count));
    DAT_TAKE(pool, topology->tets.corners, scene->tet_count);
    if (scene->tet_count > 0) memcpy(topology->tets.corners, scene->tets, (size_t)scene->tet_count * sizeof(dat_int4));
    DAT_TRY(dat_take_items(pool, &topology->tets, scene->tet_count, scene->vertex_count));
    DAT_TRY(number_rigids(pool, topology));
    DAT_TRY(find_edges(pool, topology));
    topology->typical_edge = typical_edge(topology);
    for (int32_t edge = 0; edge < topology->edge_count; edge++)
        if (is_cloth_vertex(topology, topology->edges[edge].a)) DAT_TRY(check_cloth_edge(topology, edge));
    return DAT_OK;
}
