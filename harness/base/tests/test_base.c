// The shared vector, rotation and generator, against values that are known without them.
#include "base/random.h"
#include "base/rotation.h"
#include "tests/asserts.h"

static const vec3 X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1}, ORIGIN = {0, 0, 0};

static void products_are_right_handed(void **state) {
    (void)state;
    assert_near(distance(cross((vec3){1, 2, 3}, (vec3){4, 5, 7}), (vec3){-1, 5, -3}), 0, 0);
    assert_near(volume_of(ORIGIN, X, Y, Z), 1 / 6.0, 0);
    assert_near(solid_angle(scale(2, X), scale(3, Y), Z), M_PI / 2, 1e-15);
    assert_near(solid_angle(Y, X, Z), -M_PI / 2, 1e-15);
    assert_near(distance(unit((vec3){0, 3, 4}), (vec3){0, 0.6, 0.8}), 0, 0);
    assert_near(length(unit(ORIGIN)), 0, 0);
}

static void a_third_of_a_turn_about_the_diagonal_cycles_the_axes(void **state) {
    (void)state;
    const dat_rotation third = dat_rotation_of(scale(2 * M_PI / 3, unit((vec3){1, 1, 1})));
    assert_near(distance(dat_rotate(third, (vec3){1, 2, 3}), (vec3){3, 1, 2}), 0, 1e-14);
    assert_near(distance(dat_rotate_about_z(-M_PI / 2, add(Y, Z)), add(X, Z)), 0, 1e-15);
    assert_near(distance(dat_rotate_about_z(M_PI, X), scale(-1, X)), 0, 1e-15);
}

static void no_turn_keeps_every_bit(void **state) {
    (void)state;
    const vec3 before = {-0.0, 0.1, 3}, after = dat_rotate(dat_rotation_of(ORIGIN), before);
    assert_memory_equal(&before, &after, sizeof before);
}

static void the_bits_are_splitmix64s(void **state) {
    (void)state;
    dat_random random = {0};
    assert_int_equal(dat_random_bits(&random), 0xe220a8397b1dcdaf);
    assert_int_equal(dat_random_bits(&random), 0x6e789e6aa1b965f4);
}

static void draws_fill_their_ranges_evenly(void **state) {
    (void)state;
    enum { DRAWS = 30000 };
    dat_random random = {1};
    double shares[3] = {0}, mean = 0, variance = 0;
    vec3 drift = {0};
    for (int i = 0; i < DRAWS; i++) {
        const int integer = dat_random_integer(&random, -1, 1);
        assert_in_range(integer + 1, 0, 2);
        shares[integer + 1] += 1.0 / DRAWS;
        const double real = dat_random_between(&random, 2, 4);
        assert_near(real, 3, 1);
        mean += real / DRAWS;
        variance += pow(dat_random_normal(&random), 2) / DRAWS;
        const vec3 vector = dat_random_vector(&random, 2);
        assert_near(length(vector), 2, 1e-14);
        drift = advance(drift, 1.0 / DRAWS, vector);
    }
    // About five standard errors each.
    for (int i = 0; i < 3; i++) assert_near(shares[i], 1 / 3.0, 0.014);
    assert_near(mean, 3, 0.017);
    assert_near(variance, 1, 0.04);
    assert_near(length(drift), 0, 0.04);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_are_right_handed),
        cmocka_unit_test(a_third_of_a_turn_about_the_diagonal_cycles_the_axes),
        cmocka_unit_test(no_turn_keeps_every_bit),
        cmocka_unit_test(the_bits_are_splitmix64s),
        cmocka_unit_test(draws_fill_their_ranges_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
