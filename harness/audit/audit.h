// An exact check of frames and legs. It shares no geometry code with the solver.
#ifndef DAT_HARNESS_AUDIT_H
#define DAT_HARNESS_AUDIT_H

#include "dat/scene.h"

#include <stdbool.h>

typedef struct {
    dat_body_type type;
    float point[3], normal[3]; // For a plane.
} dat_body_info;

static inline bool dat_body_moves(dat_body_type type) { return type != DAT_BODY_STATIC && type != DAT_BODY_PLANE; }
static inline bool dat_body_deforms(dat_body_type type) { return type == DAT_BODY_CLOTH || type == DAT_BODY_SOLID; }

// All bodies as one mesh, in scene order. It borrows its arrays.
typedef struct {
    int32_t vertex_count, triangle_count, body_count;
    const int32_t *triangles;     // [triangle_count][3]
    const int32_t *vertex_bodies; // [vertex_count]
    const dat_body_info *bodies;  // [body_count]
    int32_t tet_count;
    const int32_t *tets; // [tet_count][4], wound either way
} dat_mesh;

typedef struct {
    int64_t violations;
    char first[256]; // The first one in words, with bodies and each body's own triangle or vertex numbers.
} dat_audit_result;

// Both return false only when out of memory.

// Finds triangles that meet other than at what they share, flat triangles, vertices that are not finite, and moving
// vertices on or behind a plane. Two triangles meet if one is touched by an edge of the other that has none of its
// vertices. Pairs in which both are static are left out.
bool dat_audit_frame(const dat_mesh *mesh, const float *positions, dat_audit_result *result);

// Finds every vertex-triangle and edge-edge pair that cannot be proved apart all along the straight move from a clean
// frame `before` to `after`, tets that cannot be proved to keep the sign of their volume, and moving vertices that end
// on or behind a plane or are not finite. Pairs within one scripted or rigid body are exempt.
bool dat_audit_leg(const dat_mesh *mesh, const float *before, const float *after, dat_audit_result *result);

// Adds to `result` the tets that are flat, or turned inside out since the frame `first`.
void dat_audit_tets(const dat_mesh *mesh, const float *first, const float *positions, dat_audit_result *result);

#endif
