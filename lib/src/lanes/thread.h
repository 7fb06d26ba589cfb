// A group of lanes as eight GPU threads. See lanes.h.
#ifndef DAT_LANES_THREAD_H
#define DAT_LANES_THREAD_H

#include "lanes/base.h"

typedef float wfloat;
typedef int32_t wint;

typedef struct {
    wfloat at[4];
} wrow;

#ifdef __CUDACC__
DAT_FN uint32_t group_start(void) { return threadIdx.x & (32 - DAT_LANES); }
DAT_FN uint32_t group_mask(void) { return 0xffu << group_start(); }
DAT_FN wint wlane(void) { return threadIdx.x % DAT_LANES; }
DAT_FN uint32_t wballot(wint mask) { return __ballot_sync(group_mask(), mask) >> group_start() & 0xffu; }
DAT_FN wfloat wfrom_lane(wfloat a, wint lane) { return __shfl_sync(group_mask(), a, lane, DAT_LANES); }
#else
// The tests give these three to threads on the CPU.
wint wlane(void);
uint32_t wballot(wint mask);
wfloat wfrom_lane(wfloat a, wint lane);
#endif

#define IS_FIRST_LANE (wlane() == 0)
#define FOR_EACH_LANE(lane, mask) \
    for (uint32_t lane = wlane(), lane##_due = (mask); lane##_due; lane##_due = 0 * (lane))
#define FOR_ALL_LANES(lane) FOR_EACH_LANE(lane, 1)
#define LANE(a, lane) (a)

DAT_FN wint wbits(wfloat a) { return (wint)bits_of(a); }
DAT_FN wfloat wfrom_bits(wint bits) { return float_of((uint32_t)bits); }
DAT_FN wfloat wsplat(float a) { return a; }
DAT_FN wint wsplat_int(int32_t a) { return a; }
DAT_FN wfloat wfrom_int(wint a) { return (float)a; }
DAT_FN float wat(wfloat a, uint32_t lane) { return wfrom_lane(a, (wint)lane); }
DAT_FN wfloat wswap(wfloat a, int distance) { return wfrom_lane(a, wlane() ^ distance); }
DAT_FN wfloat wload(const float *eight) { return eight[wlane()]; }
DAT_FN wint wload_int(const int32_t *eight) { return eight[wlane()]; }
DAT_FN void wstore(float *eight, wfloat a) { eight[wlane()] = a; }
DAT_FN void wstore_int(int32_t *eight, wint a) { eight[wlane()] = a; }
DAT_FN wfloat wselect(wint mask, wfloat a, wfloat b) { return mask ? a : b; }
DAT_FN wfloat wlesser(wfloat a, wfloat b) { return lesser(a, b); }
DAT_FN wfloat wgreater(wfloat a, wfloat b) { return greater(a, b); }
DAT_FN wfloat wsqrt(wfloat a) { return sqrtf(a); }

DAT_FN wrow wgather(const dat_float4 *rows, wint index) {
    dat_float4 row = rows[index];
    wrow columns = {{row.x, row.y, row.z, row.w}};
    return columns;
}

#endif
