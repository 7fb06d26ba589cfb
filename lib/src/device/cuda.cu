// The CUDA back end: one stream, CUB for scans and sorts, and each whole list of operations as one graph.
#include "base/error.h"
#include "device/device.h"
#include "device/grid.h"
#include "device/incidence.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <new>

#define CUDA_TRY(call) DAT_TRY(checked((call), #call))

namespace {

constexpr int WARP = 32;

struct cuda_device {
    dat_device device;
    int ordinal, processors;
    cudaStream_t stream;
    dat_stage_clock *clock; // Null if the timer cannot be trusted.
    char *scratch;          // For CUB.
    size_t scratch_bytes;
};

// A graph holds copies of its kernels' arguments, so it is captured again once an array has moved.
struct compiled_ops {
    cudaGraphExec_t graph;
    int64_t generation;
};

dat_status checked(cudaError_t error, const char *call) {
    if (error == cudaSuccess) return DAT_OK;
    (void)cudaGetLastError(); // Or the next launch would report it again.
    return DAT_FAIL(error == cudaErrorMemoryAllocation ? DAT_ERR_MEMORY : DAT_ERR_DEVICE, "CUDA: %s, in %s",
                    cudaGetErrorString(error), call);
}

__global__ void stop_clock(dat_stage_clock *clock) { enter_stage(clock, DAT_STAGE_OTHER); }

// CUB needs its count on the host, so the whole capacity is sorted, with what is unused keyed to come last.
__global__ void key_items(dat_incidence incidence, const int64_t *bin_count, int64_t total, uint32_t *keys,
                          int32_t *items) {
    for (int64_t i = thread_number(); i < total; i += thread_count())
        keys[i] = item_key(&incidence, *bin_count, i, &items[i]);
}

__global__ void find_first_items(const uint32_t *keys, int64_t total, uint32_t key_count, int64_t *first) {
    for (int64_t key = thread_number(); key <= key_count; key += thread_count()) {
        int64_t low = 0, high = total;
        while (low < high) {
            int64_t middle = (low + high) / 2;
            if (keys[middle] < key)
                low = middle + 1;
            else
                high = middle;
        }
        first[key] = low;
    }
}

struct grid_shape {
    int blocks, threads;
};

// A small launch takes small blocks, so that they reach every processor.
grid_shape shape_for(const cuda_device *self, int64_t threads) {
    int block = (int)std::clamp<int64_t>(threads / self->processors / WARP * WARP, WARP, DAT_LARGEST_BLOCK);
    return {(int)std::min<int64_t>(threads / block + 1, 64 * self->processors), block};
}

// The arguments must have the very types of the kernel's parameters. CUDA 12 cannot deduce the kernel's own.
template <typename... Parameters>
dat_status launch(const cuda_device *self, void (*kernel)(Parameters...), int64_t threads, Parameters... arguments) {
    void *addresses[] = {&arguments...};
    grid_shape shape = shape_for(self, threads);
    CUDA_TRY(cudaLaunchKernel<void(Parameters...)>(kernel, shape.blocks, shape.threads, addresses, 0, self->stream));
    return DAT_OK;
}

dat_status launch_op(const cuda_device *self, const dat_op &op) {
    dat_grid grid = {dat_extent_limit(op.extent), op.extent.count, op.gate, self->device.halt, self->clock};
    void *addresses[1 + DAT_MOST_ARGUMENTS] = {&grid};
    for (int i = 0; i < DAT_MOST_ARGUMENTS; i++) addresses[1 + i] = const_cast<void *>(op.arguments[i]);
    grid_shape shape = shape_for(self, grid.limit * op.kernel->lanes);
    return checked((cudaError_t)op.kernel->launch(shape.blocks, shape.threads, addresses, self->stream),
                   "a kernel's launch");
}

struct add {
    __host__ __device__ int64_t operator()(int64_t a, int64_t b) const { return a + b; }
};

// As in CUB, a null scratch only asks how many bytes are needed.
dat_status list_items(cuda_device *self, const dat_op &op, char *scratch, size_t &bytes) {
    const dat_incidence &incidence = *(const dat_incidence *)op.arguments[0];
    int64_t total = 4 * DAT_BIN * dat_extent_limit(op.extent);
    uint32_t key_count = DAT_TIERS * incidence.vertex_count;
    size_t array = (total * sizeof(uint32_t) + 255) / 256 * 256, sort_bytes = scratch ? bytes - 3 * array : 0;
    uint32_t *keys = (uint32_t *)scratch, *sorted_keys = scratch ? (uint32_t *)(scratch + array) : nullptr;
    int32_t *items = scratch ? (int32_t *)(scratch + 2 * array) : nullptr;
    if (scratch) DAT_TRY(launch(self, key_items, total, incidence, op.extent.count, total, keys, items));
    CUDA_TRY(cub::DeviceRadixSort::SortPairs(scratch ? scratch + 3 * array : nullptr, sort_bytes, keys, sorted_keys,
                                             items, incidence.items, total, 0, 32 - __builtin_clz(key_count),
                                             self->stream));
    if (!scratch) {
        bytes = 3 * array + sort_bytes;
        return DAT_OK;
    }
    return launch(self, find_first_items, key_count, (const uint32_t *)sorted_keys, total, key_count, incidence.first);
}

dat_status enqueue(cuda_device *self, const dat_op &op, char *scratch, size_t &bytes) {
    int64_t limit = dat_extent_limit(op.extent);
    if (op.type == DAT_OP_KERNEL) return scratch ? launch_op(self, op) : DAT_OK;
    if (op.type == DAT_OP_LIST_ITEMS) return list_items(self, op, scratch, bytes);
    if (op.type == DAT_OP_SCAN) { // What lies past the count changes no sum up to it.
        const dat_tally &tally = *(const dat_tally *)op.arguments[0];
        CUDA_TRY(cub::DeviceScan::ExclusiveScan(scratch, bytes, tally.counts, tally.offsets, add(), (int64_t)0,
                                                limit + 1, self->stream));
    } else {
        const dat_sorting &sorting = *(const dat_sorting *)op.arguments[0];
        CUDA_TRY(cub::DeviceRadixSort::SortPairs(scratch, bytes, sorting.keys, sorting.sorted_keys, sorting.values,
                                                 sorting.sorted_values, limit, 0, DAT_SORT_KEY_BITS, self->stream));
    }
    return DAT_OK;
}

dat_status allocate(dat_device *device, size_t bytes, void **out) {
    cuda_device *self = (cuda_device *)device;
    CUDA_TRY(cudaSetDevice(self->ordinal));
    CUDA_TRY(cudaMalloc(out, bytes));
    CUDA_TRY(cudaMemsetAsync(*out, 0, bytes, self->stream)); // Scans and padded loads read past what was written.
    return DAT_OK;
}

// A failure while letting go cannot be acted on; it is recorded, and a broken device fails the next call anyway.
void release(dat_device *, void *memory) { (void)checked(cudaFree(memory), "cudaFree"); }

dat_status reserve_scratch(cuda_device *self, const dat_ops *ops, int64_t first, int64_t last) {
    size_t most = 256;
    for (int64_t i = first; i < last; i++) {
        size_t bytes = 0;
        DAT_TRY(enqueue(self, ops->at[i], nullptr, bytes));
        most = bytes > most ? bytes : most;
    }
    if (most <= self->scratch_bytes) return DAT_OK;
    release(&self->device, self->scratch);
    self->scratch = nullptr, self->scratch_bytes = 0, self->device.memory.generation++;
    DAT_TRY(allocate(&self->device, most, (void **)&self->scratch));
    self->scratch_bytes = most;
    return DAT_OK;
}

dat_status enqueue_all(cuda_device *self, const dat_ops *ops, int64_t first, int64_t last) {
    if (self->clock) CUDA_TRY(cudaMemsetAsync(self->clock, 0, sizeof *self->clock, self->stream));
    for (int64_t i = first; i < last; i++) {
        size_t bytes = self->scratch_bytes;
        DAT_TRY(enqueue(self, ops->at[i], self->scratch, bytes));
    }
    return self->clock ? launch(self, stop_clock, 1, self->clock) : DAT_OK;
}

void forget(dat_device *, dat_ops *ops) {
    compiled_ops *compiled = (compiled_ops *)ops->compiled;
    if (compiled) (void)checked(cudaGraphExecDestroy(compiled->graph), "cudaGraphExecDestroy");
    delete compiled;
    ops->compiled = nullptr;
}

dat_status capture(cuda_device *self, dat_ops *ops) {
    forget(&self->device, ops);
    DAT_TRY(reserve_scratch(self, ops, 0, ops->count));
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    CUDA_TRY(cudaStreamBeginCapture(self->stream, cudaStreamCaptureModeThreadLocal));
    dat_status status = enqueue_all(self, ops, 0, ops->count);
    cudaError_t ended = cudaStreamEndCapture(self->stream, &graph);
    if (status == DAT_OK) status = checked(ended, "cudaStreamEndCapture");
    if (status == DAT_OK)
        status = checked(cudaGraphInstantiateWithFlags(&executable, graph, 0), "cudaGraphInstantiate");
    if (graph) CUDA_TRY(cudaGraphDestroy(graph));
    DAT_TRY(status);
    ops->compiled = new (std::nothrow) compiled_ops{executable, self->device.memory.generation};
    return ops->compiled ? DAT_OK : DAT_FAIL_MEMORY();
}

dat_status copy(dat_device *device, void *to, const void *from, size_t bytes) {
    cuda_device *self = (cuda_device *)device;
    CUDA_TRY(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, self->stream));
    CUDA_TRY(cudaStreamSynchronize(self->stream));
    return DAT_OK;
}

