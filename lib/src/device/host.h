// Running programs on the host, for the CPU and checked back ends.
#ifndef DAT_DEVICE_HOST_H
#define DAT_DEVICE_HOST_H

#include "device/device.h"
#include "device/team.h"

typedef struct dat_host dat_host;
struct dat_host {
    dat_device device;
    int32_t threads;
    const dat_host_kernel *kernels;
    void (*launch)(dat_host *host, const dat_host_kernel *kernel, const dat_sim *sim, dat_pass pass, int64_t count);
    uint32_t *cursors; // For dat_list_items; the back end frees it.
    dat_team *team;    // While a program runs.
};

dat_status dat_host_run(dat_device *device, dat_program *program, int64_t first, int64_t last, double *stage_ms);

// DAT_OP_LIST_ITEMS; corners from vertex_count up are left out.
void dat_list_items(const dat_host *host, const dat_pairs *pairs, int64_t bin_count, int32_t vertex_count);

// Each thread has its own, a few cache lines apart; past 16 threads memory is the limit anyway.
static inline int64_t dat_cursor_count(int32_t vertex_count, int32_t threads) {
    return (DAT_TIERS * (int64_t)vertex_count + 32) * (threads < 16 ? threads : 16);
}

#endif
