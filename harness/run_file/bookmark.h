// HDF5 changes its indexes in place, so a kill in the middle of a flush can tear a file. But it never moves or rewrites
// a frame, or a full chunk of a series. A bookmark is therefore a copy of the file's other bytes, with the place and
// checksum of each of those, and rolling back to it gives the very file that it was taken of, whatever was written
// since.
#ifndef DAT_HARNESS_RUN_FILE_BOOKMARK_H
#define DAT_HARNESS_RUN_FILE_BOOKMARK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    void *at;
    size_t size;
} dat_bytes;

// Changes nothing unless the file's frames are the bookmark's, and no run has it open. See dat_run_file_error.
bool dat_bookmark_roll_back(const char *path, dat_bytes bookmark);

// The rest is for the writer.

typedef struct {
    uint64_t offset, size, crc;
} dat_extent;

// Where the chunks of the frames lie. It starts zeroed, and `extents` is the caller's to free.
typedef struct {
    dat_extent *extents;
    size_t count, capacity;
} dat_frame_map;

// On failure each sets errno.
bool dat_frame_map_add(dat_frame_map *map, int file, uint64_t offset, uint64_t size);
bool dat_frame_map_read(dat_bytes bookmark, dat_frame_map *map);
bool dat_bookmark_take(int file, uint64_t file_size, dat_frame_map *map, dat_bytes *bookmark); // Free bookmark->at.

#endif
