// An array that grows. It starts zeroed, and `items` is the caller's to free.
#ifndef DAT_HARNESS_LIST_H
#define DAT_HARNESS_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    void *items;
    size_t count, capacity;
} dat_list;

// Appends a copy of `item`. All of a list's items have the same size. Returns false when out of memory.
bool dat_list_append(dat_list *list, const void *item, size_t size);

#endif
