// The one random generator of the harness and the experiments: SplitMix64, whose bits are the same on every machine.
#ifndef DAT_HARNESS_RANDOM_H
#define DAT_HARNESS_RANDOM_H

#include "base/vec3.h"

typedef struct {
    uint64_t state; // Starts as the seed.
} dat_random;

static inline uint64_t dat_random_bits(dat_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// A stream of its own for each index, so that leaving one part of a study out changes no other.
static inline dat_random dat_random_branch(dat_random parent, uint64_t index) {
    dat_random mixed = {dat_random_bits(&parent) ^ index};
    return (dat_random){dat_random_bits(&mixed)};
}

// From 0 to limit - 1.
static inline uint64_t dat_random_below(dat_random *random, uint64_t limit) { return dat_random_bits(random) % limit; }

// Both ends included.
static inline int dat_random_integer(dat_random *random, int least, int most) {
    return least + (int)dat_random_below(random, (uint64_t)most - (uint64_t)least + 1);
}

// In (0, 1).
static inline double dat_random_uniform(dat_random *random) {
    return ((double)(dat_random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

static inline double dat_random_between(dat_random *random, double least, double most) {
    return least + (most - least) * dat_random_uniform(random);
}

static inline double dat_random_within(dat_random *random, double bound) {
    return dat_random_between(random, -bound, bound);
}

static inline double dat_random_normal(dat_random *random) {
    const double radius = sqrt(-2 * log(dat_random_uniform(random)));
    return radius * cos(2 * M_PI * dat_random_uniform(random));
}

// Of the given length, uniform over the directions.
static inline vec3 dat_random_vector(dat_random *random, double size) {
    const double height = 2 * dat_random_uniform(random) - 1, angle = 2 * M_PI * dat_random_uniform(random);
    const double radius = sqrt(1 - height * height);
    return (vec3){size * radius * cos(angle), size * radius * sin(angle), size * height};
}

#endif
