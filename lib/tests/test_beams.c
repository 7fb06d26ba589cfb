// A hanging bar and a cantilever converge to theory as their meshes are refined.
#include "rig.h"

#include <float.h>

#define LENGTH 0.08
#define SIDE 0.02
#define DENSITY 1000
#define MU 2e5

// Stops the body whenever its kinetic energy peaks, until little is left.
static void settle(rig *r) {
    rig_start(r);
    double first_peak = 0, peak = 0;
    for (int step = 0; step * r->def.dt < 1; step += 2) {
        rig_step(r, 2);
        double energy = rig_stats(r).kinetic_energy;
        assert_between(energy, DBL_MIN, DBL_MAX);
        if (energy >= peak) {
            peak = energy;
            continue;
        }
        first_peak = fmax(first_peak, peak);
        if (peak < 1e-5 * first_peak) return;
        rig_place(r, r->x);
        peak = 0;
    }
    fail_msg("still moving after 1 s, which is several of its slowest periods");
}

// A square bar, held at one end. Returns how far its tip moved from the section that is `from` of the way along.
static dvec tip_move(int32_t across, float lambda, dvec gravity, double from) {
    rig r = rig_make();
    // Steps so short that the sweeps converge: what they leave of the prediction acts as extra weight.
    r.def.dt = (lambda > 0 ? 3e-4 : 5e-4) / across, r.def.iterations = 5,
    r.def.contact_radius = r.def.query_radius = 3e-4f;
    rig_put(r.def.gravity, 0, gravity);
    rig_use_solid(&r, DENSITY, MU, lambda);
    rig_add_block(&r, 4 * across, across, across, dvec_make(LENGTH, SIDE, SIDE), rig_at(0, 0, 0));
    int32_t face = (across + 1) * (across + 1), marks[2] = {(int32_t)(from * 4 * across) * face, r.vertex_count - face};
    rig_pin(&r, rig_still_pins(0), 0, face);
    settle(&r);
    dvec moves[2];
    for (int k = 0; k < 2; k++)
        moves[k] = dvec_sub(rig_mean(r.x, marks[k], face), rig_mean(dat_scene_positions(r.scene), marks[k], face));
    rig_free(&r);
    return dvec_sub(moves[1], moves[0]);
}

// Its free half, which the clamp does not disturb, stretches by rho g l^2 / (2 E).
static void a_hanging_bar_stretches_by_youngs_modulus(void **state) {
    (void)state;
    const double lambda = 3e5, young = MU * (3 * lambda + 2 * MU) / (lambda + MU);
    double theory = DENSITY * 20 * LENGTH * LENGTH / (8 * young), errors[3];
    for (int i = 0; i < 3; i++) errors[i] = fabs(tip_move(1 << i, lambda, dvec_make(20, 0, 0), 0.5).x / theory - 1);
    print_message("errors: %.4f, %.4f, %.4f\n", errors[0], errors[1], errors[2]);
    assert_between(errors[1], 0, errors[0]);
    assert_true(errors[2] < errors[0]);
    assert_between(errors[2], 0, 0.015);
}

// Timoshenko: 3 rho g L^4 / (2 E h^2) from bending, and 3 rho g L^2 / (5 mu) from shear. With lambda 0, E is 2 mu.
static void a_cantilever_sags_as_a_timoshenko_beam(void **state) {
    (void)state;
    double theory = DENSITY * LENGTH * LENGTH / MU * (0.75 * pow(LENGTH / SIDE, 2) + 0.6), sags[3];
    for (int i = 0; i < 3; i++) sags[i] = -tip_move(2 + 2 * i, 0, dvec_make(0, 0, -1), 0).z / theory;
    print_message("sags over theory: %.4f, %.4f, %.4f\n", sags[0], sags[1], sags[2]);
    // The error falls with the square of the cell size.
    assert_between((1 - sags[0]) / (1 - sags[1]), 2.5, 4.5);
    assert_between((1 - sags[1]) / (1 - sags[2]), 1.7, 2.5);
    assert_between(sags[2], 0.91, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hanging_bar_stretches_by_youngs_modulus),
        cmocka_unit_test(a_cantilever_sags_as_a_timoshenko_beam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
