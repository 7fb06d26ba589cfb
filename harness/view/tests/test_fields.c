#include "base/random.h"
#include "view/playback.h"
#include "view/stretch.h"
#include "view/tests/mixed_sample.h"

#include <math.h>

static const int32_t corners[] = {0, 1, 2, 3};

static float draw(dat_random *random) { return (float)dat_random_within(random, 1); }

// The most that any of many directions in the element changes its length.
static double strain_by_search(int corner_count, const float *rest, const float *now, dat_random *random) {
    double most = 0, best[3] = {0};
    for (int trial = 0; trial < 4000; trial++) {
        const double reach = trial < 2000 ? 0 : 5 * pow(1.003, trial - 2000); // Later trials stay near the best.
        double weights[3], before = 0, after = 0, norm = 0;
        for (int e = 0; e < 3; e++) weights[e] = e < corner_count - 1 ? reach * best[e] + draw(random) : 0;
        for (int i = 0; i < 3; i++) {
            double a = 0, b = 0;
            for (int e = 0; e < 3; e++) {
                a += weights[e] * (rest[3 * (e + 1) + i] - rest[i]);
                b += weights[e] * (now[3 * (e + 1) + i] - now[i]);
            }
            before += a * a, after += b * b, norm += weights[i] * weights[i];
        }
        const double strain = fabs(sqrt(after / before) - 1);
        assert_true(isfinite(strain));
        if (strain <= most) continue;
        most = strain;
        for (int e = 0; e < 3; e++) best[e] = weights[e] / sqrt(norm);
    }
    return most;
}

static void strain_is_the_largest_change_of_length(void **state) {
    (void)state;
    dat_random random = {8};
    for (int trial = 0; trial < 60; trial++) {
        float rest[12] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, now[12];
        for (int i = 0; i < 12; i++) rest[i] += 0.2F * draw(&random);
        for (int i = 0; i < 12; i++) now[i] = 5 + rest[i / 3 * 3 + (i + 1) % 3] + 0.25F * draw(&random); // Turned too.
        double size;
        const int corner_count = 3 + trial % 2;
        assert_near(dat_element_strain(corners, corner_count, rest, now, &size),
                    strain_by_search(corner_count, rest, now, &random), 1e-3);
    }
}

static void degenerate_elements_have_a_strain(void **state) {
    (void)state;
    const float whole[12] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, line[12] = {0, 0, 0, 1, 0, 0, 1, 0, 0};
    double size;
    for (int corner_count = 3; corner_count <= 4; corner_count++) {
        assert_true(dat_element_strain(corners, corner_count, whole, whole, &size) == 0 && size == 1);
        assert_true(dat_element_strain(corners, corner_count, line, whole, &size) == 0 && size == 0);
        assert_true(fabs(dat_element_strain(corners, corner_count, whole, line, &size) - 1) < 1e-3);
    }
}

static void expect_field(dat_playback *playback, int32_t frame, dat_field field, int vertex, double expected) {
    const float *values = dat_playback_field(playback, frame, field);
    assert_non_null(values);
    assert_near(values[vertex], expected, 1e-6);
}

static void each_kind_of_body_has_its_fields(void **state) {
    (void)state;
    write_mixed_sample("run.h5");
    dat_playback *playback = dat_playback_open("run.h5");
    assert_string_equal(dat_playback_body_name(playback, 2), "block");
    for (int32_t frame = 0; frame < MIXED_FRAMES; frame++) {
        expect_field(playback, frame, DAT_FIELD_SPEED, 1, 0.2);
        expect_field(playback, frame, DAT_FIELD_SPEED, BLOCK_START, 2 + 2 * frame);
        expect_field(playback, frame, DAT_FIELD_STRAIN, 0, frame / 10.0);
        expect_field(playback, frame, DAT_FIELD_PLASTIC_STRAIN, 0, 0);
        for (dat_field field = 0; field < DAT_FIELD_COUNT; field++) expect_field(playback, frame, field, 4, 0);
        for (int v = BLOCK_START; v < MIXED_VERTICES; v++) {
            expect_field(playback, frame, DAT_FIELD_STRAIN, v, frame / 5.0);
            expect_field(playback, frame, DAT_FIELD_PLASTIC_STRAIN, v, frame / 4.0);
        }
    }
    dat_playback_close(playback);
}

static void a_stored_rest_shape_goes_before_the_first_frame(void **state) {
    (void)state;
    write_sample("run.h5", (float[]){2}, 1);
    const int rest[] = {0, 0, 1, 4, 0, 1, 0, 1, 1, 0, 0, 2, 1, 0, 2, 0, 1, 2};
    replace_dataset("run.h5", "/mesh/rest", 2, (int[]){SAMPLE_VERTICES, 3}, rest);
    dat_playback *playback = dat_playback_open("run.h5");
    assert_false(dat_playback_has(playback, DAT_FIELD_PLASTIC_STRAIN));
    expect_field(playback, 0, DAT_FIELD_STRAIN, 0, 0.75);
    expect_field(playback, 0, DAT_FIELD_STRAIN, 3, 0);
    expect_field(playback, 0, DAT_FIELD_SPEED, 0, 0);
    dat_playback_close(playback);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strain_is_the_largest_change_of_length),
        cmocka_unit_test(degenerate_elements_have_a_strain),
        cmocka_unit_test(each_kind_of_body_has_its_fields),
        cmocka_unit_test(a_stored_rest_shape_goes_before_the_first_frame),
    };
    return cmocka_run_group_tests(tests, dat_test_enter_folder, dat_test_leave_folder);
}
