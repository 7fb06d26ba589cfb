// Checkpoints, --resume and --force, through dat-run.
#include "base/random.h"
#include "run/tests/same_run.h"
#include "run_file/dataset.h"
#include "tests/scenes.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

// One square swings on two pins and strikes another, which slides on the ground.
#define SWING(height)                                                                                         \
    "{'format': 1, 'dt': 0.002, 'steps': 200, 'save_every': 3, 'bodies': ["                                   \
    "{'type': 'plane', 'point': [0, 0, -0.004], 'normal': [0, 0, 1]}, {" CLOTH ", 'velocity': [0.2, 0, 0]}, " \
    "{" CLOTH ", 'translate': [0.01, 0.02, " height "], 'pinned': [0, 1]}]}"

static pid_t start(const char *flags) {
    char command[256];
    snprintf(command, sizeof command, "dat-run scene.json --out run.h5 --threads 1 --backend %s %s", dat_test_backend(),
             flags);
    return dat_test_start(NULL, command);
}

static off_t size_of(const char *path) {
    struct stat about;
    assert_int_equal(stat(path, &about), 0);
    return about.st_size;
}

// Files may not grow past `bytes`, as on a full disk.
static const dat_test_result *run_within(rlim_t bytes, const char *flags) {
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, before.rlim_max}), 0);
    start(flags);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    return dat_test_wait();
}

// Gives the run more and more room, until it gets as far as a checkpoint. Returns that checkpoint's step.
static int stop_for_lack_of_room(const char *flags) {
    for (rlim_t bytes = 1 << 20;; bytes += 1 << 15) {
        unlink("run.h5");
        const dat_test_result *result = run_within(bytes, flags);
        dat_assert_exit(result, 3, "run.h5: ");
        static const char NOTE[] = "--resume goes on after step ";
        if (strstr(result->err, NOTE)) return (int)strtol(strstr(result->err, NOTE) + strlen(NOTE), NULL, 10);
    }
}

static void a_full_disk_leaves_a_whole_file_that_resumes(void **state) {
    (void)state;
    write_scene(SWING("0.02"));
    dat_assert_exit(run_scene("--steps 600 --save-every 1 --out whole.h5"), 0, "complete");
    assert_in_range(stop_for_lack_of_room("--steps 600 --save-every 1 --checkpoint-every 20"), 20, 580);
    assert_string_equal(dat_test_attribute("run.h5", "status"), "failed");
    dat_assert_exit(dat_test_run("dat-audit run.h5"), 0, "clean: frames ");
    dat_assert_exit(run_scene("--steps 600 --save-every 1 --resume"), 0, "clean: 601 frames");
    assert_same_run("whole.h5", "run.h5");
}

// Far too long to end before it is stopped.
#define ENDLESS "--steps 100000000"

static void leave_a_checkpoint(void) {
    write_scene(SWING("0.02"));
    pid_t run = start(ENDLESS " --checkpoint-every 10");
    dat_test_await_file("run.h5.checkpoint");
    kill(run, SIGTERM);
    dat_assert_exit(dat_test_wait(), 143, "--resume goes on after step");
}

static void another_run_is_refused_with_the_cause(void **state) {
    (void)state;
    leave_a_checkpoint();
    off_t size = size_of("run.h5");
    dat_assert_exit(run_scene(ENDLESS " --resume --method isotropic"), 2,
                    "method was \"swept\", and is now \"isotropic\"");
    dat_assert_exit(run_scene(ENDLESS " --resume --set friction=0.3"), 2, "friction was 0.1, and is now 0.3");
    dat_assert_exit(run_scene(ENDLESS " --resume --save-every 4"), 2, "save_every was 3, and is now 4");
    dat_assert_exit(run_scene("--resume"), 2, "steps was 100000000, and is now 200");
    write_scene(SWING("0.03"));
    dat_assert_exit(run_scene(ENDLESS " --resume"), 2, "its bodies differ");
    write_scene(SWING("0.02"));
    dat_test_write("square.obj", SQUARE_VERTICES "f 1 2 4\nf 2 3 4\n");
    dat_assert_exit(run_scene(ENDLESS " --resume"), 2, "its meshes or start differ");
    assert_int_equal(rename("scene.json", "other.json"), 0);
    dat_assert_exit(dat_test_run("dat-run other.json --out run.h5 --resume"), 2, "a run of scene, not of other");
    assert_int_equal(size_of("run.h5"), size);
    assert_string_equal(dat_test_attribute("run.h5", "status"), "interrupted");
}

static void flip_byte(const char *path, off_t offset) {
    int file = open(path, O_RDWR | O_CLOEXEC);
    unsigned char byte = 0;
    assert_int_equal(pread(file, &byte, 1, offset), 1);
    byte ^= 2;
    assert_true(pwrite(file, &byte, 1, offset) == 1 && close(file) == 0);
}

