// Simulations of a thousand steps and more.
#include "rig.h"

static void a_sheet_twisted_four_turns_stays_clean(void **state) {
    (void)state;
    rig r = rig_make();
    rig_add_sheet(&r, 24, 24, 0.01, rig_at(0, 0, 0));
    for (int end = 0; end < 2; end++) {
        dat_pin_def pins = rig_still_pins(0);
        pins.angular_velocity[0] = end ? 2 * M_PI : -2 * M_PI;
        rig_pin(&r, pins, end * 23 * 24, 24);
    }
    rig_start(&r);
    for (int step = 0; step < 1200; step++) {
        rig_step(&r, 1);
        assert_true(rig_is_clean(&r));
    }
    assert_between(rig_stats(&r).pin_lag, 0, 1e-3);
    assert_true(rig_stats(&r).pairs > 5000);
    rig_free(&r);
}

static double total_energy(rig *r) {
    dat_world_stats stats = rig_stats(r);
    return stats.kinetic_energy + stats.potential_energy;
}

static void damped_cards_settle_without_gaining_energy(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.friction = 0.4f, r.def.contact_damping = 1e-3f;
    r.body.bending = 0.01f, r.body.membrane_damping = r.body.bending_damping = 0.01f;
    for (int card = 0; card < 10; card++) {
        rig_frame frame =
            rig_at(rig_uniform(&r.random, -0.01, 0.01), rig_uniform(&r.random, -0.01, 0.01), 0.005 * (card + 1));
        rig_add_sheet(&r, 3, 4, 0.03, rig_turned(frame, frame.axes[2], rig_uniform(&r.random, 0, 1)));
    }
    rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
    rig_start(&r);
    double start = total_energy(&r);
    for (int step = 0; step < 1800; step++) {
        rig_step(&r, 1);
        assert_between(total_energy(&r), 0, start);
    }
    assert_true(rig_is_clean(&r));
    assert_near(total_energy(&r) / start, 0.5, 0.02); // The gaps have closed from two contact radii to one.
    assert_between(rig_stats(&r).max_speed, 0, r.def.friction_speed);
    assert_between(rig_stats(&r).kinetic_energy, 0, 1e-5 * start);
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_twisted_four_turns_stays_clean),
        cmocka_unit_test(damped_cards_settle_without_gaining_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
