// Nothing crosses, whatever is proposed; and truncation leaves harmless motion alone.
#include "rig.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

// Layers that are aligned, barely turned or rough, with gaps down to rounding, at any attitude and scale.
static rig hostile_stack(uint64_t seed, dat_method method, rig_frame *frame, double *scale) {
    rig r = rig_make();
    r.random = seed;
    r.def.method = method, r.def.lock_rounds = (int32_t)(seed / 2 % 3);
    *scale = pow(10, (double)(seed % 5) - 2);
    r.def.contact_radius *= (float)*scale, r.def.query_radius *= (float)*scale;
    double gap = *scale * pow(10, rig_uniform(&r.random, -6, -3));
    *frame = rig_at(0, 0, 0);
    if (seed % 2) frame->origin = dvec_scale(rig_direction(&r.random), *scale);
    if (seed % 3) *frame = rig_turned(*frame, rig_direction(&r.random), 2);
    rig_add_plane(&r, dvec_add_scaled(frame->origin, frame->axes[2], -gap), frame->axes[2]);
    r.roughness = seed % 4 == 0 ? gap / 4 : 0;
    double turn = seed % 7 < 2 ? 0 : pow(10, rig_uniform(&r.random, -6, 0));
    for (int layer = 0; layer < 4; layer++) {
        rig_frame own = rig_turned(*frame, frame->axes[2], turn * layer);
        own.origin = dvec_add_scaled(own.origin, own.axes[2], gap * layer);
        r.body.type = layer == 2 && seed % 3 == 1 ? DAT_BODY_STATIC : DAT_BODY_CLOTH;
        rig_add_sheet(&r, 3, 4, *scale * (seed % 11 < 3 ? 0.002 : 0.01), own);
    }
    rig_start(&r);
    return r;
}

static void propose_at_random(rig *r, const rig_frame *frame, double scale, int style) {
    dvec shared = rig_direction(&r->random),
         target = rig_get(r->x, (int32_t)rig_uniform(&r->random, 0, r->vertex_count));
    double size = scale * pow(10, rig_uniform(&r->random, -8, 0));
    for (int32_t v = 0; v < r->vertex_count; v++) {
        double side = r->mesh.vertex_bodies[v] % 2 ? 1 : -1;
        dvec other = rig_get(r->x, (v + 12) % r->vertex_count), own = rig_direction(&r->random);
        dvec styles[] = {
            dvec_scale(own, size),
            dvec_scale(frame->axes[2], side * scale),                                // Head on.
            dvec_scale(rig_direction_in(frame, shared.x, shared.y, 0), side * size), // Grazing.
            dvec_sub(other, rig_get(r->x, v)),                                       // Exactly onto another vertex.
            dvec_sub(target, rig_get(r->x, v)),                                      // All to one point.
            dvec_scale(own, v % 3 ? 0 : 1e12),
            dvec_scale(shared, size),
        };
        rig_put(r->scratch, v, styles[style]);
    }
}

static void random_and_degenerate_proposals_never_cross(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) {
        int crossed = 0, moved = 0, seeds = method == DAT_METHOD_NONE ? 10 : 60;
        for (int seed = 0; seed < seeds; seed++) {
            rig_frame frame;
            double scale;
            rig r = hostile_stack((uint64_t)seed, method, &frame, &scale);
            rig_audit_legs(&r);
            for (int leg = 0, style = 0; leg < 48 && !r.bad_legs; leg++) {
                if (leg % 8 == 0 || seed % 2) style = (int)rig_uniform(&r.random, 0, 7);
                propose_at_random(&r, &frame, scale, style);
                rig_move(&r, r.scratch);
            }
            crossed += !rig_is_clean(&r);
            moved += memcmp(r.x, dat_scene_positions(r.scene), (size_t)r.vertex_count * sizeof(float[3])) != 0;
            rig_free(&r);
        }
        assert_int_equal(crossed, method == DAT_METHOD_NONE ? seeds : 0);
        assert_int_equal(moved, seeds);
    }
}

