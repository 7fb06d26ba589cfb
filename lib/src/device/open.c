#include "device/open.h"

#include "device/memory.h"

#include <stdio.h>

#define VERTICES_FOR_A_THREAD 48 // With fewer it would only spin.

const char *dat_backend_name(dat_backend backend) {
    static const char *const names[] = {"auto", "cpu", "cuda", "checked"};
    return (size_t)backend < sizeof names / sizeof *names ? names[backend] : NULL;
}

dat_status dat_check_backend(dat_backend backend, int32_t threads) {
    if (!dat_backend_name(backend)) return DAT_FAIL(DAT_ERR_ARGUMENT, "backend %d is not a dat_backend", (int)backend);
    return dat_check_range("threads", threads, 0, DAT_MAX_THREADS);
}

static dat_status create(dat_backend backend, int32_t threads, int32_t vertex_count, dat_device **out) {
    if (backend == DAT_BACKEND_CHECKED) return dat_checked_create(out);
    if (backend == DAT_BACKEND_CUDA) return dat_cuda_create(out);
    if (backend == DAT_BACKEND_AUTO && dat_cuda_create(out) == DAT_OK) return DAT_OK;
    DAT_TRY(dat_cpu_create(threads, 1 + vertex_count / VERTICES_FOR_A_THREAD, out));
    if (backend == DAT_BACKEND_AUTO)
        (void)snprintf((*out)->fallback_reason, sizeof(*out)->fallback_reason, "%s", dat_last_error());
    return DAT_OK;
}

dat_status dat_device_open(dat_backend backend, int32_t threads, int32_t vertex_count, dat_device **out) {
    DAT_TRY(create(backend, threads, vertex_count, out));
    dat_device *device = *out;
    DAT_ALLOCATE_CONTROL(device, device->halt, (dat_halt){0});
    return DAT_OK;
}

void dat_device_close(dat_device *device) {
    if (!device) return;
    dat_memory_free(device);
    device->destroy(device);
}

const char *dat_device_fallback_reason(const dat_device *device) {
    return device->fallback_reason[0] ? device->fallback_reason : NULL;
}
