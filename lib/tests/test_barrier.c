// The converged solver's laws of contact and friction: each derivative against finite differences of the one before.
#include "forces/contact/barrier.h"
#include "rig.h"

#define TRIALS 2000

// The laws take packs. These are for one place.
static double energy_at(dat_barrier b, double gap) { return pat(barrier_energy(pbarrier_splat(b), psplat(gap)), 0); }
static double push_at(dat_barrier b, double gap) { return pat(barrier_push(pbarrier_splat(b), psplat(gap)), 1); }
static double secant_at(dat_barrier b, double gap, double expected) {
    return pat(barrier_secant(pbarrier_splat(b), psplat(gap), psplat(expected)), 2);
}
static double rubbing_at(dvec slip, double stick) { return pat(friction_energy(pvec_splat(slip), psplat(stick)), 3); }
static dvec grip_at(dvec slip, double stick) { return pvec_at(friction_grip(pvec_splat(slip), psplat(stick)), 0); }
static dmat slope_at(dvec normal, dvec slip, double stick, dvec expected) {
    pmat slope = friction_slope(pvec_splat(normal), pvec_splat(slip), psplat(stick), pvec_splat(expected));
    return dmat_make(pvec_at(slope.rows[0], 1), pvec_at(slope.rows[1], 1), pvec_at(slope.rows[2], 1));
}

static dat_barrier any_barrier(rig_random *random) {
    return (dat_barrier){.radius = pow(10, rig_uniform(random, -6, 1)),
                         .stiffness = pow(10, rig_uniform(random, -3, 12))};
}

static double any_gap(rig_random *random, dat_barrier barrier) {
    return barrier.radius * pow(10, rig_uniform(random, -4, -0.001));
}

static void the_barrier_begins_as_a_spring_and_has_no_end(void **state) {
    (void)state;
    rig_random random = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        dat_barrier b = any_barrier(&random);
        double depth = 1e-7 * b.radius;
        assert_true(energy_at(b, b.radius) == 0 && push_at(b, b.radius) == 0);
        assert_near(push_at(b, b.radius - depth) / (b.stiffness * depth), 1, 1e-6);
        assert_near(energy_at(b, b.radius - depth) / (b.stiffness * depth * depth / 2), 1, 1e-6);
        assert_between(energy_at(b, depth) / (b.stiffness * b.radius * b.radius), 1e12, DBL_MAX);
    }
}

static void the_push_is_the_energys_slope_and_the_secant_leads_to_the_expected_push(void **state) {
    (void)state;
    rig_random random = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        dat_barrier b = any_barrier(&random);
        double gap = any_gap(&random, b), step = 1e-6 * gap, push = push_at(b, gap);
        assert_near((energy_at(b, gap - step) - energy_at(b, gap + step)) / (2 * step) / push, 1, 1e-7);
        double tangent = (push_at(b, gap - step) - push_at(b, gap + step)) / (2 * step);
        assert_near(secant_at(b, gap, push) / tangent, 1, 1e-7);
        double end = trial % 10 ? any_gap(&random, b) : b.radius, expected = push_at(b, end);
        assert_near(push + secant_at(b, gap, expected) * (gap - end), expected, 1e-12 * (push + expected));
    }
}

typedef struct {
    dvec normal, slip;
    double stick;
} slipping;

static dvec any_tangent(rig_random *random, dvec normal) {
    dvec tangent = dvec_cross(normal, rig_direction(random));
    return dvec_scale(tangent, 1 / dvec_length(tangent));
}

static slipping any_slip(rig_random *random) {
    slipping s = {.normal = rig_direction(random), .stick = pow(10, rig_uniform(random, -12, -3))};
    s.slip = dvec_scale(any_tangent(random, s.normal), s.stick * pow(10, rig_uniform(random, -2, 4)));
    return s;
}

static void the_grip_is_frictions_slope_and_never_more_than_coulombs(void **state) {
    (void)state;
    rig_random random = 3;
    for (int trial = 0; trial < TRIALS; trial++) {
        slipping s = any_slip(&random);
        bool at_the_limit = trial % 10 == 0; // Where a jump in the energy would show.
        if (at_the_limit) s.slip = dvec_scale(s.slip, s.stick / dvec_length(s.slip));
        double length = dvec_length(s.slip), step = 1e-6 * length;
        dvec way = any_tangent(&random, s.normal), grip = grip_at(s.slip, s.stick);
        dvec ahead = dvec_add_scaled(s.slip, way, step), behind = dvec_add_scaled(s.slip, way, -step);
        assert_near((rubbing_at(ahead, s.stick) - rubbing_at(behind, s.stick)) / (2 * step), dvec_dot(grip, way), 1e-6);
        assert_near(dvec_length(grip), fmin(length / s.stick, 1), 1e-14);
        if (at_the_limit) continue;
        dvec change = dvec_scale(dvec_sub(grip_at(ahead, s.stick), grip_at(behind, s.stick)), 0.5 / step);
        dmat slope = slope_at(s.normal, s.slip, s.stick, grip);
        assert_near(dvec_length(dvec_sub(dmat_times(slope, way), change)) * fmax(length, s.stick), 0, 1e-8);
    }
    assert_true(rubbing_at(dvec_zero(), 1) == 0 && dvec_length(grip_at(dvec_zero(), 1)) == 0);
}

static void frictions_stiffness_is_symmetric_tangential_and_never_negative_whatever_is_expected(void **state) {
    (void)state;
    rig_random random = 4;
    for (int trial = 0; trial < TRIALS; trial++) {
        slipping s = any_slip(&random);
        dvec expected = dvec_scale(any_tangent(&random, s.normal), fmin(rig_uniform(&random, 0, 2), 1));
        dmat slope = dmat_add_scaled(dmat_isotropic(0), slope_at(s.normal, s.slip, s.stick, expected),
                                     fmax(dvec_length(s.slip), s.stick));
        dvec a = any_tangent(&random, s.normal), b = dvec_cross(s.normal, a);
        double aa = dvec_dot(a, dmat_times(slope, a)), bb = dvec_dot(b, dmat_times(slope, b));
        double ab = dvec_dot(a, dmat_times(slope, b));
        assert_near(dvec_dot(b, dmat_times(slope, a)), ab, 1e-12);
        assert_near(dvec_length(dmat_times(slope, s.normal)), 0, 1e-12);
        assert_between((aa + bb) / 2 - hypot((aa - bb) / 2, ab), -1e-12, 1 + 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_barrier_begins_as_a_spring_and_has_no_end),
        cmocka_unit_test(the_push_is_the_energys_slope_and_the_secant_leads_to_the_expected_push),
        cmocka_unit_test(the_grip_is_frictions_slope_and_never_more_than_coulombs),
        cmocka_unit_test(frictions_stiffness_is_symmetric_tangential_and_never_negative_whatever_is_expected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
