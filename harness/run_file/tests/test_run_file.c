#include "run_file/reader.h"
#include "run_file/tests/fixture.h"

#include <fcntl.h>
#include <hdf5.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const float heights[] = {3, 2.5F, 2};

static void assert_attribute(dat_run_reader *reader, const char *name, const char *expected) {
    char *text = dat_run_reader_attribute(reader, name);
    assert_non_null(text);
    assert_string_equal(text, expected);
    free(text);
}

static void reads_back_what_was_written(void **state) {
    (void)state;
    write_sample("run.h5", heights, 3);
    dat_run_reader *reader = dat_run_reader_open("run.h5");
    assert_non_null(reader);
    assert_attribute(reader, "format", "1");
    assert_attribute(reader, "device", "a CPU");
    assert_attribute(reader, "status", "complete");

    const dat_run_geometry *run = dat_run_reader_geometry(reader);
    const dat_mesh *mesh = sample_header().mesh;
    assert_non_null(run);
    assert_int_equal(run->frame_count, 3);
    assert_int_equal(run->mesh.tet_count, 0);
    assert_int_equal(run->mesh.body_count, 3);
    assert_false(run->rounded);
    assert_memory_equal(run->mesh.triangles, mesh->triangles, 6 * sizeof(int32_t));
    assert_memory_equal(run->mesh.vertex_bodies, mesh->vertex_bodies, 6 * sizeof(int32_t));
    assert_memory_equal(run->mesh.bodies, mesh->bodies, 3 * sizeof(dat_body_info));
    for (int frame = 0; frame < 3; frame++) {
        float expected[SAMPLE_VERTICES][3], found[SAMPLE_VERTICES][3];
        sample_positions(heights[frame], expected);
        assert_true(dat_run_reader_frame(reader, frame, *found));
        assert_memory_equal(found, expected, sizeof found);
        assert_true(run->steps[frame] == frame && run->times[frame] == frame / 10.0);
    }
    dat_run_reader_close(reader);
}

static void keeps_tets_strains_and_every_type_of_body(void **state) {
    (void)state;
    dat_run_header header = sample_header();
    dat_mesh mesh = *header.mesh;
    const dat_body_info bodies[] = {{.type = DAT_BODY_SOLID}, {.type = DAT_BODY_SCRIPTED}, {.type = DAT_BODY_RIGID}};
    const int32_t tets[] = {0, 1, 2, 3, 5, 4, 3, 2};
    mesh.bodies = bodies, mesh.tets = tets, mesh.tet_count = 2;
    header.mesh = &mesh, header.plastic = true, header.remarks = "a stand-in";
    dat_run_writer *writer = dat_run_writer_create("solid.h5", &header);
    assert_true(dat_run_writer_add_strains(writer, (float[]){0.5F, 0.25F}));
    assert_true(dat_run_writer_add_frame(writer, 0, 0, (float[3 * SAMPLE_VERTICES]){0}));
    assert_true(dat_run_writer_close(writer, "complete"));

    dat_run_reader *reader = dat_run_reader_open("solid.h5");
    const dat_mesh *found = &dat_run_reader_geometry(reader)->mesh;
    assert_int_equal(found->tet_count, 2);
    assert_memory_equal(found->tets, tets, sizeof tets);
    assert_memory_equal(found->bodies, bodies, sizeof bodies);
    assert_attribute(reader, "remarks", "a stand-in");
    dat_run_reader_close(reader);
    assert_true(dat_test_last("solid.h5", "/frames/plastic_strain") == 0.25);
}

