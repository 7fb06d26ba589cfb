// Seeded bits that are the same on every machine (SplitMix64).
#ifndef DAT_HARNESS_RANDOM_BITS_H
#define DAT_HARNESS_RANDOM_BITS_H

#include <stdint.h>

static inline uint64_t dat_random_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

#endif
