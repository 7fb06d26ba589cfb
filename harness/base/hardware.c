#include "base/hardware.h"

#include <dlfcn.h>
#include <err.h>
#include <stdio.h>

dat_hardware dat_hardware_name(dat_backend backend, const char *device_name) {
    char line[256], model[128] = "";
    FILE *processors = backend == DAT_BACKEND_CUDA ? NULL : fopen("/proc/cpuinfo", "r");
    if (processors) {
        while (!*model && fgets(line, sizeof line, processors)) (void)sscanf(line, "model name : %127[^\n]", model);
        fclose(processors);
    }
    dat_hardware hardware;
    snprintf(hardware.text, sizeof hardware.text, "%s%s%s", model, *model ? ", " : "", device_name);
    return hardware;
}

dat_hardware dat_world_hardware(const dat_world *world) {
    return dat_hardware_name(dat_world_backend(world), dat_world_device_name(world));
}

void dat_warn_of_fallback(const char *reason) {
    if (reason && dlopen("libcuda.so.1", RTLD_LAZY)) warnx("warning: running on the CPU, since %s", reason);
}
