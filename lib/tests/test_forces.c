// Forces and Hessian blocks against finite differences, and against energies written out the obvious way.
#include "math/functions.h"
#include "rig.h"
#include "stiffness.h"

#include <stdlib.h>

static rig weightless(void) {
    rig r = rig_make();
    r.def.gravity[2] = r.def.friction = 0;
    r.body.mu = r.body.lambda = r.body.bending = 0;
    return r;
}

static void scatter(rig *r, double stretch, double size) {
    for (int32_t v = 0; v < r->vertex_count; v++)
        rig_put(r->scratch, v, dvec_add_scaled(dvec_scale(rig_get(r->x, v), stretch), rig_direction(&r->random), size));
    rig_place(r, r->scratch);
}

typedef double energy_function(rig *r, const float *before, const float *x);

// The force on the first `count` vertices is minus the gradient of `energy`, within `tolerance` of the largest.
static void check_forces(rig *r, energy_function *energy, const float *before, int32_t count, float step,
                         double tolerance) {
    float *x = rig_copy(r, r->x), *forces = rig_copy(r, r->x);
    assert_ok(dat_world_get_forces(r->world, forces));
    double largest = 0;
    for (int i = 0; i < 3 * count; i++) largest = fmax(largest, fabsf(forces[i]));
    assert_true(largest > 0);
    for (int i = 0; i < 3 * count; i++) {
        float own = x[i], up = own + step, down = own - step;
        x[i] = up;
        double rise = energy(r, before, x);
        x[i] = down;
        rise -= energy(r, before, x);
        x[i] = own;
        assert_near(forces[i], -rise / ((double)up - down), tolerance * largest);
    }
    free(x);
    free(forces);
}

static double logged_energy(rig *r, const float *before, const float *x) {
    (void)before;
    rig_place(r, x);
    return rig_stats(r).potential_energy;
}

// C = F^T F as c00, c01, c11. Returns the rest area.
static double right_cauchy_green(const rig *r, const float *x, int32_t t, double c[3]) {
    const int32_t *v = r->mesh.triangles + 3 * t;
    const float *rest = dat_scene_positions(r->scene);
    dvec a = dvec_between(rest, v[0], v[1]), b = dvec_between(rest, v[0], v[2]);
    double base = dvec_length(a), along = dvec_dot(a, b) / base, height = dvec_length(dvec_cross(a, b)) / base;
    dvec f0 = dvec_scale(dvec_between(x, v[0], v[1]), 1 / base);
    dvec f1 = dvec_scale(dvec_add_scaled(dvec_between(x, v[0], v[2]), f0, -along), 1 / height);
    c[0] = dvec_dot(f0, f0), c[1] = dvec_dot(f0, f1), c[2] = dvec_dot(f1, f1);
    return base * height / 2;
}

static double membrane_energy(rig *r, const float *before, const float *x) {
    double sum = 0, mu = r->body.mu, lambda = r->body.lambda;
    for (int32_t t = 0; t < r->mesh.triangle_count; t++) {
        double c[3], was[3], area = right_cauchy_green(r, x, t, c), j = sqrt(c[0] * c[2] - c[1] * c[1]);
        sum += area * (mu / 2 * (c[0] + c[2] - 2) - mu * (j - 1) + (lambda + mu) / 2 * (j - 1) * (j - 1));
        right_cauchy_green(r, before, t, was);
        double e[3] = {(c[0] - was[0]) / 2, (c[1] - was[1]) / 2, (c[2] - was[2]) / 2}, trace = e[0] + e[2];
        sum += area * r->body.membrane_damping / r->def.dt *
               (mu * (e[0] * e[0] + 2 * e[1] * e[1] + e[2] * e[2]) + lambda / 2 * trace * trace);
    }
    return sum;
}

static void move_a_little(rig *r, double size) {
    for (int32_t v = 0; v < r->vertex_count; v++) rig_put(r->scratch, v, dvec_scale(rig_direction(&r->random), size));
    rig_move(r, r->scratch);
}

// The energy where the world stands, and every force after a small move, which damping resists.
static void check_energy_and_forces(rig *r, energy_function *energy, double tolerance) {
    float *before = rig_copy(r, r->x);
    assert_near(rig_stats(r).potential_energy / energy(r, before, before), 1, 1e-4);
    move_a_little(r, 1e-3);
    check_forces(r, energy, before, r->vertex_count, 1e-5f, tolerance);
    free(before);
}

