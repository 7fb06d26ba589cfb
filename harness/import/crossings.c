#include "import/crossings.h"

#include "audit/audit.h"
#include "base/failure.h"

#include <omp.h>
#include <stdlib.h>

typedef struct {
    const dat_mesh_data *mesh;
    bool *crossed;
} search;

static void round_vertex(const dat_mesh_data *mesh, int32_t vertex, float position[3]) {
    for (int axis = 0; axis < 3; ++axis) position[axis] = (float)mesh->positions[3 * (size_t)vertex + axis];
}

// Audits the two triangles as a mesh of their own.
static int triangles_meet(const void *context, int32_t first, int32_t second) {
    const search *in = context;
    int32_t vertices[6], corners[6];
    float positions[6][3];
    for (int i = 0; i < 6; ++i) {
        vertices[i] = in->mesh->triangles[3 * (size_t)(i < 3 ? first : second) + i % 3];
        round_vertex(in->mesh, vertices[i], positions[i]);
        for (corners[i] = 0; vertices[corners[i]] != vertices[i];) ++corners[i];
    }
    const dat_mesh pair = {.vertex_count = 6,
                           .triangle_count = 2,
                           .body_count = 1,
                           .triangles = corners,
                           .vertex_bodies = (int32_t[6]){0},
                           .bodies = &(dat_body_info){.type = DAT_BODY_CLOTH}};
    dat_audit_result result;
    if (dat_audit_frame(&pair, (float *)positions, &result) && result.violations == 0) return 0;
    if (in->crossed) in->crossed[first] = in->crossed[second] = true;
    return 1;
}

int dat_find_crossings(const dat_mesh_data *mesh, bool *crossed, dat_pair_tally *pairs) {
    dat_box_item *items = calloc((size_t)mesh->triangle_count, sizeof *items);
    if (!items) return DAT_FAIL_MEMORY();
    for (int32_t t = 0; t < mesh->triangle_count; ++t) {
        for (int k = 0; k < 3; ++k) {
            float position[3];
            round_vertex(mesh, mesh->triangles[3 * (size_t)t + k], position);
            dat_box box = dat_box_of_point(position);
            items[t] = (dat_box_item){.box = k ? dat_box_join(items[t].box, box) : box, .id = t};
        }
    }
    omp_set_num_threads(1); // The pairs all write to `crossed`.
    bool checked = dat_check_box_pairs(items, mesh->triangle_count, triangles_meet, &(search){mesh, crossed}, pairs);
    free(items);
    return checked ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
}
