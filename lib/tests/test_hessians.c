// Hessian blocks of tets and of friction against finite differences of the forces.
#include "rig.h"
#include "stiffness.h"

static rig weightless(void) {
    rig r = rig_make();
    r.def.backend = DAT_BACKEND_CPU, r.def.gravity[2] = 0;
    return r;
}

// A tet's energy is quadratic in one vertex but for the barrier, so its block is exact in any state, as is damping's at
// the start of a step.
static void tet_blocks_match_finite_differences(void **state) {
    (void)state;
    static const double squash[] = {1, 1.5, 0.6, 0.12}; // The last is in the barrier.
    for (int trial = 0; trial < 16; trial++) {
        rig r = weightless();
        r.random = (uint64_t)trial, r.def.contact_radius = r.def.query_radius = 0.001f;
        rig_use_solid(&r, 1000, 1e4f, trial & 4 ? 1e5f : 0);
        r.body.damping = trial & 8 ? 0.003f : 0;
        rig_add_block(&r, 2, 2, 2, dvec_make(0.2, 0.2, 0.2), rig_at(0, 0, 0));
        rig_start(&r);
        for (int32_t v = 0; v < r.vertex_count; v++) {
            dvec x = dvec_add_scaled(rig_get(r.x, v), rig_direction(&r.random), 0.008);
            rig_put(r.scratch, v, dvec_make(x.x + 0.2 * x.y, x.y, x.z * squash[trial % 4]));
        }
        rig_place(&r, r.scratch);
        assert_int_equal(rig_stats(&r).least_j < 0.2, trial % 4 == 3);
        for (int32_t v = 0; v < r.vertex_count; v++) assert_block_is_slope(&r, v, rig_direction(&r.random), 4e-5, 2e-3);
        rig_free(&r);
    }
}

// A tip that a tilted floor pushes with 5 N. Friction is smoothed below a slip of 1 mm in a step.
static rig tip_on_floor(bool is_plane, rig_frame frame) {
    rig r = weightless();
    r.def.contact_radius = 0.002f, r.def.contact_stiffness = 1e4f, r.def.friction = 0.5f, r.def.friction_speed = 0.6f;
    r.body.mu = r.body.lambda = r.body.bending = 0;
    float spike[9];
    for (int k = 0; k < 3; k++)
        rig_put(spike, k, rig_direction_in(&frame, k ? 0.02 * (2 * k - 3) : 0, 0, k ? 0.03 : 0.0015));
    rig_add_mesh(&r, spike, 3, (int32_t[]){0, 1, 2}, 1);
    r.body.type = DAT_BODY_STATIC, frame.origin = rig_direction_in(&frame, 0.01, -0.02, 0);
    if (is_plane) rig_add_plane(&r, frame.origin, frame.axes[2]);
    if (!is_plane) rig_add_sheet(&r, 2, 2, 0.2, frame);
    rig_start(&r);
    return r;
}

static void friction_at_rest_matches_finite_differences(void **state) {
    (void)state;
    rig_random random = 1;
    for (int trial = 0; trial < 8; trial++) {
        rig_frame frame = rig_turned(rig_at(0, 0, 0), rig_direction(&random), trial);
        rig r = tip_on_floor(trial % 2, frame);
        assert_near(dvec_length(block_times(&r, 0, frame.axes[0])), 2 * 0.5 * 5 / 0.001, 1);
        for (int i = 0; i < 8; i++) assert_block_is_slope(&r, 0, rig_direction(&random), 2e-6, 5e-3);
        rig_free(&r);
    }
}

// Along the slip the block keeps the stiffness that it has across it. That is more than the slope, so that a Newton
// step cannot overshoot.
static void friction_in_a_slide_is_exact_across_the_slip_and_an_upper_bound_along_it(void **state) {
    (void)state;
    rig_random random = 2;
    for (int trial = 0; trial < 8; trial++) {
        rig_frame frame = rig_turned(rig_at(0, 0, 0), rig_direction(&random), trial);
        rig r = tip_on_floor(trial % 2, frame);
        double y = 0.3 + 0.15 * trial, full = 0.5 * 5 / 0.001; // Of the slip over 1 mm; [N/m]
        dvec slip = dvec_scale(frame.axes[0], 0.001 * y);
        dvec along = force_slope(&r, 0, slip, frame.axes[0], 1e-5),
             across = force_slope(&r, 0, slip, frame.axes[1], 1e-5);
        move_one(&r, 0, slip);
        assert_near(dvec_length(dvec_sub(block_times(&r, 0, frame.axes[1]), across)) / dvec_length(across), 0, 5e-3);
        assert_near(dvec_dot(along, frame.axes[0]), full * 2 * fmax(1 - y, 0), 0.01 * full);
        assert_near(dvec_dot(block_times(&r, 0, frame.axes[0]), frame.axes[0]), full * (y < 1 ? 2 - y : 1 / y),
                    1e-3 * full);
        rig_free(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tet_blocks_match_finite_differences),
        cmocka_unit_test(friction_at_rest_matches_finite_differences),
        cmocka_unit_test(friction_in_a_slide_is_exact_across_the_slip_and_an_upper_bound_along_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
