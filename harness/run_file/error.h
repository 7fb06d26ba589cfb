// How the run file's reader and writer report failure.
#ifndef DAT_HARNESS_RUN_FILE_ERROR_H
#define DAT_HARNESS_RUN_FILE_ERROR_H

// The last failure, e.g. "a.h5: cannot write a frame: No space left on device". Like HDF5, for one thread at a time.
const char *dat_run_file_error(void);

#endif