// Version 0.1.0 wrote what write_sample does, but for an enum of three types.
static void opens_a_file_of_the_first_release(void **state) {
    (void)state;
    write_sample("old.h5", heights, 3);
    hid_t file = H5Fopen("old.h5", H5F_ACC_RDWR, H5P_DEFAULT), type = H5Tenum_create(H5T_NATIVE_INT32);
    H5Tenum_insert(type, "cloth", &(int32_t){0});
    H5Tenum_insert(type, "static", &(int32_t){1});
    H5Tenum_insert(type, "plane", &(int32_t){2});
    H5Ldelete(file, "/bodies/type", H5P_DEFAULT);
    hid_t space = H5Screate_simple(1, (hsize_t[]){3}, NULL);
    hid_t types = H5Dcreate2(file, "/bodies/type", type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    assert_true(H5Dwrite(types, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, (int32_t[]){0, 1, 2}) >= 0);
    assert_true(H5Dclose(types) >= 0 && H5Sclose(space) >= 0 && H5Tclose(type) >= 0 && H5Fclose(file) >= 0);

    dat_run_reader *reader = dat_run_reader_open("old.h5");
    const dat_run_geometry *run = dat_run_reader_geometry(reader);
    assert_non_null(run);
    assert_true(run->frame_count == 3 && run->mesh.tet_count == 0);
    assert_true(run->mesh.bodies[0].type == DAT_BODY_CLOTH && run->mesh.bodies[1].type == DAT_BODY_STATIC &&
                run->mesh.bodies[2].type == DAT_BODY_PLANE);
    dat_run_reader_close(reader);
}

static void keeps_more_rows_than_its_buffer(void **state) {
    (void)state;
    const dat_run_header header = sample_header();
    dat_run_writer *writer = dat_run_writer_create("rows.h5", &header);
    for (int row = 0; row < 2500; row++) assert_true(dat_run_writer_add_row(writer, (double[]){0, 0, 0, 0, row}));
    assert_true(dat_run_writer_close(writer, "complete"));

    dat_run_reader *reader = dat_run_reader_open("rows.h5");
    dat_run_table table;
    assert_true(dat_run_reader_table(reader, "/steps/momentum", &table));
    assert_true(table.rows == 2500 && table.width == 3);
    assert_string_equal(table.units, "kg m/s");
    for (int row = 0; row < 2500; row++) assert_true(table.values[3 * row + 2] == row);
    dat_run_table_free(&table);
    dat_run_reader_close(reader);
}

static void a_series_is_read_whole_or_by_body(void **state) {
    (void)state;
    dat_run_header header = sample_header();
    header.body_names = (const char *[]){"2", "a/b:c", "a/b:c"};
    header.series = (dat_run_series[]){{"force", "N", "bodies", 3, 2}, {"angle", "rad", "joints", 3, 1}};
    header.series_count = 2, header.column_count = 0;
    dat_run_writer *writer = dat_run_writer_create("series.h5", &header);
    assert_true(dat_run_writer_add_row(writer, (double[]){1, 2, 3, 4, 5, 6, 7, 8, 9}));
    assert_true(dat_run_writer_close(writer, "complete"));
    assert_outcome(RUN("dat-table", "series.h5", "force", "angle"), 0,
                   "force_2_1 [N]\tangle_0 [rad]\tangle_1 [rad]\tangle_2 [rad]\n1\t2\t3\t4\t5\t6\t7\t8\t9\n");
    assert_outcome(RUN("dat-table", "series.h5", "force:1", "force:2", "angle:2"), 0, "\n3\t4\t1\t2\t9\n");
    assert_outcome(RUN("dat-table", "series.h5", "force:a/b:c"), 2, "bodies 1 and 2 are both named 'a/b:c'");
    assert_outcome(RUN("dat-table", "series.h5", "force:"), 2, "expected a body's name or a number from 0 to 2");
}

static void a_bookmark_leaves_out_a_long_series_and_still_restores_it(void **state) {
    (void)state;
    enum { BODIES = 1000, ROWS = 203 };
    static double row[3 * BODIES];
    dat_run_header header = sample_header();
    header.series = &(dat_run_series){"force", "N", "bodies", BODIES, 3};
    header.series_count = 1, header.column_count = 0;
    dat_run_writer *writer = dat_run_writer_create("long.h5", &header);
    assert_true(dat_run_writer_add_frame(writer, 0, 0, (float[3 * SAMPLE_VERTICES]){0}));
    for (int part = 0; part < 2; part++) {
        for (int i = 0; i < ROWS; i++) {
            row[3 * BODIES - 1] = part * ROWS + i;
            assert_true(dat_run_writer_add_row(writer, row));
        }
        dat_bytes bookmark;
        assert_true(dat_run_writer_bookmark(writer, &bookmark));
        assert_true(bookmark.size < ROWS * sizeof(float[3 * BODIES]) / 10);
        for (int i = 0; i < 7; i++) assert_true(dat_run_writer_add_row(writer, (double[3 * BODIES]){0}));
        assert_true(dat_run_writer_close(writer, "failed") && dat_bookmark_roll_back("long.h5", bookmark));
        writer = dat_run_writer_reopen("long.h5", &header, bookmark);
        assert_non_null(writer);
        free(bookmark.at);
    }
    assert_true(dat_run_writer_close(writer, "complete"));
    const dat_run_table *table = dat_test_table("long.h5", "/steps/force");
    assert_int_equal(table->rows, 2 * ROWS);
    for (int i = 0; i < 2 * ROWS; i++) assert_near(table->values[(i + 1) * 3 * BODIES - 1], i, 0);
}

static void a_study_holds_tables_and_no_mesh(void **state) {
    (void)state;
    dat_run_header header = sample_header();
    header.mesh = NULL;
    header.column_count = 0;
    dat_run_writer *writer = dat_run_writer_create("study.h5", &header);
    assert_non_null(writer);
    assert_true(dat_run_writer_add_table(writer, "/sweep/radius", "m", 2, 1, (double[]){0.5, 2}));
    assert_true(dat_run_writer_add_table(writer, "/sweep/planar/time", "ms", 2, 2, (double[]){1, 2, 3, 4}));
    assert_true(dat_run_writer_add_table(writer, "/sweep/empty", "1", 0, 3, NULL));
    assert_false(dat_run_writer_add_table(writer, "/sweep/radius", "m", 1, 1, (double[]){7}));
    assert_contains(dat_run_file_error(), "study.h5: cannot write /sweep/radius");
    assert_true(dat_run_writer_close(writer, "complete"));
    assert_outcome(RUN("dat-table", "study.h5", "/sweep/radius", "/sweep/planar/time"), 0,
                   "_1 [ms]\n0.5\t1\t2\n2\t3\t4\n");
    assert_outcome(RUN("dat-table", "study.h5", "--attribute", "status"), 0, "complete\n");
}

static int wait_for(pid_t child) {
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void a_killed_run_is_readable_up_to_its_last_frame(void **state) {
    (void)state;
    const pid_t child = fork();
    if (child == 0) {
        const dat_run_header header = sample_header();
        dat_run_writer *writer = dat_run_writer_create("killed.h5", &header);
        dat_run_writer_add_frame(writer, 0, 0, (float[3 * SAMPLE_VERTICES]){0});
        dat_run_writer_add_row(writer, (double[]){0.5, 12, 0, 0, 0});
        dat_run_writer_add_frame(writer, 1, 0.5, (float[3 * SAMPLE_VERTICES]){0});
        raise(SIGKILL);
    }
    assert_true(WIFSIGNALED(wait_for(child)));
    assert_outcome(RUN("dat-table", "killed.h5", "--attribute", "status"), 0, "running\n");
    assert_outcome(RUN("dat-table", "killed.h5", "time", "pairs"), 0, "0.5\t12\n");
    assert_true(dat_test_last("killed.h5", "/frames/time") == 0.5);
}

static void a_kill_loses_only_the_frames_that_wait(void **state) {
    (void)state;
    for (int closes = 0; closes < 2; closes++) {
        const pid_t child = fork();
        if (child == 0) {
            const dat_run_header header = sample_header();
            dat_run_writer *writer = dat_run_writer_create("waiting.h5", &header);
            dat_run_writer_set_patience(writer, 1e6);
            for (int step = 0; step < 1030; step++) // The first goes at once, and the rest when there are 1,024.
                dat_run_writer_add_frame(writer, step, step, (float[3 * SAMPLE_VERTICES]){(float)step});
            if (closes) dat_run_writer_close(writer, "complete");
            raise(SIGKILL);
        }
        assert_true(WIFSIGNALED(wait_for(child)));
        dat_run_reader *reader = dat_run_reader_open("waiting.h5");
        const int last = closes ? 1029 : 1024;
        float positions[3 * SAMPLE_VERTICES];
        assert_int_equal(dat_run_reader_geometry(reader)->frame_count, last + 1);
        assert_true(dat_run_reader_frame(reader, last, positions) && positions[0] == (float)last);
        dat_run_reader_close(reader);
    }
}

// A limit on file size fails writes as a full disk does. Returns the frames written, or 255 for a wrong ending.
static int run_out_of_room(rlim_t bytes, double patience) {
    enum { VERTICES = 5000, MOST_FRAMES = 200 };
    static const float positions[VERTICES][3];
    static const int32_t vertex_bodies[VERTICES];
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
    dat_run_header header = sample_header();
    dat_mesh mesh = *header.mesh;
    mesh.vertex_count = VERTICES, mesh.vertex_bodies = vertex_bodies, header.mesh = &mesh;
    dat_run_writer *writer = dat_run_writer_create("full.h5", &header);
    if (writer) dat_run_writer_set_patience(writer, patience);
    int frames = 0;
    while (writer && frames < MOST_FRAMES && dat_run_writer_add_row(writer, (double[5]){0}) &&
           dat_run_writer_add_frame(writer, frames, 0, *positions))
        frames++;
    const bool named = strstr(dat_run_file_error(), "full.h5: ") && strstr(dat_run_file_error(), "File too large");
    return named && dat_run_writer_close(writer, "failed") ? frames : 255;
}

static void a_full_disk_is_an_error_that_keeps_the_frames_so_far(void **state) {
    (void)state;
    int frames = 0, runs = 0;
    for (rlim_t bytes = 10; bytes < 8000000; bytes = bytes * 3 / 2) {
        const double patience = ++runs % 2 * 1e6;
        fflush(NULL);
        const pid_t child = fork();
        if (child == 0) exit(run_out_of_room(bytes, patience)); // exit, so that exit handlers run.
        const int status = wait_for(child);
        frames = WEXITSTATUS(status);
        assert_true(WIFEXITED(status) && frames != 255);
        assert_false(dat_test_exists("full.h5.starting"));
        if (frames == 0) continue;
        assert_string_equal(dat_test_attribute("full.h5", "status"), "failed");
        assert_int_equal(dat_test_last("full.h5", "/frames/step"), frames - 1);
    }
    assert_true(frames > 64); // Past the first split of the frames' index.
}

static void damage_chunk(const char *path, const char *name, hsize_t row, off_t byte) {
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT), dataset = H5Dopen2(file, name, H5P_DEFAULT);
    haddr_t address = 0;
    assert_true(H5Dget_chunk_info_by_coord(dataset, (hsize_t[]){row, 0, 0}, &(unsigned){0}, &address, &(hsize_t){0}) >=
                0);
    H5Dclose(dataset);
    H5Fclose(file);
    const int raw = open(path, O_WRONLY);
    assert_true(raw >= 0 && pwrite(raw, "\1", 1, (off_t)address + byte) == 1 && close(raw) == 0);
}

// As a kill in a frame's flushes leaves it: some lists are longer than others, and their last chunks half rewritten.
static void a_running_file_is_cut_to_its_last_whole_frame(void **state) {
    (void)state;
    const dat_run_header header = sample_header();
    dat_run_writer *writer = dat_run_writer_create("torn.h5", &header);
    for (int step = 0; step < 3; step++) {
        assert_true(step == 0 || dat_run_writer_add_row(writer, (double[5]){step}));
        assert_true(dat_run_writer_add_frame(writer, step, step, (float[3 * SAMPLE_VERTICES]){0}));
    }
    assert_true(dat_run_writer_close(writer, "running"));
    damage_chunk("torn.h5", "/frames/time", 0, 100);
    damage_chunk("torn.h5", "/steps/momentum", 0, 100);
    replace_dataset("torn.h5", "/frames/step", 1, (int[]){2}, (int[]){0, 1});
    dat_run_reader *reader = dat_run_reader_open("torn.h5");
    assert_int_equal(dat_run_reader_geometry(reader)->frame_count, 2);
    dat_run_reader_close(reader);
    assert_int_equal(dat_test_table("torn.h5", "/steps/momentum")->rows, 1);
}

static void a_missing_folder_is_named(void **state) {
    (void)state;
    const dat_run_header header = sample_header();
    assert_null(dat_run_writer_create("absent/run.h5", &header));
    assert_string_equal(dat_run_file_error(), "absent/run.h5: cannot create the file: No such file or directory");
}

static void without_bodies_all_is_cloth(void **state) {
    (void)state;
    write_sample("bare.h5", heights, 3);
    replace_dataset("bare.h5", "/bodies", -1, NULL, NULL);
    replace_dataset("bare.h5", "/mesh/tets", -1, NULL, NULL);
    dat_run_reader *reader = dat_run_reader_open("bare.h5");
    const dat_run_geometry *run = dat_run_reader_geometry(reader);
    assert_non_null(run);
    assert_int_equal(run->mesh.body_count, 2);
    assert_int_equal(run->mesh.bodies[1].type, DAT_BODY_CLOTH);
    dat_run_reader_close(reader);
}

static void bad_shapes_and_indices_are_named(void **state) {
    (void)state;
    static const struct {
        const char *dataset;
        int rank, size[3], values[36];
        const char *message;
    } cases[] = {
        {"/mesh", -1, {0}, {0}, "/mesh/triangles is missing"},
        {"/mesh/triangles", 2, {2, 3}, {0, 1, 2, 3, 4, 6}, "row 1 of /mesh/triangles holds 6, expected 0 to 5"},
        {"/mesh/triangles", 2, {1, 3}, {0, -1, 2}, "row 0 of /mesh/triangles holds -1"},
        {"/mesh/triangles", 2, {3, 2}, {0}, "/mesh/triangles does not have the shape [N, 3]"},
        {"/mesh/triangles", 2, {0, 3}, {0}, "/mesh/triangles is empty"},
        {"/mesh/tets", 2, {1, 4}, {0, 1, 2, 9}, "row 0 of /mesh/tets holds 9"},
        {"/mesh/body", 1, {5}, {0}, "/mesh/body has 5 rows, expected 6"},
        {"/mesh/body", 1, {6}, {0, 3}, "row 1 of /mesh/body holds 3, expected 0 to 2"},
        {"/bodies/type", 1, {3}, {0, 0, 99}, "row 2 of /bodies/type holds 99"},
        {"/bodies/normal", 2, {3, 3}, {0}, "body 2 is a plane that is not finite or has no normal"},
        {"/frames/positions", 3, {3, 6, 2}, {0}, "does not have the shape [frames, vertices, 3]"},
        {"/frames/positions", 3, {0, 6, 3}, {0}, "/frames/positions is empty"},
        {"/frames/time", 1, {2}, {0}, "/frames/time has 2 rows, expected 3"},
    };
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        write_sample("bad.h5", heights, 3);
        replace_dataset("bad.h5", cases[c].dataset, cases[c].rank, cases[c].size, cases[c].values);
        dat_run_reader *reader = dat_run_reader_open("bad.h5");
        assert_null(dat_run_reader_geometry(reader));
        assert_contains(dat_run_file_error(), cases[c].message);
        dat_run_reader_close(reader);
    }
}

