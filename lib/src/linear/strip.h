// Twelve doubles, the column of a strip: three vectors on a CPU, and one thread's registers on a GPU.
#ifndef DAT_LINEAR_STRIP_H
#define DAT_LINEAR_STRIP_H

#include "linear/panels.h"
#include "math/lanes.h"

// `for (SHARED(i, first, last))` is a loop whose turns a group's lanes share. They must not depend on each other.
#ifdef __CUDACC__
#define SHARED_START wlane()
#define SHARED_STEP DAT_LANES
#else
#define SHARED_START 0
#define SHARED_STEP 1
#endif
// clang-format off
#define SHARED(i, first, last) int32_t i = (first) + SHARED_START; (i) < (last); (i) += SHARED_STEP
// clang-format on

#if defined(__AVX2__) && !defined(__CUDACC__)

typedef __m256d quad;

DAT_FN quad quad_splat(double a) { return _mm256_set1_pd(a); }
DAT_FN quad quad_load(const double *four) { return _mm256_loadu_pd(four); }
DAT_FN void quad_store(double *four, quad a) { _mm256_storeu_pd(four, a); }
DAT_FN quad quad_add(quad a, quad b) { return a + b; }
DAT_FN quad quad_mul(quad a, quad b) { return a * b; }
DAT_FN quad quad_less_product(quad a, quad b, quad c) { return _mm256_fnmadd_pd(b, c, a); }
DAT_FN double quad_at(quad a, int i) { return a[i]; }

// For one that is used several times. GCC would load it for each, and loads would then be what limits the speed.
DAT_FN quad quad_in_register(quad a) {
    __asm__("" : "+x"(a));
    return a;
}

// two[0] and two[1] gain a's numbers i and i + 1, for an even i.
DAT_FN void quad_add_pair_to(double *two, quad a, int i) {
    _mm_storeu_pd(two, _mm_loadu_pd(two) + (i ? _mm256_extractf128_pd(a, 1) : _mm256_castpd256_pd128(a)));
}

#else

typedef struct {
    double at[4];
} quad;

DAT_FN quad quad_make(double a, double b, double c, double d) {
    quad made = {{a, b, c, d}};
    return made;
}

#define QUAD_OF(F) quad_make(F(0), F(1), F(2), F(3))
#define QUAD_SUM(i) a.at[i] + b.at[i]
#define QUAD_PRODUCT(i) a.at[i] * b.at[i]
#define QUAD_LESS_PRODUCT(i) fma(-b.at[i], c.at[i], a.at[i])

DAT_FN quad quad_splat(double a) { return quad_make(a, a, a, a); }
DAT_FN quad quad_load(const double *four) { return quad_make(four[0], four[1], four[2], four[3]); }
DAT_FN void quad_store(double *four, quad a) {
    four[0] = a.at[0], four[1] = a.at[1], four[2] = a.at[2], four[3] = a.at[3];
}
DAT_FN quad quad_add(quad a, quad b) { return QUAD_OF(QUAD_SUM); }
DAT_FN quad quad_mul(quad a, quad b) { return QUAD_OF(QUAD_PRODUCT); }
DAT_FN quad quad_less_product(quad a, quad b, quad c) { return QUAD_OF(QUAD_LESS_PRODUCT); }
DAT_FN double quad_at(quad a, int i) { return a.at[i]; }
DAT_FN quad quad_in_register(quad a) { return a; }
DAT_FN void quad_add_pair_to(double *two, quad a, int i) { two[0] += a.at[i], two[1] += a.at[i + 1]; }

#endif

typedef struct {
    quad a, b, c;
} dozen;

DAT_FN dozen dozen_make(quad a, quad b, quad c) {
    dozen made = {a, b, c};
    return made;
}

DAT_FN dozen dozen_splat(double a) { return dozen_make(quad_splat(a), quad_splat(a), quad_splat(a)); }
DAT_FN dozen dozen_load(const double *at) { return dozen_make(quad_load(at), quad_load(at + 4), quad_load(at + 8)); }
DAT_FN void dozen_store(double *at, dozen x) { quad_store(at, x.a), quad_store(at + 4, x.b), quad_store(at + 8, x.c); }
DAT_FN dozen dozen_add(dozen x, dozen y) {
    return dozen_make(quad_add(x.a, y.a), quad_add(x.b, y.b), quad_add(x.c, y.c));
}

DAT_FN dozen dozen_in_registers(dozen x) {
    return dozen_make(quad_in_register(x.a), quad_in_register(x.b), quad_in_register(x.c));
}

DAT_FN dozen dozen_scale(dozen x, double k) {
    return dozen_make(quad_mul(x.a, quad_splat(k)), quad_mul(x.b, quad_splat(k)), quad_mul(x.c, quad_splat(k)));
}

// x - y z, fused.
DAT_FN dozen dozen_less_product(dozen x, dozen y, dozen z) {
    return dozen_make(quad_less_product(x.a, y.a, z.a), quad_less_product(x.b, y.b, z.b),
                      quad_less_product(x.c, y.c, z.c));
}

DAT_FN dozen dozen_less_scaled(dozen x, dozen y, double k) { return dozen_less_product(x, y, dozen_splat(k)); }

DAT_FN double dozen_sum(dozen x) {
    quad sum = quad_add(quad_add(x.a, x.b), x.c);
    return (quad_at(sum, 0) + quad_at(sum, 2)) + (quad_at(sum, 1) + quad_at(sum, 3));
}

// Adds the three numbers of one of its four nodes.
DAT_FN void dozen_add_node_to(double *three, dozen x, int node) {
    if (node == 0) quad_add_pair_to(three, x.a, 0), three[2] += quad_at(x.a, 2);
    if (node == 1) three[0] += quad_at(x.a, 3), quad_add_pair_to(three + 1, x.b, 0);
    if (node == 2) quad_add_pair_to(three, x.b, 2), three[2] += quad_at(x.c, 0);
    if (node == 3) three[0] += quad_at(x.c, 1), quad_add_pair_to(three + 1, x.c, 2);
}

// A strip's part of one column of blocks.
typedef struct {
    dozen x, y, z;
} tile;

#define DAT_TILE (3 * DAT_STRIP)

DAT_FN tile tile_make(dozen x, dozen y, dozen z) {
    tile made = {x, y, z};
    return made;
}

DAT_FN tile tile_zero(void) { return tile_make(dozen_splat(0), dozen_splat(0), dozen_splat(0)); }

DAT_FN tile tile_load(const double *at) {
    return tile_make(dozen_load(at), dozen_load(at + DAT_STRIP), dozen_load(at + 2 * DAT_STRIP));
}

DAT_FN void tile_store(double *at, tile t) {
    dozen_store(at, t.x), dozen_store(at + DAT_STRIP, t.y), dozen_store(at + 2 * DAT_STRIP, t.z);
}

DAT_FN int32_t strips_for(int32_t nodes) {
    return (int32_t)((uint32_t)(nodes + DAT_STRIP_NODES - 1) / DAT_STRIP_NODES);
}

// Where a row of blocks starts in a panel's values.
DAT_FN int32_t row_start(int32_t width, uint32_t row) {
    return (int32_t)(row / DAT_STRIP_NODES * DAT_TILE * (uint32_t)width + row % DAT_STRIP_NODES * 3);
}

#endif
