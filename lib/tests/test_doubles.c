// The functions in double that the converged solver is built from, against libm and against their definitions.
#include "geometry/exact_offset.h"
#include "math/eigen.h"
#include "math/pack_angles.h"
#include "reference.h"

#define TRIALS 20000

static double magnitude(rig_random *random, double least_power, double most_power) {
    return pow(10, rig_uniform(random, least_power, most_power));
}

static void the_arctangent_is_libms(void **state) {
    (void)state;
    rig_random random = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        // Half are near a multiple of a sixteenth of a half turn, where the branches meet.
        double angle =
            trial % 2 ? rig_uniform(&random, -M_PI, M_PI)
                      : (trial / 2 % 31 - 15) * M_PI / 16 + rig_uniform(&random, -1, 1) * magnitude(&random, -30, -1);
        double size = magnitude(&random, -100, 100), x = size * cos(angle), y = size * sin(angle);
        assert_near(datan2(y, x), atan2(y, x), 4 * DBL_EPSILON * fabs(angle));
        assert_true(pat(patan2(psplat(y), psplat(x)), trial % DAT_PACK) == datan2(y, x));
    }
    assert_true(datan2(0, 0) == 0 && datan2(0, 1) == 0 && datan2(0, -1) == M_PI && datan2(-1, 0) == -M_PI / 2);
}

static void the_logarithm_and_the_cube_root_are_libms(void **state) {
    (void)state;
    rig_random random = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        double a =
            trial % 2 ? magnitude(&random, -100, 100) : 1 + rig_uniform(&random, -0.9, 1) * magnitude(&random, -16, 0);
        assert_near(dlog(a), log(a), 4 * DBL_EPSILON * fabs(log(a)));
        assert_near(cube_root(a), cbrt(a), 4 * DBL_EPSILON * cbrt(a));
    }
    assert_true(dlog(1) == 0 && cube_root(1) == 1);
}

// Often equal, or nearly.
static double next_value(rig_random *random, double last, double size) {
    double kind = rig_uniform(random, 0, 1), value = size * rig_uniform(random, -1, 1);
    return kind < 0.2 ? last : kind < 0.5 ? last + value * magnitude(random, -17, 0) : value;
}

static void two_by_two_eigenvectors_rebuild_their_matrix(void **state) {
    (void)state;
    rig_random random = 3;
    for (int trial = 0; trial < TRIALS; trial++) {
        double size = magnitude(&random, -30, 30), xx = next_value(&random, 0, size);
        double yy = next_value(&random, xx, size), xy = next_value(&random, 0, size), error = 8 * DBL_EPSILON * size;
        dat_eigen2 e = eigen2_of(xx, yy, xy);
        assert_near(e.cosine * e.cosine + e.sine * e.sine, 1, 4 * DBL_EPSILON);
        assert_near(e.first * e.cosine * e.cosine + e.second * e.sine * e.sine, xx, error);
        assert_near(e.first * e.sine * e.sine + e.second * e.cosine * e.cosine, yy, error);
        assert_near((e.second - e.first) * e.cosine * e.sine, xy, error);
    }
}

static dmat matrix_of(const double values[3], const dvec vectors[3]) {
    dmat m = dmat_isotropic(0);
    for (int k = 0; k < 3; k++) m = dmat_add_outer(m, vectors[k], dvec_scale(vectors[k], values[k]));
    return m;
}

