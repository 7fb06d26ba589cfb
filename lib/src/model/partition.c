// Patches grow over shared edges, never by nearness: two layers that lie together at the start may part later.
#include "model/partition.h"

#include "model/locality.h"

#define MOST_NEIGHBOURS (3 * DAT_PATCH_TRIANGLES)

typedef struct {
    const dat_topology *topology;
    dat_partition *partition;
    int32_t placed_count;
    bool *placed, *queued;              // By triangle.
    int32_t *vertex_patch, *edge_patch; // 1 + the last patch to hold it.
    int32_t *queue;                     // Triangles beside finished patches: the next seeds.
    int32_t queue_front, queue_back;
} grower;

typedef struct {
    int32_t vertices, edges;
    dvec centroid_sum;
    int32_t neighbours[MOST_NEIGHBOURS], neighbour_count;
} growing_patch;

static dvec centroid_of(const dat_topology *topology, int32_t t) {
    dvec sum = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        sum = dvec_add(sum, dvec_of(vec_at(topology->mesh->positions, topology->triangles.corners[t].at[k])));
    return dvec_scale(sum, 1.0 / 3);
}

static void count_unowned(const grower *g, int32_t t, int32_t *vertices, int32_t *edges) {
    for (int k = 0; k < 3; k++) {
        *vertices += !g->vertex_patch[g->topology->triangles.corners[t].at[k]];
        *edges += !g->edge_patch[g->topology->triangle_edges.corners[t].at[k]];
    }
}

static void place(grower *g, growing_patch *patch, int32_t t) {
    const dat_stencils *edges = &g->topology->triangle_edges;
    count_unowned(g, t, &patch->vertices, &patch->edges);
    patch->centroid_sum = dvec_add(patch->centroid_sum, centroid_of(g->topology, t));
    g->placed[t] = true;
    g->partition->triangles[g->placed_count++] = t;
    for (int k = 0; k < 3; k++) {
        int32_t vertex = g->topology->triangles.corners[t].at[k], edge = edges->corners[t].at[k];
        g->partition->owned[t] |= !g->vertex_patch[vertex] << k | !g->edge_patch[edge] << (3 + k);
        g->vertex_patch[vertex] = g->edge_patch[edge] = 1 + g->partition->patch_count;
        for (int64_t at = edges->first[edge]; at < edges->first[edge + 1]; at++) {
            if (g->placed[item_element(edges->items[at])]) continue;
            patch->neighbours[patch->neighbour_count++] = item_element(edges->items[at]);
            break;
        }
    }
}

// The neighbour that fits, brings the fewest vertices, and then lies nearest; -1 if none fits.
static int32_t best_neighbour(const grower *g, const growing_patch *patch, int32_t size) {
    int32_t best = -1;
    bool best_closes = false;
    double best_distance_sq = INFINITY;
    for (int32_t i = 0; i < patch->neighbour_count; i++) {
        int32_t t = patch->neighbours[i], vertices = patch->vertices, edges = patch->edges;
        count_unowned(g, t, &vertices, &edges);
        if (g->placed[t] || vertices > DAT_PATCH_VERTICES || edges > DAT_PATCH_EDGES) continue;
        bool closes = true;
        for (int k = 0; k < 3; k++)
            closes &= g->vertex_patch[g->topology->triangles.corners[t].at[k]] == 1 + g->partition->patch_count;
        double distance_sq =
            dvec_length_sq(dvec_add_scaled(centroid_of(g->topology, t), patch->centroid_sum, -1.0 / size));
        if (closes != best_closes ? closes : distance_sq < 0.999 * best_distance_sq)
            best = t, best_closes = closes, best_distance_sq = distance_sq;
    }
    return best;
}

static void grow_patch(grower *g, int32_t seed) {
    growing_patch patch = {0};
    for (int32_t size = 1, t = seed; t >= 0; size++) {
        place(g, &patch, t);
        t = size < DAT_PATCH_TRIANGLES ? best_neighbour(g, &patch, size) : -1;
    }
    for (int32_t i = 0; i < patch.neighbour_count; i++) {
        int32_t t = patch.neighbours[i];
        if (!g->placed[t] && !g->queued[t]) g->queued[t] = true, g->queue[g->queue_back++] = t;
    }
    g->partition->patch_first[++g->partition->patch_count] = g->placed_count;
}

static void cover(grower *g, bool moving) {
    const dat_given_mesh *mesh = g->topology->mesh;
    for (int32_t t = 0; t < mesh->triangle_count; t++) {
        if (g->placed[t] || is_moving_vertex(g->topology, mesh->triangles[3 * (int64_t)t]) != moving) continue;
        grow_patch(g, t);
        for (; g->queue_front < g->queue_back; g->queue_front++)
            if (!g->placed[g->queue[g->queue_front]]) grow_patch(g, g->queue[g->queue_front]);
    }
}

// The moving patches by place, and then the static ones likewise.
static dat_status order_patches(dat_pool *pool, const dat_topology *topology, dat_partition *partition) {
    dat_partition grown = *partition;
    int32_t *marks, *order, moving = grown.moving_patch_count;
    DAT_TAKE(pool, marks, grown.patch_count);
    DAT_TAKE(pool, order, grown.patch_count);
    DAT_TAKE(pool, partition->patch_first, grown.patch_count + 1);
    DAT_TAKE(pool, partition->triangles, topology->mesh->triangle_count);
    for (int32_t p = 0; p < grown.patch_count; p++)
        marks[p] = topology->triangles.corners[grown.triangles[grown.patch_first[p]]].at[0];
    DAT_TRY(dat_order_by_place(pool, topology, marks, moving, order));
    DAT_TRY(dat_order_by_place(pool, topology, marks + moving, grown.patch_count - moving, order + moving));
    for (int32_t p = 0, placed = 0; p < grown.patch_count; p++) {
        const int32_t *first = grown.patch_first + order[p] + (p < moving ? 0 : moving);
        for (int32_t at = first[0]; at < first[1]; at++) partition->triangles[placed++] = grown.triangles[at];
        partition->patch_first[p + 1] = placed;
    }
    return DAT_OK;
}

dat_status dat_partition_build(dat_pool *pool, const dat_topology *topology, dat_partition *partition) {
    int32_t triangle_count = topology->mesh->triangle_count;
    *partition = (dat_partition){0};
    grower g = {.topology = topology, .partition = partition};
    DAT_TAKE(pool, partition->patch_first, triangle_count + 1);
    DAT_TAKE(pool, partition->triangles, triangle_count);
    DAT_TAKE(pool, partition->owned, triangle_count);
    DAT_TAKE(pool, g.placed, triangle_count);
    DAT_TAKE(pool, g.queued, triangle_count);
    DAT_TAKE(pool, g.queue, triangle_count);
    DAT_TAKE(pool, g.vertex_patch, topology->mesh->vertex_count);
    DAT_TAKE(pool, g.edge_patch, topology->edge_count);
    cover(&g, true);
    partition->moving_patch_count = partition->patch_count;
    cover(&g, false);
    return order_patches(pool, topology, partition);
}
