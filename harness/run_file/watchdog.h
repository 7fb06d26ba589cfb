// HDF5 trusts a file's structure, so damage there can make it crash, or loop for ever. It cannot be stopped and go on,
// so while a read is watched either fault ends the program, with status 2 and a message that names the file.
#ifndef DAT_HARNESS_RUN_FILE_WATCHDOG_H
#define DAT_HARNESS_RUN_FILE_WATCHDOG_H

#include <hdf5.h>

// Like HDF5, for one thread at a time. Pairs may nest, and the outer one names the file and limits the time.
void dat_watchdog_start(const char *path);
void dat_watchdog_stop(void);

// H5Dread within a watch. Its time does not count, since a sound file's compressed data can take any.
herr_t dat_watchdog_read(hid_t dataset, hid_t type, hid_t memory, hid_t space, hid_t transfer, void *values);

#endif
