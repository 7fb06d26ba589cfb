// Doubles of several elements at once: four in a vector on a CPU, and one on a GPU. A `p` type has a value for each
// place of a pack. Places never talk to each other, so an element's bits owe nothing to its company.
//
// Masks come from comparisons, and combine with & and |; `mask == 0` negates one.
#ifndef DAT_MATH_PACKS_H
#define DAT_MATH_PACKS_H

#include "math/lanes.h"
#include "math/matrix.h"

#ifdef __CUDACC__

#define DAT_PACK 1
// Of the lanes of a group kernel: each pack starts at `lane`.
#define FOR_EACH_PACK(lane) for (int32_t lane = wlane(); (lane) < DAT_LANES; (lane) += DAT_LANES)

typedef double pdouble;
typedef bool pmask;

DAT_FN pdouble psplat(double a) { return a; }
DAT_FN pdouble pmake(const double each[DAT_PACK]) { return each[0]; }
DAT_FN pdouble pload(const double *first) { return *first; }
DAT_FN void pstore(double *first, pdouble a) { *first = a; }
DAT_FN pdouble pload_floats(const float *first) { return *first; }
DAT_FN void pstore_floats(float *first, pdouble a) { *first = (float)a; }
DAT_FN double pat(pdouble a, int) { return a; }
DAT_FN uint32_t pballot(pmask mask) { return mask; }
DAT_FN pdouble pchoose(pmask mask, pdouble a, pdouble b) { return mask ? a : b; }
DAT_FN pdouble psqrt(pdouble a) { return sqrt(a); }
DAT_FN pdouble pabs(pdouble a) { return fabs(a); }

DAT_FN void pscatter_four(double *const to[DAT_PACK], int, int first, const pdouble four[4], bool adds) {
    DAT_UNROLL
    for (int k = 0; k < 4; k++) to[0][first + k] = adds ? to[0][first + k] + four[k] : four[k];
}

#else

#define DAT_PACK 4
#define FOR_EACH_PACK(lane) for (int32_t lane = 0; (lane) < DAT_LANES; (lane) += DAT_PACK)

typedef double pdouble __attribute__((vector_size(32)));
typedef __typeof__((pdouble){0} < (pdouble){0}) pmask;
typedef double pdouble_in_array __attribute__((vector_size(32), aligned(8), may_alias));
typedef float pfloat_in_array __attribute__((vector_size(16), aligned(4), may_alias));

DAT_FN pdouble psplat(double a) { return (pdouble){a, a, a, a}; }
DAT_FN pdouble pmake(const double each[DAT_PACK]) { return (pdouble){each[0], each[1], each[2], each[3]}; }
DAT_FN pdouble pload(const double *first) { return *(const pdouble_in_array *)first; }
DAT_FN void pstore(double *first, pdouble a) { *(pdouble_in_array *)first = a; }
DAT_FN void pstore_floats(float *first, pdouble a) {
    *(pfloat_in_array *)first = __builtin_convertvector(a, pfloat_in_array);
}
DAT_FN pdouble pload_floats(const float *first) { return (pdouble){first[0], first[1], first[2], first[3]}; }
DAT_FN double pat(pdouble a, int place) { return a[place]; }
DAT_FN pdouble pabs(pdouble a) { return (pdouble)((pmask)a & INT64_MAX); }

#ifdef __AVX2__
DAT_FN uint32_t pballot(pmask mask) { return (uint32_t)_mm256_movemask_pd((pdouble)mask); }
DAT_FN pdouble pchoose(pmask mask, pdouble a, pdouble b) { return _mm256_blendv_pd(b, a, (pdouble)mask); }
DAT_FN pdouble psqrt(pdouble a) { return _mm256_sqrt_pd(a); }

