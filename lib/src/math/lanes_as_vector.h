// A group of lanes as one CPU vector. See lanes.h.
#ifndef DAT_MATH_LANES_AS_VECTOR_H
#define DAT_MATH_LANES_AS_VECTOR_H

#include "math/vec.h"

typedef float wfloat __attribute__((vector_size(32)));
typedef int32_t wint __attribute__((vector_size(32)));
typedef uint32_t wunsigned __attribute__((vector_size(32)));

typedef struct {
    wfloat at[4];
} wrow;

typedef struct {
    wint a, b;
} wcouple;

// A hot loop takes this many groups through each of its stages in turn. A processor looks too few instructions ahead to
// overlap long passes, but it does overlap short ones. Results do not depend on it.
#define DAT_BATCH 8

#define IS_FIRST_LANE true
#define FOR_EACH_LANE(lane, mask) FOR_EACH_BIT(lane, wballot(mask))
#define FOR_ALL_LANES(lane) DAT_UNROLL for (int32_t lane = 0; (lane) < DAT_LANES; (lane)++)
// Of 64 bits, in which each lane has a byte, or else a bit of every byte. It meets its own in order, as in
// FOR_EACH_LANE.
#define FOR_EACH_BIT_OF_LANES(bit, bits, by_bytes) FOR_EACH_WIDE_BIT(bit, bits)
#define LANE(a, lane) ((a)[lane])
#define INT_AT(a, lane) ((a)[lane]) // As wat_int, straight from memory.

DAT_FN wint wlane(void) { return (wint){0, 1, 2, 3, 4, 5, 6, 7}; }
DAT_FN void wsync(void) {}
DAT_FN wfloat wsplat(float a) { return (wfloat){a, a, a, a, a, a, a, a}; }
DAT_FN wint wsplat_int(int32_t a) { return (wint){a, a, a, a, a, a, a, a}; }
DAT_FN wint wbits(wfloat a) { return (wint)a; }
DAT_FN wfloat wfrom_bits(wint a) { return (wfloat)a; }
DAT_FN wfloat wfrom_int(wint a) { return __builtin_convertvector(a, wfloat); }
DAT_FN wint wtruncated(wfloat a) { return __builtin_convertvector(a, wint); }
DAT_FN wfloat wkeep(wint mask, wfloat a) { return (wfloat)(mask & (wint)a); }
// With zeros coming in.
DAT_FN wint wshift_down(wint a, int bits) { return (wint)((wunsigned)a >> bits); }
DAT_FN wint wshift_up(wint a, int bits) { return (wint)((wunsigned)a << bits); }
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
DAT_FN wfloat wfma(wfloat a, wfloat b, wfloat c) { return _mm256_fmadd_ps(a, b, c); }
DAT_FN wfloat wsqrt(wfloat a) { return _mm256_sqrt_ps(a); }

DAT_FN wfloat wspread(wfloat a, uint32_t lane) {
    return _mm256_permutevar8x32_ps(a, (__m256i)wsplat_int((int32_t)lane));
}

// Each lane takes the value of the one that it names, by the lowest three bits.
DAT_FN wfloat wfrom_lane(wfloat a, wint lane) { return _mm256_permutevar8x32_ps(a, (__m256i)lane); }

// Of each of a lane's four bytes. Sums and differences stop at 0 and 255.
DAT_FN wint wlesser_bytes(wint a, wint b) { return (wint)_mm256_min_epu8((__m256i)a, (__m256i)b); }
DAT_FN wint wgreater_bytes(wint a, wint b) { return (wint)_mm256_max_epu8((__m256i)a, (__m256i)b); }
DAT_FN wint wadd_bytes(wint a, wint b) { return (wint)_mm256_adds_epu8((__m256i)a, (__m256i)b); }
DAT_FN wint wsubtract_bytes(wint a, wint b) { return (wint)_mm256_subs_epu8((__m256i)a, (__m256i)b); }

// Each lane takes the value of lane ^ distance.
DAT_FN wfloat wswap(wfloat a, int distance) {
    if (distance == 4) return _mm256_permute2f128_ps(a, a, 1);
    return distance == 2 ? _mm256_permute_ps(a, 0x4e) : _mm256_permute_ps(a, 0xb1);
}

// A lane's index, which is not negative, times 1 or 2. Taking indices out two at a time beats storing them and reading
// them back, and the compiler loads them directly if they are in memory already.
DAT_FN uint64_t index_in(wint index, int lane, uint64_t times) {
    typedef uint64_t wide __attribute__((vector_size(32)));
    uint64_t both = ((wide)index)[lane / 2] * times;
    return lane % 2 ? both >> 32 : (uint32_t)both;
}

