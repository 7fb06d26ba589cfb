// The report holds nothing that cannot be computed again, so it simply ends when memory runs out.
#ifndef DAT_HARNESS_REPORT_NEED_H
#define DAT_HARNESS_REPORT_NEED_H

#include "base/failure.h"

static inline void *dat_need(void *allocated) {
    if (!allocated) errx(DAT_EXIT_RESOURCE, "out of memory");
    return allocated;
}

#endif
