// A closed surface that can be edited. Half-edge 3 t + k runs from corner k of triangle t to the next corner.
#ifndef DAT_HARNESS_IMPORT_SURFACE_H
#define DAT_HARNESS_IMPORT_SURFACE_H

#include "base/list.h"
#include "base/vec3.h"
#include "mesh/mesh.h"

typedef struct {
    int32_t from; // -1 once its triangle is gone.
    int32_t twin;
    bool sharp;
} dat_half_edge;

typedef struct {
    vec3 at;
    int32_t out;  // A half-edge that starts here; -1 once the vertex is gone.
    int32_t home; // A triangle of the first surface that it lies on.
    bool corner;  // A crease turns sharply here.
} dat_surface_vertex;

typedef struct {
    dat_list edges, vertices;
} dat_surface;

#define EDGE(surface, h) (((dat_half_edge *)(surface)->edges.items)[h])
#define VERTEX(surface, v) (((dat_surface_vertex *)(surface)->vertices.items)[v])

static inline int32_t next(int32_t h) { return h % 3 == 2 ? h - 2 : h + 1; }
static inline int32_t previous(int32_t h) { return h % 3 == 0 ? h + 2 : h - 1; }
static inline int32_t end_of(const dat_surface *s, int32_t h) { return EDGE(s, next(h)).from; }
static inline vec3 start_point(const dat_surface *s, int32_t h) { return VERTEX(s, EDGE(s, h).from).at; }
static inline vec3 end_point(const dat_surface *s, int32_t h) { return start_point(s, next(h)); }
static inline vec3 apex_point(const dat_surface *s, int32_t h) { return start_point(s, previous(h)); }
static inline double edge_length(const dat_surface *s, int32_t h) {
    return distance(start_point(s, h), end_point(s, h));
}
static inline vec3 face_normal(const dat_surface *s, int32_t h) {
    return normal_of(start_point(s, h), end_point(s, h), apex_point(s, h));
}

// Every half-edge h that starts at vertex v.
#define FOR_EACH_SPOKE(surface, v, h)                \
    for (int32_t h = VERTEX(surface, v).out; h >= 0; \
         h = EDGE(surface, previous(h)).twin == VERTEX(surface, v).out ? -1 : EDGE(surface, previous(h)).twin)

// Keeps the triangles' numbers, and winds them alike. Refuses an edge that has not exactly two. Each fan of triangles
// gets a vertex of its own. Call dat_surface_free whatever these two return.
int dat_surface_build(const dat_mesh_data *mesh, const char *name, dat_surface *surface);
int dat_surface_copy(const dat_surface *surface, dat_surface *copy);
void dat_surface_free(dat_surface *surface);

// The vertices and triangles that are left, in their order. Call dat_mesh_free whatever this returns.
int dat_surface_export(const dat_surface *surface, dat_mesh_data *mesh);

// Puts a new last vertex on an edge. Returns false when out of memory.
bool dat_surface_split(dat_surface *surface, int32_t h, dat_surface_vertex middle);

// A collapse removes the vertex that h starts at. Neither it nor a flip may change the topology.
bool dat_surface_can_collapse(const dat_surface *surface, int32_t h);
void dat_surface_collapse(dat_surface *surface, int32_t h);
bool dat_surface_can_flip(const dat_surface *surface, int32_t h);
void dat_surface_flip(dat_surface *surface, int32_t h);

#endif
