// Stencils of four vertices, and for each vertex the list of those that hold it.
#ifndef DAT_DEVICE_INCIDENCE_H
#define DAT_DEVICE_INCIDENCE_H

#include "device/op.h"

#define DAT_ITEM_PADDING (12 * (int64_t)DAT_LANES) // Loads and prefetches read this far past the last item.

typedef struct {
    int32_t vertex_count; // Corners from here up are in no list.
    dat_int4 *corners;    // By slot.
    int64_t *first;       // By vertex, and one more, into items
    int32_t *items;       // 4 * slot + corner, as unsigned, rising within a list; then DAT_ITEM_PADDING more
} dat_incidence;

#endif