static void three_by_three_eigenvectors_rebuild_their_matrix(void **state) {
    (void)state;
    rig_random random = 4;
    for (int trial = 0; trial < TRIALS; trial++) {
        double size = magnitude(&random, -30, 30), values[3];
        for (int k = 0; k < 3; k++) values[k] = next_value(&random, k ? values[k - 1] : 0, size);
        rig_frame frame = rig_turned(rig_at(0, 0, 0), rig_direction(&random), 3 * next_value(&random, 0, 1));
        dmat m = matrix_of(values, frame.axes);
        dat_eigen3 e = eigen3_of(m);
        dmat error = dmat_add_scaled(matrix_of(e.values, e.vectors), m, -1);
        double off = fabs(m.rows[0].y) + fabs(m.rows[1].z) + fabs(m.rows[2].x);
        for (int k = 0; k < 3; k++) {
            assert_near(dvec_length(error.rows[k]), 0, 1e-12 * off + 64 * DBL_EPSILON * size);
            dvec third = dvec_cross(e.vectors[(k + 1) % 3], e.vectors[(k + 2) % 3]);
            assert_near(dvec_length(dvec_sub(third, e.vectors[k])), 0, 32 * DBL_EPSILON);
        }
    }
}

// An offset is the shortest if it is as long as the distance, and the sides are that far apart along it.
static void assert_offset_is_shortest(dat_pair_kind kind, const dvec to[4], double distance, double error) {
    dvec offset = exact_offset(kind, to);
    assert_near(dvec_length(offset), distance, error);
    int first_of_b = kind == DAT_PAIR_EDGE_EDGE ? 2 : 1;
    for (int a = 0; a < first_of_b; a++)
        for (int b = first_of_b; b < 4; b++)
            assert_between(dvec_dot(offset, dvec_sub(to[a], to[b])), distance * distance - error, INFINITY);
}

static void the_exact_offset_is_the_shortest(void **state) {
    (void)state;
    rig_random random = 5;
    for (int trial = 0; trial < TRIALS / 2; trial++) {
        dat_pair_kind kind = trial % 2 ? DAT_PAIR_EDGE_EDGE : DAT_PAIR_VERTEX_TRIANGLE;
        float xyz[12];
        // On a lattice, sides are often parallel, in line, or nearest just where two cases meet.
        for (int i = 0; i < 12; i++)
            xyz[i] = (float)(trial % 4 < 2 ? rig_uniform(&random, -1, 1) : floor(rig_uniform(&random, 0, 3)));
        dvec to[4];
        for (int k = 0; k < 4; k++) to[k] = dvec_between(xyz, 0, k);
        assert_offset_is_shortest(kind, to, reference_distance(kind, xyz, (int32_t[]){0, 1, 2, 3}), 1e-12);
    }
}

// The cross product of such edges is all rounding.
static void edges_in_line_or_side_by_side_have_their_offset_however_they_are_turned(void **state) {
    (void)state;
    rig_random random = 6;
    for (int trial = 0; trial < TRIALS; trial++) {
        rig_frame frame = rig_turned(rig_at(0, 0, 0), rig_direction(&random), rig_uniform(&random, 0, M_PI));
        double aside = trial % 2 ? 0 : magnitude(&random, -6, 0), length = rig_uniform(&random, 0.3, 2);
        double from = rig_uniform(&random, aside > 0 ? 0 : 1.01, 2);
        double tilt = trial % 4 < 2 ? 0 : magnitude(&random, -17, -4);
        // The second edge tilts about its middle, across the gap.
        dvec to[4] = {dvec_zero(), frame.axes[0], rig_direction_in(&frame, from, aside, -tilt * (from < 1)),
                      rig_direction_in(&frame, from + length, aside, tilt)};
        double crossing = from + length / 2, distance = hypot(aside, fmax(from - 1, 0));
        if (from < 1 && crossing > 1) distance = hypot(aside, 2 * tilt * (crossing - 1) / length);
        assert_near(dvec_length(exact_offset(DAT_PAIR_EDGE_EDGE, to)), distance, 1e-8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_arctangent_is_libms),
        cmocka_unit_test(the_logarithm_and_the_cube_root_are_libms),
        cmocka_unit_test(two_by_two_eigenvectors_rebuild_their_matrix),
        cmocka_unit_test(three_by_three_eigenvectors_rebuild_their_matrix),
        cmocka_unit_test(the_exact_offset_is_the_shortest),
        cmocka_unit_test(edges_in_line_or_side_by_side_have_their_offset_however_they_are_turned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
