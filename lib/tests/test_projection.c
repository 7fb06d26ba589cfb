// `slide` and `dap` on one vertex in a pit of three planes, against an exact solution.
#include "rig.h"
#include "truncation/exchange.h"
#include "world/parts.h"

#define WALLS 3
#define DISTANCE 0.1
#define ALLOWED (0.85 * DISTANCE)

typedef struct {
    dvec normals[WALLS]; // Toward the vertex, which is at the origin.
    dvec stiff;          // The metric is the identity plus stiff stiff^T.
    dvec wish;
} pit;

static pit random_pit(rig_random *random, double lopsidedness) {
    pit p = {.wish = dvec_add_scaled(dvec_make(0, 0, -0.2), rig_direction(random), 0.25)};
    p.stiff = dvec_scale(rig_direction(random), sqrt(lopsidedness));
    for (int i = 0; i < WALLS; i++) {
        double heading = 2 * M_PI * i / WALLS + rig_uniform(random, -0.3, 0.3), lean = rig_uniform(random, 0.7, 1.1);
        p.normals[i] = dvec_make(sin(lean) * cos(heading), sin(lean) * sin(heading), cos(lean));
    }
    return p;
}

static bool is_inside(const pit *p, dvec move, double slack) {
    for (int i = 0; i < WALLS; i++)
        if (-dvec_dot(p->normals[i], move) > ALLOWED + slack) return false;
    return true;
}

static double cost(const pit *p, dvec move) {
    dvec miss = dvec_sub(move, p->wish);
    return dvec_length_sq(miss) + dvec_dot(p->stiff, miss) * dvec_dot(p->stiff, miss);
}

// The best point that lies on every wall in `active`, by Gaussian elimination on the KKT system.
static dvec best_on_walls(const pit *p, unsigned active) {
    double a[6][7] = {{0}};
    const double stiff[3] = {p->stiff.x, p->stiff.y, p->stiff.z};
    for (int i = 0; i < 3; i++) {
        const double normal[3] = {p->normals[i].x, p->normals[i].y, p->normals[i].z};
        bool on = active >> i & 1;
        for (int k = 0; k < 3; k++) {
            a[i][k] = (i == k) + stiff[i] * stiff[k];
            a[3 + i][k] = a[k][3 + i] = on * normal[k];
        }
        a[3 + i][3 + i] = !on;
        a[3 + i][6] = on * (-ALLOWED - dvec_dot(p->normals[i], p->wish));
    }
    for (int pivot = 0; pivot < 6; pivot++) {
        for (int row = 0; row < 6; row++) {
            double factor = row == pivot ? 0 : a[row][pivot] / a[pivot][pivot];
            for (int k = 0; k < 7; k++) a[row][k] -= factor * a[pivot][k];
        }
    }
    return dvec_add(p->wish, dvec_make(a[0][6] / a[0][0], a[1][6] / a[1][1], a[2][6] / a[2][2]));
}

static dvec exact_projection(const pit *p, unsigned *walls) {
    dvec best = {0, 0, 0};
    for (unsigned active = 0; active < 1 << WALLS; active++) {
        dvec move = best_on_walls(p, active);
        if (is_inside(p, move, 1e-12) && cost(p, move) < cost(p, best)) best = move, *walls = active;
    }
    return best;
}

// Planes are a world's, and metrics a truncator's, so this lends a world the truncator's way in.
static dvec truncate_in_pit(const pit *p, dat_method method, int32_t sweeps, int32_t *bin) {
    rig r = rig_make();
    r.def.method = method, r.def.sweeps = sweeps, r.def.query_radius = 2;
    rig_add_mesh(&r, (float[]){0, 0, 0, 3, 0, 9, 0, 3, 9}, 3, (int32_t[]){0, 1, 2}, 1);
    for (int i = 0; i < WALLS; i++) rig_add_plane(&r, dvec_scale(p->normals[i], -DISTANCE), p->normals[i]);
    rig_start(&r);
    rig_put(r.scratch, 0, p->wish);
    float metrics[18] = {0};
    dvec s = p->stiff;
    rig_put(metrics, 0, dvec_make(1 + s.x * s.x, 1 + s.y * s.y, 1 + s.z * s.z));
    rig_put(metrics, 1, dvec_make(s.y * s.z, s.z * s.x, s.x * s.y));
    dat_truncation *t = &r.world->system.truncation;
    dat_device *device = t->model->device;
    dat_exchange exchange = {0};
    dat_program program = {0};
    assert_ok(dat_exchange_create(&exchange, t));
    assert_ok(dat_upload(device, exchange.positions, r.x, 3, sizeof(float[3])));
    assert_ok(dat_upload(device, exchange.displacements, r.scratch, 3, sizeof(float[3])));
    if (exchange.metrics) assert_ok(dat_upload(device, exchange.metrics, metrics, 1, sizeof metrics));
    dat_exchange_write_leg(&program, &exchange, t, exchange.metrics != NULL);
    assert_ok(dat_program_run(&program, device, NULL));
    dat_program_clear(&program, device);
    assert_ok(dat_download(device, r.x, exchange.ends, 3, sizeof(float[3])));
    dat_world_stats stats = rig_stats(&r);
    for (*bin = DAT_SWEEP_BINS - 1; *bin > 0 && !stats.sweeps[*bin];) --*bin;
    dvec move = rig_get(r.x, 0);
    rig_free(&r);
    assert_true(is_inside(p, move, 0));
    return move;
}