static void membrane_forces_match_their_energy(void **state) {
    (void)state;
    for (int trial = 0; trial < 6; trial++) {
        rig r = weightless();
        r.random = (uint64_t)trial, r.roughness = 0.02;
        r.body.mu = 10, r.body.lambda = trial % 3 ? 25 : 0, r.body.membrane_damping = trial % 2 ? 0.1f : 0;
        rig_add_sheet(&r, 3, 4, 0.1, rig_at(0, 0, 0));
        rig_start(&r);
        scatter(&r, trial < 3 ? 1.3 : 0.7, 0.01);
        check_energy_and_forces(&r, membrane_energy, 1e-4);
        rig_free(&r);
    }
}

static double hinge_angle(const float *x, const int32_t at[4]) {
    dvec edge = dvec_between(x, at[0], at[1]), one = dvec_cross(edge, dvec_between(x, at[0], at[2])),
         other = dvec_cross(dvec_between(x, at[0], at[3]), edge);
    return atan2(dvec_dot(dvec_cross(one, other), edge) / dvec_length(edge), dvec_dot(one, other));
}

// The triangles at an edge are hinged each to the next.
static double bending_energy(rig *r, const float *before, const float *x) {
    const float *rest = dat_scene_positions(r->scene);
    double sum = 0;
    for (int32_t ends = 0; ends < r->vertex_count * r->vertex_count; ends++) {
        int32_t at[4] = {ends / r->vertex_count, ends % r->vertex_count, -1, -1};
        for (int32_t t = 0; t < r->mesh.triangle_count && at[0] < at[1]; t++) {
            const int32_t *v = r->mesh.triangles + 3 * t;
            int shared = 0;
            for (int k = 0; k < 3; k++) shared += v[k] == at[0] || v[k] == at[1];
            if (shared < 2) continue;
            at[2] = at[3], at[3] = v[0] + v[1] + v[2] - at[0] - at[1];
            if (at[2] < 0) continue;
            double bend = hinge_angle(x, at) - hinge_angle(rest, at),
                   turn = hinge_angle(x, at) - hinge_angle(before, at);
            sum += r->body.bending * dvec_length(dvec_between(rest, at[0], at[1])) / 2 *
                   (bend * bend + r->body.bending_damping / r->def.dt * turn * turn);
        }
    }
    return sum;
}

static double cloth_energy(rig *r, const float *before, const float *x) {
    return membrane_energy(r, before, x) + bending_energy(r, before, x);
}

// A wheel of eleven triangles, with two more pages on one of its spokes and one on its rim, wound and listed at random.
static void cloth_forces_match_their_energy_however_the_triangles_join(void **state) {
    (void)state;
    for (int trial = 0; trial < 12; trial++) {
        rig r = weightless();
        r.random = (uint64_t)trial, r.body.mu = r.body.lambda = 1, r.body.bending = 0.05f;
        r.body.bending_damping = trial % 2 ? 0.01f : 0;
        float x[15 * 3] = {[36] = 0.05f, 0, 0.1f, 0.05f, 0.01f, -0.1f, 0.2f, 0.06f, 0};
        int32_t triangles[14][3] = {[11] = {11, 0, 12}, {11, 0, 13}, {0, 1, 14}};
        for (int32_t i = 0; i < 11; i++) {
            rig_put(x, i, dvec_make(0.1 * cos(2 * M_PI * i / 11), 0.1 * sin(2 * M_PI * i / 11), 0.005 * (i % 3)));
            memcpy(triangles[i], (int32_t[]){11, i, (i + 1) % 11}, sizeof *triangles);
        }
        for (int32_t i = 0; i < 14; i++) {
            int32_t *other = triangles[(int)rig_uniform(&r.random, i, 14)], own[3];
            int start = (int)rig_uniform(&r.random, 0, 3), way = (int)rig_uniform(&r.random, 1, 3);
            for (int k = 0; k < 3; k++) own[k] = other[(start + way * k) % 3];
            memmove(other, triangles[i], sizeof own);
            memcpy(triangles[i], own, sizeof own);
        }
        rig_add_mesh(&r, x, 15, (const int32_t *)triangles, 14);
        rig_start(&r);
        scatter(&r, 1.1, 0.008);
        check_energy_and_forces(&r, cloth_energy, 2e-4);
        rig_free(&r);
    }
}

static void bending_forces_match_their_energy_at_every_angle(void **state) {
    (void)state;
    for (int trial = 0; trial < 13; trial++) {
        rig r = weightless();
        r.body.bending = 0.01f, r.body.bending_damping = trial % 2 ? 0.1f : 0;
        float x[] = {0, 0, 0, 0.1f, 0, 0, 0.13f, 0.08f, 0, 0.02f, -0.1f, 0.03f};
        rig_add_mesh(&r, x, 4, trial % 3 ? (int32_t[]){0, 1, 2, 1, 0, 3} : (int32_t[]){0, 1, 2, 0, 1, 3}, 2);
        rig_start(&r);
        rig_put(x, 3, dvec_make(0.03, -0.09 * cos(0.48 * (trial - 6)), 0.09 * sin(0.48 * (trial - 6))));
        rig_place(&r, x);
        check_energy_and_forces(&r, bending_energy, 2e-4);
        rig_free(&r);
    }
}

