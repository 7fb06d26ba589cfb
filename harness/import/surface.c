#include "import/surface.h"

#include "base/failure.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void join(dat_surface *s, int32_t h, int32_t g, bool sharp) {
    EDGE(s, h).twin = g, EDGE(s, g).twin = h;
    EDGE(s, h).sharp = EDGE(s, g).sharp = sharp;
}

typedef struct {
    int32_t low, high, half_edge;
} side;

static int compare_sides(const void *one, const void *other) {
    const side *a = one, *b = other;
    return a->low != b->low ? a->low - b->low : a->high != b->high ? a->high - b->high : a->half_edge - b->half_edge;
}

static int pair_half_edges(dat_surface *s, side *sides, const char *name) {
    int32_t count = (int32_t)s->edges.count;
    for (int32_t h = 0; h < count; ++h)
        sides[h] = (side){MIN(EDGE(s, h).from, end_of(s, h)), MAX(EDGE(s, h).from, end_of(s, h)), h};
    qsort(sides, (size_t)count, sizeof *sides, compare_sides);
    for (const side *first = sides, *last = sides; first < sides + count; first = last) {
        while (last < sides + count && last->low == first->low && last->high == first->high) ++last;
        if (last - first != 2)
            return DAT_FAIL(DAT_EXIT_INPUT,
                            "%s: a solid needs a closed surface, but %s triangle %d at its edge from vertex %d to %d",
                            name, last - first == 1 ? "there is a hole beside" : "several others meet",
                            first->half_edge / 3, first->low, first->high);
        join(s, first[0].half_edge, first[1].half_edge, false);
    }
    return DAT_EXIT_DONE;
}

static void reverse_triangle(dat_surface *s, int32_t h) {
    const dat_half_edge after = EDGE(s, next(h)), before = EDGE(s, previous(h));
    EDGE(s, next(h)).from = EDGE(s, h).from, EDGE(s, h).from = after.from;
    join(s, next(h), before.twin, false);
    join(s, previous(h), after.twin, false);
}

static int wind_alike(dat_surface *s, int32_t *queue, bool *wound, const char *name) {
    for (int32_t seed = 0, done = 0, queued = 0; seed < (int32_t)s->edges.count / 3; ++seed) {
        if (!wound[seed]) wound[queue[queued++] = seed] = true;
        for (; done < queued; ++done) {
            for (int32_t h = 3 * queue[done]; h < 3 * queue[done] + 3; ++h) {
                int32_t twin = EDGE(s, h).twin;
                bool reversed = EDGE(s, twin).from == EDGE(s, h).from;
                if (EDGE(s, previous(twin)).from == EDGE(s, previous(h)).from)
                    return DAT_FAIL(DAT_EXIT_INPUT, "%s: triangles %d and %d are the same", name, h / 3, twin / 3);
                if (reversed && wound[twin / 3])
                    return DAT_FAIL(DAT_EXIT_INPUT, "%s: the part with triangle %d has only one side", name, h / 3);
                if (reversed) reverse_triangle(s, twin);
                if (!wound[twin / 3]) wound[queue[queued++] = twin / 3] = true;
            }
        }
    }
    return DAT_EXIT_DONE;
}

static int make_vertices(dat_surface *s, const double *positions, bool *made) {
    for (int32_t first = 0; first < (int32_t)s->edges.count; ++first) {
        if (made[first]) continue;
        const dat_surface_vertex vertex = {vec3_at(positions, EDGE(s, first).from), first, first / 3, false};
        int32_t v = (int32_t)s->vertices.count;
        if (!dat_list_append(&s->vertices, &vertex, sizeof vertex)) return DAT_FAIL_MEMORY();
        FOR_EACH_SPOKE(s, v, h) EDGE(s, h).from = v, made[h] = true;
    }
    return DAT_EXIT_DONE;
}

int dat_surface_build(const dat_mesh_data *mesh, const char *name, dat_surface *s) {
    size_t count = 3 * (size_t)mesh->triangle_count;
    *s = (dat_surface){.edges = {calloc(count, sizeof(dat_half_edge)), count, count}};
    side *sides = calloc(count, sizeof *sides);
    int32_t *queue = calloc(count / 3, sizeof *queue);
    bool *wound = calloc(count / 3, sizeof *wound), *made = calloc(count, sizeof *made);
    int status = s->edges.items && sides && queue && wound && made ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
    for (size_t h = 0; h < count && !status; ++h) EDGE(s, h).from = mesh->triangles[h];
    if (!status) status = pair_half_edges(s, sides, name);
    if (!status) status = wind_alike(s, queue, wound, name);
    if (!status) status = make_vertices(s, mesh->positions, made);
    free(made);
    free(wound);
    free(queue);
    free(sides);
    return status;
}

static dat_list copy_list(const dat_list *list, size_t size) {
    void *items = calloc(list->count, size);
    return (dat_list){items ? memcpy(items, list->items, list->count * size) : NULL, list->count, list->count};
}

