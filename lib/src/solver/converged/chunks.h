// Sums by body, in a fixed order: the device sums chunks of a body's vertices or elements, and the host the chunks.
#ifndef DAT_SOLVER_CONVERGED_CHUNKS_H
#define DAT_SOLVER_CONVERGED_CHUNKS_H

#include "forces/potential.h"

typedef struct {
    int32_t body;
    int32_t anchor;      // The body's first term.
    int32_t first, last; // Into the terms.
} dat_chunk;

typedef struct {
    int32_t count;
    int32_t *terms; // In order of body.
    dat_chunk *at, *host;
} dat_chunks;

// `bodies` has each term's.
dat_status dat_chunks_create(dat_chunks *chunks, const dat_potential_source *source, const int32_t *bodies,
                             int32_t term_count);

#endif
