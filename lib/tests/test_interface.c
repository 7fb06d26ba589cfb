// Bad input is refused with its cause, and loses nothing.
#include "rig.h"

#include <stdlib.h>
#include <string.h>

static const int32_t one_triangle[] = {0, 1, 2};

static dat_status add(rig *r, const float positions[9], const int32_t corners[3]) {
    dat_body_def def = r->body;
    def.positions = positions, def.vertex_count = 3, def.triangles = corners, def.triangle_count = 1;
    return dat_scene_add_body(r->scene, &def);
}

static dat_status create(rig *r) { return dat_world_create(&r->def, r->scene, &r->world); }

static void bad_bodies_and_pins_are_named(void **state) {
    (void)state;
    const float good[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    rig r = rig_make();
    assert_refused(create(&r), DAT_ERR_ARGUMENT, "no cloth");
    assert_ok(add(&r, good, one_triangle));
    assert_refused(add(&r, (float[]){0, 0, 0, 1, NAN, 0, 0, 1, 0}, one_triangle), DAT_ERR_ARGUMENT, "body 1: vertex 1");
    assert_refused(add(&r, (float[]){0, 0, 0, 1, 0, 0, 2, 0, 0}, one_triangle), DAT_ERR_ARGUMENT,
                   "body 1: triangle 0 has no area");
    assert_refused(add(&r, good, (int32_t[]){0, 1, 3}), DAT_ERR_ARGUMENT, "triangle 0 has vertex 3, expected 0 to 2");
    r.body.density = 0;
    assert_refused(add(&r, good, one_triangle), DAT_ERR_ARGUMENT, "density is 0, expected > 0");
    assert_int_equal(dat_scene_body_count(r.scene), 1);

    dat_pin_def pins = rig_still_pins(0);
    pins.vertices = (int32_t[]){1, 3}, pins.vertex_count = 2;
    assert_refused(dat_scene_add_pins(r.scene, &pins), DAT_ERR_ARGUMENT, "pinned vertex is 3");
    pins.vertex_count = 1;
    assert_ok(dat_scene_add_pins(r.scene, &pins));
    assert_refused(dat_scene_add_pins(r.scene, &pins), DAT_ERR_ARGUMENT, "already in another set");
    rig_free(&r);
}

static void bad_settings_and_starts_are_named(void **state) {
    (void)state;
    rig r = rig_make();
    rig_add_sheet(&r, 2, 2, 1, rig_at(0, 0, 0));
    r.def.iterations = -1;
    assert_refused(create(&r), DAT_ERR_ARGUMENT, "iterations is -1");
    assert_null(r.world);
    r.def.iterations = 1, r.def.query_radius = 0.001f;
    assert_refused(create(&r), DAT_ERR_ARGUMENT, "at least contact_radius");
    r.def.query_radius = 0.003f;
    rig_add_mesh(&r, (float[]){0.1f, 0.3f, 0, 0, 0, 1, 1, 0, 1}, 3, one_triangle, 1);
    assert_refused(create(&r), DAT_ERR_CONTACT,
                   "vertex 0 of body 1 touches the triangle of vertices 0, 3 and 1 of body 0");
    rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
    assert_refused(create(&r), DAT_ERR_ARGUMENT, "on or behind the plane, body 2");
    rig_free(&r);

    r = rig_make();
    rig_add_sheet(&r, 2, 2, 1, rig_at(1000, 0, 0));
    assert_refused(create(&r), DAT_ERR_ARGUMENT, "nearer to the origin");
    rig_add_mesh(&r, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3, (int32_t[]){0, 1, 2, 2, 1, 0}, 2);
    assert_refused(create(&r), DAT_ERR_ARGUMENT, "body 1: the triangle of vertices 0, 1 and 2 is there twice");
    rig_add_sheet(&r, 2, 2, 1000, rig_at(0, 0, -1));
    assert_refused(create(&r), DAT_ERR_ARGUMENT, "body 2: triangle 0 is 1000 m long");
    rig_free(&r);
}

static void an_unused_vertex_stays_where_it_is(void **state) {
    (void)state;
    rig r = rig_make();
    rig_add_mesh(&r, (float[]){5, 5, 5, 0, 0, 0, 1, 0, 0, 0, 1, 0}, 4, (int32_t[]){1, 2, 3}, 1);
    rig_start(&r);
    rig_step(&r, 5);
    assert_true(r.x[2] == 5);
    assert_near(r.x[5], -9.81 / 360000 * (1 + 2 + 3 + 4 + 5), 1e-8);
    rig_free(&r);
}

static void a_failed_call_leaves_the_state_as_it_was(void **state) {
    (void)state;
    rig r = rig_make();
    r.body.mu = 3e38f;
    rig_add_sheet(&r, 2, 2, 1, rig_at(0, 0, 0));
    rig_add_sheet(&r, 2, 2, 1, rig_at(0, 0, 1));
    rig_start(&r);
    float *start = rig_copy(&r, r.x);
    assert_refused(dat_world_step(r.world), DAT_ERR_NUMERIC, "of body 0 is not finite");
    r.x[14] = 0;
    assert_refused(dat_world_set_state(r.world, r.x, r.scratch, 3), DAT_ERR_CONTACT, "touches");
    r.scratch[1] = INFINITY;
    assert_refused(dat_world_move(r.world, r.scratch), DAT_ERR_ARGUMENT, "displacement of vertex 0 is not finite");
    rig_step(&r, 0);
    assert_memory_equal(r.x, start, 8 * sizeof(float[3]));
    assert_true(rig_stats(&r).step == 0 && rig_stats(&r).max_speed == 0);
    free(start);
    rig_free(&r);
}

static void note_first_pairs(void *pairs, dat_world *world, int32_t iteration) {
    dat_world_stats stats;
    assert_ok(dat_world_measure(world, &stats, sizeof stats));
    if (iteration == 0) *(int64_t *)pairs = stats.pairs;
}

// The refused state has replaced the lists by longer ones, and some methods predict with no detection.
static void an_observer_can_measure_in_the_step_after_a_failure(void **state) {
    (void)state;
    FOR_EACH_SAFE_METHOD(method) {
        rig r = rig_make();
        r.def.method = method, r.def.backend = DAT_BACKEND_CHECKED, r.def.list_capacity = 8, r.def.iterations = 1;
        rig_add_sheet(&r, 5, 5, 0.01, rig_at(0, 0, 0));
        rig_add_sheet(&r, 5, 5, 0.01, rig_at(0.03, 0, 0.003));
        rig_start(&r);
        int64_t expected = rig_stats(&r).pairs, seen = -1;
        for (int32_t v = 25; v < 50; v++) rig_put(r.x, v, rig_get(r.x, v - 25));
        assert_refused(dat_world_set_state(r.world, r.x, r.scratch, 0), DAT_ERR_CONTACT, "touches");
        dat_world_observe_iterations(r.world, note_first_pairs, &seen);
        rig_step(&r, 1);
        assert_true(expected > 0 && seen == expected);
        rig_free(&r);
    }
}

static void a_shorter_struct_takes_the_defaults_and_is_not_overrun(void **state) {
    (void)state;
    rig r = rig_make();
    rig_add_sheet(&r, 2, 2, 1, rig_at(0, 0, 0));
    dat_backend backend = r.def.backend;
    memset(&r.def, 0xff, sizeof r.def);
    dat_world_def_init(&r.def, offsetof(dat_world_def, gravity));
    r.def.backend = backend, r.def.iterations = 10;
    assert_true(isnan(r.def.gravity[0]));
    rig_start(&r);
    rig_step(&r, 1);
    assert_near(r.x[2], -9.81 / 360000, 1e-9);
    dat_world_stats stats = {.step_ms = -1};
    assert_ok(dat_world_measure(r.world, &stats, offsetof(dat_world_stats, step_ms)));
    assert_true(stats.step == 1 && stats.step_ms == -1);

    dat_world *other;
    r.def.size = sizeof r.def + 8;
    assert_refused(dat_world_create(&r.def, r.scene, &other), DAT_ERR_ARGUMENT, "dat_world_def_init");
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_bodies_and_pins_are_named),
        cmocka_unit_test(bad_settings_and_starts_are_named),
        cmocka_unit_test(an_unused_vertex_stays_where_it_is),
        cmocka_unit_test(a_failed_call_leaves_the_state_as_it_was),
        cmocka_unit_test(an_observer_can_measure_in_the_step_after_a_failure),
        cmocka_unit_test(a_shorter_struct_takes_the_defaults_and_is_not_overrun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
