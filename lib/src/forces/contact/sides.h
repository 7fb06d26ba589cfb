// Whether a touch between two parts of one solid's surface runs through its material. Its tets resist that already, and
// a barrier would stiffen whatever is thin or pressed thin.
//
// The side is told by the angle-weighted normal (Baerentzen and Aanaes 2005). Touches that appear together are on one
// side, so leaving out the inner ones keeps a vertex's energy continuous.
#ifndef DAT_FORCES_CONTACT_SIDES_H
#define DAT_FORCES_CONTACT_SIDES_H

#include "forces/contact/touches.h"

// Of the vertex, edge or face that is made of those of `count` corners that have a weight. The surface is wound
// outward.
DAT_RARE_FN dvec outward_at(const dat_stars *stars, const dvec *x, const int32_t *corners, const double *weights,
                            int count) {
    int32_t hub = 0, used = 0;
    for (int k = 0; k < count; k++)
        if (weights[k] != 0) hub = corners[k], used++;
    dvec sum = dvec_zero();
    for (int64_t at = stars->first[hub]; at < stars->first[hub + 1]; at++) {
        dat_couple others = stars->across[at];
        int32_t shared = 1;
        for (int k = 0; k < count; k++) shared += weights[k] != 0 && (corners[k] == others.a || corners[k] == others.b);
        if (shared < used) continue;
        dvec a = dvec_sub(x[others.a], x[hub]), b = dvec_sub(x[others.b], x[hub]), normal = dvec_cross(a, b);
        double size = dvec_length(normal);
        sum = dvec_add_scaled(sum, normal, (used == 1 ? datan2(size, dvec_dot(a, b)) : 1) / size);
    }
    return sum;
}

DAT_FN bool is_inner_touch(const dat_stars *stars, const dvec *x, const dat_int4 *corners, bool edges,
                           const dat_touch *touch) {
    int first = edges ? 2 : 1;
    return dvec_dot(touch->normal, outward_at(stars, x, corners->at + first, touch->weights + first, 4 - first)) < 0 &&
           (!edges || dvec_dot(touch->normal, outward_at(stars, x, corners->at, touch->weights, 2)) > 0);
}

#endif
