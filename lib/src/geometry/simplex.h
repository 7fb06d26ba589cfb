// Sizes of triangles and tets, in double.
#ifndef DAT_GEOMETRY_SIMPLEX_H
#define DAT_GEOMETRY_SIMPLEX_H

#include "math/vec.h"

DAT_FN dvec dvec_between(const float *xyz, int32_t from, int32_t to) {
    return dvec_sub(dvec_of(vec_at(xyz, to)), dvec_of(vec_at(xyz, from)));
}

DAT_FN double triangle_area(const float *xyz, const int32_t corners[3]) {
    dvec normal = dvec_cross(dvec_between(xyz, corners[0], corners[1]), dvec_between(xyz, corners[0], corners[2]));
    return dvec_length(normal) / 2;
}

DAT_FN double tet_volume(const float *xyz, const int32_t corners[4]) {
    dvec base = dvec_cross(dvec_between(xyz, corners[0], corners[1]), dvec_between(xyz, corners[0], corners[2]));
    return dvec_dot(base, dvec_between(xyz, corners[0], corners[3])) / 6;
}

// Six times the volume of the tet with these edges.
DAT_FN double det_of(dvec a, dvec b, dvec c) { return dvec_dot(dvec_cross(a, b), c); }

// The face across from a tet's corner, wound outward, for k from 0 to 2.
DAT_FN int other_corner(int corner, int k) { return corner ^ (k + 1); }

#endif
