// The CPU back end: OpenMP threads, and the widest vectors that the processor has.
#include "base/error.h"
#include "device/host.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static dat_status allocate(dat_device *device, size_t bytes, void **out) {
    (void)device;
    // Kernels jump about in many large arrays, and with small pages they would wait on address translation.
    const size_t huge_page = 2 << 20;
    bool large = bytes >= huge_page / 8;
    if (large) bytes = (bytes + huge_page - 1) / huge_page * huge_page;
    if (posix_memalign(out, large ? huge_page : 64, bytes) != 0)
        return DAT_FAIL(DAT_ERR_MEMORY, "out of memory, asking for %.1f MiB", (double)bytes / (1 << 20));
    if (large) (void)madvise(*out, bytes, MADV_HUGEPAGE); // Only advice.
    return DAT_OK;
}

static void release(dat_device *device, void *memory) {
    (void)device;
    free(memory);
}

static dat_status copy(dat_device *device, void *to, const void *from, size_t bytes) {
    (void)device;
    memcpy(to, from, bytes);
    return DAT_OK;
}

typedef struct {
    dat_loop *loop;
    const void *const *arguments;
} launching;

static void run_slice(const void *context, int64_t first, int64_t last) {
    const launching *l = context;
    l->loop(l->arguments, first, last);
}

static void launch(dat_host *host, const dat_op *op, int64_t count) {
    dat_team_share(host->team, count, op->kernel->least_slice, run_slice,
                   &(launching){op->kernel->loops[host->instructions], op->arguments});
}

static void destroy(dat_device *device) {
    free(((dat_host *)device)->cursors);
    free(device);
}

dat_status dat_cpu_create(int32_t threads, int32_t useful_threads, dat_device **out) {
    dat_host *host = malloc(sizeof *host);
    if (!host) return DAT_FAIL_MEMORY();
    if (threads == 0) threads = omp_get_max_threads();
    *host = (dat_host){.device = {.backend = DAT_BACKEND_CPU,
                                  .allocate = allocate,
                                  .release = release,
                                  .upload = copy,
                                  .download = copy,
                                  .run = dat_host_run,
                                  .destroy = destroy,
                                  .takes_loops = true,
                                  .keep_threads = dat_host_keep_threads},
                       .threads = threads < useful_threads ? threads : useful_threads,
                       .launch = launch};
    host->device.workers = host->threads;
#ifdef DAT_HAS_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) host->instructions = DAT_AVX2;
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
        host->instructions = DAT_AVX512;
#endif
    static const char *const sets[DAT_INSTRUCTION_SETS] = {"portable", "AVX2", "AVX-512"};
    (void)snprintf(host->device.name, sizeof host->device.name, "%s vectors, %d thread%s", sets[host->instructions],
                   threads, threads > 1 ? "s" : "");
    *out = &host->device;
    return DAT_OK;
}
