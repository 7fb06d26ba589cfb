// Stand-alone truncation of points that move straight.
#include "device/device.h"
#include "rig.h"

#include <stdlib.h>

#define SOUP_SIDE 5
#define SOUP_VERTICES (3 * SOUP_SIDE * SOUP_SIDE * SOUP_SIDE)

// Truncates the same soup and proposal in another frame, and gives the accepted moves back in the soup's own.
static void truncate_soup(dat_method method, rig_frame frame, double scale, dvec moves[SOUP_VERTICES]) {
    rig r = rig_make();
    for (int k = 0; k < 3; k++) frame.axes[k] = dvec_scale(frame.axes[k], scale);
    rig_add_soup(&r, SOUP_SIDE, frame);
    rig_lay_out(&r);
    for (int32_t v = 0; v < SOUP_VERTICES; v++) {
        dvec wish = dvec_scale(rig_direction(&r.random), 0.5);
        rig_put(r.scratch, v, rig_direction_in(&frame, wish.x, wish.y, wish.z));
    }
    dat_truncator_def def = rig_truncator_def(&r, method, (float)(0.8 * scale));
    rig_truncate(&r, &def, (dat_leg){.displacements = r.scratch});

    dat_audit_result leg;
    assert_true(dat_audit_leg(&r.mesh, def.positions, r.x, &leg));
    assert_int_equal(leg.violations > 0, method == DAT_METHOD_NONE);
    for (int32_t v = 0; v < SOUP_VERTICES; v++) {
        dvec move = dvec_scale(dvec_sub(rig_get(r.x, v), rig_get(def.positions, v)), 1 / (scale * scale));
        moves[v] =
            dvec_make(dvec_dot(move, frame.axes[0]), dvec_dot(move, frame.axes[1]), dvec_dot(move, frame.axes[2]));
    }
    rig_free(&r);
}

static void turning_or_scaling_a_scene_changes_nothing(void **state) {
    (void)state;
    rig_random random = 5;
    for (dat_method method = 0; dat_method_name(method); method++) {
        dvec expected[SOUP_VERTICES], moves[SOUP_VERTICES];
        truncate_soup(method, rig_at(0, 0, 0), 1, expected);
        for (int power = -4; power <= 3; power++) {
            truncate_soup(method, rig_turned(rig_at(0, 0, 0), rig_direction(&random), power + 4), pow(10, power),
                          moves);
            double kept = 0;
            for (int32_t v = 0; v < SOUP_VERTICES; v++) {
                assert_between(dvec_length(dvec_sub(moves[v], expected[v])), 0, 1e-4);
                kept += dvec_length(moves[v]) / 0.5 / SOUP_VERTICES;
            }
            assert_between(kept, method == DAT_METHOD_SWEPT ? 0.9 : 0.03,
                           method == DAT_METHOD_NONE    ? 1.001
                           : method == DAT_METHOD_SWEPT ? 0.99
                                                        : 0.7);
        }
    }
}

static void it_agrees_with_a_world_leg_after_leg(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) {
        rig r = rig_make();
        r.def.method = method;
        r.def.contact_radius = r.def.query_radius; // It sets the order of a vertex's planes, which `slide` follows.
        rig_add_sheet(&r, 5, 5, 0.003, rig_at(0, 0, 0));
        rig_start(&r);
        float *x = rig_copy(&r, r.x);
        dat_truncator_def def = rig_truncator_def(&r, method, r.def.query_radius);
        def.backend = DAT_BACKEND_CHECKED;
        dat_truncator *truncator;
        dat_leg leg;
        dat_leg_init(&leg, sizeof leg);
        leg.positions = leg.ends = x, leg.displacements = r.scratch;
        assert_ok(dat_truncator_create(&def, &truncator));
        for (int i = 0; i < 10; i++) {
            for (int32_t v = 0; v < 25; v++) rig_put(r.scratch, v, dvec_scale(rig_direction(&r.random), 0.002));
            rig_move(&r, r.scratch);
            assert_ok(dat_truncate(truncator, &leg));
            assert_memory_equal(x, r.x, 25 * sizeof(float[3]));
        }
        dat_leg_stats stats;
        assert_ok(dat_truncator_measure(truncator, &stats, sizeof stats));
        assert_int_equal(stats.pairs > 0, method != DAT_METHOD_NONE);
        assert_memory_equal(stats.sweeps, rig_stats(&r).sweeps, sizeof stats.sweeps);
        dat_truncator_destroy(truncator);
        free(x);
        rig_free(&r);
    }
}

