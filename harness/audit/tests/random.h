// Seeded numbers for the audit's tests (SplitMix64).
#ifndef DAT_HARNESS_AUDIT_TESTS_RANDOM_H
#define DAT_HARNESS_AUDIT_TESTS_RANDOM_H

#include <stdint.h>

static inline uint64_t random_bits(uint64_t *seed) {
    uint64_t z = *seed += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

static inline int random_integer(uint64_t *seed, int least, int most) {
    return least + (int)(random_bits(seed) % (uint64_t)(most - least + 1));
}

static inline float random_real(uint64_t *seed, double least, double most) {
    return (float)(least + (most - least) * 0x1p-53 * (double)(random_bits(seed) >> 11));
}

#endif
