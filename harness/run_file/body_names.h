// The names of a run file's bodies.
#ifndef DAT_HARNESS_RUN_FILE_BODY_NAMES_H
#define DAT_HARNESS_RUN_FILE_BODY_NAMES_H

#include "run_file/format.h"

typedef struct {
    char *text; // [body_count][size], the caller's to free. NULL if the file does not name so many bodies.
    size_t size;
} dat_body_names;

// Within a watch. On failure see dat_run_file_error.
bool dat_body_names_read(hid_t file, const char *path, int32_t body_count, dat_body_names *names);

static inline const char *dat_body_name(const dat_body_names *names, int32_t body) {
    return names->text ? names->text + (size_t)body * names->size : "";
}

#endif
