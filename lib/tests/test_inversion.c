// No tet inverts, whatever is proposed; and a crushed solid comes back.
#include "rig.h"

#include <float.h>
#include <stdlib.h>

static void propose_at_random(rig *r, double scale, int style) {
    dvec shared = rig_direction(&r->random), center = rig_mean(r->x, 0, r->vertex_count);
    double size = scale * pow(10, rig_uniform(&r->random, -6, 0));
    int32_t lone = (int32_t)rig_uniform(&r->random, 0, r->vertex_count);
    for (int32_t v = 0; v < r->vertex_count; v++) {
        dvec own = rig_direction(&r->random), arm = dvec_sub(rig_get(r->x, v), center);
        dvec styles[] = {
            dvec_scale(own, size),
            dvec_scale(arm, -2),                              // Through its centre.
            dvec_scale(shared, -2 * dvec_dot(arm, shared)),   // Into its mirror image.
            dvec_make(0, 0, -arm.z),                          // Exactly flat.
            dvec_scale(dvec_cross(shared, arm), 3),           // Twisted.
            dvec_scale(shared, v == lone ? 0 : scale * 0.01), // All but one.
            dvec_scale(own, v == lone ? 1e6 : 0),
        };
        rig_put(r->scratch, v, styles[style]);
    }
}

// Checked as it is read, since fmin would drop a NaN.
static double least_j_of(rig *r) {
    double least_j = rig_stats(r).least_j;
    assert_between(least_j, r->def.method == DAT_METHOD_NONE ? -DBL_MAX : DBL_MIN, DBL_MAX);
    return least_j;
}

static void random_and_degenerate_proposals_never_invert(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) {
        double thinnest = 1;
        for (int seed = 0; seed < 10; seed++) {
            rig r = rig_make();
            double scale = pow(10, seed % 3 - 1);
            r.random = (uint64_t)seed, r.roughness = seed % 2 ? 3e-4 * scale : 0;
            r.def.method = method, r.def.lock_rounds = seed % 4, r.def.iterations = 2;
            r.def.contact_radius *= (float)scale, r.def.query_radius *= (float)scale;
            rig_use_solid(&r, 1000, 1e-3f, 0);
            rig_add_block(&r, 2, 2, 2, dvec_scale(dvec_make(0.01, 0.006, 0.004), scale),
                          rig_turned(rig_at(seed % 2 * scale, 0, 0), rig_direction(&r.random), seed % 5));
            rig_start(&r);
            rig_audit_legs(&r);
            for (int leg = 0, style = 1; leg < 40 && !r.bad_legs; leg++) {
                if (leg % 10 == 9 || (leg && seed % 2)) style = (int)rig_uniform(&r.random, 0, 7);
                propose_at_random(&r, scale, style);
                rig_move(&r, r.scratch);
                if (leg % 13 == 12) rig_step(&r, 1);
                thinnest = fmin(thinnest, least_j_of(&r));
            }
            assert_int_equal(rig_is_clean(&r), method != DAT_METHOD_NONE);
            rig_free(&r);
        }
        assert_true(thinnest < 1e-2);
    }
}

// No vertex ever comes near a face. The tet has no triangles of its own, so no pair holds it either.
static void two_opposite_edges_cannot_cross(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) {
        float x[] = {-1, 0, 0.1f, 1, 0, 0.1f, 0, -1, -0.1f, 0, 1, -0.1f, 9, 9, 9, 9, 8, 9, 8, 9, 9}, moves[21] = {0};
        const int32_t tet[] = {0, 1, 2, 3};
        double volume = tet_volume(x, tet);
        for (int v = 0; v < 4; v++) moves[3 * v + 2] = v < 2 ? -0.3f : 0.3f;
        rig r = rig_make();
        dat_truncator_def def = rig_truncator_def(&r, method, 1);
        def.positions = r.x = x, def.vertex_count = 7, def.tets = tet, def.tet_count = 1;
        def.triangles = (int32_t[]){4, 5, 6}, def.triangle_count = 1;
        rig_truncate(&r, &def, (dat_leg){.displacements = moves});
        double kept = tet_volume(x, tet) / volume;
        if (method == DAT_METHOD_NONE) assert_between(kept, -3, -1);
        if (method != DAT_METHOD_NONE) assert_between(kept, 1e-3, 0.2);
        r.x = NULL;
        rig_free(&r);
    }
}

