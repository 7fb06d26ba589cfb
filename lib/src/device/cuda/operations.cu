#include "device/cuda/operations.h"

#include "device/cuda/items.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

namespace dat_cuda {
namespace {

struct add {
    __host__ __device__ int64_t operator()(int64_t a, int64_t b) const { return a + b; }
};

// As in CUB, a null scratch only asks how many bytes are needed.
struct workspace {
    cudaStream_t stream;
    char *scratch;
    size_t bytes;
};

// What lies past a count on the device changes no sum up to it.
dat_status scan(workspace &work, dat_tally tally, int64_t limit) {
    CUDA_TRY(cub::DeviceScan::ExclusiveScan(work.scratch, work.bytes, tally.counts, tally.offsets, add(), (int64_t)0,
                                            limit + 1, work.stream));
    return DAT_OK;
}

dat_status sort(workspace &work, const dat_sorting &sorting, int64_t count) {
    CUDA_TRY(cub::DeviceRadixSort::SortPairs(work.scratch, work.bytes, sorting.keys, sorting.sorted_keys,
                                             sorting.values, sorting.sorted_values, count, 0, DAT_SORT_KEY_BITS,
                                             work.stream));
    return DAT_OK;
}

dat_status list_items(const card *self, workspace &work, const dat_op &op) {
    const dat_incidence &incidence = *(const dat_incidence *)op.arguments[0];
    int64_t lists = incidence.vertex_count, slots = dat_extent_limit(op.extent);
    size_t taken = 0;
    auto take = [&](size_t bytes) {
        return taken += padded(bytes), work.scratch ? work.scratch + taken - padded(bytes) : nullptr;
    };
    item_arrays arrays = {
        {(int32_t *)take((lists + 1) * sizeof(int32_t)), (int64_t *)take((lists + 1) * sizeof(int64_t))},
        (uint32_t *)take(4 * slots * sizeof(uint32_t)),
        (uint32_t *)take(4 * slots * sizeof(uint32_t))};
    workspace rest = {work.stream, (char *)take(0), work.scratch ? work.bytes - taken : 0};
    if (!work.scratch) {
        DAT_TRY(scan(rest, arrays.of_list, lists));
        work.bytes = taken + rest.bytes;
        return DAT_OK;
    }
    CUDA_TRY(cudaMemsetAsync(arrays.of_list.counts, 0, (lists + 1) * sizeof(int32_t), work.stream));
    dat_grid stencils = grid_of(self, op);
    DAT_TRY(launch(self, work.stream, count_items, 4 * slots, stencils, incidence, arrays));
    DAT_TRY(scan(rest, arrays.of_list, lists));
    DAT_TRY(launch(self, work.stream, deal_items, 4 * slots, stencils, incidence, arrays));
    DAT_TRY(launch(self, work.stream, order_runs, std::max(4 * slots, lists), stencils, incidence, arrays));
    return launch(self, work.stream, merge_runs, 4 * slots, stencils, incidence, arrays);
}

dat_status enqueue_with_scratch(const card *self, workspace &work, const dat_op &op) {
    int64_t limit = dat_extent_limit(op.extent);
    if (op.type == DAT_OP_SCAN) return scan(work, *(const dat_tally *)op.arguments[0], limit);
    if (op.type == DAT_OP_SORT) return sort(work, *(const dat_sorting *)op.arguments[0], limit);
    return op.type == DAT_OP_LIST_ITEMS ? list_items(self, work, op) : DAT_OK;
}

} // namespace

dat_status reserve_scratch(card *self, const dat_op *first, const dat_op *last) {
    size_t most = 0;
    for (const dat_op *op = first; op < last; op++) {
        workspace asked = {self->stream, nullptr, 0};
        DAT_TRY(enqueue_with_scratch(self, asked, *op));
        most = std::max(most, asked.bytes);
    }
    if (most <= self->scratch_bytes) return DAT_OK;
    self->device.release(&self->device, self->scratch);
    self->scratch = nullptr, self->scratch_bytes = 0, self->device.memory.generation++;
    DAT_TRY(self->device.allocate(&self->device, most, (void **)&self->scratch));
    self->scratch_bytes = most;
    return DAT_OK;
}

dat_status enqueue(const card *self, cudaStream_t stream, const dat_op &op) {
    workspace work = {stream, self->scratch, self->scratch_bytes};
    if (op.type != DAT_OP_KERNEL) return enqueue_with_scratch(self, work, op);
    dat_grid grid = grid_of(self, op);
    void *addresses[1 + DAT_MOST_ARGUMENTS] = {&grid};
    for (int i = 0; i < DAT_MOST_ARGUMENTS; i++) addresses[1 + i] = const_cast<void *>(op.arguments[i]);
    grid_shape shape = shape_for(self, grid.limit * op.kernel->lanes);
    return checked((cudaError_t)op.kernel->launch(shape.blocks, shape.threads, addresses, stream), op.kernel->name);
}

} // namespace dat_cuda