DAT_FN void ptranspose(const pdouble four[4], pdouble out[4]) {
    pdouble ab02 = _mm256_unpacklo_pd(four[0], four[1]), ab13 = _mm256_unpackhi_pd(four[0], four[1]);
    pdouble cd02 = _mm256_unpacklo_pd(four[2], four[3]), cd13 = _mm256_unpackhi_pd(four[2], four[3]);
    out[0] = _mm256_permute2f128_pd(ab02, cd02, 0x20), out[1] = _mm256_permute2f128_pd(ab13, cd13, 0x20);
    out[2] = _mm256_permute2f128_pd(ab02, cd02, 0x31), out[3] = _mm256_permute2f128_pd(ab13, cd13, 0x31);
}
#else
DAT_FN uint32_t pballot(pmask mask) { return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8); }
DAT_FN pdouble pchoose(pmask mask, pdouble a, pdouble b) { return (pdouble)((mask & (pmask)a) | (~mask & (pmask)b)); }
DAT_FN pdouble psqrt(pdouble a) { return (pdouble){sqrt(a[0]), sqrt(a[1]), sqrt(a[2]), sqrt(a[3])}; }

DAT_FN void ptranspose(const pdouble four[4], pdouble out[4]) {
    for (int j = 0; j < 4; j++) out[j] = (pdouble){four[0][j], four[1][j], four[2][j], four[3][j]};
}
#endif

// Each of the first `filled` places has its four numbers stored in its array, or added to it, from `first` on.
DAT_FN void pscatter_four(double *const to[DAT_PACK], int filled, int first, const pdouble four[4], bool adds) {
    pdouble own[DAT_PACK];
    ptranspose(four, own);
    DAT_UNROLL
    for (int j = 0; j < DAT_PACK; j++)
        if (j < filled) pstore(to[j] + first, adds ? pload(to[j] + first) + own[j] : own[j]);
}

#endif

#define FOR_EACH_PLACE(place) DAT_UNROLL for (int place = 0; (place) < DAT_PACK; (place)++)
#define FOR_FILLED_PLACES(place, filled) \
    FOR_EACH_PLACE(place)                \
        if ((place) < (filled))

// Sets a pack to what `value` is for each place.
#define PACK(pack, place, value)                          \
    do {                                                  \
        double of_places[DAT_PACK];                       \
        FOR_EACH_PLACE(place) of_places[place] = (value); \
        (pack) = pmake(of_places);                        \
    } while (0)

// How many places a list with `remaining` entries left still fills.
DAT_FN int places_for(int64_t remaining) { return remaining < DAT_PACK ? (int)remaining : DAT_PACK; }
// The places past those repeat the first, so that they are safe to load.
DAT_FN int filled_place(int place, int filled) { return place < filled ? place : 0; }

// A NaN gives b.
DAT_FN pdouble pmin(pdouble a, pdouble b) { return pchoose(a < b, a, b); }
DAT_FN pdouble pmax(pdouble a, pdouble b) { return pchoose(a > b, a, b); }
DAT_FN pdouble pkeep(pmask mask, pdouble a) { return pchoose(mask, a, psplat(0)); }
DAT_FN pdouble ppositive(pdouble a) { return pmax(a, psplat(0)); }

DAT_DEFINE_VEC(pvec, pdouble, DAT_UNFUSED)

DAT_FN pvec pvec_splat(dvec a) { return pvec_make(psplat(a.x), psplat(a.y), psplat(a.z)); }
DAT_FN pvec pvec_zero(void) { return pvec_splat(dvec_make(0, 0, 0)); }
DAT_FN dvec pvec_at(pvec a, int place) { return dvec_make(pat(a.x, place), pat(a.y, place), pat(a.z, place)); }
DAT_FN pdouble pvec_length(pvec a) { return psqrt(pvec_length_sq(a)); }
DAT_FN pvec pvec_choose(pmask mask, pvec a, pvec b) {
    return pvec_make(pchoose(mask, a.x, b.x), pchoose(mask, a.y, b.y), pchoose(mask, a.z, b.z));
}

#define PACK_VEC(pack, place, value)      \
    do {                                  \
        PACK((pack).x, place, (value).x); \
        PACK((pack).y, place, (value).y); \
        PACK((pack).z, place, (value).z); \
    } while (0)

// Of one corner of each place's stencil.
DAT_FN pvec pgather_corner(const dvec *x, const dat_int4 corners[DAT_PACK], int corner) {
    pvec gathered;
    PACK_VEC(gathered, j, x[(uint32_t)corners[j].at[corner]]);
    return gathered;
}

