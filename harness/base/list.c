#include "base/list.h"

#include <stdlib.h>
#include <string.h>

bool dat_list_append(dat_list *list, const void *item, size_t size) {
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? 2 * list->capacity : 64;
        void *items = reallocarray(list->items, capacity, size);
        if (!items) return false;
        list->items = items;
        list->capacity = capacity;
    }
    memcpy((char *)list->items + list->count++ * size, item, size);
    return true;
}
