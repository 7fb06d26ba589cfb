// The CPU's large arrays. Kernels jump about in many of them, and with small pages they would wait on address
// translation. The system must clear each huge page that it hands out, so arrays share pages, and reuse those of
// others.
#ifndef DAT_DEVICE_HEAP_H
#define DAT_DEVICE_HEAP_H

#include <stddef.h>

// Starts as all zeros, and holds nothing once all is released.
typedef struct {
    struct dat_region *regions;
} dat_heap;

void *dat_heap_take(dat_heap *heap, size_t bytes);   // Starts on a cache line; NULL when out of memory.
void dat_heap_release(dat_heap *heap, void *memory); // Accepts NULL.

#endif
