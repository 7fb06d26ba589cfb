// The hardware that a run names, so that its timings can be placed.
#ifndef DAT_HARNESS_HARDWARE_H
#define DAT_HARNESS_HARDWARE_H

#include "dat/world.h"

typedef struct {
    char text[384];
} dat_hardware;

// The library's name for a device, after the processor's model unless the device is a GPU.
dat_hardware dat_hardware_name(dat_backend backend, const char *device_name);
dat_hardware dat_world_hardware(const dat_world *world);

// Says why `auto` took the CPU, if the machine has an NVIDIA driver. The reason is the library's, and may be NULL.
void dat_warn_of_fallback(const char *reason);

#endif
