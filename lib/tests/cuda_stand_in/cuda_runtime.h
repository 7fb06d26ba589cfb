// As much of CUDA as the library uses, for a C++ compiler and a CPU. Like nvcc's, it comes before every source.
// Work waits in its stream until the host waits for it, and a graph keeps the arguments that it was captured with.
#ifndef DAT_TESTS_CUDA_RUNTIME_H
#define DAT_TESTS_CUDA_RUNTIME_H

#include "stand_in.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#define CUDART_VERSION 13000
#define __CUDACC__
#define __device__
#define __host__
#define __global__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __noinline__ inline

struct dim3 {
    unsigned x;
};
extern dim3 blockIdx, blockDim, gridDim, threadIdx;

unsigned __ballot_sync(unsigned mask, int predicate);
float __shfl_sync(unsigned mask, float value, int lane, int width);
void __syncwarp(unsigned mask);
long long clock64();
inline int __ffs(unsigned bits) { return __builtin_ffs((int)bits); }
inline int __ffsll(uint64_t bits) { return __builtin_ffsll((long long)bits); }
inline int __popcll(uint64_t bits) { return __builtin_popcountll(bits); }
inline unsigned __vminu4(unsigned a, unsigned b) {
    unsigned least = 0;
    for (int bit = 0; bit < 32; bit += 8) least |= (uint8_t(a >> bit) < uint8_t(b >> bit) ? a : b) & 0xffu << bit;
    return least;
}
inline unsigned __vmaxu4(unsigned a, unsigned b) { return a ^ b ^ __vminu4(a, b); }
inline unsigned __vaddus4(unsigned a, unsigned b) { return a + __vminu4(~a, b); }
inline unsigned __vsubus4(unsigned a, unsigned b) { return a - __vminu4(a, b); }
inline unsigned atomicCAS(unsigned *place, unsigned expected, unsigned value) {
    return *place == expected ? std::exchange(*place, value) : *place;
}
inline void atomicMin(unsigned *place, unsigned value) { *place = std::min(*place, value); }
inline void atomicMax(unsigned *place, unsigned value) { *place = std::max(*place, value); }
inline void atomicXor(unsigned *place, unsigned value) { *place ^= value; }
inline int atomicAdd(int *place, int value) { return std::exchange(*place, *place + value); }

struct alignas(8) int2 {
    int x, y;
};
struct alignas(16) float4 {
    float x, y, z, w;
};

void stand_in_note_read_only(const void *place, size_t alignment);
template <typename Value> Value __ldg(const Value *place) {
    Value value;
    stand_in_note_read_only(place, alignof(Value));
    memcpy(&value, place, sizeof value);
    return value;
}

enum cudaError_t {
    cudaSuccess,
    cudaErrorMemoryAllocation,
    cudaErrorInsufficientDriver,
    cudaErrorNoKernelImageForDevice,
    cudaErrorInvalidDeviceFunction,
    cudaErrorUnsupportedPtxVersion,
    cudaErrorInvalidValue,
    cudaErrorIllegalState,
    cudaErrorNotSupported,
    cudaErrorCooperativeLaunchTooLarge,
    cudaErrorStreamCaptureUnsupported
};
enum { cudaStreamCaptureModeThreadLocal, cudaMemcpyDefault, cudaStreamNonBlocking, cudaHostAllocMapped };
enum { cudaStreamAddCaptureDependencies, cudaStreamSetCaptureDependencies };
enum cudaStreamCaptureStatus { cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive };
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice };
enum cudaGraphNodeType { cudaGraphNodeTypeKernel, cudaGraphNodeTypeConditional };
enum cudaGraphConditionalNodeType { cudaGraphCondTypeIf, cudaGraphCondTypeWhile };

using cudaGraph_t = struct stand_in_graph *;
using cudaGraphNode_t = struct stand_in_node *;
using cudaGraphExec_t = struct stand_in_executable *;
using cudaStream_t = struct stand_in_stream *;
using cudaGraphConditionalHandle = unsigned long long;
struct cudaGraphEdgeData;