// A triangle is pressed down to the rounding band, slid to and fro along it, and lifted.
static void sliding_does_not_wear_the_band_and_a_vertex_can_leave_it(void **state) {
    (void)state;
    FOR_EACH_SAFE_METHOD(method) {
        for (int on_plane = 0; on_plane < 2; on_plane++) {
            rig r = rig_make();
            r.def.method = method;
            rig_frame frame = rig_turned(rig_at(0.7, 0.8, -0.9), rig_direction(&r.random), 1), above = frame;
            above.origin = dvec_add_scaled(frame.origin, frame.axes[2], 1e-3);
            rig_add_sheet(&r, 2, 2, 0.01, above);
            r.body.type = DAT_BODY_STATIC;
            if (on_plane) rig_add_plane(&r, frame.origin, frame.axes[2]);
            if (!on_plane) rig_add_sheet(&r, 2, 2, 0.1, frame);
            rig_start(&r);
            double pressed = 0, asked = 0, slid = 0;
            for (int leg = 0; leg < 20000; leg++) {
                if (leg == 100) pressed = rig_stats(&r).min_distance;
                if (leg % 50 == 0) assert_between(rig_stats(&r).min_distance, 0.4 * pressed, 1);
                dvec slide = dvec_scale(rig_direction(&r.random), 1e-6);
                dvec along = rig_direction_in(&frame, slide.x, slide.y, 0), from = rig_mean(r.x, 0, 4);
                slide = rig_direction_in(&frame, slide.x, slide.y, leg < 100 ? -1e-3 : leg % 4 ? 2e-13 : -1e-6);
                for (int32_t v = 0; v < 4; v++) rig_put(r.scratch, v, slide);
                rig_move(&r, r.scratch);
                if (leg < 100 || leg % 4 == 0) continue;
                asked += dvec_length_sq(along), slid += dvec_dot(along, dvec_sub(rig_mean(r.x, 0, 4), from));
            }
            // Rounding may stop each vertex in half of the level legs, and under `ccd` any of the four stops them all.
            assert_between(slid / asked, method == DAT_METHOD_CCD ? 1.0 / 16 : 0.5, 1.01);
            assert_true(rig_is_clean(&r));
            assert_between(rig_stats(&r).min_distance, 5e-8, 4e-6);
            for (int32_t v = 0; v < 4; v++) rig_put(r.scratch, v, dvec_scale(frame.axes[2], 1e-3));
            for (int leg = 0; leg < 30; leg++) rig_move(&r, r.scratch);
            assert_between(rig_stats(&r).min_distance, 1e-3, 1);
            rig_free(&r);
        }
    }
}

// The far sheet is outside the candidates until the sweep is allowed for.
static void ccd_finds_what_a_long_sweep_would_hit(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.method = DAT_METHOD_CCD;
    rig_add_sheet(&r, 2, 2, 0.01, rig_at(0, 0, 1));
    r.body.type = DAT_BODY_STATIC;
    rig_add_sheet(&r, 9, 9, 0.01, rig_at(0.5, 0, 0));
    rig_start(&r);
    for (int32_t v = 0; v < 4; v++) rig_put(r.scratch, v, dvec_make(1, 0, -2));
    rig_move(&r, r.scratch);
    assert_near(r.x[2], 0.01, 1e-4);
    rig_free(&r);
}

static void a_lone_triangle_cannot_be_flattened(void **state) {
    (void)state;
    FOR_EACH_SAFE_METHOD(method) {
        rig r = rig_make();
        r.def.method = method;
        rig_add_mesh(&r, (float[]){0, 0, 0, 0.01f, 0, 0, 0.005f, 0.002f, 0}, 3, (int32_t[]){0, 1, 2}, 1);
        rig_start(&r);
        r.scratch[7] = -0.01f;
        for (int leg = 0; leg < 100; leg++) rig_move(&r, r.scratch);
        assert_between(r.x[7], 1e-12, 1e-6);
        rig_free(&r);
    }
}

static void two_sheets_collide(dat_method method, double spacing, double speed, double dt, int steps) {
    rig r = rig_make();
    r.def.method = method, r.def.dt = dt, r.def.contact_stiffness = 1e-9f, r.def.gravity[2] = 0;
    for (int upper = 0; upper < 2; upper++) {
        r.body.velocity[2] = (float)(upper ? -speed : speed);
        rig_add_sheet(&r, 5, 5, spacing, rig_at(0.3 * spacing * upper, 0.2 * spacing * upper, 0.0041 * upper));
    }
    rig_start(&r);
    rig_audit_legs(&r);
    double nearest = 1;
    for (int step = 0; step < steps; step++) {
        rig_step(&r, 1);
        double distance = rig_stats(&r).min_distance;
        assert_between(distance, method == DAT_METHOD_NONE ? 0 : DBL_MIN, r.def.query_radius);
        nearest = fmin(nearest, distance);
    }
    assert_between(nearest, 0, 2e-4);
    assert_int_equal(rig_is_clean(&r), method != DAT_METHOD_NONE);
    double apart = rig_mean(r.x, 25, 25).z - rig_mean(r.x, 0, 25).z;
    assert_between(method == DAT_METHOD_NONE ? -apart : apart, DBL_MIN, 2 * speed * dt * steps);
    rig_free(&r);
}