dat_status wait_and_time(cuda_device *self, std::chrono::steady_clock::time_point began, double *stage_ms) {
    if (self->clock) {
        dat_stage_clock clock;
        DAT_TRY(copy(&self->device, &clock, self->clock, sizeof clock));
        for (int stage = 0; stage < DAT_STAGE_COUNT; stage++) stage_ms[stage] += 1e-6 * clock.nanoseconds[stage];
        return DAT_OK;
    }
    CUDA_TRY(cudaStreamSynchronize(self->stream));
    std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - began;
    for (int stage = 0; stage < DAT_STAGE_COUNT; stage++)
        stage_ms[stage] += stage == DAT_STAGE_OTHER ? elapsed.count() : NAN;
    return DAT_OK;
}

dat_status run(dat_device *device, dat_ops *ops, int64_t first, int64_t last, double *stage_ms) {
    cuda_device *self = (cuda_device *)device;
    auto began = std::chrono::steady_clock::now();
    CUDA_TRY(cudaSetDevice(self->ordinal));
    if (first == 0 && last == ops->count) {
        const compiled_ops *compiled = (const compiled_ops *)ops->compiled;
        if (!compiled || compiled->generation != device->memory.generation) DAT_TRY(capture(self, ops));
        CUDA_TRY(cudaGraphLaunch(((const compiled_ops *)ops->compiled)->graph, self->stream));
    } else {
        DAT_TRY(reserve_scratch(self, ops, first, last));
        DAT_TRY(enqueue_all(self, ops, first, last));
    }
    return wait_and_time(self, began, stage_ms);
}

