// Running programs on the host, for the CPU and checked back ends.
#ifndef DAT_DEVICE_HOST_H
#define DAT_DEVICE_HOST_H

#include "device/device.h"

typedef struct dat_host dat_host;
struct dat_host {
    dat_device device;
    int32_t threads;
    const dat_host_kernel *kernels;
    void (*launch)(dat_host *host, const dat_host_kernel *kernel, const dat_sim *sim, dat_pass pass, int64_t count);
};

dat_status dat_host_run(dat_device *device, dat_program *program, int64_t first, int64_t last, double *stage_ms);

// Fills stencils->first and ->items from its first `count` corners; corners from vertex_count up are left out.
dat_status dat_list_items(const dat_stencils *stencils, int64_t count, int32_t vertex_count, int32_t threads);

#endif