static void slow_small_sheets_keep_their_order(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++)
        two_sheets_collide(method, 0.002, 0.05, 1.0 / 600, 40);
}

static void fast_sheets_do_not_tunnel(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) two_sheets_collide(method, 0.01, 50, 2e-5, 12);
}

static void aligned_sheets_slide_untruncated(void **state) {
    (void)state;
    for (int seed = 0; seed < 20; seed++) {
        rig r = rig_make();
        r.random = (uint64_t)seed;
        rig_frame frame = rig_turned(rig_at(0.3, 0.2, 0.9), rig_direction(&r.random), rig_uniform(&r.random, 0, M_PI));
        rig_add_sheet(&r, 6, 6, 0.01, frame);
        frame.origin = dvec_add_scaled(frame.origin, frame.axes[2], 1e-3);
        rig_add_sheet(&r, 6, 6, 0.01, frame);
        rig_start(&r);
        for (int32_t v = 0; v < 72; v++)
            rig_put(r.scratch, v, rig_direction_in(&frame, 1e-4 * cos(seed), 1e-4 * sin(seed), 0));
        rig_move(&r, r.scratch);
        for (int i = 0; i < 3 * 72; i++) assert_true(r.x[i] == dat_scene_positions(r.scene)[i] + r.scratch[i]);
        rig_free(&r);
    }
}

// A vertex 2 mm over a face. Returns how far each rose.
static void rise_of_vertex_and_face(dat_method method, float vertex_wish, float face_wish, double rise[2]) {
    rig r = rig_make();
    r.def.method = method;
    rig_add_mesh(&r, (float[]){0, 0, 0.002f, 0.1f, 0, 0.1f, 0, 0.1f, 0.1f}, 3, (int32_t[]){0, 1, 2}, 1);
    rig_add_mesh(&r, (float[]){-0.1f, -0.1f, 0, 0.2f, -0.1f, 0, -0.1f, 0.2f, 0}, 3, (int32_t[]){0, 1, 2}, 1);
    rig_start(&r);
    for (int32_t v = 0; v < 6; v++) r.scratch[3 * v + 2] = v < 3 ? vertex_wish : face_wish;
    rig_move(&r, r.scratch);
    rise[0] = r.x[2] - 0.002, rise[1] = r.x[11];
    rig_free(&r);
}

static void each_method_keeps_what_its_rule_says(void **state) {
    (void)state;
    double rise[2], ball = 0.85 * 0.00375 / 2;
    rise_of_vertex_and_face(DAT_METHOD_PLANAR, -0.0015f, 0.0005f, rise); // The plane is at a quarter of the gap.
    assert_near(rise[0], -0.85 * 0.0015, 1e-7);
    assert_near(rise[1], 0.85 * 0.0005, 1e-7);
    rise_of_vertex_and_face(DAT_METHOD_PLANAR, 0.01f, -0.0012f, rise); // Parting meets only the ball.
    assert_near(rise[0], ball, 1e-7);
    assert_near(rise[1], -0.0012, 1e-7);
    rise_of_vertex_and_face(DAT_METHOD_ISOTROPIC, 0.01f, -0.0012f, rise);
    assert_near(rise[0], 0.85 * 0.001, 1e-7);
    assert_near(rise[1], -0.85 * 0.001, 1e-7);
    rise_of_vertex_and_face(DAT_METHOD_CCD, -0.03f, 0.01f, rise); // They would meet at a twentieth of the leg.
    assert_near(rise[0], -0.99 * 0.0015, 2e-6);
    assert_near(rise[1], 0.99 * 0.0005, 2e-6);
    rise_of_vertex_and_face(DAT_METHOD_CCD, 0.5f, 0.499f, rise); // No cap.
    assert_near(rise[0], 0.5, 1e-7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_and_degenerate_proposals_never_cross),
        cmocka_unit_test(sliding_does_not_wear_the_band_and_a_vertex_can_leave_it),
        cmocka_unit_test(ccd_finds_what_a_long_sweep_would_hit),
        cmocka_unit_test(a_lone_triangle_cannot_be_flattened),
        cmocka_unit_test(slow_small_sheets_keep_their_order),
        cmocka_unit_test(fast_sheets_do_not_tunnel),
        cmocka_unit_test(aligned_sheets_slide_untruncated),
        cmocka_unit_test(each_method_keeps_what_its_rule_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
