// Kernels are written for a group of eight lanes that share their control flow. A `w` type holds a value for each
// lane; a plain type holds one value for the whole group. On a CPU a group is a vector, on a GPU eight threads.
// Both round alike and reduce in the same order, so they give the same bits.
//
// Rules: branch only on plain values, or inside FOR_EACH_LANE, which must not talk to other lanes. Store plain values
// only under IS_FIRST_LANE. What one lane stores, another reads only after wsync. A multiply and an add are fused only
// by wfma. Masks come from comparisons, and combine with & and |; `mask == 0` negates one.
//
// wgather_fixed, and the loads and gathers of ints, couples and corners, are read-only on a GPU. So the kernel must not
// write the array that they read, and nor may any that can share its chain (device/cuda/chain.h). Those take
// wload_changing and wgather_changing.
#ifndef DAT_MATH_LANES_H
#define DAT_MATH_LANES_H

#include "math/vec.h"

#ifdef __CUDACC__
#include "math/lanes_as_threads.h"
#else
#include "math/lanes_as_vector.h"
#endif

DAT_DEFINE_VEC(wvec, wfloat, wfma)

DAT_FN float wfirst(wfloat a) { return wat(a, 0); }
DAT_FN bool wany(wint mask) { return wballot(mask) != 0; }
DAT_FN wfloat wmin(wfloat a, wfloat b) { return wlesser(a, b); }
DAT_FN wfloat wmax(wfloat a, wfloat b) { return wgreater(a, b); }
// A NaN becomes `least`.
DAT_FN wfloat wclamp(wfloat a, float least, float most) { return wmin(wmax(a, wsplat(least)), wsplat(most)); }
DAT_FN wfloat wabs(wfloat a) { return wfrom_bits(wbits(a) & 0x7fffffff); }
DAT_FN wfloat wtimes_sign(wfloat a, wfloat of) { return wfrom_bits(wbits(a) ^ (wbits(of) & INT32_MIN)); }
DAT_FN wint wselect_int(wint mask, wint a, wint b) { return wbits(wselect(mask, wfrom_bits(a), wfrom_bits(b))); }

DAT_FN int32_t wat_int(wint a, uint32_t lane) { return (int32_t)bits_of(wat(wfrom_bits(a), lane)); }
DAT_FN wint wfrom_lane_int(wint a, wint lane) { return wbits(wfrom_lane(wfrom_bits(a), lane)); }

// Likewise, among the lanes of two, by the lowest four bits.
DAT_FN wint wfrom_either(wint early, wint late, wint lane) {
#ifdef __AVX512VL__
    return (wint)_mm256_permutex2var_epi32((__m256i)early, (__m256i)lane, (__m256i)late);
#else
    return wselect_int((lane & DAT_LANES) != 0, wfrom_lane_int(late, lane), wfrom_lane_int(early, lane));
#endif
}

// Of the lanes up to each, itself too.
DAT_FN wint wrunning_sum(wint a) {
    DAT_UNROLL
    for (int32_t step = 1; step < DAT_LANES; step *= 2)
        a += wselect_int(wlane() >= step, wfrom_lane_int(a, (wlane() - step) & (DAT_LANES - 1)), wsplat_int(0));
    return a;
}

DAT_FN wvec wvec_splat(vec a) { return wvec_make(wsplat(a.x), wsplat(a.y), wsplat(a.z)); }
DAT_FN wvec wvec_spread(wvec a, uint32_t lane) {
    return wvec_make(wspread(a.x, lane), wspread(a.y, lane), wspread(a.z, lane));
}
DAT_FN wvec wvec_from_lane(wvec a, wint lane) {
    return wvec_make(wfrom_lane(a.x, lane), wfrom_lane(a.y, lane), wfrom_lane(a.z, lane));
}
DAT_FN wvec wvec_abs(wvec a) { return wvec_make(wabs(a.x), wabs(a.y), wabs(a.z)); }
DAT_FN wvec wvec_min(wvec a, wvec b) { return wvec_make(wmin(a.x, b.x), wmin(a.y, b.y), wmin(a.z, b.z)); }
DAT_FN wvec wvec_max(wvec a, wvec b) { return wvec_make(wmax(a.x, b.x), wmax(a.y, b.y), wmax(a.z, b.z)); }
DAT_FN wvec wvec_select(wint mask, wvec a, wvec b) {
    return wvec_make(wselect(mask, a.x, b.x), wselect(mask, a.y, b.y), wselect(mask, a.z, b.z));
}
#define WVEC_LANE(a, lane) vec_make(LANE((a).x, lane), LANE((a).y, lane), LANE((a).z, lane))

