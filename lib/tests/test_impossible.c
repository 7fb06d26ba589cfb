// The converged solver, asked for what cannot be: a script lags cleanly and catches up, and a step that has no solution
// fails and changes nothing.
#include "rig.h"

#include <stdlib.h>

#define DT 0.01

static rig converged_rig(void) {
    rig r = rig_make();
    r.def.solver = DAT_SOLVER_CONVERGED, r.def.dt = DT, r.def.gravity[2] = 0;
    return r;
}

static void start_audited(rig *r) {
    rig_start(r);
    rig_audit_legs(r);
}

// Nothing flies off, and no step comes near the limit on iterations.
static void step_calmly(rig *r, int steps, double most_speed) {
    for (int step = 0; step < steps; step++) {
        rig_step(r, 1);
        dat_world_stats stats = rig_stats(r);
        assert_between(stats.max_speed, 0, most_speed);
        assert_in_range(stats.solves, 0, 200);
    }
    assert_true(rig_is_clean(r));
}

// At 1 m/s, 50 mm down and back. What is in the way is 20 mm below it.
static void add_ram(rig *r, int32_t body) {
    r->body.type = DAT_BODY_SCRIPTED, r->body.velocity[2] = -1;
    rig_add_block(r, 1, 1, 1, dvec_make(0.1, 0.1, 0.1), rig_at(0.003, 0.007, 0.07));
    rig_script(r, body, 5 * DT, dvec_make(0, 0, 1), dvec_make(0, 0, 0));
    r->body.velocity[2] = 0;
}

static void a_script_stops_at_what_cannot_give_and_catches_up(void **state) {
    (void)state;
    rig r = converged_rig();
    add_ram(&r, 0);
    r.body.type = DAT_BODY_CLOTH;
    rig_add_sheet(&r, 2, 2, 0.3, rig_at(0, 0, 0));
    rig_pin(&r, rig_still_pins(1), 0, 4);
    start_audited(&r);
    step_calmly(&r, 5, 1.001);
    assert_between(rig_body_stats(&r, 0).lag, 0.03, 0.03 + r.def.contact_radius);
    assert_int_equal(rig_body_stats(&r, 0).nearest_body, 1);
    step_calmly(&r, 4, 1.001);
    assert_between(rig_stats(&r).pin_lag, 0, 1e-7);
    rig_free(&r);
}

static void a_script_cannot_crush_a_body_against_a_plane(void **state) {
    (void)state;
    const dat_body_type victims[] = {DAT_BODY_RIGID, DAT_BODY_CLOTH, DAT_BODY_SOLID};
    for (int i = 0; i < 3; i++) {
        rig r = converged_rig();
        add_ram(&r, 0);
        rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
        if (victims[i] == DAT_BODY_SOLID) rig_use_solid(&r, 1000, 1e5f, 1e5f);
        r.body.type = victims[i];
        if (victims[i] == DAT_BODY_CLOTH)
            rig_add_sheet(&r, 3, 3, 0.01, rig_at(0, 0, 0.01));
        else
            rig_add_block(&r, 1, 1, 1, dvec_make(0.02, 0.02, 0.01), rig_at(0, 0, 0.01));
        start_audited(&r);
        step_calmly(&r, 5, 10);
        assert_between(rig_body_stats(&r, 0).lag, 0.03, 0.04 + 2 * r.def.contact_radius);
        step_calmly(&r, 6, 10);
        assert_between(rig_stats(&r).pin_lag, 0, 1e-7);
        rig_free(&r);
    }
}

static void pins_that_are_dragged_at_a_wall_wait_there_and_hold_up_no_others(void **state) {
    (void)state;
    for (int solid = 0; solid < 2; solid++) {
        rig r = converged_rig();
        rig_frame upright = rig_turned(rig_at(0, 0, 0.05), dvec_make(0, 1, 0), -M_PI / 2);
        if (solid) rig_use_solid(&r, 1000, 1e5f, 1e5f);
        for (int32_t body = 0; body < 2; body++) {
            upright.origin.x = body; // Only the first has a wall in its way.
            if (solid)
                rig_add_block(&r, 1, 1, 1, dvec_make(0.06, 0.06, 0.06), upright);
            else
                rig_add_sheet(&r, 3, 3, 0.03, upright);
            dat_pin_def pins = rig_still_pins(body);
            pins.velocity[2] = -1;
            rig_pin(&r, pins, 0, solid ? 4 : 3);
        }
        r.body.type = DAT_BODY_STATIC;
        rig_add_sheet(&r, 2, 2, 0.3, rig_at(0.01, 0, 0));
        start_audited(&r);
        step_calmly(&r, 6, 3);
        assert_between(rig_body_stats(&r, 0).lag, 0.04, 0.04 + r.def.contact_radius);
        assert_between(rig_body_stats(&r, 1).lag, 0, 1e-7);
        rig_free(&r);
    }
}