// It is memory on a GPU only when the tests run with DAT_TEST_BACKEND=cuda.
static void arrays_may_be_in_the_back_ends_own_memory(void **state) {
    (void)state;
    rig r = rig_make();
    rig_add_soup(&r, 2, rig_at(0, 0, 0));
    rig_lay_out(&r);
    for (int32_t v = 0; v < r.vertex_count; v++) rig_put(r.scratch, v, rig_direction(&r.random));
    size_t bytes = (size_t)r.vertex_count * sizeof(float[3]);
    dat_device *device;
    void *x, *moves;
    assert_ok(r.def.backend == DAT_BACKEND_CUDA ? dat_cuda_create(&device) : dat_cpu_create(1, 1, &device));
    assert_ok(device->allocate(device, bytes, &x));
    assert_ok(device->allocate(device, bytes, &moves));
    assert_ok(device->upload(device, x, r.x, bytes));
    assert_ok(device->upload(device, moves, r.scratch, bytes));

    dat_truncator_def def = rig_truncator_def(&r, DAT_METHOD_PLANAR, 1);
    dat_truncator *truncator;
    assert_ok(dat_truncator_create(&def, &truncator));
    assert_ok(dat_truncate(truncator, &(dat_leg){sizeof(dat_leg), x, moves, NULL, NULL, x, NULL}));
    rig_truncate(&r, &def, (dat_leg){.displacements = r.scratch});
    assert_ok(device->download(device, r.scratch, x, bytes));
    assert_memory_equal(r.scratch, r.x, bytes);
    assert_memory_not_equal(r.x, def.positions, bytes);
    dat_truncator_destroy(truncator);
    device->release(device, x);
    device->release(device, moves);
    device->destroy(device);
    rig_free(&r);
}

static void the_cap_the_triangle_guard_and_unused_vertices(void **state) {
    (void)state;
    for (int guard = 0; guard < 2; guard++) {
        rig r = rig_make();
        rig_add_mesh(&r, (float[]){0, 0, 0, 1, 0, 0, 0.5f, 0.1f, 0, 7, 7, 7}, 4, (int32_t[]){0, 1, 2}, 1);
        rig_lay_out(&r);
        dat_truncator_def def = rig_truncator_def(&r, DAT_METHOD_PLANAR, 1);
        def.radius_cap = 0.3f, def.guard_triangles = guard;
        r.scratch[7] = r.scratch[10] = -2;
        rig_truncate(&r, &def, (dat_leg){.displacements = r.scratch});
        assert_near(r.x[7], guard ? 0.1 * (1 - 0.85 * 0.95) : -0.2, 1e-5);
        assert_true(r.x[10] == 5);
        rig_free(&r);
    }
}

