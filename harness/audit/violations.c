#include "audit/violations.h"

#include "audit/predicates.h"

static int32_t own_vertex_number(const dat_mesh *mesh, int32_t vertex) {
    int32_t number = 0;
    for (int32_t v = 0; v < vertex; v++) number += mesh->vertex_bodies[v] == mesh->vertex_bodies[vertex];
    return number;
}

dat_name dat_name_vertex(const dat_mesh *mesh, int32_t vertex) {
    dat_name name;
    snprintf(name.text, sizeof name.text, "vertex %d of body %d", own_vertex_number(mesh, vertex),
             mesh->vertex_bodies[vertex]);
    return name;
}

dat_name dat_name_edge(const dat_mesh *mesh, int32_t from, int32_t to) {
    dat_name name;
    snprintf(name.text, sizeof name.text, "edge %d-%d of body %d", own_vertex_number(mesh, from),
             own_vertex_number(mesh, to), mesh->vertex_bodies[from]);
    return name;
}

dat_name dat_name_triangle(const dat_mesh *mesh, int32_t triangle) {
    const int32_t body = mesh->vertex_bodies[dat_corners(mesh, triangle)[0]];
    int32_t number = 0;
    for (int32_t t = 0; t < triangle; t++) number += mesh->vertex_bodies[dat_corners(mesh, t)[0]] == body;
    dat_name name;
    snprintf(name.text, sizeof name.text, "triangle %d of body %d", number, body);
    return name;
}

bool dat_check_finite(const dat_mesh *mesh, const float *positions, dat_audit_result *result) {
    const int64_t earlier = result->violations;
    for (int32_t v = 0; v < mesh->vertex_count; v++) {
        const float *point = dat_point(positions, v);
        if (isfinite(point[0]) && isfinite(point[1]) && isfinite(point[2])) continue;
        DAT_ADD_VIOLATIONS(result, 1, "%s is not finite", dat_name_vertex(mesh, v).text);
    }
    return result->violations == earlier;
}

void dat_check_planes(const dat_mesh *mesh, const float *positions, dat_audit_result *result) {
    for (int32_t b = 0; b < mesh->body_count; b++) {
        const dat_body_info *plane = &mesh->bodies[b];
        if (plane->type != DAT_BODY_PLANE) continue;
        for (int32_t v = 0; v < mesh->vertex_count; v++) {
            if (mesh->bodies[mesh->vertex_bodies[v]].type == DAT_BODY_STATIC) continue;
            if (dat_exact_height(plane->point, plane->normal, dat_point(positions, v)) > 0) continue;
            DAT_ADD_VIOLATIONS(result, 1, "%s is on or behind the plane that is body %d", dat_name_vertex(mesh, v).text,
                               b);
        }
    }
}
