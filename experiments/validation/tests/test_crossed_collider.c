// A static mesh may cross itself, as one made of overlapping parts does.
#include "tests/support.h"

#include <stdio.h>

// Two boxes of 0.1 m, the second 0.04 m further along each axis.
static void write_boxes(const char *path) {
    static const int faces[6][4] = {{1, 3, 4, 2}, {5, 6, 8, 7}, {1, 2, 6, 5}, {3, 7, 8, 4}, {1, 5, 7, 3}, {2, 4, 8, 6}};
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (int box = 0; box < 2; box++) {
        for (int v = 0; v < 8; v++)
            fprintf(file, "v %g %g %g\n", 0.1 * (v & 1) + 0.04 * box, 0.1 * (v >> 1 & 1) + 0.04 * box,
                    0.1 * (v >> 2) + 0.04 * box);
        for (int f = 0; f < 6; f++)
            fprintf(file, "f %d %d %d %d\n", faces[f][0] + 8 * box, faces[f][1] + 8 * box, faces[f][2] + 8 * box,
                    faces[f][3] + 8 * box);
    }
    assert_int_equal(fclose(file), 0);
}

// It lies on the upper box, and hangs over the crease to the lower.
static void write_sheet(const char *path) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) fprintf(file, "v %g %g 0.145\n", 0.02 * i - 0.015, 0.02 * j - 0.015);
    for (int v = 1; v < 56; v++)
        if (v % 8) fprintf(file, "f %d %d %d %d\n", v, v + 8, v + 9, v + 1);
    assert_int_equal(fclose(file), 0);
}

static void cloth_rests_on_two_boxes_that_cross(void **state) {
    (void)state;
    write_boxes("boxes.obj");
    write_sheet("sheet.obj");
    dat_test_write(
        "scene.json",
        "{\"format\": 1, \"dt\": 0.02, \"steps\": 75, \"contact\": {\"friction\": 0.5}, \"bodies\": ["
        "{\"type\": \"static\", \"mesh\": \"boxes.obj\"},"
        "{\"type\": \"cloth\", \"mesh\": \"sheet.obj\", \"density\": 0.2, \"young\": 100, \"poisson\": 0.3}]}");
    dat_assert_exit(dat_test_run("dat-run scene.json --threads 1 --backend %s --out run.h5", dat_test_backend()), 0,
                    "complete");
    assert_near(dat_test_last("run.h5", "/steps/max_speed"), 0, 1e-3);
    // Its mean height, from its weight of 0.038 N, lies between the two tops.
    assert_near(dat_test_last("run.h5", "/steps/potential_energy") / (0.2 * 0.14 * 0.14 * 9.81), 0.125, 0.015);
}

int main(void) {
    const struct CMUnitTest tests[] = {DAT_TEST_IN_FOLDER(cloth_rests_on_two_boxes_that_cross)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
