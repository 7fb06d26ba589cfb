// Real meshes: what is not simulated may cross, what is may not start so, and slivers do not refuse a solid.
#include "rig_features.h"

static void a_box_keeps_its_speed_over_a_seam(void **state) {
    for (int overlaps = 0; overlaps < 2; overlaps++) {
        rig r = rig_make_for(state);
        r.def.friction = 0, r.body.type = DAT_BODY_STATIC;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.3, 0.3, 0.1), rig_at(0, 0, -0.05));
        rig_add_block(&r, 1, 1, 1, dvec_make(0.3 + 0.1 * overlaps, 0.3, 0.1), rig_at(0.3, 0, -0.05));
        r.body.type = DAT_BODY_RIGID, r.body.density = 500, r.body.velocity[0] = 1;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.04, 0.04, 0.02), rig_at(0, 0.05, 0.0117));
        rig_start(&r);
        rig_step(&r, 200);
        assert_near(rig_body_stats(&r, 2).velocity[0], 1, 0.005);
        assert_between(rig_body_stats(&r, 2).center[2], 0.01, 0.013);
        rig_free(&r);
    }
}

static void cloth_rests_on_a_collider_that_crosses_itself(void **state) {
    rig r = rig_make_for(state);
    r.def.friction = 0.5f, r.def.contact_damping = 0.01f, r.def.dt = rig_is_vbd(&r) ? r.def.dt : 0.01;
    rig_add_sheet(&r, 4, 4, 0.02, rig_at(0, 0, 0.005));
    r.body.type = DAT_BODY_STATIC;
    rig_add_mesh(&r, (float[]){-1, -1, 0, 1, -1, 0, 0, 1, 0, -1, 0, -1, 1, 0, -1, 0.01f, 0, 0.001f}, 6,
                 (int32_t[]){0, 1, 2, 3, 4, 5}, 2);
    rig_add_plane(&r, dvec_make(0, 0, -0.5), dvec_make(0, 0, 1));
    rig_start(&r);
    rig_step_for(&r, 0.3);
    assert_between(rig_mean(r.x, 0, 16).z, 0.002, 0.004);
    assert_true(rig_is_clean(&r));
    rig_free(&r);
}

static void what_is_not_simulated_passes_through_its_like_and_through_planes(void **state) {
    FOR_EACH_SAFE_METHOD(method) {
        rig r = rig_make_for(state);
        r.def.method = method, r.body.type = DAT_BODY_ANIMATED;
        rig_add_sheet(&r, 2, 2, 0.1, rig_turned(rig_at(0, 0, 0.01), dvec_make(1, 0, 0), 0.3));
        r.body.type = DAT_BODY_STATIC;
        rig_add_sheet(&r, 2, 2, 0.1, rig_at(0.01, 0, 0.001));
        rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
        for (int body = 0; body < 2; body++) {
            r.body.type = DAT_BODY_SCRIPTED, r.body.velocity[2] = body ? -0.6f : 0.6f;
            rig_add_sheet(&r, 2, 2, 0.1, rig_at(0.013, 0.02 * body, body ? 0.01 : -0.01));
        }
        rig_start(&r);
        for (int step = 0; step < 25; step++) {
            for (int32_t v = 0; v < 4; v++) rig_put(r.scratch, v, dvec_add(rig_get(r.x, v), dvec_make(0, 0, -0.001)));
            assert_ok(dat_world_animate(r.world, 0, r.scratch));
            rig_step(&r, 1);
            assert_between(rig_stats(&r).pin_lag, 0, 1e-7);
            assert_int_equal(rig_stats(&r).pairs, 0);
            assert_true(dvec_length(dvec_at(rig_body_stats(&r, 2).force)) == 0);
        }
        assert_near(rig_mean(r.x, 0, 4).z, -0.015, 1e-6);
        assert_near(rig_mean(r.x, 12, 4).z, -0.015, 1e-6);
        rig_free(&r);
    }
}