// Within each half.
DAT_FN wrow transposed(wrow a) {
    wfloat xy01 = _mm256_unpacklo_ps(a.at[0], a.at[1]), zw01 = _mm256_unpackhi_ps(a.at[0], a.at[1]);
    wfloat xy23 = _mm256_unpacklo_ps(a.at[2], a.at[3]), zw23 = _mm256_unpackhi_ps(a.at[2], a.at[3]);
    return (wrow){{_mm256_shuffle_ps(xy01, xy23, 0x44), _mm256_shuffle_ps(xy01, xy23, 0xee),
                   _mm256_shuffle_ps(zw01, zw23, 0x44), _mm256_shuffle_ps(zw01, zw23, 0xee)}};
}

// Whole rows and a transpose beat the gather instruction. An address can scale an index by 8 at most.
DAT_FN wrow wgather(const dat_float4 *rows, wint index) {
    const float(*half)[2] = (const float(*)[2])rows;
    wrow two_rows;
    DAT_UNROLL
    for (int i = 0; i < 4; i++)
        two_rows.at[i] = _mm256_loadu2_m128(half[index_in(index, i + 4, 2)], half[index_in(index, i, 2)]);
    return transposed(two_rows);
}

// The gather instruction takes twice as long on Zen 2.
DAT_FN wint wgather_bytes(const uint8_t *values, wint index) {
    __m128i bytes = _mm_cvtsi32_si128(values[index_in(index, 0, 1)]);
#define INSERT(lane) bytes = _mm_insert_epi8(bytes, values[index_in(index, lane, 1)], lane)
    INSERT(1), INSERT(2), INSERT(3), INSERT(4), INSERT(5), INSERT(6), INSERT(7);
#undef INSERT
    return (wint)_mm256_cvtepu8_epi32(bytes);
}

// Lanes outside the mask may be stored too, so their index must be of a spare row.
DAT_FN void wscatter(dat_float4 *rows, wint index, wint mask, wrow row) {
    (void)mask;
    float(*half)[2] = (float(*)[2])rows;
    wrow two_rows = transposed(row);
    DAT_UNROLL
    for (int i = 0; i < 4; i++)
        _mm256_storeu2_m128(half[index_in(index, i + 4, 2)], half[index_in(index, i, 2)], two_rows.at[i]);
}

DAT_FN wcouple unzipped(wfloat lanes_0145, wfloat lanes_2367) {
    return (wcouple){wbits(_mm256_shuffle_ps(lanes_0145, lanes_2367, 0x88)),
                     wbits(_mm256_shuffle_ps(lanes_0145, lanes_2367, 0xdd))};
}

DAT_FN wcouple wload_couples(const dat_couple *eight) {
    const float *at = (const float *)eight;
    return unzipped(_mm256_loadu2_m128(at + 8, at), _mm256_loadu2_m128(at + 12, at + 4));
}

DAT_FN wcouple wgather_couples(const dat_couple *couples, wint index) {
    int64_t both[DAT_LANES];
    FOR_ALL_LANES(lane) memcpy(&both[lane], &couples[index_in(index, lane, 1)], sizeof *both);
    wfloat four[2];
    DAT_UNROLL
    for (int i = 0; i < 2; i++) {
        const int64_t *own = both + 2 * i;
        __m256i low = _mm256_blend_epi32(_mm256_set1_epi64x(own[0]), _mm256_set1_epi64x(own[1]), 0x0c);
        __m256i high = _mm256_blend_epi32(_mm256_set1_epi64x(own[4]), _mm256_set1_epi64x(own[5]), 0xc0);
        four[i] = (wfloat)_mm256_blend_epi32(low, high, 0xf0);
    }
    return unzipped(four[0], four[1]);
}

