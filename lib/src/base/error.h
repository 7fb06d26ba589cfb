// Reporting a failure to the caller.
#ifndef DAT_BASE_ERROR_H
#define DAT_BASE_ERROR_H

#include "dat/status.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void dat_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define DAT_FAIL(status, ...) (dat_set_error(__VA_ARGS__), (status))
#define DAT_FAIL_MEMORY() DAT_FAIL(DAT_ERR_MEMORY, "out of memory")

#define DAT_TRY(call)                      \
    do {                                   \
        dat_status tried = (call);         \
        if (tried != DAT_OK) return tried; \
    } while (0)

// Refuses a value outside [least, most], or NaN, by name.
dat_status dat_check_range(const char *name, double value, double least, double most);
dat_status dat_check_positive(const char *name, double value);
dat_status dat_check_vector(const char *name, const float vector[3]);

// Public structs begin with their size and only ever grow, so a caller's may be shorter than ours.
// Writes as much of `ours` as the caller's `size` holds, and sets its size field.
void dat_export_struct(void *theirs, size_t size, const void *ours, size_t our_size);
// Lays the caller's fields over `ours`, which holds the defaults.
dat_status dat_import_struct(const char *type, void *ours, size_t our_size, const void *theirs);

#ifdef __cplusplus
}
#endif
#endif