static void a_damaged_checkpoint_or_frame_is_refused(void **state) {
    (void)state;
    leave_a_checkpoint();
    dat_random random = {1};
    off_t size = size_of("run.h5.checkpoint");
    for (off_t trial = 0; trial < 18; ++trial) { // Each word of its head, and then any.
        off_t offset = trial < 12 ? 4 * trial : (off_t)dat_random_below(&random, (uint64_t)size);
        flip_byte("run.h5.checkpoint", offset);
        dat_assert_exit(run_scene(ENDLESS " --resume"), 2,
                        offset == 16 ? "has format 3, and this version reads format 1" : "run.h5.checkpoint");
        flip_byte("run.h5.checkpoint", offset);
    }
    assert_int_equal(truncate("run.h5", 2000), 0);
    dat_assert_exit(run_scene(ENDLESS " --resume"), 2, "its frames are damaged");
    assert_int_equal(truncate("run.h5", size), 0);
    dat_assert_exit(run_scene(ENDLESS " --resume"), 2, "its frames are damaged");
    assert_int_equal(truncate("run.h5.checkpoint", size - 1), 0);
    dat_assert_exit(run_scene(ENDLESS " --resume"), 2, "it is cut short");
}

static void resume_can_always_be_passed(void **state) {
    (void)state;
    write_scene(SWING("0.02"));
    dat_assert_exit(run_scene("--resume --checkpoint-every 50"), 0, "200 of 200");
    assert_false(dat_test_exists("run.h5.checkpoint"));
    double step_ms = dat_test_last("run.h5", "/steps/step_ms");
    dat_assert_exit(run_scene("--resume --threads 2"), 0, "run.h5 is already complete");
    dat_assert_exit(run_scene("--resume --set friction=0.3"), 2, "friction was");
    assert_true(dat_test_last("run.h5", "/steps/step_ms") == step_ms);
    assert_false(dat_test_exists("run.h5.~1~"));

    // A run that ended badly does not pass for a good one the second time.
    static const char THROUGH[] =
        "--out none.h5 --method none --set iterations=4 --set contact_stiffness=0 --steps 30 --resume";
    dat_assert_exit(run_scene(THROUGH), 1, "audit failed");
    dat_assert_exit(run_scene(THROUGH), 1, "has already ended, with the status 'audit failed'");
}

static void an_earlier_run_is_kept_unless_forced(void **state) {
    (void)state;
    leave_a_checkpoint();
    dat_assert_exit(run_scene("--steps 3"), 0, "the earlier run is kept as run.h5.~1~");
    assert_true(dat_test_exists("run.h5.~1~.checkpoint") && !dat_test_exists("run.h5.checkpoint"));
    dat_assert_exit(run_scene("--steps 4"), 0, "the earlier run is kept as run.h5.~2~");
    assert_int_equal(dat_test_last("run.h5.~2~", "/frames/step"), 3);
    dat_assert_exit(run_scene("--steps 5 --force"), 0, "complete");
    assert_int_equal(dat_test_last("run.h5", "/frames/step"), 5);
    assert_false(dat_test_exists("run.h5.~3~"));
    dat_assert_exit(run_scene("--out square.obj --force"), 2, "is not a run file");

    assert_int_equal(symlink("run.h5", "link.h5"), 0);
    dat_assert_exit(run_scene("--steps 6 --out link.h5"), 0, "run.h5.~3~");
    assert_int_equal(dat_test_last("run.h5", "/frames/step"), 6);
}

static void a_run_of_a_later_format_is_kept(void **state) {
    (void)state;
    write_scene(SWING("0.02"));
    dat_assert_exit(run_scene("--steps 1"), 0, "complete");
    hid_t file = H5Fopen("run.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    assert_true(dat_h5_write_attribute(file, "format", H5T_NATIVE_INT, &(int){2}) && H5Fclose(file) >= 0);
    dat_assert_exit(run_scene("--steps 1 --resume"), 0, "the earlier run is kept as run.h5.~1~");
}

static int lock(const char *path) {
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (flock(file, LOCK_EX | LOCK_NB) == 0) return file;
    close(file);
    return -1;
}

static void a_run_that_is_starting_or_going_keeps_others_out(void **state) {
    (void)state;
    assert_int_equal(setenv("HDF5_USE_FILE_LOCKING", "FALSE", true), 0); // As on many clusters.
    write_scene(SWING("0.02"));
    pid_t run = start(ENDLESS " --checkpoint-every 10");
    dat_test_await_file("run.h5.checkpoint");
    const int stolen = lock("run.h5");
    kill(run, SIGTERM);
    dat_assert_exit(dat_test_wait(), 143, "interrupted");
    assert_int_equal(stolen, -1);

    static const char *const LOCKED[] = {"run.h5", "run.h5.starting.lock"};
    for (int i = 0; i < 2; ++i) {
        const int held = lock(LOCKED[i]);
        dat_assert_exit(run_scene("--force"), 2, "run.h5 is in use");
        dat_assert_exit(run_scene(ENDLESS " --resume"), 2, "is in use");
        assert_int_equal(close(held), 0);
    }
    assert_string_equal(dat_test_attribute("run.h5", "status"), "interrupted");
    dat_assert_exit(run_scene("--steps 1"), 0, "complete");
    assert_false(dat_test_exists("run.h5.starting.lock"));
    unsetenv("HDF5_USE_FILE_LOCKING");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(a_full_disk_leaves_a_whole_file_that_resumes),
        DAT_TEST_IN_FOLDER(another_run_is_refused_with_the_cause),
        DAT_TEST_IN_FOLDER(a_damaged_checkpoint_or_frame_is_refused),
        DAT_TEST_IN_FOLDER(resume_can_always_be_passed),
        DAT_TEST_IN_FOLDER(an_earlier_run_is_kept_unless_forced),
        DAT_TEST_IN_FOLDER(a_run_of_a_later_format_is_kept),
        DAT_TEST_IN_FOLDER(a_run_that_is_starting_or_going_keeps_others_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