// A vector for each lane of a group, in doubles or in floats.
typedef struct {
    double x[DAT_LANES], y[DAT_LANES], z[DAT_LANES];
} dat_vec_group;

typedef struct {
    float x[DAT_LANES], y[DAT_LANES], z[DAT_LANES];
} dat_rounded_group;

DAT_FN dvec vec_of_lane(const dat_vec_group *group, int lane) {
    return dvec_make(group->x[lane], group->y[lane], group->z[lane]);
}
DAT_FN void set_vec_of_lane(dat_vec_group *group, int lane, dvec a) {
    group->x[lane] = a.x, group->y[lane] = a.y, group->z[lane] = a.z;
}
DAT_FN void round_vec_of_lane(dat_rounded_group *group, int lane, dvec a) {
    group->x[lane] = (float)a.x, group->y[lane] = (float)a.y, group->z[lane] = (float)a.z;
}

// From or to an array whose numbers have this size.
DAT_FN pdouble pload_sized(const void *first, size_t size) {
    return size == sizeof(float) ? pload_floats((const float *)first) : pload((const double *)first);
}
DAT_FN void pstore_sized(void *first, size_t size, pdouble a) {
    if (size == sizeof(float))
        pstore_floats((float *)first, a);
    else
        pstore((double *)first, a);
}
DAT_FN void pvec_store_sized(void *x, void *y, void *z, size_t size, pvec a) {
    pstore_sized(x, size, a.x), pstore_sized(y, size, a.y), pstore_sized(z, size, a.z);
}

typedef struct {
    pvec rows[3];
} pmat;

DAT_FN pmat pmat_make(pvec x, pvec y, pvec z) {
    pmat made = {{x, y, z}};
    return made;
}

// a b^T
DAT_FN pmat pmat_outer(pvec a, pvec b) { return pmat_make(pvec_scale(b, a.x), pvec_scale(b, a.y), pvec_scale(b, a.z)); }

DAT_FN pmat pmat_add_outer(pmat m, pvec a, pvec b) {
    return pmat_make(pvec_add_scaled(m.rows[0], b, a.x), pvec_add_scaled(m.rows[1], b, a.y),
                     pvec_add_scaled(m.rows[2], b, a.z));
}

DAT_FN pmat pmat_scale(pmat m, pdouble k) {
    return pmat_make(pvec_scale(m.rows[0], k), pvec_scale(m.rows[1], k), pvec_scale(m.rows[2], k));
}

DAT_FN pmat pmat_sub(pmat m, pmat other) {
    return pmat_make(pvec_sub(m.rows[0], other.rows[0]), pvec_sub(m.rows[1], other.rows[1]),
                     pvec_sub(m.rows[2], other.rows[2]));
}

DAT_FN pmat pmat_transposed_if(pmask mask, pmat m) {
    const pvec *r = m.rows;
    return pmat_make(pvec_make(r[0].x, pchoose(mask, r[1].x, r[0].y), pchoose(mask, r[2].x, r[0].z)),
                     pvec_make(pchoose(mask, r[0].y, r[1].x), r[1].y, pchoose(mask, r[2].y, r[1].z)),
                     pvec_make(pchoose(mask, r[0].z, r[2].x), pchoose(mask, r[1].z, r[2].y), r[2].z));
}

DAT_FN pvec pmat_times(pmat m, pvec a) {
    return pvec_make(pvec_dot(m.rows[0], a), pvec_dot(m.rows[1], a), pvec_dot(m.rows[2], a));
}

// Adds the first `filled` places' matrices.
DAT_FN void pmat_add_to(dmat *const to[DAT_PACK], int filled, pmat m) {
    const pvec *r = m.rows;
    const pdouble early[4] = {r[0].x, r[0].y, r[0].z, r[1].x}, late[4] = {r[1].y, r[1].z, r[2].x, r[2].y};
    double *numbers[DAT_PACK];
    FOR_EACH_PLACE(j) numbers[j] = (double *)to[j];
    pscatter_four(numbers, filled, 0, early, true), pscatter_four(numbers, filled, 4, late, true);
    FOR_FILLED_PLACES(j, filled) numbers[j][8] += pat(r[2].z, j);
}

#endif
