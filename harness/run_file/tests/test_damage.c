// Damage to a run file's structure, which has few checksums. The offsets are those of the HDF5 file format.
#define _GNU_SOURCE
#include "run_file/tests/fixture.h"
#include "run_file/watchdog.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

// In a sample of three frames, writes `value` at `offset` bytes from each place that holds `mark`.
static void write_damaged(const void *mark, size_t mark_size, size_t offset, uint64_t value) {
    static char bytes[1 << 20];
    write_sample("run.h5", (float[]){2, 3, 4}, 3);
    FILE *file = fopen("run.h5", "r+b");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_non_null(memmem(bytes, size, mark, mark_size));
    for (char *at = bytes; (at = memmem(at, size - (size_t)(at - bytes), mark, mark_size)); at++)
        memcpy(at + offset, &value, sizeof value);
    assert_true(fseek(file, 0, SEEK_SET) == 0 && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

// The heap's first text is given a size that steps into its empty end, which reads as a gap of no length.
static void a_heap_that_never_ends_is_named(void **state) {
    (void)state;
    write_damaged("GCOL", 4, 24, 3000);
    const program_result result = RUN("dat-table", "run.h5", "time");
    assert_outcome(result, 2, "dat-table: run.h5: ");
    // A later HDF5 may find the fault itself.
    if (!strstr(result.output, "cannot read")) assert_outcome(result, 2, "the file is damaged: HDF5 is stuck in it");
}

static void rows_that_the_file_cannot_hold_are_not_made_up(void **state) {
    (void)state;
    write_damaged((uint64_t[]){2, UINT64_MAX}, 16, 0, 200000);
    // HDF5 2 gives the shape a checksum, and so finds the fault itself.
    assert_outcome(RUN("dat-table", "run.h5", "time"), 2,
                   H5_VERS_MAJOR >= 2 ? "cannot open /steps/time: incorrect metadata checksum"
                                      : "damaged: /steps/time claims to be larger than the file");
}

static void a_compressed_dataset_may_be_larger_than_its_file(void **state) {
    (void)state;
    static const double zeros[100000];
    const hsize_t rows = sizeof zeros / sizeof *zeros;
    hid_t file = H5Fcreate("other.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(1, &rows, NULL), storage = H5Pcreate(H5P_DATASET_CREATE);
    assert_true(H5Pset_chunk(storage, 1, &rows) >= 0 && H5Pset_fletcher32(storage) >= 0 &&
                H5Pset_deflate(storage, 1) >= 0);
    hid_t dataset = H5Dcreate2(file, "zeros", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, storage, H5P_DEFAULT);
    assert_true(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, zeros) >= 0);
    assert_true(H5Dclose(dataset) >= 0 && H5Pclose(storage) >= 0 && H5Sclose(space) >= 0 && H5Fclose(file) >= 0);
    assert_int_equal(dat_test_table("other.h5", "/zeros")->rows, rows);
}

// Which damage makes HDF5 crash depends on its version, so the signal stands in.
static int crash(int argc, char **argv) {
    (void)argc;
    dat_watchdog_start("run.h5");
    dat_watchdog_start("inner.h5");
    dat_watchdog_stop();
    if (strcmp(argv[1], "after") == 0) dat_watchdog_stop();
    return raise(SIGSEGV);
}

static void only_a_crash_during_a_read_is_laid_to_the_file(void **state) {
    (void)state;
    dat_test_start(crash, "crash during");
    dat_assert_exit(dat_test_wait(), 2, "run.h5: the file is damaged: HDF5 crashed on it");
    dat_test_start(crash, "crash after");
    assert_int_equal(dat_test_wait()->status, -SIGSEGV);
}

int main(void) {
    setrlimit(RLIMIT_CPU, &(struct rlimit){20, 20}); // A program that loops then fails its test.
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(a_heap_that_never_ends_is_named),
        DAT_TEST_IN_FOLDER(rows_that_the_file_cannot_hold_are_not_made_up),
        DAT_TEST_IN_FOLDER(a_compressed_dataset_may_be_larger_than_its_file),
        DAT_TEST_IN_FOLDER(only_a_crash_during_a_read_is_laid_to_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
