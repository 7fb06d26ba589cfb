// DAT_OP_LIST_ITEMS on the host.
#ifndef DAT_DEVICE_ITEMS_H
#define DAT_DEVICE_ITEMS_H

#include "device/incidence.h"
#include "device/team.h"

// Each thread has its own, a few cache lines apart; past 16 threads memory is the limit anyway.
static inline int64_t dat_cursor_count(const dat_incidence *incidence, int32_t threads) {
    return ((int64_t)incidence->vertex_count + 32) * (threads < 16 ? threads : 16);
}

void dat_list_items(dat_team *team, int32_t threads, uint32_t *cursors, const dat_incidence *incidence, int64_t count);

#endif
