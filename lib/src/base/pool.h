// Host arrays that are freed together.
#ifndef DAT_BASE_POOL_H
#define DAT_BASE_POOL_H

#include "base/error.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    struct dat_pool_block *last;
} dat_pool;

void *dat_pool_take(dat_pool *pool, int64_t count, size_t size); // Zeroed; NULL when out of memory.
void dat_pool_free(dat_pool *pool);

// Sets `pointer` to `count` zeroed elements, or returns the failure.
#define DAT_TAKE(pool, pointer, count)                             \
    do {                                                           \
        (pointer) = dat_pool_take(pool, count, sizeof *(pointer)); \
        if (!(pointer)) return DAT_FAIL_MEMORY();                  \
    } while (0)

// Likewise, to a copy of those at `from`.
#define DAT_TAKE_COPY(pool, pointer, from, count)                                    \
    do {                                                                             \
        DAT_TAKE(pool, pointer, count);                                              \
        if ((count) > 0) memcpy(pointer, from, (size_t)(count) * sizeof *(pointer)); \
    } while (0)

// For an array of no pool. `array` is the address of a pointer, which is left as it was on failure.
bool dat_resize(void *array, int64_t count, size_t size);

#endif
