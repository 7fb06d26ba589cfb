// How a scene's triangles and tets join, in the scene's own numbering.
#ifndef DAT_MODEL_TOPOLOGY_H
#define DAT_MODEL_TOPOLOGY_H

#include "kernels/sim.h"
#include "model/pool.h"
#include "scene.h"

#define DAT_NO_CORNER INT32_MAX

// Elements of up to four vertices, and for each vertex those that hold it.
typedef struct {
    dat_int4 *corners;
    int64_t *first; // By vertex, and one more, into items
    int32_t *items; // 4 * element + corner, as unsigned, ascending for each vertex
} dat_stencils;

typedef struct {
    const dat_scene *scene;
    dat_stencils triangles;      // With the triangles at each vertex.
    dat_stencils triangle_edges; // Corner k is the edge that faces vertex k. With the triangles at each edge.
    dat_stencils tets;           // With the tets at each vertex.
    int32_t *rigids;             // By vertex: its rigid body, or -1. The free ones are numbered first.
    int32_t rigid_count, free_rigid_count;
    dat_couple *edges;
    int32_t edge_count;
    double typical_edge; // [m] of the moving triangles, by the geometric mean, which a few long edges do not sway
} dat_topology;

// Triangles in patch order, moving bodies first.
typedef struct {
    int32_t patch_count, moving_patch_count;
    int32_t *patch_first; // [patch_count + 1] into triangles
    int32_t *triangles;
    uint8_t *owned; // By scene triangle: a bit for each corner that it owns, then for each edge that faces one.
} dat_partition;

static inline int32_t item_element(int32_t item) { return (int32_t)((uint32_t)item >> 2); }
static inline int32_t item_corner(int32_t item) { return item & 3; }

static inline dat_body_type type_at(const dat_scene *scene, int32_t v) {
    return scene->bodies[scene->vertex_bodies[v]].def.type;
}

static inline bool is_cloth_vertex(const dat_topology *topology, int32_t v) {
    return type_at(topology->scene, v) == DAT_BODY_CLOTH && topology->rigids[v] < 0;
}

static inline bool is_moving_vertex(const dat_topology *topology, int32_t v) {
    return type_at(topology->scene, v) != DAT_BODY_STATIC &&
           (topology->triangles.first[v] < topology->triangles.first[v + 1] ||
            topology->tets.first[v] < topology->tets.first[v + 1]);
}

static inline int64_t wing_count(const dat_topology *topology, int32_t edge) {
    return topology->triangle_edges.first[edge + 1] - topology->triangle_edges.first[edge];
}

// The third vertex of the i-th triangle at an edge.
static inline int32_t wing_of(const dat_topology *topology, int32_t edge, int64_t i) {
    int32_t item = topology->triangle_edges.items[topology->triangle_edges.first[edge] + i];
    return topology->triangles.corners[item_element(item)].at[item_corner(item)];
}

// Right-handed unit axes, from three points.
static inline void axes_of(dvec origin, dvec ahead, dvec aside, dvec axes[3]) {
    axes[0] = dvec_sub(ahead, origin), axes[2] = dvec_cross(axes[0], dvec_sub(aside, origin));
    axes[1] = dvec_cross(axes[2], axes[0]);
    for (int k = 0; k < 3; k++) axes[k] = dvec_scale(axes[k], 1 / dvec_length(axes[k]));
}

// Takes and fills stencils->first and ->items.
dat_status dat_take_items(dat_pool *pool, dat_stencils *stencils, int64_t count, int32_t vertex_count);

dat_status dat_topology_build(dat_pool *pool, const dat_scene *scene, dat_topology *topology);

// Colours the soft vertices from 0 so that no triangle, hinge or tet has two of one colour; the others get -1.
dat_status dat_colour_vertices(dat_pool *pool, const dat_topology *topology, int32_t *colours, int32_t *colour_count);

// Fills `order` with the numbers up to `count`, by where those places of `vertices` are at rest.
dat_status dat_order_by_place(dat_pool *pool, const dat_topology *topology, const int32_t *vertices, int32_t count,
                              int32_t *order);

// Splits the triangles into compact patches that fit a dat_patch.
dat_status dat_partition_build(dat_pool *pool, const dat_topology *topology, dat_partition *partition);

#endif
