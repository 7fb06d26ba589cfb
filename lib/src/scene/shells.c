#include "scene/shells.h"

#include "geometry/simplex.h"

#include <stdlib.h>

// A triangle's edge.
typedef struct {
    int32_t low, high, triangle;
    int32_t forward; // 1 if the triangle runs along it from low to high, else -1.
} side;

// Shells, as a forest of triangles. A sign says whether a triangle is wound like its parent.
typedef struct {
    int32_t *parents;
    int8_t *signs;
} forest;

typedef struct {
    int32_t *triangles, count;
    double volume; // Signed, as its root is wound.
    dvec low, high;
} shell;

static int compare_sides(const void *one, const void *other) {
    const side *a = one, *b = other;
    return a->low != b->low ? a->low - b->low : a->high != b->high ? a->high - b->high : a->triangle - b->triangle;
}

static dat_status sort_sides(dat_pool *scratch, const dat_body_def *def, side **out) {
    int64_t count = 3 * (int64_t)def->triangle_count;
    side *sides;
    DAT_TAKE(scratch, sides, count + 1); // The last is like no other.
    for (int64_t i = 0; i < count; i++) {
        int32_t from = def->triangles[i], to = def->triangles[i - i % 3 + (i + 1) % 3], t = (int32_t)(i / 3);
        sides[i] = from < to ? (side){from, to, t, 1} : (side){to, from, t, -1};
    }
    qsort(sides, (size_t)count, sizeof *sides, compare_sides);
    *out = sides;
    return DAT_OK;
}

static const side *next_edge(const side *first) {
    const side *next = first + 1;
    while (next->low == first->low && next->high == first->high) next++;
    return next;
}

// Leaves the triangle, and all above it, as children of the root.
static int32_t root_of(forest f, int32_t t) {
    int32_t root = t, sign = 1;
    for (; f.parents[root] != root; root = f.parents[root]) sign *= f.signs[root];
    while (t != root) {
        int32_t parent = f.parents[t], own = f.signs[t];
        f.parents[t] = root, f.signs[t] = (int8_t)sign;
        t = parent, sign *= own;
    }
    return root;
}

// `sign` says whether the two are wound alike.
static void join(forest f, int32_t a, int32_t b, int32_t sign) {
    int32_t root_a = root_of(f, a), root_b = root_of(f, b);
    if (root_a != root_b) f.parents[root_b] = root_a, f.signs[root_b] = (int8_t)(sign * f.signs[a] * f.signs[b]);
}

// Lists the edge's triangles whose shells do not close there. The balances, by root, start and end as zeros.
static int32_t find_open(forest f, const side *first, const side *end, int32_t *balances, int32_t *open) {
    int32_t count = 0;
    for (const side *s = first; s < end; s++) {
        int32_t root = root_of(f, s->triangle);
        balances[root] += s->forward * f.signs[s->triangle];
    }
    for (const side *s = first; s < end; s++)
        if (balances[f.parents[s->triangle]]) open[count++] = s->triangle;
    for (const side *s = first; s < end; s++) balances[f.parents[s->triangle]] = 0;
    return count;
}

// Two triangles at an edge must run along it opposite ways. Of more, the shells that close there stay apart, and the
// rest are joined as they are wound.
static dat_status find_shells(dat_pool *scratch, const dat_body_def *def, forest f) {
    side *sides;
    int32_t *balances, *open;
    DAT_TRY(sort_sides(scratch, def, &sides));
    DAT_TAKE(scratch, balances, def->triangle_count);
    DAT_TAKE(scratch, open, def->triangle_count);
    const side *last = sides + 3 * (int64_t)def->triangle_count;
    for (const side *s = sides; s < last; s = next_edge(s))
        if (next_edge(s) == s + 2) join(f, s[0].triangle, s[1].triangle, -s[0].forward * s[1].forward);
    for (int checking = 0; checking < 2; checking++) {
        for (const side *first = sides, *end; first < last; first = end) {
            end = next_edge(first);
            int32_t count = find_open(f, first, end, balances, open);
            if (checking && count > 0)
                return DAT_FAIL(
                    DAT_ERR_ARGUMENT,
                    "a rigid body needs a closed surface, but its triangles %s at the edge from vertex %d to %d",
                    (end - first) % 2 ? "end" : "cannot all be wound one way", first->low, first->high);
            for (int32_t i = 1; i < count; i++) join(f, open[0], open[i], 1);
        }
    }
    return DAT_OK;
}

