// What a scene holds.
#ifndef DAT_SCENE_PRIVATE_H
#define DAT_SCENE_PRIVATE_H

#include "dat/scene.h"
#include "lanes/base.h"

typedef struct {
    dat_body_def def;
    int32_t first_vertex, first_triangle;
} dat_body;

struct dat_scene {
    int32_t body_count, vertex_count, triangle_count, pin_set_count;
    dat_body *bodies;
    dat_pin_def *pin_sets; // With null vertices.
    float *positions;
    int32_t *triangles;
    int32_t *vertex_bodies;
    int32_t *vertex_pins; // Its set of pins, or -1.

    // Only stand-alone truncation sets these.
    const int32_t *vertex_rigids; // Borrowed; NULL if there are none.
    int32_t rigid_count;
    bool lets_triangles_flatten;
};

static inline dvec dvec_between(const float *xyz, int32_t from, int32_t to) {
    return dvec_sub(dvec_of(vec_at(xyz, to)), dvec_of(vec_at(xyz, from)));
}

static inline double triangle_area(const float *xyz, const int32_t corners[3]) {
    dvec normal = dvec_cross(dvec_between(xyz, corners[0], corners[1]), dvec_between(xyz, corners[0], corners[2]));
    return dvec_length(normal) / 2;
}

#endif
