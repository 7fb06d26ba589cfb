// How the run file's reader and writer report failure.
#ifndef DAT_HARNESS_RUN_FILE_ERROR_H
#define DAT_HARNESS_RUN_FILE_ERROR_H

// The last failure, e.g. "a.h5: cannot write a frame: No space left on device". Like HDF5, for one thread at a time.
const char *dat_run_file_error(void);

// Prints a reader's last failure and returns the exit status for it: 3 if memory ran out, else 2.
int dat_run_file_report(const char *program);

#endif
