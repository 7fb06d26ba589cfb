// Seeded numbers for the audit's tests.
#ifndef DAT_HARNESS_AUDIT_TESTS_RANDOM_H
#define DAT_HARNESS_AUDIT_TESTS_RANDOM_H

#include "base/random_bits.h"

static inline int random_integer(uint64_t *seed, int least, int most) {
    return least + (int)(dat_random_bits(seed) % (uint64_t)(most - least + 1));
}

static inline float random_real(uint64_t *seed, double least, double most) {
    return (float)(least + (most - least) * 0x1p-53 * (double)(dat_random_bits(seed) >> 11));
}

#endif
