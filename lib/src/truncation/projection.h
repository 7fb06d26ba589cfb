// For methods that turn a move that crosses a plane, instead of only shortening it. It is projected onto one half-space
// after another. In a leg with metrics that is done in the vertex's own, and what a half-space no longer needs is taken
// back: Dykstra's algorithm.
#ifndef DAT_TRUNCATION_PROJECTION_H
#define DAT_TRUNCATION_PROJECTION_H

#include "truncation/truncator.h"

// The state of such a method.
typedef struct {
    dat_buffer buffer;
    dat_float4 *half_spaces; // Each vertex's in turn, as a unit normal and the approach allowed [m].
    float *multipliers;      // With metrics: how far each has pushed.
    bool has_metrics;
    int32_t most_sweeps;
} dat_projection;

// Its descriptor's functions. `sweeps` serves if the user gives none.
dat_status dat_projection_create(dat_truncation *t, int32_t sweeps);
void dat_projection_size(dat_program *program, dat_truncation *t);
void dat_projection_truncate(dat_program *program, dat_truncation *t, const dat_leg_data *leg);

#endif
