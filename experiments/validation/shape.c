#include "validation/shape.h"

#include "base/rotation.h"

#include <stdbool.h>
#include <stdlib.h>

typedef struct {
    const dat_shape *shape;
    int32_t *numbers; // Of each lattice point's vertex.
    float *positions;
    int32_t *corners; // Of triangles or tets.
    int32_t vertex_count, corner_count;
} builder;

vec3 dat_warp_to_ball(const void *context, vec3 p) {
    (void)context;
    const double x = 4 * p.x * p.x, y = 4 * p.y * p.y, z = 4 * p.z * p.z;
    return (vec3){p.x * sqrt(1 - y / 2 - z / 2 + y * z / 3), p.y * sqrt(1 - z / 2 - x / 2 + z * x / 3),
                  p.z * sqrt(1 - x / 2 - y / 2 + x * y / 3)};
}

vec3 dat_warp_to_rod(const void *context, vec3 p) {
    const vec3 disc = dat_warp_to_ball(context, (vec3){0, p.y, p.z});
    return (vec3){p.x, disc.y, disc.z};
}

static int32_t point_at(const dat_shape *shape, const int32_t at[3]) {
    return (at[0] * (shape->cells[1] + 1) + at[1]) * (shape->cells[2] + 1) + at[2];
}

static void add_vertex(builder *b, const int32_t at[3], bool hollow) {
    const dat_shape *shape = b->shape;
    double share[3];
    bool outside = false;
    for (int axis = 0; axis < 3; axis++) {
        share[axis] = shape->cells[axis] ? (double)at[axis] / shape->cells[axis] - 0.5 : 0;
        outside |= at[axis] == 0 || at[axis] == shape->cells[axis];
    }
    if (hollow && !outside) return;
    vec3 p = shape->warp ? shape->warp(shape->context, vec3_of(share)) : vec3_of(share);
    p = dat_rotate(dat_rotation_of(shape->turn), (vec3){p.x * shape->size.x, p.y * shape->size.y, p.z * shape->size.z});
    vec3_store_floats(b->positions + 3 * (size_t)b->vertex_count, add(p, shape->center));
    b->numbers[point_at(shape, at)] = b->vertex_count++;
}

static void add_corner(builder *b, const int32_t at[3]) {
    b->corners[b->corner_count++] = b->numbers[point_at(b->shape, at)];
}

// Six tets about the diagonal that points away from the middle. The mesh then leans to no side, and a warp to a ball
// flattens no tet, since each has a corner inside.
static void add_cell(builder *b, const int32_t cell[3]) {
    for (int tet = 0; tet < 6; tet++) {
        int32_t at[3], step[3];
        for (int axis = 0; axis < 3; axis++) {
            step[axis] = 2 * cell[axis] + 1 < b->shape->cells[axis] ? -1 : 1;
            at[axis] = cell[axis] + (step[axis] < 0);
        }
        add_corner(b, at);
        for (int k = 0; k < 3; k++) {
            const int axis = (tet + k * (1 + tet / 3)) % 3;
            at[axis] += step[axis];
            add_corner(b, at);
        }
    }
}

// Diagonals alternate, so that a sheet does not twist as it bends.
static void add_face(builder *b, int normal, bool far) {
    static const int around[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}}, order[6] = {0, 1, 2, 0, 2, 3};
    const int32_t *cells = b->shape->cells;
    const int u = (normal + (far ? 1 : 2)) % 3, v = 3 - normal - u;
    for (int32_t quad = 0; quad < cells[u] * cells[v]; quad++) {
        const int32_t i = quad / cells[v], j = quad % cells[v];
        for (int k = 0; k < 6; k++) {
            const int *offset = around[(order[k] + (i + j) % 2) % 4];
            int32_t at[3];
            at[normal] = far ? cells[normal] : 0, at[u] = i + offset[0], at[v] = j + offset[1];
            add_corner(b, at);
        }
    }
}

static dat_status fill_and_add(builder *b, int32_t points, dat_body_def def, dat_scene *scene) {
    const int32_t *cells = b->shape->cells, section = dat_shape_section_size(b->shape);
    const bool solid = def.type == DAT_BODY_SOLID;
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t point = 0; point < points; point++) {
            const int32_t at[3] = {point / section, point % section / (cells[2] + 1), point % (cells[2] + 1)};
            if (pass == 0)
                add_vertex(b, at, !solid);
            else if (solid && at[0] < cells[0] && at[1] < cells[1] && at[2] < cells[2])
                add_cell(b, at);
        }
    }
    for (int face = def.type == DAT_BODY_CLOTH ? 5 : 0; !solid && face < 6; face++) add_face(b, face / 2, face % 2);
    def.positions = b->positions, def.vertex_count = b->vertex_count;
    if (solid)
        def.tets = b->corners, def.tet_count = b->corner_count / 4;
    else
        def.triangles = b->corners, def.triangle_count = b->corner_count / 3;
    return dat_scene_add_body(scene, &def);
}

dat_status dat_shape_add(const dat_shape *shape, dat_body_def def, dat_scene *scene) {
    const int32_t points = (shape->cells[0] + 1) * dat_shape_section_size(shape);
    builder b = {.shape = shape,
                 .numbers = calloc((size_t)points, sizeof(int32_t)),
                 .positions = calloc((size_t)points, sizeof(float[3])),
                 .corners = calloc((size_t)points, sizeof(int32_t[6][4]))};
    const dat_status status =
        b.numbers && b.positions && b.corners ? fill_and_add(&b, points, def, scene) : DAT_ERR_MEMORY;
    free(b.numbers);
    free(b.positions);
    free(b.corners);
    return status;
}