void destroy(dat_device *device) {
    cuda_device *self = (cuda_device *)device;
    if (self->scratch) release(device, self->scratch);
    if (self->clock) release(device, self->clock);
    if (self->stream) (void)checked(cudaStreamDestroy(self->stream), "cudaStreamDestroy");
    delete self;
}

dat_status find_gpu() {
    int count = 0, driver = 0, needed = CUDART_VERSION / 1000;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaSuccess) return DAT_OK;
    if (error != cudaErrorInsufficientDriver || cudaDriverGetVersion(&driver) != cudaSuccess)
        return DAT_FAIL(DAT_ERR_DEVICE, "no GPU can be used: %s", cudaGetErrorString(error));
    if (driver == 0) return DAT_FAIL(DAT_ERR_DEVICE, "no GPU can be used: no NVIDIA driver is installed");
    return DAT_FAIL(DAT_ERR_DEVICE,
                    "no GPU can be used: the driver is for CUDA %d.%d, and this build needs one for CUDA %d%s; update "
                    "it, or build with an older nvcc",
                    driver / 1000, driver % 1000 / 10, needed,
                    needed == 13   ? " (580 or later)"
                    : needed == 12 ? " (525 or later)"
                                   : "");
}

dat_status open(cuda_device *self) {
    DAT_TRY(find_gpu());
    cudaDeviceProp card;
    cudaFuncAttributes code;
    CUDA_TRY(cudaGetDevice(&self->ordinal));
    CUDA_TRY(cudaGetDeviceProperties(&card, self->ordinal));
    CUDA_TRY(cudaSetDevice(self->ordinal));
    cudaError_t error = cudaFuncGetAttributes(&code, stop_clock);
    if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction ||
        error == cudaErrorUnsupportedPtxVersion) {
        (void)cudaGetLastError();
        return DAT_FAIL(DAT_ERR_DEVICE,
                        "no GPU can be used: this build has no code that runs on the %s; build with "
                        "-DCMAKE_CUDA_ARCHITECTURES=%d%d",
                        card.name, card.major, card.minor);
    }
    DAT_TRY(checked(error, "cudaFuncGetAttributes"));
    snprintf(self->device.name, sizeof self->device.name, "%s", card.name);
    self->processors = card.multiProcessorCount;
    self->device.workers = self->processors * DAT_LARGEST_BLOCK / DAT_LANES;
    CUDA_TRY(cudaStreamCreateWithFlags(&self->stream, cudaStreamNonBlocking));
    // They differ where the driver has compiled the code for a later card, and then the timer is unspecified.
    if (code.ptxVersion != code.binaryVersion) return DAT_OK;
    return allocate(&self->device, sizeof *self->clock, (void **)&self->clock);
}

} // namespace

dat_status dat_cuda_create(dat_device **out) {
    cuda_device *self = new (std::nothrow) cuda_device();
    if (!self) return DAT_FAIL_MEMORY();
    self->device = dat_device{DAT_BACKEND_CUDA, "",      allocate, release, copy, copy, run,
                              forget,           destroy, {},       nullptr, "",   0,    nullptr};
    dat_status status = open(self);
    if (status == DAT_OK)
        *out = &self->device;
    else
        destroy(&self->device);
    return status;
}
