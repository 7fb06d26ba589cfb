// Random numbers that are the same on every machine.
#ifndef DAT_RETENTION_RANDOM_H
#define DAT_RETENTION_RANDOM_H

#include "base/random_bits.h"

#include <math.h>

typedef struct {
    uint64_t state;
} dat_stream;

static inline uint64_t dat_stream_bits(dat_stream *stream) { return dat_random_bits(&stream->state); }

// A stream of its own for each index, so that leaving one part of a study out changes no other.
static inline dat_stream dat_stream_branch(dat_stream parent, uint64_t index) {
    dat_stream mixed = {dat_stream_bits(&parent) ^ index};
    return (dat_stream){dat_stream_bits(&mixed)};
}

// In (0, 1).
static inline double dat_stream_uniform(dat_stream *stream) {
    return ((double)(dat_stream_bits(stream) >> 12) + 0.5) * 0x1p-52;
}

static inline double dat_stream_normal(dat_stream *stream) {
    const double radius = sqrt(-2 * log(dat_stream_uniform(stream)));
    return radius * cos(2 * M_PI * dat_stream_uniform(stream));
}

// A vector of the given length, uniform over the directions.
static inline void dat_stream_vector(dat_stream *stream, double length, float vector[3]) {
    const double height = 2 * dat_stream_uniform(stream) - 1, angle = 2 * M_PI * dat_stream_uniform(stream);
    const double radius = sqrt(1 - height * height);
    vector[0] = (float)(length * radius * cos(angle));
    vector[1] = (float)(length * radius * sin(angle));
    vector[2] = (float)(length * height);
}

#endif