static void a_start_that_crosses_is_refused_by_name(void **state) {
    rig r = rig_make_for(state);
    rig_add_sheet(&r, 20, 20, 0.01, rig_at(5, 0, 0));
    rig_add_mesh(&r, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3, (int32_t[]){0, 1, 2}, 1);
    r.body.type = DAT_BODY_STATIC;
    rig_add_mesh(&r, (float[]){-1, -0.5f, 1, 0.2f, 0.2f, -1, 0.2f, 0.2f, 1}, 3, (int32_t[]){0, 1, 2}, 1);
    assert_refused(dat_world_create(&r.def, r.scene, &r.world), DAT_ERR_CONTACT,
                   "edge from vertex 2 to 0 of body 1 crosses the triangle of vertices 0, 1 and 2 of body 2");
    r.def.solver = DAT_SOLVER_VBD, r.def.method = DAT_METHOD_NONE;
    rig_start(&r);
    rig_free(&r);
}

// On a lattice, most that meet do so at an edge or a vertex, or lie in one plane.
static void a_start_is_refused_just_when_the_exact_audit_finds_fault(void **state) {
    (void)state;
    int refused = 0, trials = 600;
    for (int trial = 0; trial < trials; trial++) {
        rig r = rig_make();
        float positions[18];
        const int32_t triangles[6] = {0, 1, 2, trial % 3 ? 3 : 0, 4, 5};
        r.random = (rig_random)trial * 7919;
        do {
            for (int k = 0; k < 18; k++)
                positions[k] =
                    (float)(trial % 2 ? rig_uniform(&r.random, 0, 0.4) : floor(rig_uniform(&r.random, 0, 3)) / 8);
        } while (triangle_area(positions, triangles) == 0 || triangle_area(positions, triangles + 3) == 0);
        rig_add_mesh(&r, positions, 6, triangles, 2);
        rig_lay_out(&r);
        dat_audit_result result;
        assert_true(dat_audit_frame(&r.mesh, r.x, &result));
        assert_int_equal(dat_world_create(&r.def, r.scene, &r.world), result.violations ? DAT_ERR_CONTACT : DAT_OK);
        refused += result.violations > 0;
        rig_free(&r);
    }
    assert_between(refused, 0.15 * trials, 0.85 * trials);
}

// Two pyramids split their square base by different diagonals, and tet 0 lies flat between them. Tet 1 has a vertex of
// its own in a face, and tet 2 has a vertex twice.
static void slivers_are_left_out_and_the_surface_stays_closed(void **state) {
    for (int trial = 0; trial < 2; trial++) {
        rig r = rig_make_for(state);
        const float warp = trial ? 1e-7f : 0, a = 0.0625f;
        const float positions[] = {a, 0, warp, 0, a, 0, -a, 0, 0, 0, -a, 0, 0, 0, a, 0, 0, -a, a / 4, a / 4, a / 2};
        rig_use_solid(&r, 1000, 1e5f, 1e5f);
        r.body.tets = (int32_t[]){0, 1, 2, 3, 0, 1, 4, 6, 0, 1, 1, 5, 0, 1, 2, 4, 0, 2, 3, 4, 0, 1, 3, 5, 1, 2, 3, 5};
        r.body.tet_count = 7;
        rig_add_mesh(&r, positions, 7, NULL, 0);
        rig_add_plane(&r, dvec_make(0, 0, -0.07), dvec_make(0, 0, 1));
        assert_int_equal(dat_scene_body(r.scene, 0)->tet_count, 4);
        assert_int_equal(dat_scene_triangle_count(r.scene), 8);
        rig_start(&r);
        rig_audit_legs(&r);
        rig_step(&r, 60);
        assert_near(rig_body_stats(&r, 0).mass, 1000 * 4 * a * a * a / 3, 1e-5);
        assert_between(rig_body_stats(&r, 0).center[2], -0.03, -0.005);
        assert_true(rig_is_clean(&r));
        rig_free(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_BOTH_SOLVERS(a_box_keeps_its_speed_over_a_seam),
        UNDER_BOTH_SOLVERS(cloth_rests_on_a_collider_that_crosses_itself),
        UNDER_BOTH_SOLVERS(what_is_not_simulated_passes_through_its_like_and_through_planes),
        UNDER_BOTH_SOLVERS(a_start_that_crosses_is_refused_by_name),
        cmocka_unit_test(a_start_is_refused_just_when_the_exact_audit_finds_fault),
        UNDER_BOTH_SOLVERS(slivers_are_left_out_and_the_surface_stays_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
