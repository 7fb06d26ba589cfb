#include "model/model.h"

typedef struct {
    dat_pool *pool;
    const dat_scene *scene;
    dat_model *model;
    dat_topology topology;
    dat_partition partition;
    int32_t *solver_vertex; // By scene vertex.
    int32_t *scene_edge;    // By solver edge.
} builder;

// By class, then by place, then as the patches meet them. The classes are the colours, the rigid bodies, and the rest.
static dat_status order_vertices(builder *b) {
    dat_model *model = b->model;
    int32_t vertex_count = b->scene->vertex_count, *classes, *next;
    DAT_TAKE(b->pool, classes, vertex_count);
    DAT_TRY(dat_colour_vertices(b->pool, &b->topology, classes, &model->colour_count));
    int32_t static_class = model->colour_count + b->topology.rigid_count;
    DAT_TAKE(b->pool, model->colour_first, static_class + 2);
    DAT_TAKE(b->pool, next, static_class + 2);
    DAT_TAKE(b->pool, b->solver_vertex, vertex_count);
    DAT_TAKE(b->pool, model->scene_vertex, vertex_count);
    for (int32_t v = 0; v < vertex_count; v++) {
        if (classes[v] < 0)
            classes[v] = is_moving_vertex(&b->topology, v) ? model->colour_count + b->topology.rigids[v] : static_class;
        next[classes[v] + 1]++;
    }
    for (int32_t c = 1; c <= static_class; c++) model->colour_first[c] = next[c] += next[c - 1];
    model->sim.vertex_count = vertex_count;
    model->sim.soft_count = model->colour_first[model->colour_count];
    model->sim.first_scripted = model->colour_first[model->colour_count + b->topology.free_rigid_count];
    model->sim.moving_count = model->colour_first[static_class];

    int32_t *met, *order, count = 0;
    DAT_TAKE(b->pool, met, vertex_count);
    DAT_TAKE(b->pool, order, vertex_count);
    for (int64_t i = 0; i < 3 * (int64_t)b->scene->triangle_count; i++) {
        int32_t t = b->partition.triangles[i / 3];
        if (b->partition.owned[t] >> i % 3 & 1) met[count++] = b->topology.triangles.corners[t].at[i % 3];
    }
    for (int32_t v = 0; v < vertex_count; v++)
        if (b->topology.triangles.first[v] == b->topology.triangles.first[v + 1]) met[count++] = v;
    DAT_TRY(dat_order_by_place(b->pool, &b->topology, met, vertex_count, order));
    for (int32_t i = 0; i < vertex_count; i++) {
        int32_t v = met[order[i]];
        model->scene_vertex[b->solver_vertex[v] = next[classes[v]]++] = v;
    }
    return DAT_OK;
}

static dat_status describe_bodies(builder *b) {
    const dat_scene *scene = b->scene;
    dat_sim *sim = &b->model->sim;
    sim->rigid_count = b->topology.rigid_count, sim->free_rigid_count = b->topology.free_rigid_count;
    DAT_TAKE(b->pool, sim->materials, scene->body_count);
    DAT_TAKE(b->pool, sim->planes, scene->body_count);
    for (int32_t i = 0; i < scene->body_count; i++) {
        const dat_body_def *def = &scene->bodies[i].def;
        bool solid = def->type == DAT_BODY_SOLID;
        sim->materials[i] = (dat_material){.type = def->type,
                                           .mu = def->mu,
                                           .lambda = def->lambda,
                                           .bending = def->bending,
                                           .damping = solid ? def->damping : def->membrane_damping,
                                           .bending_damping = def->bending_damping,
                                           .yield_stress = solid ? def->yield_stress : INFINITY,
                                           .hardening = def->hardening,
                                           .whole = -1};
        b->model->has_plastic |= isfinite(sim->materials[i].yield_stress);
        if (def->type != DAT_BODY_PLANE) continue;
        dvec normal = dvec_of(vec_at(def->normal, 0));
        sim->planes[sim->plane_count++] =
            (dat_plane){vec_at(def->point, 0), vec_rounded(dvec_scale(normal, 1 / dvec_length(normal))), i};
    }

    DAT_TAKE(b->pool, sim->vertices, scene->vertex_count);
    DAT_TAKE(b->pool, sim->rest, scene->vertex_count);
    DAT_TAKE(b->pool, sim->moved, scene->vertex_count);
    for (int32_t v = 0; v < scene->vertex_count; v++) {
        int32_t own = b->model->scene_vertex[v];
        sim->vertices[v] = (dat_vertex){0, scene->vertex_bodies[own], scene->vertex_pins[own], b->topology.rigids[own]};
        sim->rest[v] = row_of(vec_at(scene->positions, own), 0);
    }
    return DAT_OK;
}

