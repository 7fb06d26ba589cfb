// The stand-in's card, memory, streams and graphs.
#include "cuda_runtime.h"

#include <map>
#include <set>
#include <sys/mman.h>
#include <unistd.h>

stand_in_machine stand_in;

struct stand_in_stream {
    stand_in_work waiting, *capture = nullptr;
};

namespace {

struct allocation {
    char *pages;
    size_t page_bytes, bytes;
};

std::map<void *, allocation> allocations;
std::set<cudaStream_t> streams;

bool is_capturing() {
    return std::any_of(streams.begin(), streams.end(), [](cudaStream_t stream) { return stream->capture; });
}

} // namespace

cudaError_t cudaGetLastError() { return cudaSuccess; }

const char *cudaGetErrorString(cudaError_t error) {
    return error == cudaErrorMemoryAllocation ? "out of memory" : "the stand-in refuses this";
}

cudaError_t cudaDriverGetVersion(int *version) { return *version = stand_in.driver_version, cudaSuccess; }

cudaError_t cudaGetDeviceCount(int *count) {
    *count = 1;
    return stand_in.driver_version / 1000 < CUDART_VERSION / 1000 ? cudaErrorInsufficientDriver : cudaSuccess;
}

cudaError_t cudaGetDevice(int *ordinal) { return *ordinal = 0, cudaSuccess; }
cudaError_t cudaSetDevice(int ordinal) { return ordinal == 0 ? cudaSuccess : cudaErrorInvalidValue; }

// With so few processors, threads take several elements each.
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int) {
    return *properties = {"stand-in", 9, 0, 1}, cudaSuccess;
}

// It starts as NaN and ends near a guard page.
cudaError_t cudaMalloc(void **memory, size_t bytes) {
    if (is_capturing()) return cudaErrorStreamCaptureUnsupported;
    if ((int64_t)bytes > stand_in.free_bytes) return cudaErrorMemoryAllocation;
    size_t page = (size_t)sysconf(_SC_PAGESIZE), page_bytes = (bytes + page - 1) / page * page;
    char *pages = (char *)mmap(nullptr, page_bytes + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages, page_bytes, PROT_READ | PROT_WRITE)) return cudaErrorMemoryAllocation;
    memset(pages, 0xff, page_bytes);
    *memory = pages + (page_bytes - bytes) / 256 * 256;
    allocations[*memory] = {pages, page_bytes, bytes};
    stand_in.free_bytes -= (int64_t)bytes, stand_in.allocations++;
    return cudaSuccess;
}

// The pages are never used again, so a graph that still points to them faults.
cudaError_t cudaFree(void *memory) {
    for (cudaStream_t stream : streams)
        if (cudaError_t error = cudaStreamSynchronize(stream)) return error;
    if (!memory) return cudaSuccess;
    allocation freed = allocations.at(memory);
    allocations.erase(memory);
    stand_in.free_bytes += (int64_t)freed.bytes, stand_in.allocations--;
    void *barred = mmap(freed.pages, freed.page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    return barred == MAP_FAILED ? cudaErrorInvalidValue : cudaSuccess;
}

cudaError_t stand_in_post(cudaStream_t stream, std::function<void()> work) {
    (stream->capture ? *stream->capture : stream->waiting).push_back(std::move(work));
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream) {
    return stand_in_post(stream, [=] { memset(memory, value, bytes); });
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, int, cudaStream_t stream) {
    return stand_in_post(stream, [=] { memcpy(to, from, bytes); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, int) {
    streams.insert(*stream = new stand_in_stream);
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    streams.erase(stream);
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    if (stream->capture) return cudaErrorStreamCaptureUnsupported;
    for (const auto &work : stream->waiting) work();
    stream->waiting.clear();
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, int) {
    if (stream->capture) return cudaErrorStreamCaptureUnsupported;
    stream->capture = new stand_in_work, stand_in.captures++;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    *graph = stream->capture, stream->capture = nullptr;
    return *graph ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph, int) {
    return *executable = new stand_in_work(*graph), cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    delete graph;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return cudaGraphDestroy(executable); }

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    stand_in.graph_launches++;
    for (const auto &work : *executable) stand_in_post(stream, work);
    return cudaSuccess;
}

// A thousand reads to the millisecond, so that a stage's time tells how many kernels it had.
long long clock64() { return 1000 * ++stand_in.timer_reads; }
