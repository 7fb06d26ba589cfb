// The CPU back end: OpenMP threads, and the widest vectors that the processor has.
#include "device/host.h"
#include "error.h"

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
    const dat_host_kernel *kernel;
    const dat_sim *sim;
    dat_pass pass;
} launching;

static void run_slice(const void *context, int64_t first, int64_t last) {
    const launching *l = context;
    l->kernel->run(l->sim, l->pass, first, last);
}

static void launch(dat_host *host, const dat_host_kernel *kernel, const dat_sim *sim, dat_pass pass, int64_t count) {
    dat_team_share(host->team, count, kernel->least_slice, run_slice, &(launching){kernel, sim, pass});
}

static void destroy(dat_device *device) {
    free(((dat_host *)device)->cursors);
    free(device);
}

dat_status dat_cpu_create(int32_t threads, dat_device **out) {
    dat_host *host = malloc(sizeof *host);
    if (!host) return DAT_FAIL_MEMORY();
    *host = (dat_host){{DAT_BACKEND_CPU, "", allocate, release, copy, copy, dat_host_run, NULL, destroy},
                       threads > 0 ? threads : omp_get_max_threads(),
                       dat_kernels_portable,
                       launch,
                       NULL,
                       NULL};
#ifdef DAT_HAS_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) host->kernels = dat_kernels_avx2;
#endif
    (void)snprintf(host->device.name, sizeof host->device.name, "%s vectors, %d thread%s",
                   host->kernels == dat_kernels_portable ? "portable" : "AVX2", host->threads,
                   host->threads > 1 ? "s" : "");
    *out = &host->device;
    return DAT_OK;
}
