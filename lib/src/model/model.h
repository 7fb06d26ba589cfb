// A scene as the solver wants it: renumbered, with its rest shapes and its adjacency worked out.
#ifndef DAT_MODEL_MODEL_H
#define DAT_MODEL_MODEL_H

#include "model/topology.h"

typedef struct {
    dat_sim sim; // Its counts, and its model arrays and velocity in host memory.
    int32_t body_count, triangle_count, edge_count, feature_count;
    dat_couple *border_pairs; // The fixed edge-edge candidates.
    int32_t *scene_vertex;    // By solver vertex.
    int32_t *colour_first;    // [colour_count + 1]
    int32_t colour_count;
    int32_t fan_count, tet_group_count, whole_count, chunk_count, member_count;
    int32_t *rigid_bodies; // By rigid body: its number in the scene.
    bool has_stiff, has_plastic;
} dat_model;

// The model's arrays are the pool's.
dat_status dat_model_build(dat_pool *pool, const dat_scene *scene, dat_model *model);

// Parts of that, in this order, once the vertices are ordered and described.
dat_status dat_model_add_cloth(dat_pool *pool, const dat_topology *topology, const int32_t *solver_vertex,
                               dat_model *model);
dat_status dat_model_add_tets(dat_pool *pool, const dat_scene *scene, const int32_t *solver_vertex, dat_model *model);
dat_status dat_model_add_motion(dat_pool *pool, const dat_scene *scene, dat_model *model);

#endif