DAT_FN wfloat wsum_step(wfloat a, int distance) { return a + wswap(a, distance); }
DAT_FN wfloat wmin_step(wfloat a, int distance) { return wmin(a, wswap(a, distance)); }
DAT_FN float wsum(wfloat a) { return wfirst(wsum_step(wsum_step(wsum_step(a, 4), 2), 1)); }
DAT_FN float wleast(wfloat a) { return wfirst(wmin_step(wmin_step(wmin_step(a, 4), 2), 1)); }
DAT_FN float wmost(wfloat a) { return -wleast(-a); }

// Lane j gets wsum(of_batch[j]), with its bits. That is far less work than a sum for each. The array is used up.
DAT_FN wfloat wsums(wfloat of_batch[DAT_BATCH]) {
    DAT_UNROLL
    for (int distance = DAT_LANES / 2; distance > 0; distance /= 2) {
        wint is_late = (wlane() & distance) != 0;
        DAT_UNROLL
        for (int j = 0; j < distance && j < DAT_BATCH; j++) {
            wfloat early = of_batch[j], late = of_batch[(j + distance) % DAT_BATCH];
            of_batch[j] = wselect(is_late, late, early) + wswap(wselect(is_late, early, late), distance);
        }
    }
    return of_batch[0];
}

DAT_FN vec wvec_sum(wvec a) { return vec_make(wsum(a.x), wsum(a.y), wsum(a.z)); }
DAT_FN vec wvec_least(wvec a) { return vec_make(wleast(a.x), wleast(a.y), wleast(a.z)); }
DAT_FN vec wvec_most(wvec a) { return vec_make(wmost(a.x), wmost(a.y), wmost(a.z)); }

// The lanes that a list with `remaining` entries left still fills.
DAT_FN wint wfilled(int64_t remaining) { return wlane() < (remaining < DAT_LANES ? (int32_t)remaining : DAT_LANES); }
// 0, 1, 2, ..., with the lanes past `remaining` repeating lane 0, so that they are safe to load.
DAT_FN wint wcount_up(int64_t remaining) { return wselect_int(wfilled(remaining), wlane(), wsplat_int(0)); }

DAT_FN wvec wrow_xyz(wrow row) { return wvec_make(row.at[0], row.at[1], row.at[2]); }
DAT_FN wvec wgather_xyz(const dat_float4 *rows, wint index) { return wrow_xyz(wgather(rows, index)); }

typedef struct {
    wint at[4];
} wcorners;

DAT_FN wcorners wgather_corners(const dat_int4 *rows, wint index) {
    wrow row = wgather_fixed((const dat_float4 *)rows, index);
    wcorners corners = {{wbits(row.at[0]), wbits(row.at[1]), wbits(row.at[2]), wbits(row.at[3])}};
    return corners;
}

DAT_FN wrow wrow_of(wvec a, wfloat w) {
    wrow row = {{a.x, a.y, a.z, w}};
    return row;
}

// How many of the groups that `remaining` entries fill are in the next batch.
DAT_FN int32_t batch_for(int64_t remaining) {
    return DAT_BATCH == 1 || remaining >= DAT_BATCH * DAT_LANES ? DAT_BATCH : (int32_t)groups_for(remaining);
}

// For an index into a batch. A GPU keeps an array in registers only if it knows every index.
DAT_FN int32_t in_batch(int32_t i) { return DAT_BATCH > 1 ? i : 0; }

#define FOR_EACH_BIT(bit, bits)                                                                  \
    for (uint32_t bit##_left = (bits), bit = 0; bit##_left && (bit = lowest_bit(bit##_left), 1); \
         bit##_left &= bit##_left - 1)
#define FOR_EACH_WIDE_BIT(bit, bits)                                                                  \
    for (uint64_t bit##_left = (bits), bit = 0; bit##_left && (bit = lowest_wide_bit(bit##_left), 1); \
         bit##_left &= bit##_left - 1)

#endif
