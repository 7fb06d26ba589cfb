// How far from converged VBD says that a step is.
#include "rig.h"

// The step of the next `steps` that is the most out of balance.
static dat_world_stats worst_of(rig *r, int steps) {
    dat_world_stats worst = rig_stats(r);
    for (int step = 0; step < steps; step++) {
        rig_step(r, 1);
        dat_world_stats stats = rig_stats(r);
        assert_int_equal(stats.converged, stats.imbalance <= r->def.tolerance);
        if (step == 0 || stats.imbalance > worst.imbalance) worst = stats;
    }
    return worst;
}

// Far out, rounding alone moves a vertex as much as gravity does in a step.
static void free_flight_is_converged_even_where_floats_are_coarse(void **state) {
    (void)state;
    for (int far = 0; far < 2; far++) {
        rig r = rig_make();
        r.def.iterations = 7, r.def.method = DAT_METHOD_SWEPT, r.body.velocity[1] = 2;
        rig_add_sheet(&r, 6, 6, 0.05, rig_at(0, 0, 100 * far));
        rig_use_solid(&r, 1000, 1e4f, 1e4f);
        rig_add_block(&r, 2, 2, 2, dvec_make(0.1, 0.1, 0.1), rig_at(1, 0, 100 * far));
        r.body.type = DAT_BODY_RIGID, r.body.angular_velocity[0] = 3, r.body.angular_velocity[2] = 5;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.1, 0.2, 0.3), rig_at(2, 0, 100 * far));
        r.body.type = DAT_BODY_SCRIPTED;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.1, 0.2, 0.3), rig_at(3, 0, 100 * far));
        rig_start(&r);
        dat_world_stats worst = worst_of(&r, 100);
        assert_true(worst.converged && worst.solves == 7);
        rig_free(&r);
    }
}

static void a_hanging_sheet_is_out_of_balance_if_it_is_stiff_for_the_iterations(void **state) {
    (void)state;
    for (int stiff = 0; stiff < 2; stiff++) {
        rig r = rig_make();
        rig_add_sheet(&r, 2, 2, 0.1, rig_at(1, 0, 0));
        r.body.mu = stiff ? 1000 : 5, r.body.lambda = 0;
        rig_add_sheet(&r, 20, 3, 0.02, rig_turned(rig_at(0, 0, 0), dvec_make(0, 1, 0), M_PI / 2));
        rig_pin(&r, rig_still_pins(1), 0, 3);
        rig_start(&r);
        dat_world_stats worst = worst_of(&r, 60);
        assert_between(worst.imbalance, stiff ? 0.5 : 0, stiff ? 1 : 0.01);
        if (stiff) assert_int_equal(worst.imbalance_body, 1);
        rig_place(&r, r.x);
        assert_true(rig_stats(&r).converged && rig_stats(&r).imbalance_body == -1);
        rig_free(&r);
    }
}

static void motion_that_truncation_destroys_is_out_of_balance(void **state) {
    (void)state;
    for (int kind = 0; kind < 3; kind++) {
        rig r = rig_make();
        r.def.gravity[2] = 0, r.def.iterations = 1, r.body.type = kind ? DAT_BODY_RIGID : DAT_BODY_CLOTH;
        if (kind < 2) r.body.velocity[0] = 10;
        if (kind == 2) r.body.angular_velocity[0] = 100;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.2, 0.2, 0.2), rig_at(0.5, 0, 0));
        rig_start(&r);
        dat_world_stats worst = worst_of(&r, 1);
        assert_between(worst.imbalance, 0.9, 1);
        assert_int_equal(worst.imbalance_body, 0);
        rig_free(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_flight_is_converged_even_where_floats_are_coarse),
        cmocka_unit_test(a_hanging_sheet_is_out_of_balance_if_it_is_stiff_for_the_iterations),
        cmocka_unit_test(motion_that_truncation_destroys_is_out_of_balance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
