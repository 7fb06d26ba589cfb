// Position-based dynamics with no collision code of its own: a sheet falls on a pyramid, and one call in each step
// keeps it from passing through the pyramid or itself. Prints the last state as an OBJ mesh.
#include "dat/truncate.h"

#include <math.h>
#include <stdio.h>

enum { SIDE = 15, CLOTH = SIDE * SIDE, VERTICES = CLOTH + 5 };
enum { CLOTH_TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1), TRIANGLES = CLOTH_TRIANGLES + 4 };
enum { STEPS = 160, ITERATIONS = 10 };
static const float DT = 1.0F / 200, GRAVITY = -9.81F; // [s], [m/s^2]

static float rest[VERTICES][3], x[VERTICES][3], velocity[VERTICES][3], move[VERTICES][3], end[VERTICES][3];
static int32_t triangles[TRIANGLES][3], vertex_rigids[VERTICES];

static void add_vertex(int v, int32_t rigid, float east, float north, float up) {
    const float point[3] = {east, north, up};
    for (int k = 0; k < 3; k++) x[v][k] = rest[v][k] = point[k];
    vertex_rigids[v] = rigid;
}

static void add_triangle(int t, int32_t a, int32_t b, int32_t c) {
    triangles[t][0] = a;
    triangles[t][1] = b;
    triangles[t][2] = c;
}

static void build_scene(void) {
    for (int v = 0, t = 0; v < CLOTH; v++) {
        const int row = v / SIDE, column = v % SIDE;
        add_vertex(v, -1, (float)column / (SIDE - 1) - 0.5F, (float)row / (SIDE - 1) - 0.5F, 0.45F);
        if (row == SIDE - 1 || column == SIDE - 1) continue;
        add_triangle(t++, v, v + 1, v + SIDE + 1);
        add_triangle(t++, v, v + SIDE + 1, v + SIDE);
    }
    add_vertex(CLOTH + 4, 0, 0.02F, 0.01F, 0.4F);
    for (int i = 0; i < 4; i++) {
        add_vertex(CLOTH + i, 0, i == 1 || i == 2 ? 0.2F : -0.2F, i >= 2 ? 0.2F : -0.2F, 0);
        add_triangle(CLOTH_TRIANGLES + i, CLOTH + i, CLOTH + (i + 1) % 4, CLOTH + 4);
    }
}

static void restore_length(int32_t a, int32_t b) {
    float edge[3], length_sq = 0, rest_sq = 0;
    for (int k = 0; k < 3; k++) {
        edge[k] = x[b][k] + move[b][k] - x[a][k] - move[a][k];
        length_sq += edge[k] * edge[k];
        rest_sq += (rest[b][k] - rest[a][k]) * (rest[b][k] - rest[a][k]);
    }
    const float pull = (1 - sqrtf(rest_sq / length_sq)) / 2;
    for (int k = 0; k < 3; k++) {
        move[a][k] += pull * edge[k];
        move[b][k] -= pull * edge[k];
    }
}

// The solver proper. It knows nothing of contact.
static void propose(void) {
    for (int v = 0; v < CLOTH; v++) {
        velocity[v][2] += DT * GRAVITY;
        for (int k = 0; k < 3; k++) move[v][k] = DT * velocity[v][k];
    }
    for (int iteration = 0; iteration < ITERATIONS; iteration++)
        for (int t = 0; t < CLOTH_TRIANGLES; t++)
            for (int i = 0; i < 3; i++) restore_length(triangles[t][i], triangles[t][(i + 1) % 3]);
}

static void accept(void) {
    for (int v = 0; v < VERTICES; v++) {
        for (int k = 0; k < 3; k++) {
            velocity[v][k] = (end[v][k] - x[v][k]) / DT;
            x[v][k] = end[v][k];
        }
    }
}

int main(void) {
    build_scene();
    dat_truncator_def def;
    dat_truncator_def_init(&def, sizeof def);
    def.query_radius = 0.04F; // [m] A step may move a vertex 0.425 of it: 3.4 m/s.
    def.vertex_count = VERTICES;
    def.triangle_count = TRIANGLES;
    def.positions = (const float *)x;
    def.triangles = (const int32_t *)triangles;
    def.rigid_count = 1; // The pyramid
    def.vertex_rigids = vertex_rigids;

    dat_leg leg;
    dat_leg_init(&leg, sizeof leg);
    leg.positions = (const float *)x;
    leg.displacements = (const float *)move;
    leg.motions = &(dat_rigid_motion){0};
    leg.ends = (float *)end;

    dat_truncator *truncator;
    dat_status status = dat_truncator_create(&def, &truncator);
    for (int step = 0; step < STEPS && status == DAT_OK; step++) {
        propose();
        status = dat_truncate(truncator, &leg);
        if (status == DAT_OK) accept();
    }
    dat_truncator_destroy(truncator);
    if (status != DAT_OK) {
        fprintf(stderr, "pbd_cloth: %s\n", dat_last_error());
        return 1;
    }
    for (int v = 0; v < VERTICES; v++) printf("v %.9g %.9g %.9g\n", x[v][0], x[v][1], x[v][2]);
    for (int t = 0; t < TRIANGLES; t++)
        printf("f %d %d %d\n", triangles[t][0] + 1, triangles[t][1] + 1, triangles[t][2] + 1);
    return 0;
}