static void dap_finds_the_exact_projection(void **state) {
    (void)state;
    rig_random random = 3;
    int seen[1 << WALLS] = {0}, near_after_ten = 0, slide_misses = 0;
    for (int trial = 0; trial < 200; trial++) {
        pit p = random_pit(&random, trial % 4 ? pow(3, trial % 4) : 0);
        unsigned walls = 0;
        int32_t bin;
        dvec exact = exact_projection(&p, &walls);
        seen[walls]++;
        assert_between(dvec_length(dvec_sub(truncate_in_pit(&p, DAT_METHOD_DAP, 500, &bin), exact)), 0, 2e-5);
        near_after_ten += dvec_length(dvec_sub(truncate_in_pit(&p, DAT_METHOD_DAP, 0, &bin), exact)) < 1e-3;
        slide_misses += dvec_length(dvec_sub(truncate_in_pit(&p, DAT_METHOD_SLIDE, 0, &bin), exact)) > 1e-3;
    }
    for (int walls = 0; walls < 1 << WALLS; walls++) assert_true(seen[walls] > 0);
    assert_true(near_after_ten > 170 && slide_misses > 100);
}

static void slide_cuts_the_normal_part_plane_after_plane(void **state) {
    (void)state;
    rig_random random = 4;
    int seen[DAT_SWEEP_BINS] = {0};
    for (int trial = 0; trial < 200; trial++) {
        pit p = random_pit(&random, 0);
        dvec expected = p.wish;
        int32_t sweeps = 0, bin;
        for (; sweeps < 5 && !is_inside(&p, expected, 1e-12); sweeps++) {
            for (int i = 0; i < WALLS; i++)
                expected =
                    dvec_add_scaled(expected, p.normals[i], fmax(-dvec_dot(p.normals[i], expected) - ALLOWED, 0));
        }
        double t = 1;
        for (int i = 0; i < WALLS; i++) t = fmin(t, ALLOWED / fmax(-dvec_dot(p.normals[i], expected), ALLOWED));
        dvec move = truncate_in_pit(&p, DAT_METHOD_SLIDE, 0, &bin);
        assert_between(dvec_length(dvec_sub(move, dvec_scale(expected, t))), 0, 1e-5);
        if (sweeps < 2 || t < 0.9999) assert_int_equal(bin, t < 0.9999 ? DAT_SWEEP_BINS - 1 : sweeps);
        seen[bin]++;
    }
    assert_true(seen[0] && seen[1] && seen[DAT_SWEEP_BINS - 1]);
}

static void over_a_face_the_sideways_part_is_kept(void **state) {
    (void)state;
    for (dat_method method = DAT_METHOD_SLIDE; method <= DAT_METHOD_DAP; method++) {
        rig r = rig_make();
        r.def.method = method;
        rig_add_sheet(&r, 2, 2, 0.01, rig_at(0.3, 0, 1e-4));
        r.body.type = DAT_BODY_STATIC;
        rig_add_sheet(&r, 2, 2, 1, rig_at(0, 0, 0));
        rig_start(&r);
        for (int32_t v = 0; v < 4; v++) rig_put(r.scratch, v, dvec_make(1e-3, 0, -1e-3));
        rig_move(&r, r.scratch);
        assert_near(rig_mean(r.x, 0, 4).x, 0.301, 1e-7);
        assert_near(rig_mean(r.x, 0, 4).z, 1e-4 * (1 - 0.85 * 0.95), 3e-7);
        assert_int_equal(rig_stats(&r).sweeps[1], 4);
        rig_free(&r);
    }
}

static void a_sheet_pressed_into_the_band_of_a_slope_still_slides(void **state) {
    (void)state;
    for (int trial = 0; trial < 12; trial++) {
        rig r = rig_make();
        r.def.method = trial % 2 ? DAT_METHOD_SLIDE : DAT_METHOD_DAP;
        rig_frame slope = rig_turned(rig_at(0.3, 0.3, 0.3), dvec_make(0, 1, 0), 0.2 + 0.17 * (trial >> 1)),
                  above = slope;
        above.origin = dvec_add_scaled(slope.origin, slope.axes[2], 1e-3);
        rig_add_sheet(&r, 3, 3, 0.01, above);
        rig_add_plane(&r, slope.origin, slope.axes[2]);
        rig_start(&r);
        for (int32_t v = 0; v < 9; v++) rig_put(r.scratch, v, rig_direction_in(&slope, 3e-5, 0, -3e-4));
        for (int leg = 0; leg < 100; leg++) rig_move(&r, r.scratch);
        assert_near(dvec_dot(dvec_sub(rig_mean(r.x, 0, 9), above.origin), slope.axes[0]), 3e-3, 3e-5);
        rig_free(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dap_finds_the_exact_projection),
        cmocka_unit_test(slide_cuts_the_normal_part_plane_after_plane),
        cmocka_unit_test(a_sheet_pressed_into_the_band_of_a_slope_still_slides),
        cmocka_unit_test(over_a_face_the_sideways_part_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
