// Bounds along four axes, with a byte for each: an 8-DOP. Testing two takes a third of the work that boxes of
// floats would.
#ifndef DAT_GEOMETRY_DOP_H
#define DAT_GEOMETRY_DOP_H

#include "math/lanes.h"

#define DAT_DOP_AXES 4
#define DAT_DOP_UNITS 125 // On each side of the origin. What lies beyond gets the last byte.

// Any such frame is safe.
typedef struct {
    vec origin, axes[DAT_DOP_AXES]; // No axis is longer than its scale, and the others are square to the first.
    float scales[DAT_DOP_AXES];     // [1/m]
} dat_dop_frame;

typedef struct {
    wint low, high;
} wdop;

DAT_FN wdop dop_of_points(const dat_dop_frame *frame, wvec points) {
    wvec to = wvec_sub(points, wvec_splat(frame->origin));
    wint bytes = wsplat_int(0);
    DAT_UNROLL
    for (int k = 0; k < DAT_DOP_AXES; k++) {
        wvec axis = wvec_splat(frame->axes[k]);
        wfloat along = wfma(to.x, axis.x, wfma(to.y, axis.y, wfma(to.z, axis.z, wsplat(128))));
        bytes |= wshift_up(wtruncated(wclamp(along, 0, 255)), 8 * k);
    }
    wdop dop = {bytes, bytes};
    return dop;
}

DAT_FN wdop both_dops(wdop a, wdop b) {
    wdop both = {wlesser_bytes(a.low, b.low), wgreater_bytes(a.high, b.high)};
    return both;
}

// Every lane gets it.
DAT_FN wdop dop_of_all(wdop dop) {
    DAT_UNROLL
    for (int distance = DAT_LANES / 2; distance > 0; distance /= 2) {
        wdop others = {wbits(wswap(wfrom_bits(dop.low), distance)), wbits(wswap(wfrom_bits(dop.high), distance))};
        dop = both_dops(dop, others);
    }
    return dop;
}

DAT_FN wint dops_meet(wdop a, wdop b) {
    return (wgreater_bytes(a.low, b.high) == b.high) & (wgreater_bytes(b.low, a.high) == a.high);
}

// The most that the bytes of two points differ along an axis, if the points are within `range` along it [m]. That must
// allow for the rounding of their coordinates.
DAT_FN uint32_t units_within(const dat_dop_frame *frame, int axis, float range) {
    return (uint32_t)(int32_t)lesser(range * frame->scales[axis] * 1.001f + 1.001f, 255);
}

// By a byte of units for each axis.
DAT_FN wdop grown_dop(wdop dop, uint32_t units) {
    wint by = wsplat_int((int32_t)units);
    wdop grown = {wsubtract_bytes(dop.low, by), wadd_bytes(dop.high, by)};
    return grown;
}

#endif
