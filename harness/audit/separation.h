// Proves that two primitives stay apart while their vertices move along straight lines.
#ifndef DAT_HARNESS_AUDIT_SEPARATION_H
#define DAT_HARNESS_AUDIT_SEPARATION_H

#include <stdbool.h>
#include <stdint.h>

// True is a proof. False means that they touch, or come too near for double precision to tell.
bool dat_vertex_stays_off_triangle(const float *before, const float *after, int32_t vertex, const int32_t *corners);
bool dat_edges_stay_apart(const float *before, const float *after, const int32_t *first, const int32_t *second);

#endif