// A spike, or a ridge, over the face, edge, corner or ridge of a tent, or over a plane.
static rig touching_tent(int feature, float gap) {
    static const float tent[] = {-0.02f, 0, 0, 0.02f, 0, 0, 0, 0.02f, -0.02f, 0, -0.02f, -0.02f};
    static const dvec points[] = {{0.001, 0.005, -0.005}, {0.003, 0, 0}, {0.02, 0, 0}, {0.003, 0, 0}, {0, 0, 0}};
    static const dvec normals[] = {{0, 1, 1}, {0, 0.2, 1}, {1, 0.1, 1}, {0, 0.1, 1}, {0.1, 0.2, 1}};
    rig r = weightless();
    r.def.contact_radius = 0.002f, r.def.contact_stiffness = 1e4f;
    dvec normal = dvec_scale(normals[feature], 1 / dvec_length(normals[feature])),
         tip = dvec_add_scaled(points[feature], normal, gap);
    dvec side = dvec_cross(normal, dvec_make(0.02, 0, 0)), top = dvec_add_scaled(tip, normal, 0.03);
    if (feature == 3) side = dvec_add(side, dvec_make(0.004, 0, 0));
    float spike[9];
    rig_put(spike, 0, feature == 3 ? top : tip);
    rig_put(spike, 1, dvec_add(feature == 3 ? tip : top, side));
    rig_put(spike, 2, dvec_sub(feature == 3 ? tip : top, side));
    rig_add_mesh(&r, spike, 3, (int32_t[]){0, 1, 2}, 1);
    if (feature == 4) rig_add_plane(&r, points[feature], normal);
    if (feature != 4) rig_add_mesh(&r, tent, 4, (int32_t[]){0, 1, 2, 1, 0, 3}, 2);
    rig_start(&r);
    return r;
}

static double push_on_spike(rig *r) {
    assert_ok(dat_world_get_forces(r->world, r->scratch));
    return 3 * dvec_length(rig_mean(r->scratch, 0, 3));
}

static void each_feature_pushes_once_and_by_its_energy(void **state) {
    (void)state;
    for (int trial = 0; trial < 10; trial++) {
        rig r = touching_tent(trial / 2, trial % 2 ? 0.0015f : 0.0004f);
        int contacts = trial / 2 == 2 ? 2 : 1; // Tip to corner, each vertex meets the other's surface.
        assert_near(push_on_spike(&r), contacts * (trial % 2 ? 5 : 25), 1e-3);
        check_forces(&r, logged_energy, NULL, r.vertex_count, 5e-6f, 2e-3);
        rig_free(&r);
    }
}

static void the_ipc_barrier_matches_its_energy(void **state) {
    (void)state;
    for (int trial = 0; trial < 10; trial++) {
        double gap = trial % 2 ? 0.0015 : 0.0004;
        rig r = touching_tent(trial / 2, (float)gap);
        r.def.contact = DAT_CONTACT_IPC;
        rig_start(&r);
        double barrier = -1e4 * (gap - 0.002) * (gap - 0.002) * log(gap / 0.002);
        assert_near(rig_stats(&r).potential_energy / barrier, trial / 2 == 2 ? 2 : 1, 1e-4);
        check_forces(&r, logged_energy, NULL, r.vertex_count, 5e-6f, 2e-3);
        rig_free(&r);
    }
}

static void restart_on_cpu(rig *r) {
    r->def.backend = DAT_BACKEND_CPU;
    rig_start(r);
}

// The blocks are exact for a membrane in tension, for hinges at rest, and for damping at the start of a step.
static void hessian_blocks_match_finite_differences(void **state) {
    (void)state;
    for (int trial = 0; trial < 4; trial++) {
        rig r = weightless();
        r.roughness = 0.02;
        r.body.mu = r.body.lambda = trial < 2 ? 10 : 0, r.body.bending = trial < 2 ? 0 : 1;
        r.body.membrane_damping = r.body.bending_damping = trial % 2 ? 0.01f : 0;
        rig_add_sheet(&r, 4, 4, 0.1, rig_at(0, 0, 0));
        restart_on_cpu(&r);
        if (trial < 2) scatter(&r, 1.6, 0.005);
        for (int32_t v = 0; v < 16; v++) assert_block_is_slope(&r, v, rig_direction(&r.random), 1e-4, 0.01);
        rig_free(&r);
    }
}

