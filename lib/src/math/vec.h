// Floats, vectors and rows of them.
#ifndef DAT_MATH_VEC_H
#define DAT_MATH_VEC_H

#include "math/intrinsics.h"

#define DAT_LANES 8
#define DAT_ROUNDOFF 5.9604645e-8f   // Most relative error of one float operation.
#define DAT_FARTHEST_COORDINATE 1e5f // [m]: kernels take up to the sixth power of a length, which must stay a float.
#define DAT_LONGEST_MOVE 1e15f       // [m]
#define DAT_TINY 1e-36f              // Keeps a divisor from zero.

DAT_FN int64_t groups_for(int64_t count) { return (count + DAT_LANES - 1) / DAT_LANES; }

// Rows of 16 bytes, which one load fetches.
typedef struct __attribute__((aligned(16))) {
    float x, y, z, w;
} dat_float4;

typedef struct __attribute__((aligned(16))) {
    int32_t at[4];
} dat_int4;

typedef struct __attribute__((aligned(8))) {
    int32_t a, b;
} dat_couple;

// MUL_ADD(a, b, c) is a b + c.
#define DAT_DEFINE_VEC(V, S, MUL_ADD)                                                      \
    typedef struct {                                                                       \
        S x, y, z;                                                                         \
    } V; /* NOLINT(bugprone-macro-parentheses): a type */                                  \
    DAT_FN V V##_make(S x, S y, S z) {                                                     \
        V made = {x, y, z};                                                                \
        return made;                                                                       \
    }                                                                                      \
    DAT_FN V V##_add(V a, V b) { return V##_make(a.x + b.x, a.y + b.y, a.z + b.z); }       \
    DAT_FN V V##_sub(V a, V b) { return V##_make(a.x - b.x, a.y - b.y, a.z - b.z); }       \
    DAT_FN V V##_scale(V a, S k) { return V##_make(a.x * k, a.y * k, a.z * k); }           \
    DAT_FN V V##_add_scaled(V a, V b, S k) {                                               \
        return V##_make(MUL_ADD(b.x, k, a.x), MUL_ADD(b.y, k, a.y), MUL_ADD(b.z, k, a.z)); \
    }                                                                                      \
    DAT_FN S V##_dot(V a, V b) { return MUL_ADD(a.z, b.z, MUL_ADD(a.y, b.y, a.x * b.x)); } \
    DAT_FN S V##_length_sq(V a) { return V##_dot(a, a); }                                  \
    DAT_FN V V##_cross(V a, V b) {                                                         \
        return V##_make(MUL_ADD(a.y, b.z, -(a.z * b.y)), MUL_ADD(a.z, b.x, -(a.x * b.z)),  \
                        MUL_ADD(a.x, b.y, -(a.y * b.x)));                                  \
    }

#define DAT_UNFUSED(a, b, c) ((a) * (b) + (c))
DAT_DEFINE_VEC(vec, float, DAT_UNFUSED)
DAT_DEFINE_VEC(dvec, double, DAT_UNFUSED)

// Unlike fminf and fmaxf these are one instruction everywhere. A NaN gives b.
DAT_FN float lesser(float a, float b) { return a < b ? a : b; }
DAT_FN float greater(float a, float b) { return a > b ? a : b; }

// Floats that are not negative order as their bits do.
DAT_FN uint32_t bits_of(float a) {
    uint32_t bits;
    memcpy(&bits, &a, sizeof a);
    return bits;
}

DAT_FN float float_of(uint32_t bits) {
    float a;
    memcpy(&a, &bits, sizeof a);
    return a;
}

DAT_FN vec vec_at(const float *xyz, int64_t i) { return vec_make(xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]); }
DAT_FN dvec dvec_at(const double xyz[3]) { return dvec_make(xyz[0], xyz[1], xyz[2]); }
DAT_FN double dvec_length(dvec a) { return sqrt(dvec_length_sq(a)); }
DAT_FN vec vec_of(dat_float4 row) { return vec_make(row.x, row.y, row.z); }
DAT_FN vec vec_abs(vec a) { return vec_make(fabsf(a.x), fabsf(a.y), fabsf(a.z)); }
DAT_FN float vec_length(vec a) { return sqrtf(vec_length_sq(a)); }
DAT_FN dvec dvec_of(vec a) { return dvec_make(a.x, a.y, a.z); }
DAT_FN vec vec_rounded(dvec a) { return vec_make((float)a.x, (float)a.y, (float)a.z); }
DAT_FN dat_float4 row_of(vec a, float w) {
    dat_float4 row = {a.x, a.y, a.z, w};
    return row;
}

#endif
