#include "device/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#define LINE 64
#define HUGE_PAGE ((size_t)2 << 20)
#define LEAST_LARGE (HUGE_PAGE / 8)
#define LEAST_REGION (16 * HUGE_PAGE) // A larger array has a region to itself, which is returned with it.

// It has the line before its array.
typedef struct piece {
    struct piece *next; // In order of address
    size_t bytes;       // With that line
} piece;

// It has its own first line, as its first piece.
typedef struct dat_region {
    piece head;
    struct dat_region *next;
    size_t bytes;
} region;

static size_t rounded_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

// In the first gap that is wide enough.
static void *take_from(region *own, size_t bytes) {
    for (piece *before = &own->head; before; before = before->next) {
        char *start = (char *)before + before->bytes;
        char *end = before->next ? (char *)before->next : (char *)own + own->bytes;
        if ((size_t)(end - start) < bytes) continue;
        *(piece *)start = (piece){before->next, bytes}, before->next = (piece *)start;
        return start + LINE;
    }
    return NULL;
}

void *dat_heap_take(dat_heap *heap, size_t bytes) {
    void *memory;
    if (bytes < LEAST_LARGE) return posix_memalign(&memory, LINE, bytes) == 0 ? memory : NULL;
    if (bytes > SIZE_MAX / 2) return NULL;
    bytes = LINE + rounded_up(bytes, LINE);
    region **place = &heap->regions;
    for (; *place; place = &(*place)->next)
        if ((*place)->bytes == LEAST_REGION && (memory = take_from(*place, bytes))) return memory;
    size_t whole = LINE + bytes < LEAST_REGION ? LEAST_REGION : rounded_up(LINE + bytes, HUGE_PAGE);
    if (posix_memalign(&memory, HUGE_PAGE, whole) != 0) return NULL;
    (void)madvise(memory, whole, MADV_HUGEPAGE); // Only advice.
    *place = memory, **place = (region){{NULL, LINE}, NULL, whole};
    return take_from(*place, bytes);
}

void dat_heap_release(dat_heap *heap, void *memory) {
    region **place = &heap->regions;
    while (*place && (uintptr_t)memory - (uintptr_t)*place >= (*place)->bytes) place = &(*place)->next;
    region *own = *place;
    if (!own) {
        free(memory);
        return;
    }
    piece *before = &own->head;
    while ((char *)before->next + LINE != memory) before = before->next;
    before->next = before->next->next;
    if (!own->head.next) *place = own->next, free(own);
}
