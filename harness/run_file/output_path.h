#ifndef DAT_HARNESS_OUTPUT_PATH_H
#define DAT_HARNESS_OUTPUT_PATH_H

#include <limits.h>

// Refuses a path that cannot be written, or that holds anything but an empty file or an earlier run. Changes nothing.
// See earlier_run.h for what becomes of that.
int dat_output_path_check(const char *path);

// Refuses a path that is the file `input`, by any name.
int dat_output_path_check_apart(const char *path, const char *input);

// For a picture or a video, which replaces any file but a run's or a mesh's.
int dat_output_path_check_not_hdf5(const char *path);

typedef struct {
    char path[PATH_MAX + 16];
    int file;
} dat_output_lock;

// Of runs that start together at one path, refuses all but one. That one unlocks once its writer holds the run file.
int dat_output_path_lock(const char *path, dat_output_lock *lock);
void dat_output_path_unlock(const dat_output_lock *lock);

#endif
