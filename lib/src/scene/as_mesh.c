// A scene as one mesh.
#include "scene/scene.h"

static dat_role role_of_type(dat_body_type type) {
    if (is_soft_type(type)) return type == DAT_BODY_CLOTH ? DAT_ROLE_SHEET : DAT_ROLE_SOLID;
    return is_rigid_type(type) ? DAT_ROLE_RIGID : DAT_ROLE_STATIC;
}

static dat_status number_rigids(dat_pool *pool, const dat_scene *scene, dat_given_mesh *mesh) {
    int32_t *rigids;
    DAT_TAKE(pool, rigids, scene->vertex_count);
    for (int32_t v = 0; v < scene->vertex_count; v++) rigids[v] = -1;
    for (int scripted = 0; scripted < 2; scripted++) {
        for (const dat_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++) {
            if (body->def.type != (scripted ? DAT_BODY_SCRIPTED : DAT_BODY_RIGID)) continue;
            for (int32_t i = 0; i < body->def.vertex_count; i++) rigids[body->first_vertex + i] = mesh->rigid_count;
            mesh->rigid_count++;
        }
    }
    mesh->vertex_rigids = rigids;
    return DAT_OK;
}

dat_status dat_scene_as_mesh(dat_pool *pool, const dat_scene *scene, dat_given_mesh *mesh) {
    dat_given_body *bodies;
    DAT_TAKE(pool, bodies, scene->body_count);
    *mesh = (dat_given_mesh){.vertex_count = scene->vertex_count,
                             .triangle_count = scene->triangle_count,
                             .tet_count = scene->tet_count,
                             .body_count = scene->body_count,
                             .positions = scene->positions,
                             .triangles = scene->triangles,
                             .tets = scene->tets,
                             .bodies = bodies,
                             .vertex_bodies = scene->vertex_bodies};
    DAT_TAKE(pool, mesh->planes.at, scene->body_count);
    for (int32_t i = 0; i < scene->body_count; i++) {
        const dat_body *body = &scene->bodies[i];
        bodies[i] =
            (dat_given_body){role_of_type(body->def.type), body->first_vertex, body->first_triangle, body->first_tet};
        if (body->def.type != DAT_BODY_PLANE) continue;
        dvec normal = dvec_of(vec_at(body->def.normal, 0));
        mesh->planes.at[mesh->planes.count++] =
            (dat_plane){vec_at(body->def.point, 0), vec_rounded(dvec_scale(normal, 1 / dvec_length(normal))), i};
    }
    return number_rigids(pool, scene, mesh);
}