static void ccd_lets_close_sheets_turn_together_and_lists_only_what_is_swept(void **state) {
    (void)state;
    rig r = rig_make();
    rig_add_sheet(&r, 8, 8, 0.01, rig_at(0, 0, 0));
    rig_add_sheet(&r, 8, 8, 0.01, rig_at(0.003, 0.002, 1e-5));
    rig_lay_out(&r);
    dat_truncator_def def = rig_truncator_def(&r, DAT_METHOD_CCD, 0.001f);
    dat_truncator *truncator;
    assert_ok(dat_truncator_create(&def, &truncator));
    float *ends = rig_copy(&r, r.x);
    dat_leg_stats stats[3];
    for (int leg = 0; leg < 3; leg++) {
        for (int32_t v = 0; v < 128; v++) {
            dvec turned = dvec_cross(dvec_make(0.3, 0, 0), rig_get(r.x, v));
            rig_put(r.scratch, v, leg == 2 ? turned : dvec_make(0, 0, leg ? 0.5 : 1e-4));
        }
        assert_ok(dat_truncate(truncator, &(dat_leg){sizeof(dat_leg), r.x, r.scratch, NULL, NULL, ends, NULL}));
        for (int i = 0; i < 3 * 128; i++) assert_true(ends[i] == r.x[i] + r.scratch[i]);
        assert_ok(dat_truncator_measure(truncator, &stats[leg], sizeof *stats));
    }
    assert_in_range(stats[1].pairs, stats[0].pairs, 3 * stats[0].pairs);
    dat_truncator_destroy(truncator);
    free(ends);
    rig_free(&r);
}

static void bad_input_is_named_and_nothing_is_written(void **state) {
    (void)state;
    for (dat_method method = DAT_METHOD_PLANAR; method <= DAT_METHOD_CCD; method += DAT_METHOD_CCD) {
        rig r = rig_make();
        rig_add_sheet(&r, 2, 2, 1, rig_at(0, 0, 0));
        rig_add_sheet(&r, 2, 2, 0.5, rig_at(0, 0, 1));
        rig_lay_out(&r);
        dat_truncator *truncator;
        dat_truncator_def def = rig_truncator_def(&r, method, 0);
        assert_refused(dat_truncator_create(&def, &truncator), DAT_ERR_ARGUMENT, "query_radius is 0");
        def.query_radius = 0.1f, def.rigid_count = 1, def.vertex_rigids = (int32_t[]){0, 0, 0, -1, -1, -1, -1, -1};
        assert_refused(dat_truncator_create(&def, &truncator), DAT_ERR_ARGUMENT, "triangle 0 is only partly");
        def.vertex_rigids = (int32_t[]){0, 0, 0, 0, -1, -1, -1, -1};
        assert_ok(dat_truncator_create(&def, &truncator));

        float ends[24] = {0};
        dat_rigid_motion motion = {.turn = {7}};
        dat_leg leg = {sizeof leg, r.x, r.scratch, NULL, NULL, ends, NULL};
        assert_refused(dat_truncate(truncator, &leg), DAT_ERR_ARGUMENT, "motions is NULL");
        leg.motions = &motion;
        assert_refused(dat_truncate(truncator, &leg), DAT_ERR_ARGUMENT, "rigid body 0");
        motion.turn[0] = 0, r.scratch[15] = NAN;
        assert_refused(dat_truncate(truncator, &leg), DAT_ERR_ARGUMENT, "vertex 5 needs");
        r.scratch[15] = 0.01f, r.x[17] = 0;
        assert_refused(dat_truncate(truncator, &leg), DAT_ERR_CONTACT, "vertex 5 of body 0 touches");
        assert_true(ends[0] == 0);
        r.x[17] = 1;
        assert_ok(dat_truncate(truncator, &leg));
        assert_true(ends[15] == r.x[15] + 0.01f);
        dat_truncator_destroy(truncator);
        rig_free(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turning_or_scaling_a_scene_changes_nothing),
        cmocka_unit_test(it_agrees_with_a_world_leg_after_leg),
        cmocka_unit_test(arrays_may_be_in_the_back_ends_own_memory),
        cmocka_unit_test(the_cap_the_triangle_guard_and_unused_vertices),
        cmocka_unit_test(ccd_lets_close_sheets_turn_together_and_lists_only_what_is_swept),
        cmocka_unit_test(bad_input_is_named_and_nothing_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
