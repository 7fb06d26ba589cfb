// The integrals are signed sums over tets, from one point to each triangle.
#include "scene/mass_properties.h"

#include "base/error.h"
#include "geometry/simplex.h"

#include <stdlib.h>

typedef struct {
    int32_t low, high;
    int32_t forward; // 1 if a triangle runs along it from low to high, else -1.
} side;

static int compare_sides(const void *one, const void *other) {
    const side *a = one, *b = other;
    return a->low != b->low ? a->low - b->low : a->high - b->high;
}

static dat_status check_closed(const dat_body_def *def, side *sides) {
    int64_t count = 3 * (int64_t)def->triangle_count;
    for (int64_t i = 0; i < count; i++) {
        int32_t from = def->triangles[i], to = def->triangles[i - i % 3 + (i + 1) % 3];
        sides[i] = from < to ? (side){from, to, 1} : (side){to, from, -1};
    }
    qsort(sides, (size_t)count, sizeof *sides, compare_sides);
    for (int64_t first = 0, last = 0; first < count; first = last) {
        int32_t balance = 0;
        for (; last < count && compare_sides(&sides[first], &sides[last]) == 0; last++) balance += sides[last].forward;
        if (balance != 0)
            return DAT_FAIL(
                DAT_ERR_ARGUMENT,
                "a rigid body needs a closed surface, but its triangles %s at the edge from vertex %d to %d",
                (last - first) % 2 ? "end" : "are wound opposite ways", sides[first].low, sides[first].high);
    }
    return DAT_OK;
}

static void add_outer_square(dvec rows[3], dvec a, double k) {
    rows[0] = dvec_add_scaled(rows[0], a, k * a.x);
    rows[1] = dvec_add_scaled(rows[1], a, k * a.y);
    rows[2] = dvec_add_scaled(rows[2], a, k * a.z);
}

dat_status dat_measure_mass_properties(const dat_body_def *def, dat_mass_properties *out) {
    side *sides = malloc((size_t)def->triangle_count * sizeof(side[3]));
    dat_status closed = sides ? check_closed(def, sides) : DAT_FAIL_MEMORY();
    free(sides);
    DAT_TRY(closed);

    int32_t apex = def->triangles[0];
    double volume = 0, area = 0;
    dvec moment = {0, 0, 0}, spread[3] = {moment, moment, moment}; // The integrals of x and of x x^T.
    for (const int32_t *t = def->triangles; t < def->triangles + 3 * (int64_t)def->triangle_count; t += 3) {
        double own = tet_volume(def->positions, (int32_t[]){apex, t[0], t[1], t[2]});
        dvec sum = {0, 0, 0};
        for (int k = 0; k < 3; k++) {
            sum = dvec_add(sum, dvec_between(def->positions, apex, t[k]));
            add_outer_square(spread, dvec_between(def->positions, apex, t[k]), own / 20);
        }
        add_outer_square(spread, sum, own / 20);
        moment = dvec_add_scaled(moment, sum, own / 4);
        volume += own, area += triangle_area(def->positions, t);
    }
    if (!(fabs(volume) > 1e-9 * pow(area, 1.5))) return DAT_FAIL(DAT_ERR_ARGUMENT, "its triangles hold no volume");

    dvec center = dvec_scale(moment, 1 / volume);
    add_outer_square(spread, center, -volume);
    double trace = spread[0].x + spread[1].y + spread[2].z, outward = volume > 0 ? 1 : -1;
    *out = (dat_mass_properties){.volume = fabs(volume),
                                 .center = dvec_add(center, dvec_of(vec_at(def->positions, apex)))};
    for (int row = 0; row < 3; row++)
        out->inertia[row] =
            dvec_scale(dvec_sub(dvec_scale(dvec_make(row == 0, row == 1, row == 2), trace), spread[row]), outward);
    const dvec *i = out->inertia;
    if (!(i[0].x > 0 && i[0].x * i[1].y > i[0].y * i[0].y && dvec_dot(i[0], dvec_cross(i[1], i[2])) > 0))
        return DAT_FAIL(DAT_ERR_ARGUMENT, "its closed parts are wound opposite ways, so it has no proper inertia");
    return DAT_OK;
}
