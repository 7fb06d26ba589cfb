#include "forces/cloth/fans.h"

// One lane of a fan, in the given numbering.
typedef struct {
    int32_t ends[2], wings[DAT_FAN_HINGES];
    bool has_triangle;
} blade;

// The blades of the vertex `hub`.
typedef struct {
    const dat_topology *topology;
    int32_t hub, count;
    blade *blades;
} wheel;

static void add_blade(wheel *w, int32_t first_end, int32_t second_end, bool has_triangle) {
    w->blades[w->count++] = (blade){{first_end, second_end}, {second_end, w->hub}, has_triangle};
}

// The triangles at an edge are hinged each to the next.
static int64_t place_at_edge(const dat_topology *topology, int32_t edge, int32_t triangle) {
    const int32_t *items = topology->triangle_edges.items + topology->triangle_edges.first[edge];
    int64_t place = 0;
    while (item_element(items[place]) != triangle) place++;
    return place;
}

// Whether the i-th triangle at an edge runs along it away from the hub.
static bool leaves_hub(const wheel *w, int32_t edge, int64_t i) {
    int32_t item = w->topology->triangle_edges.items[w->topology->triangle_edges.first[edge] + i];
    return w->topology->triangles.corners[item_element(item)].at[(item_corner(item) + 1) % 3] == w->hub;
}

// The blade `own` takes the hinge if it has room, and otherwise a copy of it does.
static void add_hinge(wheel *w, int32_t own, int which, int32_t wing) {
    blade *taker = &w->blades[own];
    if (taker->wings[which] != (which == DAT_SPOKE ? taker->ends[1] : w->hub)) {
        add_blade(w, taker->ends[0], taker->ends[1], false);
        taker = &w->blades[w->count - 1];
    }
    taker->wings[which] = wing;
}

// A hinge on an edge of the hub goes to the one of its triangles that leaves the hub along it. Where their windings
// disagree that is both or neither, and it goes to the later.
static void add_spokes(wheel *w, int32_t own, int32_t triangle, int32_t edge, bool leaves) {
    int64_t place = place_at_edge(w->topology, edge, triangle);
    for (int64_t other = place - 1; other <= place + 1; other += 2) {
        if (other < 0 || other == wing_count(w->topology, edge)) continue;
        if (leaves == leaves_hub(w, edge, other) ? other > place : !leaves) continue;
        if (!leaves) add_blade(w, w->blades[own].ends[1], w->blades[own].ends[0], false);
        add_hinge(w, leaves ? own : w->count - 1, DAT_SPOKE, wing_of(w->topology, edge, other));
    }
}

static void add_triangle(wheel *w, int32_t triangle, int32_t corner) {
    const int32_t *corners = w->topology->triangles.corners[triangle].at;
    const int32_t *edges = w->topology->triangle_edges.corners[triangle].at;
    int32_t own = w->count;
    add_blade(w, corners[(corner + 1) % 3], corners[(corner + 2) % 3], true);
    add_spokes(w, own, triangle, edges[(corner + 2) % 3], true);
    add_spokes(w, own, triangle, edges[(corner + 1) % 3], false);
    int64_t place = place_at_edge(w->topology, edges[corner], triangle);
    for (int64_t other = place - 1; other <= place + 1; other += 2)
        if (other >= 0 && other < wing_count(w->topology, edges[corner]))
            add_hinge(w, own, DAT_RIM, wing_of(w->topology, edges[corner], other));
}

static void find_blades(wheel *w, int32_t hub) {
    const dat_stencils *triangles = &w->topology->triangles;
    w->hub = hub, w->count = 0;
    if (!is_sheet_vertex(w->topology, hub)) return;
    for (int64_t at = triangles->first[hub]; at < triangles->first[hub + 1]; at++)
        add_triangle(w, item_element(triangles->items[at]), item_corner(triangles->items[at]));
}

static void fill_lane(dat_fan *fan, int lane, const wheel *w, blade b, const int32_t *model_vertex) {
    const float *positions = w->topology->mesh->rest;
    int32_t corners[3] = {w->hub, b.ends[0], b.ends[1]};
    for (int k = 0; k < 2; k++)
        fan->ends[k][lane] = model_vertex[b.ends[k]], fan->wings[k][lane] = model_vertex[b.wings[k]];
    double area = triangle_area(positions, corners);
    fan->area[lane] = (float)(b.has_triangle ? area : -area);
    for (int k = 0; k < 3; k++)
        fan->cot[k][lane] = (float)(dvec_dot(dvec_between(positions, corners[k], corners[(k + 1) % 3]),
                                             dvec_between(positions, corners[k], corners[(k + 2) % 3])) /
                                    (2 * area));
}

dat_status dat_fans_build(const dat_layout *layout, int32_t **fan_first, dat_fan **fans) {
    const dat_topology *topology = &layout->topology;
    int32_t *first;
    int64_t most_triangles = 0;
    for (int32_t v = 0; v < layout->mesh->vertex_count; v++) {
        int64_t count = topology->triangles.first[v + 1] - topology->triangles.first[v];
        if (count > most_triangles) most_triangles = count;
    }
    wheel w = {.topology = topology};
    DAT_TAKE(layout->scratch, w.blades,
             5 * most_triangles + DAT_LANES); // A triangle has up to six hinges, and room for two.
    DAT_TAKE(layout->scratch, first, layout->soft_count + 1);
    for (int32_t v = 0; v < layout->soft_count; v++) {
        find_blades(&w, layout->given_vertex[v]);
        first[v + 1] = first[v] + (int32_t)groups_for(w.count);
    }
    *fan_first = first;
    DAT_TAKE(layout->scratch, *fans, first[layout->soft_count]);
    for (int32_t v = 0; v < layout->soft_count; v++) {
        find_blades(&w, layout->given_vertex[v]);
        while (w.count % DAT_LANES) add_blade(&w, w.blades[0].ends[0], w.blades[0].ends[1], false);
        for (int32_t i = 0; i < w.count; i++)
            fill_lane(&(*fans)[first[v] + i / DAT_LANES], i % DAT_LANES, &w, w.blades[i], layout->model_vertex);
    }
    return DAT_OK;
}
