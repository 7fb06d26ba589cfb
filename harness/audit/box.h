// Boxes along the axes, alone or four side by side.
#ifndef DAT_HARNESS_AUDIT_BOX_H
#define DAT_HARNESS_AUDIT_BOX_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    float low[3], high[3];
} dat_box;

static inline dat_box dat_box_of_point(const float *point) {
    return (dat_box){{point[0], point[1], point[2]}, {point[0], point[1], point[2]}};
}

static inline dat_box dat_box_join(dat_box a, dat_box b) {
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = a.low[axis] < b.low[axis] ? a.low[axis] : b.low[axis];
        a.high[axis] = a.high[axis] > b.high[axis] ? a.high[axis] : b.high[axis];
    }
    return a;
}

static inline bool dat_boxes_meet(const dat_box *a, const dat_box *b) {
    int meet = 1;
    for (int axis = 0; axis < 3; axis++) meet &= (a->low[axis] <= b->high[axis]) & (b->low[axis] <= a->high[axis]);
    return meet;
}

typedef float dat_four_floats __attribute__((vector_size(16)));
typedef int32_t dat_four_ints __attribute__((vector_size(16)));

typedef struct {
    dat_four_floats low[3], high[3];
} dat_box_row;

static inline void dat_row_put(dat_box_row *row, int lane, const dat_box *box) {
    for (int axis = 0; axis < 3; axis++) row->low[axis][lane] = box->low[axis], row->high[axis][lane] = box->high[axis];
}

// All bits are set in the lanes that do.
static inline dat_four_ints dat_row_meets(const dat_box_row *row, const dat_box *box) {
    return (row->low[0] <= box->high[0]) & (row->low[1] <= box->high[1]) & (row->low[2] <= box->high[2]) &
           (row->high[0] >= box->low[0]) & (row->high[1] >= box->low[1]) & (row->high[2] >= box->low[2]);
}

static inline uint32_t dat_bits_of_lanes(dat_four_ints a) { return (uint32_t)(a[0] | a[1] | a[2] | a[3]); }

#endif