DAT_FN wint wcount_before(wint mask) {
    __m256i sum = _mm256_add_epi32((__m256i)mask, _mm256_slli_si256((__m256i)mask, 4));
    sum = _mm256_add_epi32(sum, _mm256_slli_si256(sum, 8));
    return mask - (wint)sum - (wint)_mm256_shuffle_epi32(_mm256_permute2x128_si256(sum, sum, 0x08), 0xff);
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

#ifdef FP_FAST_FMAF
DAT_FN wfloat wfma(wfloat a, wfloat b, wfloat c) {
    for (int i = 0; i < DAT_LANES; i++) a[i] = fmaf(a[i], b[i], c[i]);
    return a;
}
#else
// Where the processor has no such instruction fmaf is very slow. The sum in double rounds to the same float, unless it
// lands halfway between two, or among the subnormal ones.
DAT_RARE_FN wfloat wfma(wfloat a, wfloat b, wfloat c) {
    // By halves, since GCC takes a comparison apart if the vector is wider than the processor's.
    typedef float floats __attribute__((vector_size(16)));
    typedef int32_t ints __attribute__((vector_size(16)));
    typedef double doubles __attribute__((vector_size(32)));
    typedef int64_t longs __attribute__((vector_size(32)));
    union {
        wfloat whole;
        floats half[2];
    } x = {a}, y = {b}, z = {c}, fused;
    ints doubts = {0};
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        doubles sum = __builtin_convertvector(x.half[i], doubles) * __builtin_convertvector(y.half[i], doubles) +
                      __builtin_convertvector(z.half[i], doubles);
        fused.half[i] = __builtin_convertvector(sum, floats);
        doubts |= (__builtin_convertvector((longs)sum, ints) & 0x1fffffff) == 0x10000000;
        doubts |= ((floats)((ints)fused.half[i] & INT32_MAX) <= FLT_MIN) & (x.half[i] != 0) & (y.half[i] != 0);
    }
    if (!(doubts[0] | doubts[1] | doubts[2] | doubts[3])) return fused.whole;
    for (int i = 0; i < DAT_LANES; i++) a[i] = fmaf(a[i], b[i], c[i]);
    return a;
}
#endif

DAT_FN wfloat wsqrt(wfloat a) {
    for (int i = 0; i < DAT_LANES; i++) a[i] = sqrtf(a[i]);
    return a;
}

DAT_FN wfloat wspread(wfloat a, uint32_t lane) { return wsplat(a[lane]); }

DAT_FN wfloat wfrom_lane(wfloat a, wint lane) {
    wint taken = lane;
    for (int i = 0; i < DAT_LANES; i++) taken[i] = wbits(a)[lane[i] & (DAT_LANES - 1)];
    return wfrom_bits(taken);
}

typedef uint8_t wbytes __attribute__((vector_size(32)));

DAT_FN wint wlesser_bytes(wint a, wint b) { return b ^ ((a ^ b) & (wint)((wbytes)a < (wbytes)b)); }
DAT_FN wint wgreater_bytes(wint a, wint b) { return b ^ ((a ^ b) & (wint)((wbytes)a > (wbytes)b)); }
DAT_FN wint wadd_bytes(wint a, wint b) { return (wint)((wbytes)a + (wbytes)wlesser_bytes(~a, b)); }
DAT_FN wint wsubtract_bytes(wint a, wint b) { return (wint)((wbytes)a - (wbytes)wlesser_bytes(a, b)); }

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

DAT_FN wint wgather_bytes(const uint8_t *values, wint index) {
    for (int i = 0; i < DAT_LANES; i++) index[i] = values[index[i]];
    return index;
}

DAT_RARE_FN void wscatter(dat_float4 *rows, wint index, wint mask, wrow row) {
    for (int i = 0; i < DAT_LANES; i++)
        for (int k = 0; k < 4 && mask[i]; k++)
            memcpy((char *)&rows[index[i]] + k * sizeof(float), (const char *)&row.at[k] + i * sizeof(float), 4);
}

DAT_FN wcouple wgather_couples(const dat_couple *couples, wint index) {
    wcouple halves = {index, index};
    for (int i = 0; i < DAT_LANES; i++) halves.a[i] = couples[index[i]].a, halves.b[i] = couples[index[i]].b;
    return halves;
}

DAT_FN wcouple wload_couples(const dat_couple *eight) { return wgather_couples(eight, wlane()); }

DAT_FN wint wcount_before(wint mask) {
    wint counts = wsplat_int(0);
    for (int i = 1; i < DAT_LANES; i++) counts[i] = counts[i - 1] - mask[i - 1];
    return counts;
}

#endif

DAT_FN void wscatter_int(int32_t *values, wint index, wint mask, wint a) {
    (void)mask;
    FOR_ALL_LANES(lane) values[index[lane]] = a[lane];
}

// In words that are the group's own. Several lanes may name one word.
DAT_FN void wflip_bits(uint64_t *words, wint place, wint mask) {
    typedef uint32_t half __attribute__((may_alias));
    wunsigned bits = (wunsigned)(mask & 1) << (wunsigned)(place & 31);
    wint index = (place & mask) >> 5 ^ (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    FOR_ALL_LANES(lane) ((half *)words)[(uint32_t)index[lane]] ^= bits[lane];
}

DAT_FN wint wgather_int(const int32_t *values, wint index) {
    wint gathered = index;
    FOR_ALL_LANES(lane) gathered[lane] = values[(uint32_t)index[lane]];
    return gathered;
}

DAT_FN wint wload_changing(const int32_t *eight) { return wload_int(eight); }
DAT_FN wint wgather_changing(const int32_t *values, wint index) { return wgather_int(values, index); }

DAT_FN wrow wgather_fixed(const dat_float4 *rows, wint index) { return wgather(rows, index); }

#endif