static dat_status describe_triangles(builder *b) {
    const dat_scene *scene = b->scene;
    dat_sim *sim = &b->model->sim;
    DAT_TAKE(b->pool, sim->triangles, scene->triangle_count);
    for (int32_t t = 0; t < scene->triangle_count; t++) {
        const int32_t *own = b->topology.triangles.corners[b->partition.triangles[t]].at;
        double area = triangle_area(scene->positions, own);
        for (int k = 0; k < 3; k++) {
            int32_t v = sim->triangles[t].at[k] = b->solver_vertex[own[k]];
            if (is_cloth_vertex(&b->topology, own[k]))
                sim->vertices[v].mass += (float)(scene->bodies[sim->vertices[v].body].def.density * area / 3);
        }
    }
    return DAT_OK;
}

static dat_patch empty_patch(int32_t filler, int32_t first_triangle, int32_t first_edge) {
    dat_patch patch = {.first_triangle = first_triangle, .first_edge = first_edge};
    for (int i = 0; i < DAT_PATCH_VERTICES; i++) patch.vertices[i] = filler;
    for (int i = 0; i < DAT_PATCH_EDGES; i++) patch.edge_ends[0][i] = patch.edge_ends[1][i] = filler;
    for (int i = 0; i < DAT_PATCH_TRIANGLES; i++)
        patch.corners[0][i] = patch.corners[1][i] = patch.corners[2][i] = filler;
    return patch;
}

// As dat_rim has it. Numbers the edges of more than two triangles, in the order that they are asked for.
static int32_t wing_across(builder *b, int32_t scene_edge, int32_t own_wing) {
    int64_t count = wing_count(&b->topology, scene_edge);
    if (count > 2) return -b->model->feature_count++;
    int32_t first = b->solver_vertex[wing_of(&b->topology, scene_edge, 0)];
    return first != own_wing ? first : b->solver_vertex[wing_of(&b->topology, scene_edge, count - 1)];
}

// One triangle owns each vertex and edge, for detection and for contact. This numbers the edges.
static dat_status describe_patches(builder *b) {
    dat_sim *sim = &b->model->sim;
    sim->patch_count = b->partition.patch_count;
    sim->moving_patch_count = b->partition.moving_patch_count;
    DAT_TAKE(b->pool, b->scene_edge, b->topology.edge_count);
    DAT_TAKE(b->pool, sim->edges, 2 * (int64_t)b->topology.edge_count);
    DAT_TAKE(b->pool, sim->patches, sim->patch_count);
    DAT_TAKE(b->pool, sim->rims, b->scene->triangle_count);

    b->model->feature_count = sim->vertex_count;
    int32_t edge = 0;
    for (int32_t p = 0, t = 0; p < sim->patch_count; p++) {
        dat_patch *patch = &sim->patches[p];
        *patch = empty_patch(sim->triangles[t].at[0], t, edge);
        patch->rigid = sim->vertices[patch->vertices[0]].rigid;
        for (; t < b->partition.patch_first[p + 1]; t++, patch->triangle_count++) {
            const int32_t *corners = sim->triangles[t].at;
            int32_t owned = b->partition.owned[b->partition.triangles[t]];
            sim->rims[t].owned_corners = owned & 7;
            for (int k = 0; k < 3; k++) {
                int32_t facing = b->topology.triangle_edges.corners[b->partition.triangles[t]].at[k];
                patch->corners[k][patch->triangle_count] = corners[k];
                sim->rims[t].wings[k] = DAT_NOT_OWNED;
                if (owned >> k & 1) patch->vertices[patch->vertex_count++] = corners[k];
                if (owned >> (3 + k) & 1) {
                    sim->rims[t].wings[k] = wing_across(b, facing, corners[k]);
                    sim->edges[edge] = (dat_couple){corners[(k + 1) % 3], corners[(k + 2) % 3]};
                    patch->edge_ends[0][patch->edge_count] = sim->edges[edge].a;
                    patch->edge_ends[1][patch->edge_count++] = sim->edges[edge].b;
                    b->scene_edge[edge++] = facing;
                }
            }
        }
    }
    return DAT_OK;
}

