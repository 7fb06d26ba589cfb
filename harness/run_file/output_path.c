#include "run_file/output_path.h"

#include "base/failure.h"
#include "run_file/watchdog.h"

#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_taken(int file, int lock) { return flock(file, lock | LOCK_NB) != 0 && errno == EWOULDBLOCK; }

// The writer holds a lock on its file.
static bool is_being_written(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    const bool taken = is_taken(file, LOCK_SH);
    close(file);
    return taken;
}

static int refuse_in_use(const char *path) {
    return DAT_FAIL(DAT_EXIT_INPUT, "%s is in use by another run or program; give another --out", path);
}

static bool is_run_file(const char *path) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    dat_watchdog_start(path);
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    bool marked = file >= 0 && H5Aexists(file, "format") > 0 && H5Aexists(file, "experiment") > 0 &&
                  H5Lexists(file, "frames", H5P_DEFAULT) > 0;
    if (file >= 0) H5Fclose(file);
    dat_watchdog_stop();
    return marked;
}

static int refuse(const char *path, int cause) {
    return DAT_FAIL(DAT_EXIT_INPUT, "cannot write %s: %s", path, strerror(cause));
}

static int check_folder(const char *path) {
    char *copy = strdup(path);
    if (!copy) return DAT_FAIL_MEMORY();
    int status = access(dirname(copy), W_OK | X_OK) == 0 ? DAT_EXIT_DONE : refuse(path, errno);
    free(copy);
    return status;
}

int dat_output_path_check(const char *path) {
    if (path[strlen(path) - 1] == '/') return refuse(path, EISDIR);
    struct stat existing;
    if (stat(path, &existing) != 0) return errno == ENOENT ? check_folder(path) : refuse(path, errno);
    if (S_ISDIR(existing.st_mode)) return refuse(path, EISDIR);
    if (S_ISREG(existing.st_mode) && is_being_written(path)) return refuse_in_use(path);
    if (!S_ISREG(existing.st_mode) || (existing.st_size > 0 && !is_run_file(path)))
        return DAT_FAIL(DAT_EXIT_INPUT, "%s exists and is not a run file; remove it or give another --out", path);
    return access(path, W_OK) == 0 ? check_folder(path) : refuse(path, errno);
}

int dat_output_path_check_apart(const char *path, const char *input) {
    struct stat out, in;
    if (stat(path, &out) != 0 || stat(input, &in) != 0 || out.st_dev != in.st_dev || out.st_ino != in.st_ino)
        return DAT_EXIT_DONE;
    return DAT_FAIL(DAT_EXIT_INPUT, "the run would replace %s, which it reads; give another --out", input);
}

int dat_output_path_check_not_hdf5(const char *path) {
    struct stat existing;
    if (stat(path, &existing) != 0 || !S_ISREG(existing.st_mode) || H5Fis_hdf5(path) <= 0) return DAT_EXIT_DONE;
    return DAT_FAIL(DAT_EXIT_INPUT, "this would replace %s, which is an HDF5 file; give another --out", path);
}

// Where the lock's file cannot be made, the run's cannot either, and that failure tells the cause.
int dat_output_path_lock(const char *path, dat_output_lock *lock) {
    snprintf(lock->path, sizeof lock->path, "%s.starting.lock", path);
    lock->file = open(lock->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock->file < 0 || !is_taken(lock->file, LOCK_EX)) return DAT_EXIT_DONE;
    close(lock->file);
    return refuse_in_use(path);
}

void dat_output_path_unlock(const dat_output_lock *lock) {
    if (lock->file < 0) return;
    unlink(lock->path);
    close(lock->file);
}