static void the_contact_law_joins_smoothly(void **state) {
    (void)state;
    const dvec normal = {0, M_SQRT1_2, M_SQRT1_2};
    for (int side = -1; side <= 1; side += 2) {
        rig r = touching_tent(0, 0.001f + 1e-9f * (float)side);
        restart_on_cpu(&r);
        assert_near(push_on_spike(&r), 10, 1e-4);
        assert_near(dvec_length(block_times(&r, 0, normal)), 1e4, 1);
        assert_block_is_slope(&r, 0, normal, 2e-6, 0.01);
        check_forces(&r, logged_energy, NULL, 1, 5e-6f, 2e-3);
        r.def.contact = DAT_CONTACT_IPC;
        rig_start(&r);
        assert_block_is_slope(&r, 0, normal, 2e-6, 0.01);
        rig_free(&r);
    }
}

// On the face of the tent, pushed with 5 N at the start.
static double friction_and_damping_potential(rig *r, const float *before, const float *x) {
    const dvec normal = {0, M_SQRT1_2, M_SQRT1_2};
    dvec motion = dvec_sub(rig_get(x, 0), rig_get(before, 0));
    double opening = dvec_dot(motion, normal), slip = dvec_length(dvec_add_scaled(motion, normal, -opening));
    double smooth = r->def.friction_speed * r->def.dt;
    double push = 1e4 * (0.002 - dvec_dot(rig_get(r->x, 0), normal)), depth = 0.002 - dvec_dot(rig_get(x, 0), normal);
    double rubbed = slip < smooth ? slip * slip / smooth * (1 - slip / smooth / 3) + smooth / 3 : slip;
    return 1e4 / 2 * (depth * depth + r->def.contact_damping / r->def.dt * opening * opening) +
           r->def.friction * push * rubbed;
}

static void friction_and_gap_damping_match_their_potentials(void **state) {
    (void)state;
    for (int trial = 0; trial < 8; trial++) {
        rig r = touching_tent(0, 0.0015f);
        r.random = (uint64_t)trial, r.def.friction = 0.5f, r.def.contact_damping = 0.002f;
        rig_start(&r);
        rig_put(r.scratch, 0, dvec_scale(rig_direction(&r.random), trial % 2 ? 1e-4 : 1e-5));
        rig_move(&r, r.scratch);
        check_forces(&r, friction_and_damping_potential, dat_scene_positions(r.scene), 1, 1e-7f, 1e-3);
        rig_free(&r);
    }
}

static void a_flat_mesh_pushes_straight_and_once_wherever_the_vertex_is(void **state) {
    (void)state;
    for (int place = 0; place < 81; place++) {
        static const float offsets[] = {0, 1e-9f, -1e-8f, 1e-7f, 1e-5f, -1e-4f, 1e-3f, 0.005f, 0.01f};
        float x = offsets[place % 9], y = offsets[place / 9];
        rig r = weightless();
        rig_add_mesh(&r, (float[]){x, y, 0.002f, x + 0.001f, y, 0.1f, x, y + 0.001f, 0.1f}, 3, (int32_t[]){0, 1, 2}, 1);
        r.body.type = DAT_BODY_STATIC;
        rig_add_sheet(&r, 5, 5, 0.01, rig_at(0, 0, 0));
        rig_start(&r);
        assert_ok(dat_world_get_forces(r.world, r.scratch));
        // The spike's tip is a feature too, and pushes on a vertex of the mesh that comes within its radius.
        dvec from_vertex = {remainder(x, 0.01), remainder(y, 0.01), 0.002};
        double back = 50 * fmax(0.0025 / dvec_length(from_vertex) - 1, 0);
        dvec expected = dvec_add_scaled(dvec_make(0, 0, 50 * 0.0005), from_vertex, back);
        assert_near(dvec_length(dvec_sub(rig_get(r.scratch, 0), expected)), 0, 1e-5);
        rig_free(&r);
    }
}