static int32_t solver_wing(const builder *b, int32_t edge, int64_t i) {
    return b->solver_vertex[wing_of(&b->topology, b->scene_edge[edge], i)];
}

// Inside a mesh, the triangle across an edge keeps a wing from reaching that edge. At the border nothing would, so the
// wing becomes an edge of no length and pairs with it.
static dat_status describe_borders(builder *b) {
    dat_model *model = b->model;
    dat_sim *sim = &model->sim;
    DAT_TAKE(b->pool, model->border_pairs, b->topology.edge_count);
    model->edge_count = b->topology.edge_count;
    for (int32_t edge = 0; edge < b->topology.edge_count; edge++) {
        if (!is_cloth_vertex(&b->topology, model->scene_vertex[sim->edges[edge].a])) continue;
        if (wing_count(&b->topology, b->scene_edge[edge]) > 1 || b->scene->lets_triangles_flatten) continue;
        model->border_pairs[sim->border_count++] = (dat_couple){model->edge_count, edge};
        sim->edges[model->edge_count++] = (dat_couple){solver_wing(b, edge, 0), solver_wing(b, edge, 0)};
    }
    return DAT_OK;
}

static dat_status describe_witnesses(builder *b) {
    dat_sim *sim = &b->model->sim;
    int32_t edge_count = b->topology.edge_count, feature_count = b->model->feature_count;
    DAT_TAKE(b->pool, sim->witness_first, feature_count + 2);
    int64_t *next = sim->witness_first + 1; // Filling moves each feature's start along to the next one's.
    for (int32_t edge = 0, branch = sim->vertex_count; edge < edge_count; edge++) {
        int64_t wings = wing_count(&b->topology, b->scene_edge[edge]);
        next[sim->edges[edge].a + 1]++, next[sim->edges[edge].b + 1]++;
        if (wings > 2) next[++branch] = wings;
    }
    for (int32_t f = 0; f < feature_count; f++) next[f + 1] += next[f];
    DAT_TAKE(b->pool, sim->witnesses, next[feature_count]);
    for (int32_t edge = 0, branch = sim->vertex_count; edge < edge_count; edge++) {
        int64_t wings = wing_count(&b->topology, b->scene_edge[edge]);
        sim->witnesses[next[sim->edges[edge].a]++] = sim->edges[edge].b;
        sim->witnesses[next[sim->edges[edge].b]++] = sim->edges[edge].a;
        if (wings <= 2) continue;
        for (int64_t i = 0; i < wings; i++) sim->witnesses[next[branch]++] = solver_wing(b, edge, i);
        branch++;
    }
    return DAT_OK;
}

static void plan_tree(const builder *b) {
    dat_sim *sim = &b->model->sim;
    int32_t nodes = sim->patch_count;
    do {
        nodes = (nodes + DAT_LANES - 1) / DAT_LANES;
        sim->level_first[sim->level_count + 1] = sim->level_first[sim->level_count] + nodes;
        sim->level_count++;
    } while (nodes > 1);
    sim->key_cell = (float)(b->topology.typical_edge / 4);
}

dat_status dat_model_build(dat_pool *pool, const dat_scene *scene, dat_model *model) {
    *model = (dat_model){.body_count = scene->body_count, .triangle_count = scene->triangle_count};
    builder b = {.pool = pool, .scene = scene, .model = model};
    DAT_TRY(dat_topology_build(pool, scene, &b.topology));
    DAT_TRY(dat_partition_build(pool, &b.topology, &b.partition));
    if (b.partition.moving_patch_count == 0)
        return DAT_FAIL(DAT_ERR_ARGUMENT,
                        "the scene has no cloth, solid, scripted or rigid body, so nothing would move");
    DAT_TRY(order_vertices(&b));
    DAT_TRY(describe_bodies(&b));
    DAT_TRY(describe_triangles(&b));
    DAT_TRY(describe_patches(&b));
    DAT_TRY(describe_borders(&b));
    DAT_TRY(describe_witnesses(&b));
    DAT_TRY(dat_model_add_cloth(pool, &b.topology, b.solver_vertex, model));
    DAT_TRY(dat_model_add_tets(pool, scene, b.solver_vertex, model));
    DAT_TRY(dat_model_add_motion(pool, scene, model));
    plan_tree(&b);
    return DAT_OK;
}
