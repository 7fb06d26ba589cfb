// An exact check of frames and legs. It shares no geometry code with the solver.
#ifndef DAT_HARNESS_AUDIT_H
#define DAT_HARNESS_AUDIT_H

#include "dat/scene.h"

#include <stdbool.h>

typedef struct {
    dat_body_type type;
    float point[3], normal[3]; // For a plane.
} dat_body_info;

// All bodies as one mesh, in scene order. It borrows its arrays.
typedef struct {
    int32_t vertex_count, triangle_count, body_count;
    const int32_t *triangles;     // [triangle_count][3]
    const int32_t *vertex_bodies; // [vertex_count]
    const dat_body_info *bodies;  // [body_count]
} dat_mesh;

typedef struct {
    int64_t violations;
    char first[256]; // The first one in words, with bodies and each body's own triangle or vertex numbers.
} dat_audit_result;

// Both return false only when out of memory.

// Finds triangles that meet other than at what they share, flat triangles, vertices that are not finite, and cloth
// vertices on or behind a plane. Two triangles meet if one is touched by an edge of the other that has none of its
// vertices.
bool dat_audit_frame(const dat_mesh *mesh, const float *positions, dat_audit_result *result);

// Finds every vertex-triangle and edge-edge pair that cannot be proved apart all along the straight move from a clean
// frame `before` to `after`, and cloth vertices that end on or behind a plane or are not finite.
bool dat_audit_leg(const dat_mesh *mesh, const float *before, const float *after, dat_audit_result *result);

// Adds to `result` the tets [tet_count][4] that are flat, or turned inside out since the frame `first`.
void dat_audit_tets(const int32_t *tets, int32_t tet_count, const float *first, const float *positions,
                    dat_audit_result *result);

#endif
