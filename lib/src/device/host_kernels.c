// The kernels for a CPU. Built once for each instruction set, with DAT_KERNEL_TABLE naming the table.
#include "kernels/all.h"

#define DEFINE_LOOP(name, lanes, stage)                                                       \
    static void loop_##name(const dat_sim *sim, dat_pass pass, int64_t first, int64_t last) { \
        for (int64_t i = first; i < last; i++) kernel_##name(sim, pass, i);                   \
    }
DAT_KERNELS(DEFINE_LOOP)

#define TABLE_ROW(name, lanes, stage) {loop_##name, lanes, stage},
const dat_host_kernel DAT_KERNEL_TABLE[DAT_KERNEL_COUNT] = {DAT_KERNELS(TABLE_ROW)};
