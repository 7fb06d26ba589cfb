// The checkpoint file, as docs/run-file.md describes it.
#ifndef DAT_HARNESS_CHECKPOINT_H
#define DAT_HARNESS_CHECKPOINT_H

#include "run_file/bookmark.h"

#include <limits.h>

typedef enum {
    DAT_CHECKPOINT_STATE,    // The harness's own, as JSON
    DAT_CHECKPOINT_SNAPSHOT, // The world's
    DAT_CHECKPOINT_BOOKMARK, // The run file's, with the rows so far
    DAT_CHECKPOINT_PARTS
} dat_checkpoint_part;

typedef struct {
    dat_bytes parts[DAT_CHECKPOINT_PARTS];
} dat_checkpoint;

typedef struct {
    char text[PATH_MAX + 32];
} dat_checkpoint_path;

// Each of these takes the path of the run file.

dat_checkpoint_path dat_checkpoint_beside(const char *run_path);
bool dat_checkpoint_exists(const char *run_path);
void dat_checkpoint_remove(const char *run_path);

// On failure it sets errno, and leaves the earlier checkpoint as it was.
bool dat_checkpoint_write(const char *run_path, const dat_checkpoint *checkpoint);

// Returns an exit status. Call dat_checkpoint_free whatever it is.
int dat_checkpoint_read(const char *run_path, dat_checkpoint *checkpoint);
void dat_checkpoint_free(dat_checkpoint *checkpoint);

#endif
