// The integrals are signed sums over tets, from one point to each triangle.
#include "scene/mass_properties.h"

#include "geometry/simplex.h"
#include "scene/shells.h"

static void add_outer_square(dvec rows[3], dvec a, double k) {
    rows[0] = dvec_add_scaled(rows[0], a, k * a.x);
    rows[1] = dvec_add_scaled(rows[1], a, k * a.y);
    rows[2] = dvec_add_scaled(rows[2], a, k * a.z);
}

static dat_status measure(dat_pool *scratch, const dat_body_def *def, dat_mass_properties *out) {
    int8_t *signs;
    DAT_TAKE(scratch, signs, def->triangle_count);
    DAT_TRY(dat_shells_orient(scratch, def, signs));

    int32_t apex = def->triangles[0];
    double volume = 0, area = 0;
    dvec moment = {0, 0, 0}, spread[3] = {moment, moment, moment}; // The integrals of x and of x x^T.
    for (int32_t i = 0; i < def->triangle_count; i++) {
        const int32_t *t = def->triangles + 3 * (int64_t)i;
        double own = signs[i] * tet_volume(def->positions, (int32_t[]){apex, t[0], t[1], t[2]});
        dvec sum = {0, 0, 0};
        for (int k = 0; k < 3; k++) {
            sum = dvec_add(sum, dvec_between(def->positions, apex, t[k]));
            add_outer_square(spread, dvec_between(def->positions, apex, t[k]), own / 20);
        }
        add_outer_square(spread, sum, own / 20);
        moment = dvec_add_scaled(moment, sum, own / 4);
        volume += own, area += triangle_area(def->positions, t);
    }
    if (!(volume > 1e-9 * pow(area, 1.5))) return DAT_FAIL(DAT_ERR_ARGUMENT, "its triangles hold no volume");

    dvec center = dvec_scale(moment, 1 / volume);
    add_outer_square(spread, center, -volume);
    double trace = spread[0].x + spread[1].y + spread[2].z;
    *out = (dat_mass_properties){.volume = volume, .center = dvec_add(center, dvec_of(vec_at(def->positions, apex)))};
    for (int row = 0; row < 3; row++)
        out->inertia[row] = dvec_sub(dvec_scale(dvec_make(row == 0, row == 1, row == 2), trace), spread[row]);
    const dvec *i = out->inertia;
    if (!(i[0].x > 0 && i[0].x * i[1].y > i[0].y * i[0].y && dvec_dot(i[0], dvec_cross(i[1], i[2])) > 0))
        return DAT_FAIL(DAT_ERR_ARGUMENT, "its surface crosses itself, so it has no proper inertia");
    return DAT_OK;
}

dat_status dat_measure_mass_properties(const dat_body_def *def, dat_mass_properties *out) {
    dat_pool scratch = {0};
    dat_status status = measure(&scratch, def, out);
    dat_pool_free(&scratch);
    return status;
}
