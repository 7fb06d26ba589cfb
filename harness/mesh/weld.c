#include "mesh/weld.h"

#include "base/failure.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    double position[3];
    int32_t vertex;
} placed_vertex;

static int compare_places(const placed_vertex *a, const placed_vertex *b) {
    for (int axis = 0; axis < 3; ++axis)
        if (a->position[axis] != b->position[axis]) return a->position[axis] < b->position[axis] ? -1 : 1;
    return 0;
}

static int compare_vertices(const void *one, const void *other) {
    const placed_vertex *a = one, *b = other;
    int order = compare_places(a, b);
    return order ? order : a->vertex - b->vertex;
}

// For each vertex, the first used one at its place; -1 if it is unused. Counts those that are not their own first.
static int32_t *find_firsts(const dat_mesh_data *mesh, size_t *repeats) {
    int32_t *first = malloc((size_t)mesh->vertex_count * sizeof *first);
    placed_vertex *sorted = first ? malloc((size_t)mesh->vertex_count * sizeof *sorted) : NULL;
    if (!sorted) {
        free(first);
        return NULL;
    }
    memset(first, -1, (size_t)mesh->vertex_count * sizeof *first);
    size_t used = 0;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; ++i) {
        int32_t v = mesh->triangles[i];
        const double *x = &mesh->positions[3 * (size_t)v];
        if (first[v] < 0) sorted[used++] = (placed_vertex){{x[0], x[1], x[2]}, v};
        first[v] = v;
    }
    qsort(sorted, used, sizeof *sorted, compare_vertices);
    *repeats = 0;
    for (size_t i = 1; i < used; ++i) {
        if (compare_places(&sorted[i - 1], &sorted[i]) != 0) continue;
        first[sorted[i].vertex] = first[sorted[i - 1].vertex];
        *repeats += 1;
    }
    free(sorted);
    return first;
}

typedef struct {
    int32_t places[2], ends[2]; // A place is named by its first vertex; the lower comes first.
} edge;

static int compare_edges(const void *one, const void *other) {
    const edge *a = one, *b = other;
    return a->places[0] != b->places[0] ? a->places[0] - b->places[0] : a->places[1] - b->places[1];
}

static void mark_seams(const dat_mesh_data *mesh, const int32_t *first, edge *edges, bool *on_seam) {
    size_t count = 3 * (size_t)mesh->triangle_count;
    for (size_t i = 0; i < count; ++i) {
        int32_t a = mesh->triangles[i], b = mesh->triangles[i - i % 3 + (i + 1) % 3];
        edges[i] = first[a] < first[b] ? (edge){{first[a], first[b]}, {a, b}} : (edge){{first[b], first[a]}, {b, a}};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 1; i < count; ++i)
        for (int end = 0; end < 2; ++end)
            if (compare_edges(&edges[i - 1], &edges[i]) == 0 && edges[i - 1].ends[end] != edges[i].ends[end])
                on_seam[edges[i].places[end]] = true;
}

int dat_mesh_weld_seams(dat_mesh_data *mesh) {
    size_t repeats, corner_count = 3 * (size_t)mesh->triangle_count;
    int32_t *first = find_firsts(mesh, &repeats);
    if (!first) return DAT_FAIL_MEMORY();
    if (repeats == 0) {
        free(first);
        return DAT_EXIT_DONE;
    }
    mesh->welded_to = first;
    edge *edges = malloc(corner_count * sizeof *edges);
    bool *on_seam = calloc((size_t)mesh->vertex_count, sizeof *on_seam), has_room = edges && on_seam;
    if (has_room) {
        mark_seams(mesh, first, edges, on_seam);
        for (int32_t v = 0; v < mesh->vertex_count; ++v)
            if (first[v] < 0 || !on_seam[first[v]]) first[v] = v;
        for (size_t i = 0; i < corner_count; ++i) mesh->triangles[i] = first[mesh->triangles[i]];
    }
    free(on_seam);
    free(edges);
    return has_room ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
}

int dat_mesh_weld_all(dat_mesh_data *mesh) {
    size_t repeats;
    int32_t *number = find_firsts(mesh, &repeats), kept = 0;
    if (!number) return DAT_FAIL_MEMORY();
    for (int32_t v = 0; v < mesh->vertex_count; ++v) {
        if (number[v] == v) {
            memmove(&mesh->positions[3 * (size_t)kept], &mesh->positions[3 * (size_t)v], sizeof(double[3]));
            number[v] = kept++;
        } else if (number[v] >= 0) {
            number[v] = number[number[v]];
        }
    }
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; ++i) mesh->triangles[i] = number[mesh->triangles[i]];
    mesh->vertex_count = kept;
    free(number);
    free(mesh->welded_to);
    mesh->welded_to = NULL;
    return DAT_EXIT_DONE;
}
