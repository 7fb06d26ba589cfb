#include "reference.h"

static double distance_to_segment(dvec point, dvec from, dvec to) {
    dvec edge = dvec_sub(to, from), offset = dvec_sub(point, from);
    double share = dvec_length_sq(edge) > 0 ? dvec_dot(offset, edge) / dvec_length_sq(edge) : 0;
    return dvec_length(dvec_add_scaled(offset, edge, -fmin(fmax(share, 0), 1)));
}

static dvec between(dvec a, dvec b, double share) { return dvec_add_scaled(a, dvec_sub(b, a), share); }

// A point sweeps the first edge; or a segment sweeps the triangle.
static double distance_at(dat_pair_kind kind, const dvec at[4], double share) {
    if (kind == DAT_PAIR_EDGE_EDGE) return distance_to_segment(between(at[0], at[1], share), at[2], at[3]);
    return distance_to_segment(at[0], between(at[1], at[2], share), between(at[1], at[3], share));
}

double reference_distance_between(dat_pair_kind kind, const dvec at[4]) {
    double low = 0, high = 1;
    while (high - low > 1e-14) {
        double left = (2 * low + high) / 3, right = (low + 2 * high) / 3;
        if (distance_at(kind, at, left) < distance_at(kind, at, right))
            high = right;
        else
            low = left;
    }
    return distance_at(kind, at, low);
}

double reference_distance(dat_pair_kind kind, const float *xyz, const int32_t vertices[4]) {
    dvec at[4];
    for (int k = 0; k < 4; k++) at[k] = dvec_between(xyz, vertices[0], vertices[k]);
    return reference_distance_between(kind, at);
}

double reference_gap(const dat_pair *pair, const float *xyz) {
    double least_a = INFINITY, most_b = -INFINITY;
    for (int k = 0; k < 4; k++) {
        double height = dvec_dot(rig_get(pair->axis, 0), dvec_between(xyz, pair->vertices[0], pair->vertices[k]));
        if (k < (pair->kind == DAT_PAIR_EDGE_EDGE ? 2 : 1))
            least_a = fmin(least_a, height);
        else
            most_b = fmax(most_b, height);
    }
    return least_a - most_b;
}
