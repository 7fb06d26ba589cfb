// The CUDA back end: one stream, CUB for scans and sorts, and each whole program as one graph.
#include "device/device.h"
#include "error.h"
#include "kernels/all.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include <algorithm>
#include <cstdio>
#include <new>

#define CUDA_TRY(call) DAT_TRY(checked((call), #call))

namespace {

constexpr int WARP = 32, LARGEST_BLOCK = 128;

// Each kernel's first thread charges the time since the last one began to that one's stage.
struct stage_clock {
    uint64_t nanoseconds[DAT_STAGE_COUNT], since;
    int32_t stage;
};

struct cuda_device {
    dat_device device;
    int ordinal, processors;
    cudaStream_t stream;
    stage_clock *clock;
    char *scratch; // For CUB. Graphs hold its address, so they are captured again when it moves.
    size_t scratch_bytes;
};

struct compiled_program {
    cudaGraphExec_t graph;
    const char *scratch;
    size_t scratch_bytes;
};

struct launch_args {
    dat_pass pass;
    int64_t limit;
    const int64_t *count;
    const int32_t *gate;
    stage_clock *clock;
};

dat_status checked(cudaError_t error, const char *call) {
    if (error == cudaSuccess) return DAT_OK;
    (void)cudaGetLastError(); // Or the next launch would report it again.
    return DAT_FAIL(error == cudaErrorMemoryAllocation ? DAT_ERR_MEMORY : DAT_ERR_DEVICE, "CUDA: %s, in %s",
                    cudaGetErrorString(error), call);
}

__device__ int64_t thread_number() { return (int64_t)blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int64_t thread_count() { return (int64_t)gridDim.x * blockDim.x; }

__device__ void enter_stage(stage_clock *clock, int32_t stage) {
    if (thread_number() != 0) return;
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    if (clock->since) clock->nanoseconds[clock->stage] += now - clock->since;
    clock->since = now, clock->stage = stage;
}

__global__ void stop_clock(stage_clock *clock) { enter_stage(clock, DAT_STAGE_OTHER); }

#define DEFINE_GRID(name, lanes, stage)                                                       \
    __global__ void __launch_bounds__(LARGEST_BLOCK, 1)                                       \
        grid_##name(const __grid_constant__ dat_sim sim, launch_args args) {                  \
        enter_stage(args.clock, stage);                                                       \
        if (sim.control->halt || (args.gate && !*args.gate)) return;                          \
        int64_t count = args.count ? *args.count : args.limit;                                \
        for (int64_t i = thread_number() / (lanes); i < count; i += thread_count() / (lanes)) \
            kernel_##name(&sim, args.pass, i);                                                \
    }
DAT_KERNELS(DEFINE_GRID)

#define GRID_ROW(name, lanes, stage) {grid_##name, lanes},
const struct {
    void (*function)(dat_sim, launch_args);
    int lanes;
} grids[] = {DAT_KERNELS(GRID_ROW)};

// CUB needs its count on the host, so the whole capacity is sorted, with what is unused keyed to come last.
__global__ void key_items(dat_pairs pairs, const int64_t *bin_count, int64_t total, int32_t vertex_count,
                          uint32_t *keys, int32_t *items) {
    for (int64_t i = thread_number(); i < total; i += thread_count())
        keys[i] = item_key(&pairs, *bin_count, vertex_count, i, &items[i]);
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

// A small launch takes small blocks, so that they reach every processor.
template <typename... Parameters, typename... Arguments>
dat_status launch(const cuda_device *self, void (*kernel)(Parameters...), int64_t threads, Arguments... arguments) {
    int block = (int)std::clamp<int64_t>(threads / self->processors / WARP * WARP, WARP, LARGEST_BLOCK);
    kernel<<<(int)std::min<int64_t>(threads / block + 1, 64 * self->processors), block, 0, self->stream>>>(
        arguments...);
    return checked(cudaGetLastError(), "a kernel's launch");
}

struct add {
    __host__ __device__ int64_t operator()(int64_t a, int64_t b) const { return a + b; }
};

// As in CUB, a null scratch only asks how many bytes are needed.
dat_status list_items(cuda_device *self, const dat_sim &sim, const dat_op &op, char *scratch, size_t &bytes) {
    int64_t total = 4 * DAT_BIN * op.limit;
    uint32_t key_count = DAT_TIERS * sim.moving_count;
    size_t array = (total * sizeof(uint32_t) + 255) / 256 * 256, sort_bytes = scratch ? bytes - 3 * array : 0;
    uint32_t *keys = (uint32_t *)scratch, *sorted_keys = scratch ? (uint32_t *)(scratch + array) : nullptr;
    int32_t *items = scratch ? (int32_t *)(scratch + 2 * array) : nullptr;
    if (scratch) DAT_TRY(launch(self, key_items, total, op.pairs, op.count, total, sim.moving_count, keys, items));
    CUDA_TRY(cub::DeviceRadixSort::SortPairs(scratch ? scratch + 3 * array : nullptr, sort_bytes, keys, sorted_keys,
                                             items, op.pairs.items, total, 0, 32 - __builtin_clz(key_count),
                                             self->stream));
    if (!scratch) {
        bytes = 3 * array + sort_bytes;
        return DAT_OK;
    }
    return launch(self, find_first_items, key_count, sorted_keys, total, key_count, op.pairs.first);
}

dat_status enqueue(cuda_device *self, const dat_sim &sim, const dat_op &op, char *scratch, size_t &bytes) {
    switch (op.type) {
    case DAT_OP_KERNEL:
        if (!scratch) break;
        return launch(self, grids[op.kernel].function, op.limit * grids[op.kernel].lanes, sim,
                      launch_args{op.pass, op.limit, op.count, op.gate, self->clock});
    case DAT_OP_SCAN: // What lies past the count changes no sum up to it.
        CUDA_TRY(cub::DeviceScan::ExclusiveScan(scratch, bytes, op.tally.counts, op.tally.offsets, add(), (int64_t)0,
                                                op.limit + 1, self->stream));
        break;
    case DAT_OP_SORT:
        CUDA_TRY(cub::DeviceRadixSort::SortPairs(scratch, bytes, sim.keys, sim.sorted_keys, sim.patch_numbers,
                                                 sim.sorted_patches, op.limit, 0, 3 * DAT_KEY_AXIS_BITS, self->stream));
        break;
    case DAT_OP_LIST_ITEMS:
        return list_items(self, sim, op, scratch, bytes);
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

dat_status reserve_scratch(cuda_device *self, const dat_program *program, int64_t first, int64_t last) {
    size_t most = 256;
    for (int64_t i = first; i < last; i++) {
        size_t bytes = 0;
        DAT_TRY(enqueue(self, program->sim, program->ops[i], nullptr, bytes));
        most = bytes > most ? bytes : most;
    }
    if (most <= self->scratch_bytes) return DAT_OK;
    release(&self->device, self->scratch);
    self->scratch = nullptr, self->scratch_bytes = 0;
    DAT_TRY(allocate(&self->device, most, (void **)&self->scratch));
    self->scratch_bytes = most;
    return DAT_OK;
}

dat_status enqueue_all(cuda_device *self, const dat_program *program, int64_t first, int64_t last) {
    CUDA_TRY(cudaMemsetAsync(self->clock, 0, sizeof *self->clock, self->stream));
    for (int64_t i = first; i < last; i++) {
        size_t bytes = self->scratch_bytes;
        DAT_TRY(enqueue(self, program->sim, program->ops[i], self->scratch, bytes));
    }
    stop_clock<<<1, 1, 0, self->stream>>>(self->clock);
    CUDA_TRY(cudaGetLastError());
    return DAT_OK;
}

void forget(dat_device *, dat_program *program) {
    compiled_program *compiled = (compiled_program *)program->compiled;
    if (compiled) (void)checked(cudaGraphExecDestroy(compiled->graph), "cudaGraphExecDestroy");
    delete compiled;
    program->compiled = nullptr;
}

dat_status capture(cuda_device *self, dat_program *program) {
    forget(&self->device, program);
    DAT_TRY(reserve_scratch(self, program, 0, program->op_count));
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    CUDA_TRY(cudaStreamBeginCapture(self->stream, cudaStreamCaptureModeThreadLocal));
    dat_status status = enqueue_all(self, program, 0, program->op_count);
    cudaError_t ended = cudaStreamEndCapture(self->stream, &graph);
    if (status == DAT_OK) status = checked(ended, "cudaStreamEndCapture");
    if (status == DAT_OK)
        status = checked(cudaGraphInstantiateWithFlags(&executable, graph, 0), "cudaGraphInstantiate");
    if (graph) CUDA_TRY(cudaGraphDestroy(graph));
    DAT_TRY(status);
    program->compiled = new (std::nothrow) compiled_program{executable, self->scratch, self->scratch_bytes};
    return program->compiled ? DAT_OK : DAT_FAIL_MEMORY();
}

dat_status copy(dat_device *device, void *to, const void *from, size_t bytes) {
    cuda_device *self = (cuda_device *)device;
    CUDA_TRY(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, self->stream));
    CUDA_TRY(cudaStreamSynchronize(self->stream));
    return DAT_OK;
}

dat_status run(dat_device *device, dat_program *program, int64_t first, int64_t last, double *stage_ms) {
    cuda_device *self = (cuda_device *)device;
    CUDA_TRY(cudaSetDevice(self->ordinal));
    if (first == 0 && last == program->op_count) {
        const compiled_program *compiled = (const compiled_program *)program->compiled;
        if (!compiled || compiled->scratch != self->scratch || compiled->scratch_bytes != self->scratch_bytes)
            DAT_TRY(capture(self, program));
        CUDA_TRY(cudaGraphLaunch(((const compiled_program *)program->compiled)->graph, self->stream));
    } else {
        DAT_TRY(reserve_scratch(self, program, first, last));
        DAT_TRY(enqueue_all(self, program, first, last));
    }
    stage_clock clock;
    DAT_TRY(copy(device, &clock, self->clock, sizeof clock));
    for (int stage = 0; stage < DAT_STAGE_COUNT; stage++) stage_ms[stage] += 1e-6 * clock.nanoseconds[stage];
    return DAT_OK;
}

void destroy(dat_device *device) {
    cuda_device *self = (cuda_device *)device;
    if (self->scratch) release(device, self->scratch);
    if (self->clock) release(device, self->clock);
    if (self->stream) (void)checked(cudaStreamDestroy(self->stream), "cudaStreamDestroy");
    delete self;
}

dat_status open(cuda_device *self) {
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess) return DAT_FAIL(DAT_ERR_DEVICE, "no GPU can be used: %s", cudaGetErrorString(error));
    cudaDeviceProp properties;
    cudaFuncAttributes attributes;
    CUDA_TRY(cudaGetDevice(&self->ordinal));
    CUDA_TRY(cudaGetDeviceProperties(&properties, self->ordinal));
    CUDA_TRY(cudaFuncGetAttributes(&attributes, stop_clock)); // Fails if this build has no code for the card.
    snprintf(self->device.name, sizeof self->device.name, "%s", properties.name);
    self->processors = properties.multiProcessorCount;
    CUDA_TRY(cudaStreamCreateWithFlags(&self->stream, cudaStreamNonBlocking));
    return allocate(&self->device, sizeof *self->clock, (void **)&self->clock);
}

} // namespace

dat_status dat_cuda_create(dat_device **out) {
    cuda_device *self = new (std::nothrow) cuda_device();
    if (!self) return DAT_FAIL_MEMORY();
    self->device = dat_device{DAT_BACKEND_CUDA, "", allocate, release, copy, copy, run, forget, destroy};
    dat_status status = open(self);
    if (status == DAT_OK)
        *out = &self->device;
    else
        destroy(&self->device);
    return status;
}
