#include "lattice.h"

#include "base/failure.h"
#include "base/vec3.h"

#include <math.h>
#include <stdlib.h>

// Point (i, j, k) is number (i * side + j) * side + k, and each cell is six tets about its diagonal.
typedef struct {
    int32_t side;
    vec3 basis[3], origin;
} lattice;

// `shifts` is NULL, or how far each point has moved.
static vec3 locate(const lattice *grid, int32_t point, const float *shifts) {
    const int32_t index[3] = {point / grid->side / grid->side, point / grid->side % grid->side, point % grid->side};
    vec3 x = grid->origin;
    for (int k = 0; k < 3; k++) x = advance(x, index[k], grid->basis[k]);
    return shifts ? add(x, vec3_at_floats(shifts, point)) : x;
}

static int32_t point_count(const lattice *grid) { return grid->side * grid->side * grid->side; }

// Tet 6 p + t is the t-th of the cell that starts at point p. False if that cell is off the lattice.
static bool find_corners(const lattice *grid, int32_t tet, int32_t corners[4]) {
    int32_t side = grid->side, point = tet / 6, first = tet % 3, second = (first + 1 + tet % 6 / 3) % 3;
    const int32_t strides[3] = {side * side, side, 1};
    corners[0] = point;
    corners[1] = point + strides[first];
    corners[2] = corners[1] + strides[second];
    corners[3] = point + strides[0] + strides[1] + strides[2];
    return point / strides[0] < side - 1 && point / side % side < side - 1 && point % side < side - 1;
}

static int count_kept(const bool *kept, const int32_t corners[4]) {
    return kept[corners[0]] + kept[corners[1]] + kept[corners[2]] + kept[corners[3]];
}

// Takes the tets whose four points are kept.
static int cut_out(const lattice *grid, const bool *kept, const float *shifts, dat_mesh_data *mesh) {
    size_t most = 1;
    for (int32_t point = 0; point < point_count(grid); point++) most += kept[point];
    int32_t *numbers = calloc((uint32_t)point_count(grid), sizeof *numbers); // Of each point's vertex, from 1.
    mesh->positions = malloc(most * sizeof(double[3]));
    mesh->tets = malloc(6 * most * sizeof(int32_t[4]));
    int status = numbers && mesh->positions && mesh->tets ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
    for (int32_t tet = 0, corners[4]; !status && tet < 6 * point_count(grid); tet++) {
        if (!find_corners(grid, tet, corners) || count_kept(kept, corners) < 4) continue;
        for (int k = 0; k < 4; k++) {
            int32_t point = corners[k];
            if (!numbers[point]) {
                vec3_store_at(mesh->positions, mesh->vertex_count, locate(grid, point, shifts));
                numbers[point] = ++mesh->vertex_count;
            }
            mesh->tets[4 * (size_t)mesh->tet_count + k] = numbers[point] - 1;
        }
        mesh->tet_count++;
    }
    free(numbers);
    return status;
}

int dat_lattice_cube(int32_t cells, dat_mesh_data *mesh) {
    *mesh = (dat_mesh_data){0};
    double step = 1.0 / cells;
    const lattice grid = {cells + 1, {{step, 0, 0}, {0, step, 0}, {0, 0, step}}, {0, 0, 0}};
    bool *kept = calloc((size_t)point_count(&grid), sizeof *kept);
    if (!kept) return DAT_FAIL_MEMORY();
    for (int32_t point = 0; point < point_count(&grid); point++) kept[point] = true;
    int status = cut_out(&grid, kept, NULL, mesh);
    free(kept);
    return status;
}

// The height of x over the nearest capsule, negative inside, and the shift that takes it to that capsule's surface.
static double height_over(const dat_capsule *capsules, int count, vec3 x, float shift[3]) {
    double least = INFINITY;
    for (const dat_capsule *capsule = capsules; capsule < capsules + count; capsule++) {
        const vec3 from = vec3_of(capsule->from), to = vec3_of(capsule->to), span = between(from, to);
        const double share = fmin(fmax(dot(span, between(from, x)) / (dot(span, span) + 1e-30), 0), 1);
        const vec3 out = subtract(subtract(x, scale(1 - share, from)), scale(share, to));
        const double away = sqrt(dot(out, out) + 1e-30), height = away - capsule->radius;
        if (height >= least) continue;
        least = height;
        vec3_store_floats(shift, divide(scale(-height, out), away));
    }
    return least;
}

static double signed_volume(const lattice *grid, const int32_t corners[4], const float *shifts) {
    vec3 x[4];
    for (int k = 0; k < 4; k++) x[k] = locate(grid, corners[k], shifts);
    return determinant(between(x[0], x[1]), between(x[0], x[2]), between(x[0], x[3])) / 6;
}

// Shortens shifts that would flatten a tet. The tets around the solid count too, so its surface cannot cross itself.
static void ease_shifts(const lattice *grid, const bool *kept, float *shifts) {
    for (bool eased = true; eased;) {
        eased = false;
        for (int32_t tet = 0, corners[4]; tet < 6 * point_count(grid); tet++) {
            if (!find_corners(grid, tet, corners) || count_kept(kept, corners) == 0) continue;
            if (signed_volume(grid, corners, shifts) / signed_volume(grid, corners, NULL) >= 0.4) continue;
            for (int i = 0; i < 12; i++) shifts[3 * (size_t)corners[i / 3] + i % 3] *= 0.8f;
            eased = true;
        }
    }
}

int dat_lattice_capsules(const dat_capsule *capsules, int count, double element_size, dat_mesh_data *mesh) {
    *mesh = (dat_mesh_data){0};
    // This basis makes the lattice body-centred cubic, whose tets are all alike and nearly regular. At this spacing
    // they are as large as a regular one of element_size.
    double spacing = 1.12 * element_size, half = spacing / 2;
    int32_t reach = (int32_t)ceil(1 / spacing) + 3;
    double corner = -reach * half;
    const lattice grid = {
        2 * reach + 1, {{-half, half, half}, {half, -half, half}, {half, half, -half}}, {corner, corner, corner}};
    bool *kept = calloc((size_t)point_count(&grid), sizeof *kept);
    float *shifts = calloc((size_t)point_count(&grid), sizeof(float[3]));
    int status = kept && shifts ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
    for (int32_t point = 0; !status && point < point_count(&grid); point++) {
        float shift[3] = {0, 0, 0};
        double height = height_over(capsules, count, locate(&grid, point, NULL), shift);
        kept[point] = height < 0.45 * spacing;
        for (int axis = 0; kept[point] && height > -0.35 * spacing && axis < 3; axis++)
            shifts[3 * (size_t)point + axis] = shift[axis];
    }
    if (!status) {
        ease_shifts(&grid, kept, shifts);
        status = cut_out(&grid, kept, shifts, mesh);
    }
    free(shifts);
    free(kept);
    return status;
}
