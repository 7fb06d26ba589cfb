// The kernels of DAT_OP_LIST_ITEMS. A library's sort needs its count on the host, and so would take a list's whole
// capacity. These deal the live items to their lists in any order, and then each item finds its own place.
#ifndef DAT_DEVICE_CUDA_ITEMS_H
#define DAT_DEVICE_CUDA_ITEMS_H

#include "device/cuda/grid.h"
#include "device/incidence.h"

namespace dat_cuda {

// A list is put in order by runs of this many. An item costs a comparison for each of its own run, and a search of each
// other run.
constexpr int64_t RUN = 128;

// All are scratch, so the scan and the clearing of the counts can do no harm behind a closed gate.
struct item_arrays {
    dat_tally of_list;
    uint32_t *lists; // By place among the items.
    uint32_t *runs;  // Likewise: items, in order within each run.
};

template <typename Visit>
DAT_FN void for_each_item(const dat_grid &stencils, const dat_incidence &incidence, Visit visit) {
    int64_t end = 4 * enter_grid(stencils, DAT_STAGE_DETECT);
    for (int64_t item = thread_number(); item < end; item += thread_count()) {
        int32_t v = incidence.corners[item / 4].at[item % 4];
        if (v < incidence.vertex_count) visit((uint32_t)v, (uint32_t)item);
    }
}

static __global__ void count_items(dat_grid stencils, dat_incidence incidence, item_arrays arrays) {
    for_each_item(stencils, incidence, [&](uint32_t list, uint32_t) { atomicAdd(&arrays.of_list.counts[list], 1); });
}

static __global__ void deal_items(dat_grid stencils, dat_incidence incidence, item_arrays arrays) {
    for_each_item(stencils, incidence, [&](uint32_t list, uint32_t item) {
        int64_t place = arrays.of_list.offsets[list] + atomicAdd(&arrays.of_list.counts[list], -1) - 1;
        incidence.items[place] = (int32_t)item, arrays.lists[place] = list;
    });
}

DAT_FN int64_t end_of_run(int64_t run, int64_t end_of_list) {
    return run + RUN < end_of_list ? run + RUN : end_of_list;
}

static __global__ void order_runs(dat_grid stencils, dat_incidence incidence, item_arrays arrays) {
    if (!is_open(stencils)) return;
    const int64_t *first = arrays.of_list.offsets, list_count = incidence.vertex_count;
    const uint32_t *items = (const uint32_t *)incidence.items;
    for (int64_t list = thread_number(); list <= list_count; list += thread_count())
        incidence.first[list] = first[list];
    for (int64_t i = thread_number(), count = first[list_count]; i < count; i += thread_count()) {
        uint32_t list = arrays.lists[i], own = items[i];
        int64_t run = i - (i - first[list]) % RUN;
        int32_t length = (int32_t)(end_of_run(run, first[list + 1]) - run), before = 0;
        for (int32_t other = 0; other < length; other++) before += items[run + other] < own;
        arrays.runs[run + before] = own;
    }
}

DAT_FN int32_t count_below(const uint32_t *ordered, int32_t length, uint32_t item) {
    int32_t low = 0, high = length;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (ordered[middle] < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static __global__ void merge_runs(dat_grid stencils, dat_incidence incidence, item_arrays arrays) {
    if (!is_open(stencils)) return;
    const int64_t *first = arrays.of_list.offsets, list_count = incidence.vertex_count;
    for (int64_t i = thread_number(), count = first[list_count]; i < count; i += thread_count()) {
        uint32_t list = arrays.lists[i], own = arrays.runs[i];
        int64_t place = first[list];
        for (int64_t run = place, end = first[list + 1]; run < end; run += RUN)
            place += run <= i && i < run + RUN
                         ? i - run
                         : count_below(arrays.runs + run, (int32_t)(end_of_run(run, end) - run), own);
        incidence.items[place] = (int32_t)own;
    }
}

} // namespace dat_cuda

#endif
