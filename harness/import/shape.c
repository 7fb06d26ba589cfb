#include "import/shape.h"

#include "base/failure.h"

#include <stdlib.h>

static const double CREASE_COSINE = 0.77; // 40 degrees, between two faces or between two edges of a crease.
static const double LEAST_RUN = 1.5;      // A scan is full of tiny creases; a real one runs on without a corner.

// The sharp half-edge that carries on from the end of h; -1 where the crease ends, branches or turns sharply.
static int32_t continuation(const dat_surface *s, int32_t h) {
    int32_t found = -1, count = 0;
    FOR_EACH_SPOKE(s, end_of(s, h), g) if (EDGE(s, g).sharp && g != EDGE(s, h).twin) found = g, count += 1;
    if (count != 1) return -1;
    vec3 along = between(start_point(s, h), end_point(s, h));
    return cosine(along, between(end_point(s, h), end_point(s, found))) > CREASE_COSINE ? found : -1;
}

static bool starts_long_run(const dat_surface *s, int32_t first) {
    double run = 0;
    for (int32_t h = first; h >= 0 && run < LEAST_RUN; h = continuation(s, h) == first ? -1 : continuation(s, h))
        run += edge_length(s, h);
    return run >= LEAST_RUN;
}

// Keeps each network of creases that has a long run somewhere. `queue` has room for every vertex.
static void drop_short_creases(dat_surface *s, int32_t *queue, bool *kept) {
    int32_t queued = 0;
    for (int32_t h = 0; h < (int32_t)s->edges.count; ++h)
        if (EDGE(s, h).sharp && !kept[EDGE(s, h).from] && starts_long_run(s, h))
            kept[queue[queued++] = EDGE(s, h).from] = true;
    for (int32_t done = 0; done < queued; ++done) FOR_EACH_SPOKE(s, queue[done], h)
    if (EDGE(s, h).sharp && !kept[end_of(s, h)]) kept[queue[queued++] = end_of(s, h)] = true;
    for (size_t h = 0; h < s->edges.count; ++h) EDGE(s, h).sharp &= kept[EDGE(s, h).from];
}

int dat_shape_build(const dat_mesh_data *mesh, const char *name, dat_shape *shape) {
    *shape = (dat_shape){0};
    dat_surface *s = &shape->surface;
    DAT_RETURN_IF_FAILED(dat_surface_build(mesh, name, s));
    shape->queue = calloc((size_t)mesh->triangle_count, sizeof *shape->queue); // No fewer than the vertices.
    shape->searched = calloc((size_t)mesh->triangle_count, sizeof *shape->searched);
    bool *kept = shape->queue && shape->searched ? calloc(s->vertices.count, sizeof *kept) : NULL;
    if (!kept) return DAT_FAIL_MEMORY();
    for (int32_t h = 0; h < (int32_t)s->edges.count; ++h)
        if (h < EDGE(s, h).twin && cosine(face_normal(s, h), face_normal(s, EDGE(s, h).twin)) < CREASE_COSINE)
            EDGE(s, h).sharp = EDGE(s, EDGE(s, h).twin).sharp = true;
    drop_short_creases(s, shape->queue, kept);
    free(kept);
    for (int32_t h = 0; h < (int32_t)s->edges.count; ++h)
        if (EDGE(s, h).sharp && continuation(s, h) < 0) VERTEX(s, end_of(s, h)).corner = true;
    return DAT_EXIT_DONE;
}

void dat_shape_free(dat_shape *shape) {
    dat_surface_free(&shape->surface);
    free(shape->queue);
    free(shape->searched);
}

static vec3 nearest_on_edge(const dat_surface *s, int32_t h, vec3 p) {
    vec3 a = start_point(s, h), along = between(a, end_point(s, h));
    return advance(a, fmin(fmax(dot(between(a, p), along) / dot(along, along), 0), 1), along);
}

static bool lies_over_triangle(const dat_surface *s, int32_t triangle, vec3 normal, vec3 p) {
    for (int32_t h = 3 * triangle; h < 3 * triangle + 3; ++h)
        if (dot(normal_of(start_point(s, h), end_point(s, h), p), normal) <= 0) return false;
    return true;
}

typedef struct {
    vec3 from;
    double distance;
    dat_surface_vertex nearest;
} search;

static void consider(search *best, vec3 candidate, int32_t triangle) {
    double away = distance(best->from, candidate);
    if (away < best->distance) best->distance = away, best->nearest.at = candidate, best->nearest.home = triangle;
}

void dat_shape_project(dat_shape *shape, dat_surface_vertex *vertex, vec3 p, bool onto_crease, double reach) {
    const dat_surface *s = &shape->surface;
    search best = {p, INFINITY, *vertex};
    const double travel = distance(vertex->at, p);
    double nearest_edge = INFINITY;
    shape->searched[shape->queue[0] = vertex->home] = ++shape->search;
    for (int32_t done = 0, queued = 1; done < queued; ++done) {
        const int32_t triangle = shape->queue[done];
        const vec3 normal = face_normal(s, 3 * triangle);
        if (!onto_crease && lies_over_triangle(s, triangle, normal, p))
            consider(&best,
                     advance(p, dot(between(p, start_point(s, 3 * triangle)), normal) / dot(normal, normal), normal),
                     triangle);
        for (int32_t h = 3 * triangle; h < 3 * triangle + 3; ++h) {
            const vec3 on_edge = nearest_on_edge(s, h, p);
            if (!onto_crease || EDGE(s, h).sharp) consider(&best, on_edge, triangle);
            nearest_edge = fmin(nearest_edge, distance(p, on_edge));
            int32_t beyond = EDGE(s, h).twin / 3;
            if (shape->searched[beyond] != shape->search && distance(p, on_edge) <= fmax(travel, nearest_edge) + reach)
                shape->searched[shape->queue[queued++] = beyond] = shape->search;
        }
    }
    *vertex = best.nearest;
}
