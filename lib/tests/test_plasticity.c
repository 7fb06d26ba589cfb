// J2 plasticity against theory.
#include "rig.h"

#include <float.h>

#define MU 1e6
#define LAMBDA 1.5e6
#define YOUNG (MU * (3 * LAMBDA + 2 * MU) / (LAMBDA + MU))
#define YIELD 1e4
#define LENGTH 0.2
#define SIDE 0.02

// A bar whose ends are held apart by a strain of `strain` after 0.5 s, and let go at 0.6 s.
static rig pulled_bar(double strain, double hardening) {
    rig r = rig_make();
    r.def.gravity[2] = 0, r.def.iterations = 20;
    rig_use_solid(&r, 1000, MU, LAMBDA);
    r.body.yield_stress = YIELD, r.body.hardening = (float)hardening, r.body.damping = 2e-4f;
    rig_add_block(&r, 10, 2, 2, dvec_make(LENGTH, SIDE, SIDE), rig_at(0, 0, 0));
    for (int end = 0; end < 2; end++) {
        dat_pin_def pins = rig_still_pins(0);
        pins.velocity[0] = (end ? 1 : -1) * strain * LENGTH, pins.stop_time = 0.5, pins.release_time = 0.6;
        rig_pin(&r, pins, end ? 90 : 0, 9);
    }
    rig_start(&r);
    return r;
}

static double stress_of(rig *r) {
    assert_ok(dat_world_get_forces(r->world, r->scratch));
    return 9 * rig_mean(r->scratch, 0, 9).x / (SIDE * SIDE);
}

// Of the middle six cells, which the clamps do not disturb.
static double strain_of(const rig *r) {
    return log((rig_mean(r->x, 72, 9).x - rig_mean(r->x, 18, 9).x) / (0.6 * LENGTH));
}

static void below_its_yield_stress_a_bar_is_elastic(void **state) {
    (void)state;
    skip_if_sanitized();
    rig r = pulled_bar(0.85 * YIELD / YOUNG, 0);
    rig_step(&r, 355);
    assert_near(stress_of(&r), YOUNG * strain_of(&r), 0.02 * YIELD);
    assert_between(stress_of(&r), 0.8 * YIELD, 0.95 * YIELD);
    rig_step(&r, 300);
    assert_near(strain_of(&r), 0, 0.02 * YIELD / YOUNG);
    rig_free(&r);
}

static void a_bar_yields_hardens_and_keeps_its_plastic_strain(void **state) {
    (void)state;
    skip_if_sanitized();
    for (int sign = -1; sign < 2; sign += 2) {
        for (int hardens = sign < 0; hardens < 2; hardens++) {
            double hardening = hardens * 0.2 * YOUNG;
            rig r = pulled_bar(sign * 0.015, hardening);
            rig_step(&r, 355);
            double plastic = (fabs(strain_of(&r)) - YIELD / YOUNG) / (1 + hardening / YOUNG);
            double stress = YIELD + hardening * plastic;
            assert_between(plastic, 0.008, 0.016);
            assert_near(sign * stress_of(&r), stress, 0.03 * stress);
            rig_step(&r, 300);
            assert_near(sign * strain_of(&r), plastic, 0.03 * plastic);

            float strains[240];
            double middle = 0;
            assert_ok(dat_world_get_plastic_strains(r.world, strains));
            for (int t = 48; t < 192; t++) middle += strains[t] / 144;
            assert_near(middle, plastic, 0.04 * plastic);
            dat_body_stats bar = rig_body_stats(&r, 0);
            assert_near(bar.volume, LENGTH * SIDE * SIDE, 1e-3 * bar.volume);
            assert_near(bar.plastic_work, (YIELD + stress) / 2 * bar.mean_plastic_strain * bar.volume,
                        0.02 * bar.plastic_work);
            rig_free(&r);
        }
    }
}

static void a_solid_crushed_to_a_foil_stays_finite(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.rest_exclusion = 0.003f, r.roughness = 3e-4;
    rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
    rig_use_solid(&r, 1000, 1e5f, 1e5f);
    r.body.yield_stress = 1e3f;
    rig_add_block(&r, 2, 2, 2, dvec_make(0.02, 0.02, 0.02), rig_at(0, 0, 0.013));
    r.body.type = DAT_BODY_SCRIPTED, r.body.velocity[2] = -0.3f, r.roughness = 0;
    rig_add_sheet(&r, 2, 2, 1, rig_at(0.1, 0, 0.027));
    rig_start(&r);
    rig_step(&r, 150);
    assert_between(rig_body_stats(&r, 1).elastic_energy, DBL_MIN, DBL_MAX);
    assert_between(rig_body_stats(&r, 1).most_plastic_strain, 2, 1e3);
    assert_true(rig_is_clean(&r));
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(below_its_yield_stress_a_bar_is_elastic),
        cmocka_unit_test(a_bar_yields_hardens_and_keeps_its_plastic_strain),
        cmocka_unit_test(a_solid_crushed_to_a_foil_stays_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