static void pins_catch_up_once_the_wall_has_gone(void **state) {
    (void)state;
    rig r = converged_rig();
    rig_add_sheet(&r, 3, 3, 0.03, rig_turned(rig_at(0, 0, 0.05), dvec_make(0, 1, 0), -M_PI / 2));
    dat_pin_def pins = rig_still_pins(0);
    pins.velocity[2] = -1, pins.stop_time = 4 * DT;
    rig_pin(&r, pins, 0, 3);
    r.body.type = DAT_BODY_SCRIPTED;
    rig_add_sheet(&r, 2, 2, 0.3, rig_at(0.01, 0, 0));
    rig_script(&r, 1, 5 * DT, dvec_make(0, 0, -1), dvec_make(0, 0, 0));
    start_audited(&r);
    step_calmly(&r, 5, 3);
    assert_between(rig_body_stats(&r, 0).lag, 0.02, 0.02 + r.def.contact_radius);
    step_calmly(&r, 4, 3);
    assert_between(rig_stats(&r).pin_lag, 0, 1e-7);
    rig_free(&r);
}

typedef struct {
    const rig *r;
    int count;
} restarts;

// Counts the legs that leave the step's start.
static void count_restart(void *context, const float *before, const float *after) {
    restarts *seen = context;
    size_t size = (size_t)seen->r->vertex_count * sizeof(float[3]);
    seen->count += memcmp(before, seen->r->x, size) == 0 && memcmp(before, after, size) != 0;
}

static void a_step_with_no_solution_names_the_body_and_changes_nothing(void **state) {
    (void)state;
    for (dat_integrator integrator = 0; dat_integrator_name(integrator); integrator++) {
        rig r = converged_rig();
        r.def.integrator = integrator, r.def.gravity[2] = -9.81f;
        rig_add_plane(&r, dvec_make(0, 0, 10), dvec_make(0, 0, 1));
        // These three go on well in the parts of the step that are solved.
        rig_use_solid(&r, 1000, 1e4f, 1e4f);
        r.body.yield_stress = 100, r.body.velocity[2] = -1, r.body.angular_velocity[2] = 3;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.1, 0.1, 0.1), rig_at(1, 0, 10.06));
        r.body.type = DAT_BODY_RIGID;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.1, 0.1, 0.2), rig_at(2, 0, 11));
        r.body.type = DAT_BODY_SCRIPTED;
        rig_add_sheet(&r, 2, 2, 0.1, rig_at(3, 0, 11));
        // No gap that floats can hold at this height would stop it.
        dat_body_def_init(&r.body, sizeof r.body);
        r.body.mu = r.body.lambda = r.body.bending = 0;
        rig_add_sheet(&r, 2, 2, 0.1, rig_at(0, 0, 10.5));
        dat_pin_def pins = rig_still_pins(4);
        pins.release_time = 2.4 * DT;
        rig_pin(&r, pins, 0, 4);
        rig_load(&r, 4, 0, 4, dvec_make(0, 0, -1e18));
        start_audited(&r);
        rig_step(&r, 2);
        char *good = rig_snapshot(&r);
        dat_body_stats solid = rig_body_stats(&r, 1), scripted = rig_body_stats(&r, 3);
        assert_between(solid.most_plastic_strain, 1e-3, 1);
        restarts seen = {&r, 0};
        for (int attempt = 0; attempt < 2; attempt++) {
            if (attempt) assert_ok(dat_world_observe_legs(r.world, count_restart, &seen));
            assert_refused(dat_world_step(r.world), DAT_ERR_UNCONVERGED, "body 4 did not converge");
            rig_assert_state_is(&r, good);
            assert_int_equal(rig_stats(&r).step, 2);
            assert_true(rig_body_stats(&r, 1).plastic_work == solid.plastic_work);
            assert_near(rig_body_stats(&r, 1).elastic_energy, solid.elastic_energy, 1e-6 * solid.elastic_energy);
            assert_true(rig_body_stats(&r, 3).lag == scripted.lag);
        }
        assert_true(seen.count >= 2); // The whole step, and then its first half.
        assert_true(rig_is_clean(&r));
        free(good);
        rig_free(&r);
    }
}

// Lines of the sheet's mesh lie along the jaws' edges, so that pressed edges are parallel.
static void jaws_close_on_a_sheet_whose_mesh_is_in_line_with_them(void **state) {
    (void)state;
    rig r = converged_rig();
    r.def.dt = 1 / 600.0, r.def.gravity[2] = -9.81f;
    r.body.density = 0.15f, r.body.mu = 105, r.body.lambda = 67, r.body.bending = 1e-4f;
    rig_add_sheet(&r, 9, 9, 0.025, rig_turned(rig_at(0, 0, 0), dvec_make(0, 1, 0), M_PI / 2));
    for (int side = -1; side <= 1; side += 2) {
        r.body.type = DAT_BODY_SCRIPTED, r.body.velocity[0] = -0.5f * (float)side;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.1, 0.1, 0.1), rig_at(0.08 * side, 0, 0));
    }
    rig_start(&r);
    rig_step(&r, 37);
    assert_between(rig_stats(&r).min_distance, 0, r.def.contact_radius / 4);
    assert_true(rig_is_clean(&r));
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jaws_close_on_a_sheet_whose_mesh_is_in_line_with_them),
        cmocka_unit_test(a_script_stops_at_what_cannot_give_and_catches_up),
        cmocka_unit_test(a_script_cannot_crush_a_body_against_a_plane),
        cmocka_unit_test(pins_that_are_dragged_at_a_wall_wait_there_and_hold_up_no_others),
        cmocka_unit_test(pins_catch_up_once_the_wall_has_gone),
        cmocka_unit_test(a_step_with_no_solution_names_the_body_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
