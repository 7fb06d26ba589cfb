// Host arrays that are freed together.
#ifndef DAT_MODEL_POOL_H
#define DAT_MODEL_POOL_H

#include "error.h"

#include <stdint.h>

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

#endif