static void a_truncator_takes_tets_alone_and_refuses_an_inverted_start(void **state) {
    (void)state;
    rig r = rig_make();
    rig_use_solid(&r, 1000, 1, 1);
    rig_add_block(&r, 2, 2, 2, dvec_make(1, 1, 1), rig_at(0, 0, 0));
    rig_lay_out(&r);
    dat_truncator_def def = rig_truncator_def(&r, DAT_METHOD_PLANAR, 0.4f);
    def.triangles = NULL, def.triangle_count = 0;
    for (int32_t v = 0; v < 27; v++) rig_put(r.scratch, v, dvec_make(0.1, 0, 0));
    rig_truncate(&r, &def, (dat_leg){.displacements = r.scratch});
    assert_near(rig_mean(r.x, 0, 27).x, 0.1, 1e-6);

    dat_truncator *truncator;
    assert_ok(dat_truncator_create(&def, &truncator));
    r.x[3 * 13 + 2] = 0.7f;
    dat_leg leg = {.size = sizeof leg, .positions = r.x, .displacements = r.scratch, .ends = r.x};
    assert_refused(dat_truncate(truncator, &leg), DAT_ERR_ARGUMENT, "flat or inside out");
    dat_truncator_destroy(truncator);
    rig_free(&r);
}

static double height_of(const rig *r, int32_t count) {
    double low = INFINITY, high = -INFINITY;
    for (int32_t v = 0; v < count; v++) low = fmin(low, r->x[3 * v + 2]), high = fmax(high, r->x[3 * v + 2]);
    return high - low;
}

static void a_soft_cube_hits_the_floor_at_15_m_s_and_recovers(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) {
        rig r = rig_make();
        r.def.method = method, r.def.query_radius = 0.02f, r.def.predict_legs = 4, r.def.contact_stiffness = 1e3f;
        rig_use_solid(&r, 1000, 1e4f, 1e4f);
        r.body.velocity[2] = -15, r.body.damping = 1e-3f;
        rig_add_block(&r, 2, 2, 2, dvec_make(0.05, 0.05, 0.05), rig_at(0, 0, 0.04));
        rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
        rig_start(&r);
        rig_audit_legs(&r);
        double thinnest = 1;
        for (int step = 0; step < 8; step++) {
            rig_step(&r, 1);
            thinnest = fmin(thinnest, least_j_of(&r));
        }
        assert_int_equal(rig_is_clean(&r), method != DAT_METHOD_NONE);
        if (method != DAT_METHOD_NONE) assert_between(thinnest, 1e-6, 0.6);
        assert_ok(dat_world_observe_legs(r.world, NULL, NULL));
        // Isotropic balls change a gap by a fixed share for each detection. A crushed gap opens only if the sweeps
        // detect more often than the prediction, which closes it again.
        if (method == DAT_METHOD_ISOTROPIC) {
            float *crushed = rig_copy(&r, r.x);
            r.def.detect_every = 1;
            rig_start(&r);
            rig_place(&r, crushed);
            free(crushed);
        }
        rig_step(&r, 100);
        assert_between(rig_stats(&r).least_j, 0.9, 1.05);
        rig_free(&r);
    }
}

static void a_cube_pressed_to_a_twentieth_comes_back(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.contact_radius = 1e-3f, r.def.query_radius = 3e-3f, r.def.contact_stiffness = 1e6f, r.def.rest_exclusion = 1;
    rig_use_solid(&r, 1000, 1e5f, 1e5f);
    r.body.damping = 1e-3f;
    rig_add_block(&r, 4, 4, 4, dvec_make(0.1, 0.1, 0.1), rig_at(0, 0, 0.051));
    rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
    r.body.type = DAT_BODY_SCRIPTED, r.body.velocity[2] = -0.25f;
    rig_add_sheet(&r, 2, 2, 2, rig_at(0.3, 0, 0.105));
    rig_script(&r, 2, 0.4, dvec_make(0, 0, 0), dvec_make(0, 0, 0));
    rig_script(&r, 2, 0.45, dvec_make(0, 0, 0.5), dvec_make(0, 0, 0));
    rig_start(&r);
    rig_step(&r, 265);
    rig_audit_legs(&r);
    rig_step(&r, 5);
    assert_between(height_of(&r, 125), 0, 0.005);
    assert_true(rig_is_clean(&r));
    assert_ok(dat_world_observe_legs(r.world, NULL, NULL));
    rig_step(&r, 300);
    assert_true(rig_is_clean(&r));
    assert_between(height_of(&r, 125), 0.095, 0.105);
    assert_between(rig_stats(&r).least_j, 0.95, 1.05);
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_and_degenerate_proposals_never_invert),
        cmocka_unit_test(two_opposite_edges_cannot_cross),
        cmocka_unit_test(a_truncator_takes_tets_alone_and_refuses_an_inverted_start),
        cmocka_unit_test(a_soft_cube_hits_the_floor_at_15_m_s_and_recovers),
        cmocka_unit_test(a_cube_pressed_to_a_twentieth_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