static dvec corner_of(const dat_body_def *def, int32_t t, int k) {
    return dvec_of(vec_at(def->positions, def->triangles[3 * (int64_t)t + k]));
}

static void measure_shell(shell *part, const dat_body_def *def, const int8_t *signs) {
    dvec apex = part->low = part->high = corner_of(def, part->triangles[0], 0);
    for (const int32_t *t = part->triangles; t < part->triangles + part->count; t++) {
        dvec to[3];
        for (int k = 0; k < 3; k++) {
            dvec x = corner_of(def, *t, k);
            part->low = dvec_make(fmin(part->low.x, x.x), fmin(part->low.y, x.y), fmin(part->low.z, x.z));
            part->high = dvec_make(fmax(part->high.x, x.x), fmax(part->high.y, x.y), fmax(part->high.z, x.z));
            to[k] = dvec_sub(x, apex);
        }
        part->volume += signs[*t] * det_of(to[0], to[1], to[2]) / 6;
    }
}

static dat_status list_shells(dat_pool *scratch, const dat_body_def *def, forest f, shell **out, int32_t *count) {
    int32_t *numbers, *triangles; // The first is by root.
    shell *shells;
    DAT_TAKE(scratch, numbers, def->triangle_count);
    DAT_TAKE(scratch, triangles, def->triangle_count);
    for (int32_t t = 0; t < def->triangle_count; t++)
        if (root_of(f, t) == t) numbers[t] = (*count)++;
    DAT_TAKE(scratch, shells, *count);
    for (int32_t t = 0; t < def->triangle_count; t++) shells[numbers[f.parents[t]]].count++;
    for (shell *part = shells; part < shells + *count; part++)
        part->triangles = triangles, triangles += part->count, part->count = 0;
    for (int32_t t = 0; t < def->triangle_count; t++) {
        shell *part = &shells[numbers[f.parents[t]]];
        part->triangles[part->count++] = t;
    }
    for (shell *part = shells; part < shells + *count; part++) measure_shell(part, def, f.signs);
    *out = shells;
    return DAT_OK;
}

static bool is_below(dvec a, dvec b) { return a.x <= b.x && a.y <= b.y && a.z <= b.z; }

// By the solid angle that `outer` fills, seen from a triangle of `inner`.
static bool encloses(const shell *outer, const shell *inner, const dat_body_def *def, const int8_t *signs) {
    if (fabs(outer->volume) <= fabs(inner->volume) || !is_below(outer->low, inner->low) ||
        !is_below(inner->high, outer->high))
        return false;
    dvec eye = {0, 0, 0};
    for (int k = 0; k < 3; k++) eye = dvec_add_scaled(eye, corner_of(def, inner->triangles[0], k), 1.0 / 3);
    double half_angle = 0;
    for (const int32_t *t = outer->triangles; t < outer->triangles + outer->count; t++) {
        dvec to[3];
        for (int k = 0; k < 3; k++) to[k] = dvec_sub(corner_of(def, *t, k), eye);
        double cosine = dvec_length(to[0]) * dvec_length(to[1]) * dvec_length(to[2]);
        for (int k = 0; k < 3; k++) cosine += dvec_length(to[k]) * dvec_dot(to[(k + 1) % 3], to[(k + 2) % 3]);
        half_angle += signs[*t] * atan2(det_of(to[0], to[1], to[2]), cosine);
    }
    return fabs(half_angle) > M_PI;
}

dat_status dat_shells_orient(dat_pool *scratch, const dat_body_def *def, int8_t *signs) {
    forest f;
    shell *shells;
    int32_t count = 0;
    DAT_TAKE(scratch, f.parents, def->triangle_count);
    DAT_TAKE(scratch, f.signs, def->triangle_count);
    for (int32_t t = 0; t < def->triangle_count; t++) f.parents[t] = t, f.signs[t] = 1;
    DAT_TRY(find_shells(scratch, def, f));
    DAT_TRY(list_shells(scratch, def, f, &shells, &count));
    for (const shell *part = shells; part < shells + count; part++) {
        int32_t sign = part->volume < 0 ? -1 : 1;
        for (const shell *other = shells; other < shells + count; other++)
            if (encloses(other, part, def, f.signs)) sign = -sign;
        for (const int32_t *t = part->triangles; t < part->triangles + part->count; t++)
            signs[*t] = (int8_t)(sign * f.signs[*t]);
    }
    return DAT_OK;
}
