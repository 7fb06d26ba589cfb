// Solids and rigid bodies for a rig.
#include "model/boundary.h"
#include "model/given.h"
#include "rig.h"

#include <stdlib.h>

// Six tets about each cell's diagonal, mirrored from cell to cell so that the mesh leans no way.
static void fill_cells(const int32_t cells[3], int32_t *tets) {
    static const int orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    int32_t strides[3] = {(cells[1] + 1) * (cells[2] + 1), cells[2] + 1, 1};
    for (int32_t cell = 0; cell < cells[0] * cells[1] * cells[2]; cell++) {
        int32_t at[3] = {cell / cells[2] / cells[1], cell / cells[2] % cells[1], cell % cells[2]}, first = 0;
        for (int k = 0; k < 3; k++) first += (at[k] + at[k] % 2) * strides[k];
        for (int t = 0; t < 6; t++, tets += 4) {
            tets[0] = first;
            for (int k = 0; k < 3; k++) tets[k + 1] = tets[k] + (at[orders[t][k]] % 2 ? -1 : 1) * strides[orders[t][k]];
        }
    }
}

static int32_t add_grid(rig *r, const int32_t cells[3], dvec size, bool round, rig_frame frame) {
    int32_t vertex_count = (cells[0] + 1) * (cells[1] + 1) * (cells[2] + 1);
    float *positions = malloc((size_t)vertex_count * sizeof(float[3]));
    for (int32_t v = 0; v < vertex_count; v++) {
        int32_t i = v / (cells[2] + 1) / (cells[1] + 1), j = v / (cells[2] + 1) % (cells[1] + 1),
                k = v % (cells[2] + 1);
        dvec at = {(double)i / cells[0] - 0.5, (double)j / cells[1] - 0.5, (double)k / cells[2] - 0.5};
        double shell = fmax(fabs(at.x), fmax(fabs(at.y), fabs(at.z)));
        if (round && shell > 0) at = dvec_scale(at, shell / dvec_length(at));
        at = dvec_add(frame.origin, rig_direction_in(&frame, at.x * size.x, at.y * size.y, at.z * size.z));
        rig_put(positions, v, dvec_add_scaled(at, rig_direction(&r->random), r->roughness));
    }
    dat_body_def def = r->body;
    def.positions = positions, def.vertex_count = vertex_count, def.tet_count = 6 * cells[0] * cells[1] * cells[2];
    int32_t *tets = malloc((size_t)def.tet_count * sizeof(int32_t[4])), *surface = NULL;
    fill_cells(cells, tets);
    def.tets = tets;
    if (def.type != DAT_BODY_SOLID) {
        int32_t *wound = malloc((size_t)def.tet_count * sizeof(int32_t[4]));
        assert_ok(dat_wind_tets(positions, vertex_count, tets, def.tet_count, wound));
        assert_ok(dat_tets_boundary(wound, NULL, def.tet_count, &surface, &def.triangle_count));
        def.triangles = surface;
        free(wound);
    }
    assert_ok(dat_scene_add_body(r->scene, &def));
    free(surface);
    free(tets);
    free(positions);
    r->vertex_count += vertex_count;
    return r->vertex_count - vertex_count;
}

int32_t rig_add_block(rig *r, int32_t nx, int32_t ny, int32_t nz, dvec size, rig_frame frame) {
    return add_grid(r, (int32_t[]){nx, ny, nz}, size, false, frame);
}

int32_t rig_add_ball(rig *r, int32_t cells, double radius, rig_frame frame) {
    return add_grid(r, (int32_t[]){cells, cells, cells}, dvec_make(2 * radius, 2 * radius, 2 * radius), true, frame);
}

void rig_use_solid(rig *r, float density, float mu, float lambda) {
    r->body.type = DAT_BODY_SOLID, r->body.density = density, r->body.mu = mu, r->body.lambda = lambda;
}

void rig_script(rig *r, int32_t body, double time, dvec velocity, dvec acceleration) {
    dat_phase_def phase;
    dat_phase_def_init(&phase, sizeof phase);
    phase.body = body, phase.time = time;
    memcpy(phase.velocity, &velocity, sizeof velocity);
    memcpy(phase.acceleration, &acceleration, sizeof acceleration);
    assert_ok(dat_scene_add_phase(r->scene, &phase));
}

void rig_load(rig *r, int32_t body, int32_t first, int32_t count, dvec force_density) {
    int32_t *vertices = malloc((size_t)count * sizeof *vertices);
    for (int32_t i = 0; i < count; i++) vertices[i] = first + i;
    dat_load_def load;
    dat_load_def_init(&load, sizeof load);
    load.body = body, load.vertices = vertices, load.vertex_count = count;
    memcpy(load.force_density, &force_density, sizeof force_density);
    assert_ok(dat_scene_add_load(r->scene, &load));
    free(vertices);
}

void rig_add_body_medley(rig *r) {
    const dvec size = {0.012, 0.012, 0.008};
    r->def.contact_stiffness = 5, r->def.contact_damping = 1e-3f, r->def.rest_exclusion = 3e-3f,
    r->def.predict_legs = 2;
    r->roughness = 2e-4;
    rig_add_plane(r, dvec_make(0, 0, 0), dvec_make(0, 0.001, 1));
    rig_add_sheet(r, 4, 3, 0.012, rig_at(0, 0, 0.0015));

    rig_use_solid(r, 1000, 300, 500);
    r->body.damping = 1e-3f, r->body.yield_stress = 30, r->body.hardening = 50, r->body.velocity[2] = -0.9f;
    rig_add_block(r, 2, 2, 2, size, rig_at(-0.007, 0, 0.007));
    r->body.yield_stress = INFINITY, r->body.stiff = 1, r->body.mu = 1e6f, r->body.angular_velocity[1] = 20;
    rig_add_block(r, 1, 2, 1, size, rig_at(0.007, 0.001, 0.007));
    rig_load(r, 3, 0, 4, dvec_make(-1e5, 0, 0));

    r->body.type = DAT_BODY_RIGID;
    rig_add_block(r, 1, 1, 1, size, rig_at(0, 0.002, 0.0165));
    r->body.type = DAT_BODY_SCRIPTED, r->body.center[2] = 0.026f, r->body.angular_velocity[1] = 2;
    rig_add_block(r, 1, 1, 1, size, rig_at(0.001, 0, 0.026));
    rig_script(r, 5, 0.01, dvec_make(0.1, 0, -0.5), dvec_make(0, 0, 20));
}
