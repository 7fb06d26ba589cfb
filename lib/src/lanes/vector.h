// A group of lanes as one CPU vector. See lanes.h.
#ifndef DAT_LANES_VECTOR_H
#define DAT_LANES_VECTOR_H

#include "lanes/base.h"

typedef float wfloat __attribute__((vector_size(32)));
typedef int32_t wint __attribute__((vector_size(32)));

typedef struct {
    wfloat at[4];
} wrow;

#define IS_FIRST_LANE true
#define FOR_EACH_LANE(lane, mask) FOR_EACH_BIT(lane, wballot(mask))
#define FOR_ALL_LANES(lane) DAT_UNROLL for (int32_t lane = 0; (lane) < DAT_LANES; (lane)++)
#define LANE(a, lane) ((a)[lane])

DAT_FN wint wlane(void) { return (wint){0, 1, 2, 3, 4, 5, 6, 7}; }
DAT_FN wfloat wsplat(float a) { return (wfloat){a, a, a, a, a, a, a, a}; }
DAT_FN wint wsplat_int(int32_t a) { return (wint){a, a, a, a, a, a, a, a}; }
DAT_FN wint wbits(wfloat a) { return (wint)a; }
DAT_FN wfloat wfrom_bits(wint a) { return (wfloat)a; }
DAT_FN wfloat wfrom_int(wint a) { return __builtin_convertvector(a, wfloat); }
DAT_FN float wat(wfloat a, uint32_t lane) { return a[lane]; }

// Eight values in a plain array. GCC would split a memcpy of them into halves, which stalls the load that follows.
typedef float wfloat_in_array __attribute__((vector_size(32), aligned(4), may_alias));
typedef int32_t wint_in_array __attribute__((vector_size(32), aligned(4), may_alias));

DAT_FN wfloat wload(const float *eight) { return *(const wfloat_in_array *)eight; }
DAT_FN wint wload_int(const int32_t *eight) { return *(const wint_in_array *)eight; }
DAT_FN void wstore(float *eight, wfloat a) { *(wfloat_in_array *)eight = a; }
DAT_FN void wstore_int(int32_t *eight, wint a) { *(wint_in_array *)eight = a; }

#ifdef __AVX2__
#include <immintrin.h>

DAT_FN uint32_t wballot(wint mask) { return (uint32_t)_mm256_movemask_ps((wfloat)mask); }
DAT_FN wfloat wselect(wint mask, wfloat a, wfloat b) { return _mm256_blendv_ps(b, a, (wfloat)mask); }
DAT_FN wfloat wlesser(wfloat a, wfloat b) { return _mm256_min_ps(a, b); }
DAT_FN wfloat wgreater(wfloat a, wfloat b) { return _mm256_max_ps(a, b); }
DAT_FN wfloat wsqrt(wfloat a) { return _mm256_sqrt_ps(a); }

// Each lane takes the value of lane ^ distance.
DAT_FN wfloat wswap(wfloat a, int distance) {
    if (distance == 4) return _mm256_permute2f128_ps(a, a, 1);
    return distance == 2 ? _mm256_permute_ps(a, 0x4e) : _mm256_permute_ps(a, 0xb1);
}

// Whole rows and a transpose beat the gather instruction.
DAT_FN wrow wgather(const dat_float4 *rows, wint index) {
    _Alignas(32) uint32_t at[DAT_LANES];
    wstore_int((int32_t *)at, index);
    __asm__("" : "+m"(at)); // Reading the indices back from memory is cheaper than extracting them.
    wfloat two_rows[4];
    DAT_UNROLL
    for (int i = 0; i < 4; i++) two_rows[i] = _mm256_loadu2_m128(&rows[at[i + 4]].x, &rows[at[i]].x);
    wfloat xy01 = _mm256_unpacklo_ps(two_rows[0], two_rows[1]), zw01 = _mm256_unpackhi_ps(two_rows[0], two_rows[1]);
    wfloat xy23 = _mm256_unpacklo_ps(two_rows[2], two_rows[3]), zw23 = _mm256_unpackhi_ps(two_rows[2], two_rows[3]);
    return (wrow){{_mm256_shuffle_ps(xy01, xy23, 0x44), _mm256_shuffle_ps(xy01, xy23, 0xee),
                   _mm256_shuffle_ps(zw01, zw23, 0x44), _mm256_shuffle_ps(zw01, zw23, 0xee)}};
}

#else

DAT_FN uint32_t wballot(wint mask) {
    uint32_t bits = 0;
    for (int i = 0; i < DAT_LANES; i++) bits |= (uint32_t)mask[i] & 1u << i;
    return bits;
}

DAT_FN wfloat wselect(wint mask, wfloat a, wfloat b) { return (wfloat)((mask & (wint)a) | (~mask & (wint)b)); }

DAT_FN wfloat wlesser(wfloat a, wfloat b) {
    for (int i = 0; i < DAT_LANES; i++) a[i] = lesser(a[i], b[i]);
    return a;
}

DAT_FN wfloat wgreater(wfloat a, wfloat b) {
    for (int i = 0; i < DAT_LANES; i++) a[i] = greater(a[i], b[i]);
    return a;
}

DAT_FN wfloat wsqrt(wfloat a) {
    for (int i = 0; i < DAT_LANES; i++) a[i] = sqrtf(a[i]);
    return a;
}

DAT_FN wfloat wswap(wfloat a, int distance) {
    wfloat swapped = a;
    for (int i = 0; i < DAT_LANES; i++) swapped[i] = a[i ^ distance];
    return swapped;
}

DAT_RARE_FN wrow wgather(const dat_float4 *rows, wint index) {
    float columns[4][DAT_LANES];
    for (int i = 0; i < DAT_LANES; i++)
        for (int k = 0; k < 4; k++) memcpy(&columns[k][i], (const char *)&rows[index[i]] + k * sizeof(float), 4);
    return (wrow){{wload(columns[0]), wload(columns[1]), wload(columns[2]), wload(columns[3])}};
}

#endif
#endif
