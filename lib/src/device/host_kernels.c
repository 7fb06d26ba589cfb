// The kernels for a CPU. Built once for each instruction set, with DAT_KERNEL_TABLE naming the table.
#include "kernels/all.h"

// As kernel_solve on each, and faster.
DAT_FN void solve_in_tiles(const dat_sim *sim, dat_pass pass, int64_t first, int64_t last) {
    for (int64_t i = first; i < last; i += DAT_BATCH)
        solve_tile(sim, pass, i, last - i < DAT_BATCH ? (int32_t)(last - i) : DAT_BATCH);
}

#define DEFINE_LOOP(name, lanes, stage)                                                       \
    static void loop_##name(const dat_sim *sim, dat_pass pass, int64_t first, int64_t last) { \
        if (DAT_KERNEL_##name == DAT_KERNEL_solve)                                            \
            solve_in_tiles(sim, pass, first, last);                                           \
        else                                                                                  \
            for (int64_t i = first; i < last; i++) kernel_##name(sim, pass, i);               \
    }
DAT_KERNELS(DEFINE_LOOP)

// Most elements of kernel_truncate return at once.
#define LEAST_SLICE(kernel, lanes) ((lanes) == 1 ? 256 : (kernel) == DAT_KERNEL_truncate ? 64 : 16)
#define TABLE_ROW(name, lanes, stage) {loop_##name, lanes, LEAST_SLICE(DAT_KERNEL_##name, lanes), stage},
const dat_host_kernel DAT_KERNEL_TABLE[DAT_KERNEL_COUNT] = {DAT_KERNELS(TABLE_ROW)};
