#include "collision/primitives.h"

// Inside a mesh, the triangle across an edge keeps a wing from reaching that edge. At the border nothing would, so the
// wing is guarded against it. So are the ends of a rod of one segment against each other. Returns the number of guards,
// and writes them unless `guards` is null.
static int64_t list_guards(const dat_layout *layout, dat_couple *guards) {
    const dat_chains *chains = &layout->topology.chains;
    int64_t count = 0;
    for (int32_t edge = 0; edge < layout->topology.edge_count; edge++) {
        dat_couple ends = layout->edges[edge];
        if (wings_at(layout, edge) != 1 || !is_sheet_vertex(&layout->topology, layout->given_vertex[ends.a])) continue;
        if (guards)
            guards[count] = (dat_couple){wing_at(layout, edge, 0), wing_at(layout, edge, 0)}, guards[count + 1] = ends;
        count += 2;
    }
    for (int32_t chain = 0; chain < chains->count; chain++) {
        dat_couple ends = layout->edges[layout->topology.edge_count + chains->first[chain]];
        if (chains->first[chain + 1] - chains->first[chain] > 1) continue;
        if (guards) guards[count] = (dat_couple){ends.a, ends.a}, guards[count + 1] = (dat_couple){ends.b, ends.b};
        count += 2;
    }
    return count;
}

// Of primitives on the host. Returns how many different vertices it has.
static int vertices_of(const dat_primitives *host, int32_t primitive, int32_t vertices[3]) {
    if (primitive < host->first_triangle) return vertices[0] = primitive, 1;
    if (primitive < host->first_edge) {
        memcpy(vertices, &host->triangles[primitive - host->first_triangle], 3 * sizeof *vertices);
        return 2 + (vertices[1] != vertices[2]);
    }
    memcpy(vertices, &host->edges[primitive - host->first_edge], 2 * sizeof *vertices);
    return 1 + (vertices[0] != vertices[1]);
}

static dat_status add_holders(dat_holders *holders, dat_device *device, dat_pool *pool, const dat_primitives *host,
                              dat_pair_kind kind, dat_range range) {
    int32_t vertex_count = host->first_triangle, *first, *at, vertices[3];
    DAT_TAKE(pool, first, vertex_count + 2);
    int32_t *next = first + 1; // Filling moves each vertex's start along to the next one's.
    for (int32_t p = range.first; p < range.last; p++)
        for (int k = vertices_of(host, p, vertices); k-- > 0;) next[vertices[k] + 1]++;
    for (int32_t v = 0; v < vertex_count; v++) next[v + 1] += next[v];
    DAT_TAKE(pool, at, next[vertex_count] + 2 * DAT_LANES);
    for (int32_t p = range.first; p < range.last; p++)
        for (int k = vertices_of(host, p, vertices); k-- > 0;) at[next[vertices[k]]++] = p;
    DAT_ALLOCATE_COPY(device, holders->first[kind], first, vertex_count + 1);
    DAT_ALLOCATE_COPY(device, holders->at[kind], at, first[vertex_count] + 2 * DAT_LANES);
    return DAT_OK;
}

// The vertices of an animated body, for one, all have the same colour.
static bool holds_two_of_a_colour(const dat_primitives *host, const dat_layout *layout) {
    int32_t vertices[3];
    for (int32_t p = host->first_triangle; p < host->count; p++) {
        int count = vertices_of(host, p, vertices);
        for (int32_t colour = 0; colour < layout->colour_count; colour++) {
            int held = 0;
            for (int k = 0; k < count; k++)
                held += vertices[k] >= layout->class_first[colour] && vertices[k] < layout->class_first[colour + 1];
            if (held > 1) return true;
        }
    }
    return false;
}

static dat_status add_primitives(dat_primitives *primitives, dat_holders *holders, dat_device *device, dat_pool *pool,
                                 const dat_layout *layout, bool guards_borders) {
    const dat_given_mesh *mesh = layout->mesh;
    int32_t triangle_count = mesh->triangle_count + mesh->segment_count,
            real_count = layout->topology.edge_count + mesh->segment_count;
    int64_t edge_count = real_count + (guards_borders ? list_guards(layout, NULL) : 0);
    if (edge_count > DAT_MOST_OF_A_SORT || triangle_count > DAT_MOST_OF_A_SORT)
        return DAT_FAIL(DAT_ERR_ARGUMENT,
                        "there are %d triangles, and %lld edges with those of a cloth's border counted thrice; the "
                        "limit is %d of each",
                        triangle_count, (long long)edge_count, DAT_MOST_OF_A_SORT);
    int32_t first_edge = mesh->vertex_count + triangle_count;
    dat_primitives host = {
        mesh->vertex_count, first_edge, first_edge + real_count, first_edge + (int32_t)edge_count, NULL, NULL};
    *primitives = host;
    host.triangles = layout->triangles;
    DAT_TAKE(pool, host.edges, edge_count);
    memcpy(host.edges, layout->edges, (size_t)real_count * sizeof *host.edges);
    if (guards_borders) list_guards(layout, host.edges + real_count);
    DAT_ALLOCATE_COPY(device, primitives->triangles, host.triangles, triangle_count);
    DAT_ALLOCATE_COPY(device, primitives->edges, host.edges, edge_count);
    if (!holders) return DAT_OK;
    holders->are_coloured = !holds_two_of_a_colour(&host, layout);
    DAT_TRY(add_holders(holders, device, pool, &host, DAT_PAIR_VERTEX_TRIANGLE, (dat_range){0, first_edge}));
    return add_holders(holders, device, pool, &host, DAT_PAIR_EDGE_EDGE, (dat_range){first_edge, host.count});
}

dat_status dat_primitives_create(dat_primitives *primitives, dat_holders *holders, dat_device *device,
                                 const dat_layout *layout, bool guards_borders) {
    dat_pool pool = {0};
    dat_status status = add_primitives(primitives, holders, device, &pool, layout, guards_borders);
    dat_pool_free(&pool);
    return status;
}
