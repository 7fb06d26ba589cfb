#include "base/pool.h"

#include <stdlib.h>

struct dat_pool_block {
    struct dat_pool_block *previous;
    max_align_t memory[];
};

void *dat_pool_take(dat_pool *pool, int64_t count, size_t size) {
    struct dat_pool_block *block = calloc(1, sizeof *block + (size_t)count * size);
    if (!block) return NULL;
    block->previous = pool->last;
    pool->last = block;
    return block->memory;
}

void dat_pool_free(dat_pool *pool) {
    while (pool->last) {
        struct dat_pool_block *block = pool->last;
        pool->last = block->previous;
        free(block);
    }
}

bool dat_resize(void *array, int64_t count, size_t size) {
    void *old;
    memcpy(&old, array, sizeof old);
    void *resized = realloc(old, (size_t)(count > 0 ? count : 1) * size);
    if (resized) memcpy(array, &resized, sizeof resized);
    return resized != NULL;
}