int dat_surface_copy(const dat_surface *s, dat_surface *copy) {
    *copy =
        (dat_surface){copy_list(&s->edges, sizeof(dat_half_edge)), copy_list(&s->vertices, sizeof(dat_surface_vertex))};
    return copy->edges.items && copy->vertices.items ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
}

void dat_surface_free(dat_surface *s) {
    free(s->edges.items);
    free(s->vertices.items);
}

int dat_surface_export(const dat_surface *s, dat_mesh_data *mesh) {
    *mesh = (dat_mesh_data){.positions = calloc(s->vertices.count, sizeof(double[3])),
                            .triangles = calloc(s->edges.count, sizeof(int32_t))};
    int32_t *number = mesh->positions && mesh->triangles ? calloc(s->vertices.count, sizeof *number) : NULL;
    if (!number) return DAT_FAIL_MEMORY();
    for (size_t v = 0; v < s->vertices.count; ++v)
        if (VERTEX(s, v).out >= 0) vec3_store_at(mesh->positions, number[v] = mesh->vertex_count++, VERTEX(s, v).at);
    size_t corners = 0;
    for (size_t h = 0; h < s->edges.count; ++h)
        if (EDGE(s, h).from >= 0) mesh->triangles[corners++] = number[EDGE(s, h).from];
    mesh->triangle_count = (int32_t)(corners / 3);
    free(number);
    return DAT_EXIT_DONE;
}

// Ends h at `middle`, and makes the triangle at `added` of the part that this cuts off.
static void split_triangle(dat_surface *s, int32_t h, int32_t middle, int32_t added) {
    const dat_half_edge outer = EDGE(s, next(h));
    EDGE(s, added).from = EDGE(s, next(h)).from = middle;
    EDGE(s, added + 1).from = outer.from;
    EDGE(s, added + 2).from = EDGE(s, previous(h)).from;
    join(s, added + 1, outer.twin, outer.sharp);
    join(s, added + 2, next(h), false);
    VERTEX(s, outer.from).out = added + 1;
}

bool dat_surface_split(dat_surface *s, int32_t h, dat_surface_vertex middle) {
    const dat_half_edge edge = EDGE(s, h);
    const int32_t v = (int32_t)s->vertices.count, added = (int32_t)s->edges.count;
    middle.out = added;
    if (!dat_list_append(&s->vertices, &middle, sizeof middle)) return false;
    for (int i = 0; i < 6; ++i)
        if (!dat_list_append(&s->edges, &edge, sizeof edge)) return false;
    split_triangle(s, h, v, added);
    split_triangle(s, edge.twin, v, added + 3);
    join(s, h, added + 3, edge.sharp);
    join(s, edge.twin, added, edge.sharp);
    return true;
}

static bool are_neighbours(const dat_surface *s, int32_t a, int32_t b) {
    FOR_EACH_SPOKE(s, a, h) if (end_of(s, h) == b) return true;
    return false;
}

bool dat_surface_can_collapse(const dat_surface *s, int32_t h) {
    int shared = 0, spokes = 0;
    FOR_EACH_SPOKE(s, EDGE(s, h).from, g) shared += are_neighbours(s, end_of(s, g), end_of(s, h));
    FOR_EACH_SPOKE(s, EDGE(s, previous(h)).from, g) spokes += 1;
    return shared == 2 && spokes > 3; // The second keeps a lone tetrahedron.
}

static void remove_triangle(dat_surface *s, int32_t h) {
    const dat_half_edge after = EDGE(s, next(h)), before = EDGE(s, previous(h));
    join(s, after.twin, before.twin, after.sharp || before.sharp);
    VERTEX(s, before.from).out = after.twin;
    VERTEX(s, after.from).out = before.twin;
    EDGE(s, h).from = EDGE(s, next(h)).from = EDGE(s, previous(h)).from = -1;
}

void dat_surface_collapse(dat_surface *s, int32_t h) {
    const int32_t removed = EDGE(s, h).from, kept = end_of(s, h), twin = EDGE(s, h).twin;
    FOR_EACH_SPOKE(s, removed, g) EDGE(s, g).from = kept;
    remove_triangle(s, h);
    remove_triangle(s, twin);
    VERTEX(s, removed).out = -1;
}

bool dat_surface_can_flip(const dat_surface *s, int32_t h) {
    return !are_neighbours(s, EDGE(s, previous(h)).from, EDGE(s, previous(EDGE(s, h).twin)).from);
}

// Each triangle's outer sides move on by one place.
void dat_surface_flip(dat_surface *s, int32_t h) {
    const int32_t g = EDGE(s, h).twin, places[4] = {previous(g), next(h), previous(h), next(g)};
    const dat_half_edge outer[4] = {EDGE(s, next(h)), EDGE(s, previous(h)), EDGE(s, next(g)), EDGE(s, previous(g))};
    EDGE(s, h).from = outer[3].from, EDGE(s, g).from = outer[1].from;
    for (int i = 0; i < 4; ++i) {
        EDGE(s, places[i]).from = outer[i].from;
        VERTEX(s, outer[i].from).out = places[i];
        join(s, places[i], outer[i].twin, outer[i].sharp);
    }
}
