#ifndef DAT_HARNESS_GPU_CHECK_RANDOM_H
#define DAT_HARNESS_GPU_CHECK_RANDOM_H

#include <stdint.h>
#include <stdlib.h>

// POSIX fixes erand48's sequence, so a seed means the same on every machine.
typedef struct {
    unsigned short state[3];
} dat_random;

static inline dat_random dat_random_start(uint32_t seed) {
    return (dat_random){{0x330E, (unsigned short)seed, (unsigned short)(seed >> 16)}};
}

static inline double dat_random_within(dat_random *random, double bound) {
    return bound * (2 * erand48(random->state) - 1);
}

#endif
