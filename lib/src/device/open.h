// Choosing a back end.
#ifndef DAT_DEVICE_OPEN_H
#define DAT_DEVICE_OPEN_H

#include "device/device.h"

dat_status dat_check_backend(dat_backend backend, int32_t threads);

// For work on about `vertex_count` vertices. If *out is set, even on failure, the caller closes it.
dat_status dat_device_open(dat_backend backend, int32_t threads, int32_t vertex_count, dat_device **out);
void dat_device_close(dat_device *device); // Frees its arrays too. Accepts NULL.

const char *dat_device_fallback_reason(const dat_device *device); // NULL unless DAT_BACKEND_AUTO took the CPU.

#endif
