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
} dat_model;

// The model's arrays are the pool's.
dat_status dat_model_build(dat_pool *pool, const dat_scene *scene, dat_model *model);

#endif
