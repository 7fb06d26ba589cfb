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
inline void atomicMin(unsigned *place, unsigned value) { *place = std::min(*place, value); }
inline void atomicMax(unsigned *place, unsigned value) { *place = std::max(*place, value); }

enum cudaError_t {
    cudaSuccess,
    cudaErrorMemoryAllocation,
    cudaErrorInsufficientDriver,
    cudaErrorNoKernelImageForDevice,
    cudaErrorInvalidDeviceFunction,
    cudaErrorUnsupportedPtxVersion,
    cudaErrorInvalidValue,
    cudaErrorStreamCaptureUnsupported
};
enum { cudaStreamCaptureModeThreadLocal, cudaMemcpyDefault, cudaStreamNonBlocking };

using stand_in_work = std::vector<std::function<void()>>;
using cudaGraph_t = stand_in_work *;
using cudaGraphExec_t = stand_in_work *;
using cudaStream_t = struct stand_in_stream *;

struct cudaDeviceProp {
    char name[256];
    int major, minor, multiProcessorCount;
};

struct cudaFuncAttributes {
    int ptxVersion, binaryVersion;
};

cudaError_t stand_in_post(cudaStream_t stream, std::function<void()> work);
void stand_in_run_grid(unsigned blocks, unsigned threads, const std::function<void()> &kernel);

cudaError_t cudaGetLastError();
const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDevice(int *ordinal);
cudaError_t cudaSetDevice(int ordinal);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int ordinal);
cudaError_t cudaMalloc(void **memory, size_t bytes);
cudaError_t cudaFree(void *memory);
cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, int direction, cudaStream_t stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, int flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, int mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph, int flags);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);

template <typename Kernel> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, Kernel) {
    *attributes = {stand_in.compiles_ptx ? 75 : 90, 90};
    return stand_in.lacks_code ? cudaErrorNoKernelImageForDevice : cudaSuccess;
}

template <typename... Parameters, size_t... Places>
std::function<void()> stand_in_bind(void (*kernel)(Parameters...), void **arguments, std::index_sequence<Places...>) {
    return [kernel](Parameters... copies) { return [=] { kernel(copies...); }; }(*(Parameters *)arguments[Places]...);
}

template <typename... Parameters>
cudaError_t stand_in_launch(void (*kernel)(Parameters...), int blocks, int threads, void **arguments,
                            cudaStream_t stream) {
    static_assert((sizeof(Parameters) + ...) <= 4096, "a kernel's arguments must fit 4 KiB");
    if (blocks < 1 || threads < 1 || threads > 1024) return cudaErrorInvalidValue;
    std::function<void()> bound = stand_in_bind(kernel, arguments, std::index_sequence_for<Parameters...>());
    return stand_in_post(stream, [=] { stand_in_run_grid(blocks, threads, bound); });
}

// As CUDA 12 declares it, so that its type must be named.
template <typename Kernel>
cudaError_t cudaLaunchKernel(const Kernel *kernel, int blocks, int threads, void **arguments, size_t,
                             cudaStream_t stream) {
    return stand_in_launch(kernel, blocks, threads, arguments, stream);
}

#endif
