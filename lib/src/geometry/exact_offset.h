// From a pair's side B to its side A, between their closest points, in double.
#ifndef DAT_GEOMETRY_EXACT_OFFSET_H
#define DAT_GEOMETRY_EXACT_OFFSET_H

#include "geometry/points.h"
#include "math/precise.h"

DAT_FN dvec offset_from_edge(dvec point, dvec from, dvec to) {
    dvec edge = dvec_sub(to, from), offset = dvec_sub(point, from);
    return dvec_add_scaled(offset, edge, -dmin(dmax(dvec_dot(offset, edge) / dvec_length_sq(edge), 0), 1));
}

DAT_FN dvec shorter(dvec a, dvec b) { return dvec_length_sq(a) <= dvec_length_sq(b) ? a : b; }

// The first point is the origin.
DAT_FN dvec exact_offset(dat_pair_kind kind, const dvec to[4]) {
    bool edges = kind == DAT_PAIR_EDGE_EDGE;
    dvec a = edges ? to[1] : dvec_sub(to[2], to[1]), b = dvec_sub(to[3], to[edges ? 2 : 1]), from = to[edges ? 2 : 1];
    dvec normal = dvec_cross(a, b), lever = dvec_cross(normal, from);
    double size = dvec_length_sq(normal), s = dvec_dot(lever, b), t = dvec_dot(lever, a);
    // The cross product of parallel edges is all rounding. Either way the error here is 1e-8 of their length.
    bool is_skew = size > 1e-16 * dvec_length_sq(a) * dvec_length_sq(b);
    if (edges ? is_skew && s > 0 && s < size && t > 0 && t < size : s < 0 && t > 0 && t - s < size)
        return dvec_scale(normal, -dvec_dot(normal, from) / size);
    dvec nearest = offset_from_edge(to[0], to[2], to[3]);
    if (!edges)
        return shorter(nearest, shorter(offset_from_edge(to[0], to[1], to[2]), offset_from_edge(to[0], to[1], to[3])));
    dvec back = shorter(offset_from_edge(to[2], to[0], to[1]), offset_from_edge(to[3], to[0], to[1]));
    return shorter(shorter(nearest, offset_from_edge(to[1], to[2], to[3])), dvec_scale(back, -1));
}

#endif
