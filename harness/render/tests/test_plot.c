// Drives scripts/plot, which takes dat-table from DAT_BIN.
#include "run_file/tests/fixture.h"

#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void write_run(const char *path, const char *method, double size, int steps) {
    static const dat_run_column columns[] = {
        {"time", "s", 1, false},           {"residual", "N", 1, false},
        {"step_ms", "ms", 1, false},       {"pairs", "1", 1, true},
        {"kinetic_energy", "J", 1, false}, {"potential_energy", "J", 1, false},
        {"retention", "1", 1, false},      {"momentum", "`touch \"$MARK\"` m/s", 3, false},
        {"never", "m", 1, false},
    };
    dat_run_header header = sample_header();
    header.method = method;
    header.columns = columns;
    header.column_count = sizeof columns / sizeof *columns;
    dat_run_writer *writer = dat_run_writer_create(path, &header);
    for (int step = 1; step <= steps; step++) {
        const double x = size * step / steps;
        assert_true(dat_run_writer_add_row(writer, (double[]){step, x, x, 100 * x, x, x, x, x, 2 * x, 3 * x, NAN}));
    }
    assert_true(dat_run_writer_close(writer, "complete"));
}

static int count_pixels(const char *name, uint32_t colour) {
    static uint8_t pixels[1000 * 900][3];
    char path[64];
    snprintf(path, sizeof path, "the plots/%s.png", name);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    image.format = PNG_FORMAT_RGB;
    assert_true((size_t)image.width * image.height * 3 <= sizeof pixels);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    int count = 0;
    for (uint32_t i = 0; i < image.width * image.height; i++)
        count += abs(pixels[i][0] - (int)(colour >> 16)) < 60 && abs(pixels[i][2] - (int)(colour & 0xff)) < 60;
    return count;
}

static void each_run_is_a_line_and_its_text_stays_text(void **state) {
    (void)state;
    char folder[2048], mark[4096];
    assert_non_null(getcwd(folder, sizeof folder));
    snprintf(mark, sizeof mark, "%s/mark", folder);
    setenv("MARK", mark, 1);
    const char *odd_path = "-it's \"a\" `touch $MARK`_1.h5", *odd_method = "a_b \"`touch $MARK`\" 'c' @d";
    write_run("plain.h5", odd_method, 1, 20);
    write_run(odd_path, odd_method, 0.5, 20);
    assert_outcome(RUN(DAT_PLOT_SCRIPT, "the plots", "plain.h5", odd_path, "--also", "momentum"), 0, "");
    static const char *const names[] = {"residual", "step_time", "pairs", "energy", "retention", "momentum"};
    for (size_t n = 0; n < sizeof names / sizeof *names; n++)
        assert_true(count_pixels(names[n], 0x0072b2) > 500 && count_pixels(names[n], 0xd55e00) > 500);
    assert_int_equal(access(mark, F_OK), -1);
}

static void a_run_of_one_step_with_nothing_to_show_is_plotted(void **state) {
    (void)state;
    write_run("still.h5", "planar", 0, 1);
    assert_outcome(RUN(DAT_PLOT_SCRIPT, "the plots", "still.h5", "--also", "never"), 0, "");
    assert_true(count_pixels("never", 0x000000) > 500);
}

static void bad_input_is_named(void **state) {
    (void)state;
    write_run("empty.h5", "planar", 1, 0);
    write_sample("sample.h5", (float[]){2, 2}, 2);
    assert_outcome(RUN(DAT_PLOT_SCRIPT, "the plots"), 2, "see --help");
    assert_outcome(RUN(DAT_PLOT_SCRIPT, "the plots", "empty.h5"), 2, "empty.h5 has no steps");
    assert_outcome(RUN(DAT_PLOT_SCRIPT, "the plots", "absent.h5"), 2, "absent.h5: cannot open");
    assert_outcome(RUN(DAT_PLOT_SCRIPT, "the plots", "sample.h5"), 2, "/steps/residual is missing");
    assert_outcome(RUN(DAT_PLOT_SCRIPT, "the plots", "empty.h5", "--also"), 2, "--also needs");
}

int main(void) {
    setenv("DAT_BIN", DAT_BIN, 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_run_is_a_line_and_its_text_stays_text),
        cmocka_unit_test(a_run_of_one_step_with_nothing_to_show_is_plotted),
        cmocka_unit_test(bad_input_is_named),
    };
    return cmocka_run_group_tests(tests, dat_test_enter_folder, dat_test_leave_folder);
}
