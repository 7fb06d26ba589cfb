// A group of lanes as eight GPU threads. See lanes.h.
#ifndef DAT_MATH_LANES_AS_THREADS_H
#define DAT_MATH_LANES_AS_THREADS_H

#include "math/vec.h"

typedef float wfloat;
typedef int32_t wint;

typedef struct {
    wfloat at[4];
} wrow;

typedef struct {
    wint a, b;
} wcouple;

#define DAT_BATCH 1 // Other warps hide the waits.

DAT_FN uint32_t group_start(void) { return threadIdx.x & (32 - DAT_LANES); }
DAT_FN uint32_t group_mask(void) { return 0xffu << group_start(); }
DAT_FN wint wlane(void) { return threadIdx.x % DAT_LANES; }
DAT_FN uint32_t wballot(wint mask) { return __ballot_sync(group_mask(), mask) >> group_start() & 0xffu; }
DAT_FN wfloat wfrom_lane(wfloat a, wint lane) { return __shfl_sync(group_mask(), a, lane, DAT_LANES); }
DAT_FN void wsync(void) { __syncwarp(group_mask()); }

#define IS_FIRST_LANE (wlane() == 0)
#define FOR_EACH_LANE(lane, mask) \
    for (uint32_t lane = wlane(), lane##_due = (mask); lane##_due; lane##_due = 0 * (lane))
#define FOR_ALL_LANES(lane) FOR_EACH_LANE(lane, 1)
#define FOR_EACH_BIT_OF_LANES(bit, bits, by_bytes) \
    FOR_EACH_WIDE_BIT(bit, (bits) & ((by_bytes) ? 0xffull << 8 * wlane() : 0x0101010101010101ull << wlane()))
#define LANE(a, lane) (a)
#define INT_AT(a, lane) wat_int(a, lane)

DAT_FN wint wbits(wfloat a) { return (wint)bits_of(a); }
DAT_FN wfloat wfrom_bits(wint bits) { return float_of((uint32_t)bits); }
DAT_FN wfloat wsplat(float a) { return a; }
DAT_FN wint wsplat_int(int32_t a) { return a; }
DAT_FN wfloat wfrom_int(wint a) { return (float)a; }
DAT_FN wint wtruncated(wfloat a) { return (wint)a; }
DAT_FN wint wshift_down(wint a, int bits) { return (wint)((uint32_t)a >> bits); }
DAT_FN wint wshift_up(wint a, int bits) { return (wint)((uint32_t)a << bits); }
DAT_FN float wat(wfloat a, uint32_t lane) { return wfrom_lane(a, (wint)lane); }
DAT_FN wfloat wspread(wfloat a, uint32_t lane) { return wat(a, lane); }
DAT_FN wfloat wswap(wfloat a, int distance) { return wfrom_lane(a, wlane() ^ distance); }
DAT_FN wfloat wload(const float *eight) { return eight[wlane()]; }
DAT_FN wint wload_int(const int32_t *eight) { return __ldg(eight + wlane()); }
DAT_FN void wstore(float *eight, wfloat a) { eight[wlane()] = a; }
DAT_FN void wstore_int(int32_t *eight, wint a) { eight[wlane()] = a; }
DAT_FN wfloat wselect(wint mask, wfloat a, wfloat b) { return mask ? a : b; }
DAT_FN wfloat wkeep(wint mask, wfloat a) { return mask ? a : 0; }
DAT_FN wfloat wlesser(wfloat a, wfloat b) { return lesser(a, b); }
DAT_FN wfloat wgreater(wfloat a, wfloat b) { return greater(a, b); }
DAT_FN wint wlesser_bytes(wint a, wint b) { return (wint)__vminu4(a, b); }
DAT_FN wint wgreater_bytes(wint a, wint b) { return (wint)__vmaxu4(a, b); }
DAT_FN wint wadd_bytes(wint a, wint b) { return (wint)__vaddus4(a, b); }
DAT_FN wint wsubtract_bytes(wint a, wint b) { return (wint)__vsubus4(a, b); }
DAT_FN wfloat wfma(wfloat a, wfloat b, wfloat c) { return fmaf(a, b, c); }
DAT_FN wint wcount_before(wint mask) { return bit_count(wballot(mask) & ((1u << wlane()) - 1)); }
DAT_FN wfloat wsqrt(wfloat a) { return sqrtf(a); }

DAT_FN wrow wgather(const dat_float4 *rows, wint index) {
    dat_float4 row = rows[index];
    wrow columns = {{row.x, row.y, row.z, row.w}};
    return columns;
}

DAT_FN wrow wgather_fixed(const dat_float4 *rows, wint index) {
    float4 row = __ldg((const float4 *)(rows + index));
    wrow columns = {{row.x, row.y, row.z, row.w}};
    return columns;
}

DAT_FN void wscatter(dat_float4 *rows, wint index, wint mask, wrow row) {
    dat_float4 own = {row.at[0], row.at[1], row.at[2], row.at[3]};
    if (mask) rows[index] = own;
}

DAT_FN wcouple wgather_couples(const dat_couple *couples, wint index) {
    int2 own = __ldg((const int2 *)(couples + index));
    wcouple halves = {own.x, own.y};
    return halves;
}

DAT_FN wcouple wload_couples(const dat_couple *eight) { return wgather_couples(eight, wlane()); }
DAT_FN void wscatter_int(int32_t *values, wint index, wint mask, wint a) {
    if (mask) values[index] = a;
}
DAT_FN void wflip_bits(uint64_t *words, wint place, wint mask) {
    if (mask) atomicXor((unsigned *)words + (place >> 5), 1u << (place & 31));
}
DAT_FN wint wgather_bytes(const uint8_t *values, wint index) { return values[index]; }
DAT_FN wint wload_changing(const int32_t *eight) { return eight[wlane()]; }
DAT_FN wint wgather_changing(const int32_t *values, wint index) { return values[index]; }
DAT_FN wint wgather_int(const int32_t *values, wint index) { return __ldg(values + index); }

#endif