struct cudaGraphNodeParams {
    cudaGraphNodeType type;
    struct {
        cudaGraphConditionalHandle handle;
        cudaGraphConditionalNodeType type;
        unsigned size;
        cudaGraph_t *phGraph_out;
    } conditional;
};

struct cudaPointerAttributes {
    cudaMemoryType type;
};

struct cudaDeviceProp {
    char name[256];
    int major, minor, multiProcessorCount, cooperativeLaunch;
};

struct cudaFuncAttributes {
    int ptxVersion, binaryVersion;
};

struct stand_in_kernel {
    const void *function;
    std::function<void()> call; // With its arguments.
    int blocks, threads;
    bool is_cooperative;
};

cudaError_t stand_in_post_kernel(cudaStream_t stream, const stand_in_kernel &kernel);
cudaError_t stand_in_post_library_call(cudaStream_t stream, std::function<void()> work);

constexpr int STAND_IN_RESIDENT_THREADS = 256; // On a processor, as with 255 registers for each.

cudaError_t cudaGetLastError();
const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDevice(int *ordinal);
cudaError_t cudaSetDevice(int ordinal);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int ordinal);
cudaError_t cudaMalloc(void **memory, size_t bytes);
cudaError_t cudaFree(void *memory);
cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned flags);
cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned flags);
cudaError_t cudaFreeHost(void *memory);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *memory);
cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, int direction, cudaStream_t stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, int flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, int mode);
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *edges, size_t count, int mode);
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status, unsigned long long *id,
                                     cudaGraph_t *graph, const cudaGraphNode_t **dependencies,
                                     const cudaGraphEdgeData **edges, size_t *count);
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                const cudaGraphEdgeData *edges, size_t count, unsigned flags);
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph, unsigned initial,
                                             unsigned flags);
cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                             const cudaGraphEdgeData *edges, size_t count, cudaGraphNodeParams *parameters);
void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph, int flags);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);

template <typename Kernel> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, Kernel) {
    *attributes = {stand_in.compiles_ptx ? 75 : 90, 90};
    return stand_in.lacks_code ? cudaErrorNoKernelImageForDevice : cudaSuccess;
}

template <typename Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel, int threads, size_t) {
    return *blocks = STAND_IN_RESIDENT_THREADS / threads, cudaSuccess;
}

template <typename... Parameters, size_t... Places>
std::function<void()> stand_in_bind(void (*kernel)(Parameters...), void **arguments, std::index_sequence<Places...>) {
    return [kernel](Parameters... copies) { return [=] { kernel(copies...); }; }(*(Parameters *)arguments[Places]...);
}

template <typename... Parameters>
cudaError_t stand_in_launch(void (*kernel)(Parameters...), int blocks, int threads, void **arguments,
                            cudaStream_t stream, bool is_cooperative) {
    static_assert((sizeof(Parameters) + ...) <= 4096, "a kernel's arguments must fit 4 KiB");
    std::function<void()> bound = stand_in_bind(kernel, arguments, std::index_sequence_for<Parameters...>());
    return stand_in_post_kernel(stream, {(const void *)kernel, bound, blocks, threads, is_cooperative});
}

// As CUDA 12 declares these two, so that the kernel's type must be named.
template <typename Kernel>
cudaError_t cudaLaunchKernel(const Kernel *kernel, int blocks, int threads, void **arguments, size_t,
                             cudaStream_t stream) {
    return stand_in_launch(kernel, blocks, threads, arguments, stream, false);
}

template <typename Kernel>
cudaError_t cudaLaunchCooperativeKernel(const Kernel *kernel, int blocks, int threads, void **arguments, size_t,
                                        cudaStream_t stream) {
    return stand_in_launch(kernel, blocks, threads, arguments, stream, true);
}

#endif