// Two pages slope away from the edge, and any third hangs below it, or rises to shield it.
static void an_edge_of_any_number_of_triangles_pushes_once_unless_one_is_nearer(void **state) {
    (void)state;
    for (int trial = 0; trial < 18; trial++) {
        int pages = 1 + trial % 3;
        bool shields = trial >= 9 && pages == 3;
        const int32_t all[] = {0, 1, 2, 1, 0, 3, 0, 1, 4};
        int32_t triangles[9];
        for (int i = 0; i < 3 * pages; i++) triangles[i] = all[(i + 3 * (trial / 3)) % (3 * pages)];
        rig r = weightless();
        rig_add_mesh(&r, (float[]){0, 0, 0.002f, 0.001f, 0, 0.1f, 0, -0.001f, 0.1f}, 3, (int32_t[]){0, 1, 2}, 1);
        r.body.type = DAT_BODY_STATIC;
        const float book[] = {-1, 0, 0, 1, 0, 0, 0, 1, -1, 0, -1, -1, 0, shields ? 1.0f : 0, shields ? 0.75f : -1};
        rig_add_mesh(&r, book, 2 + pages, triangles, pages);
        rig_start(&r);
        assert_near(push_on_spike(&r), 50 * (0.0025 - 0.002 * (shields ? 0.8 : 1)), 1e-5);
        rig_free(&r);
    }
}

static void rest_exclusion_spares_only_a_bodys_own_pairs(void **state) {
    (void)state;
    const float x[] = {0, 0, 0.002f, 0, 0, 0.1f, 0.1f, 0, 0.1f, -0.1f, -0.1f, 0, 0.2f, -0.1f, 0, -0.1f, 0.2f, 0};
    const int32_t triangles[] = {0, 1, 2, 3, 4, 5};
    for (int trial = 0; trial < 4; trial++) {
        rig r = weightless();
        r.def.rest_exclusion = trial % 2 ? 0.0021f : 0.0019f;
        rig_add_mesh(&r, x, trial < 2 ? 3 : 6, triangles, trial < 2 ? 1 : 2);
        if (trial < 2) rig_add_mesh(&r, x + 9, 3, triangles, 1);
        rig_start(&r);
        assert_near(push_on_spike(&r), trial == 3 ? 0 : 0.025, 1e-6);
        assert_int_equal(rig_stats(&r).pairs, 1);
        rig_free(&r);
    }
}

static void lane_functions_match_the_maths_library(void **state) {
    (void)state;
    rig_random random = 1;
    for (int i = 0; i < 20000; i++) {
        vec at = vec_rounded(dvec_scale(rig_direction(&random), pow(10, rig_uniform(&random, -15, 15))));
        assert_near(wfirst(watan2(wsplat(at.y), wsplat(at.x))), atan2((double)at.y, (double)at.x), 4e-7);
        double angle = rig_uniform(&random, 0, 6.3);
        assert_near(turn_by(angle).sine, sin(angle), 1e-14);
        assert_near(turn_by(angle).versine, 1 - cos(angle), 1e-14);
        // A product that is just under half of the addend's last place: a sum in double would round up.
        float tie = ldexpf(1 + FLT_EPSILON * (float)(i % 4), i % 200 - 126),
              half = ldexpf(1 - FLT_EPSILON, i % 200 - 126);
        const float factor = ldexpf(1 + FLT_EPSILON, -24);
        assert_true(wfirst(wfma(wsplat(half), wsplat(factor), wsplat(tie))) == fmaf(half, factor, tie));
        assert_true(wfirst(wfma(wsplat(at.x), wsplat(at.y), wsplat(at.z))) == fmaf(at.x, at.y, at.z));
        assert_near(wfirst(wlog(wsplat(fabsf(at.z)))), log(fabs((double)at.z)), 5e-6);
    }
    const float odd_subnormal = FLT_MIN / 2 + FLT_TRUE_MIN; // Likewise.
    assert_true(wfirst(wfma(wsplat(ldexpf(1 - FLT_EPSILON, -75)), wsplat(ldexpf(1 + FLT_EPSILON, -75)),
                            wsplat(odd_subnormal))) == odd_subnormal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(membrane_forces_match_their_energy),
        cmocka_unit_test(bending_forces_match_their_energy_at_every_angle),
        cmocka_unit_test(cloth_forces_match_their_energy_however_the_triangles_join),
        cmocka_unit_test(an_edge_of_any_number_of_triangles_pushes_once_unless_one_is_nearer),
        cmocka_unit_test(each_feature_pushes_once_and_by_its_energy),
        cmocka_unit_test(the_ipc_barrier_matches_its_energy),
        cmocka_unit_test(hessian_blocks_match_finite_differences),
        cmocka_unit_test(the_contact_law_joins_smoothly),
        cmocka_unit_test(friction_and_gap_damping_match_their_potentials),
        cmocka_unit_test(a_flat_mesh_pushes_straight_and_once_wherever_the_vertex_is),
        cmocka_unit_test(rest_exclusion_spares_only_a_bodys_own_pairs),
        cmocka_unit_test(lane_functions_match_the_maths_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
