// Visits every pair of boxes that overlap or touch, through a bounding volume hierarchy.
#ifndef DAT_HARNESS_AUDIT_BOX_PAIRS_H
#define DAT_HARNESS_AUDIT_BOX_PAIRS_H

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

typedef struct {
    dat_box box;   // Finite.
    int32_t id;    // >= 0
    bool still;    // Two such items are never paired, and cost no time however many overlap.
    int32_t group; // Likewise for two of one group, unless it is 0.
} dat_box_item;

// Counts the violations between two items, a < b. Called from several threads at once.
typedef int dat_pair_check(const void *context, int32_t a, int32_t b);

typedef struct {
    int64_t violations;
    int32_t first[2]; // The least pair that has one, so the same at any number of threads.
} dat_pair_tally;

// Reorders the items. Returns false when out of memory.
bool dat_check_box_pairs(dat_box_item *items, int32_t count, dat_pair_check *check, const void *context,
                         dat_pair_tally *tally);

#endif