static void a_newer_format_is_refused(void **state) {
    (void)state;
    write_sample("newer.h5", heights, 1);
    hid_t file = H5Fopen("newer.h5", H5F_ACC_RDWR, H5P_DEFAULT), format = H5Aopen(file, "format", H5P_DEFAULT);
    assert_true(H5Awrite(format, H5T_NATIVE_INT, &(int){2}) >= 0);
    H5Aclose(format);
    H5Fclose(file);
    assert_null(dat_run_reader_open("newer.h5"));
    assert_string_equal(dat_run_file_error(), "newer.h5: format is 2, and this version reads format 1");
}

static void a_damaged_frame_fails_its_checksum(void **state) {
    (void)state;
    write_sample("damaged.h5", heights, 3);
    damage_chunk("damaged.h5", "/frames/positions", 1, 0);
    damage_chunk("damaged.h5", "/steps/time", 0, 0);
    assert_outcome(RUN("dat-table", "damaged.h5", "time"), 2, "checksum");

    dat_run_reader *reader = dat_run_reader_open("damaged.h5");
    assert_non_null(dat_run_reader_geometry(reader));
    float positions[3 * SAMPLE_VERTICES];
    assert_true(dat_run_reader_frame(reader, 0, positions));
    assert_false(dat_run_reader_frame(reader, 1, positions));
    assert_contains(dat_run_file_error(), "checksum");
    dat_run_reader_close(reader);
}

