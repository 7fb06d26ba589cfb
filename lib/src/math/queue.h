// A queue packs the lanes that masks keep into full groups, in their order, so that later stages waste no lanes.
// Several queues of one length hold the columns of a table. Each takes more only while it is short of a batch, and has
// room for one group beyond that.
#ifndef DAT_MATH_QUEUE_H
#define DAT_MATH_QUEUE_H

#include "math/lanes.h"

#define DAT_BATCH_LANES (DAT_BATCH * DAT_LANES)

// Of the next batch.
DAT_FN int32_t full_groups(int32_t length) { return length < DAT_BATCH_LANES ? length / DAT_LANES : DAT_BATCH; }

#ifdef __CUDACC__

// For a queue or a batch, which not every path sets before it reads. A GPU would hold its registers from the start of
// the kernel, and through all of a chain.
#define DAT_OPEN(variable) ((variable) = {})

typedef struct {
    wint at[2];
} wqueue;

typedef struct {
    wint sources, is_first;
} wpacking;

DAT_FN wpacking wpacking_for(uint32_t bits, int32_t length) {
    DAT_UNROLL
    for (int32_t rank = 1; rank < DAT_LANES; rank++)
        if (rank <= ((wlane() - length) & (DAT_LANES - 1))) bits &= bits - 1;
    wpacking packing = {(wint)lowest_bit(bits | 1u << (DAT_LANES - 1)), wlane() >= length};
    return packing;
}

DAT_FN void wenqueue(wqueue *queue, wpacking packing, wint values) {
    wint packed = wfrom_lane_int(values, packing.sources);
    queue->at[0] = packing.is_first ? packed : queue->at[0], queue->at[1] = packed;
}

DAT_FN void wpad_queue(wqueue *queue, int32_t length, int32_t value) {
    if (wlane() >= length) queue->at[0] = value;
    if (wlane() + DAT_LANES >= length) queue->at[1] = value;
}

DAT_FN wint wqueued(const wqueue *queue, int32_t) { return queue->at[0]; }
DAT_FN void wdequeue(wqueue *queue, int32_t groups) { queue->at[0] = groups ? queue->at[1] : queue->at[0]; }

#else

#define DAT_OPEN(variable) ((void)0)

typedef struct {
    int32_t at[DAT_BATCH_LANES + 2 * DAT_LANES];
} wqueue;

typedef struct {
    wint sources;
    int32_t length;
} wpacking;

// By ballot: the lanes that it has, four bits for each.
extern const uint32_t dat_lanes_of_ballot[1 << DAT_LANES];

// For adding the lanes of a ballot to queues of this length.
DAT_FN wpacking wpacking_for(uint32_t ballot, int32_t length) {
    return (wpacking){wsplat_int((int32_t)dat_lanes_of_ballot[ballot]) >> 4 * wlane(), length};
}

DAT_FN void wenqueue(wqueue *queue, wpacking packing, wint values) {
    wstore_int(queue->at + packing.length, wfrom_lane_int(values, packing.sources));
}

// Fills the rest of its last group.
DAT_FN void wpad_queue(wqueue *queue, int32_t length, int32_t value) {
    wstore_int(queue->at + length, wsplat_int(value));
}

DAT_FN wint wqueued(const wqueue *queue, int32_t group) { return wload_int(queue->at + (int64_t)group * DAT_LANES); }
// At most one group may be left.
DAT_FN void wdequeue(wqueue *queue, int32_t groups) { wstore_int(queue->at, wqueued(queue, groups)); }

#endif

// The lanes of a ballot, moved to the front.
DAT_FN wint wpacked(uint32_t ballot, wint values) { return wfrom_lane_int(values, wpacking_for(ballot, 0).sources); }

#endif