static void dat_table_prints_columns(void **state) {
    (void)state;
    write_sample("run.h5", heights, 3);
    assert_string_equal(RUN("dat-table", "run.h5", "time", "pairs", "momentum").output,
                        "# time [s]\tpairs [1]\tmomentum_0 [kg m/s]\tmomentum_1 [kg m/s]\tmomentum_2 [kg m/s]\n"
                        "0.1\t7\t1\t-2\t0.33333333333333331\n"
                        "0.2\t14\t1\t-2\t0.33333333333333331\n");
    assert_outcome(RUN("dat-table", "run.h5", "/findings/drop"), 0, "# /findings/drop [m]\n0.5\n");
    assert_outcome(RUN("dat-table", "run.h5", "/bodies/type"), 0, "# /bodies/type\n0\n0\n2\n");
    assert_outcome(RUN("dat-table", "run.h5", "--attribute", "method"), 0, "planar\n");
    assert_outcome(RUN("dat-table", "--help"), 0, "usage: dat-table");
    assert_outcome(RUN("dat-table", "--version"), 0, "dat-table ");
}

static void dat_table_names_bad_input(void **state) {
    (void)state;
    write_sample("run.h5", heights, 3);
    assert_outcome(RUN("dat-table", "run.h5"), 2, "see --help");
    assert_outcome(RUN("dat-table", "run.h5", "--colour"), 2, "--colour");
    assert_outcome(RUN("dat-table", "absent.h5", "time"), 2, "absent.h5: cannot open it as HDF5: No such file");
    assert_int_equal(mkfifo("pipe.h5", 0600), 0);
    assert_outcome(RUN("dat-table", "pipe.h5", "time"), 2, "not a regular file");
    assert_outcome(RUN("dat-table", "run.h5", "speed"), 2, "run.h5: /steps/speed is missing\n");
    assert_outcome(RUN("dat-table", "run.h5", "--attribute", "mood"), 2, "the attribute mood is missing");
    assert_outcome(RUN("dat-table", "run.h5", "time", "/frames/time"), 2, "/frames/time has 3 rows but time has 2");
    assert_outcome(RUN("dat-table", "run.h5", "/frames/positions:6"), 2, "has no '6', expected a number from 0 to 5");
    assert_outcome(RUN("dat-table", "run.h5", "time:0"), 2, "/steps/time has no parts to choose '0' from");
    assert_outcome(RUN("dat-table", "run.h5", "/bodies/name"), 2, "does not hold numbers");
    assert_outcome(RUN("dat-table", "run.h5", "/mesh"), 2, "cannot open /mesh");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_back_what_was_written),
        cmocka_unit_test(keeps_tets_strains_and_every_type_of_body),
        cmocka_unit_test(opens_a_file_of_the_first_release),
        cmocka_unit_test(keeps_more_rows_than_its_buffer),
        cmocka_unit_test(a_series_is_read_whole_or_by_body),
        cmocka_unit_test(a_bookmark_leaves_out_a_long_series_and_still_restores_it),
        cmocka_unit_test(a_study_holds_tables_and_no_mesh),
        cmocka_unit_test(a_killed_run_is_readable_up_to_its_last_frame),
        cmocka_unit_test(a_kill_loses_only_the_frames_that_wait),
        cmocka_unit_test(a_full_disk_is_an_error_that_keeps_the_frames_so_far),
        cmocka_unit_test(a_running_file_is_cut_to_its_last_whole_frame),
        cmocka_unit_test(a_missing_folder_is_named),
        cmocka_unit_test(without_bodies_all_is_cloth),
        cmocka_unit_test(bad_shapes_and_indices_are_named),
        cmocka_unit_test(a_newer_format_is_refused),
        cmocka_unit_test(a_damaged_frame_fails_its_checksum),
        cmocka_unit_test(dat_table_prints_columns),
        cmocka_unit_test(dat_table_names_bad_input),
    };
    return cmocka_run_group_tests(tests, dat_test_enter_folder, dat_test_leave_folder);
}
