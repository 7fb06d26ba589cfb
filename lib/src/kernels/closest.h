// The closest points of a vertex and a triangle, and of two edges.
#ifndef DAT_KERNELS_CLOSEST_H
#define DAT_KERNELS_CLOSEST_H

#include "kernels/stencil.h"

// Edges count as parallel when the squared sine of their angle is below this.
#define DAT_PARALLEL_SINE_SQ 1e-6f

typedef struct {
    // From B's closest point to A's: the sum of weight * point. It is built along the face normal, or the edges' cross
    // product, or square to the nearest edge, since a difference of closest points is noise at small gaps.
    wvec offset;
    wfloat weight[4];
    wint interior; // The points are inside the face, or inside both edges.
} wclosest;

// Where on the segment from 0 to `edge` is nearest to `point`, as a share of it.
DAT_FN wfloat nearest_share(wvec point, wvec edge) {
    return wclamp(wvec_dot(point, edge) / wvec_length_sq(edge), 0, 1);
}

// Removes what rounding left of `offset` along an edge whose inside is nearest.
DAT_FN wvec square_to_edge(wvec offset, wvec edge, wfloat share) {
    wint inside = (share > 0.0f) & (share < 1.0f);
    return wvec_add_scaled(offset, edge, wkeep(inside, -wvec_dot(offset, edge) / wvec_length_sq(edge)));
}

DAT_FN wclosest closest_on_face(const wpoints *p) {
    wvec normal = wvec_cross(wvec_sub(p->to[2], p->to[1]), wvec_sub(p->to[3], p->to[1]));
    wfloat inverse = 1.0f / wvec_length_sq(normal);
    wvec lever = wvec_cross(normal, p->to[1]);
    wclosest closest;
    closest.offset = wvec_scale(normal, -wvec_dot(normal, p->to[1]) * inverse);
    closest.weight[0] = wsplat(1);
    closest.weight[2] = wvec_dot(lever, wvec_sub(p->to[3], p->to[1])) * inverse;
    closest.weight[3] = wvec_dot(lever, wvec_sub(p->to[1], p->to[2])) * inverse;
    closest.weight[1] = -1.0f - closest.weight[2] - closest.weight[3];
    closest.interior = (closest.weight[1] < 0.0f) & (closest.weight[2] < 0.0f) & (closest.weight[3] < 0.0f);
    return closest;
}

DAT_FN wclosest closest_vertex_triangle(const wpoints *p) {
    wclosest closest = closest_on_face(p);
    if (!wany(closest.interior == 0)) return closest;

    wvec offset = p->to[0], edge = p->to[0];
    wfloat least = wsplat(INFINITY), share = wsplat(0);
    wint from = wsplat_int(1);
    DAT_UNROLL
    for (int k = 1; k < 4; k++) {
        wvec point = wvec_sub(p->to[0], p->to[k]), side = wvec_sub(p->to[k % 3 + 1], p->to[k]);
        wfloat along = nearest_share(point, side);
        wvec away = wvec_add_scaled(point, side, -along);
        wint nearer = wvec_length_sq(away) < least;
        least = wmin(wvec_length_sq(away), least);
        offset = wvec_select(nearer, away, offset);
        edge = wvec_select(nearer, side, edge);
        share = wselect(nearer, along, share);
        from = wselect_int(nearer, wsplat_int(k), from);
    }
    closest.offset = wvec_select(closest.interior, closest.offset, square_to_edge(offset, edge, share));
    DAT_UNROLL
    for (int k = 1; k < 4; k++) {
        wfloat on_edge = wselect(from == k, share - 1.0f, wkeep(from == (k + 1) % 3 + 1, -share));
        closest.weight[k] = wselect(closest.interior, closest.weight[k], on_edge);
    }
    return closest;
}

// Of the two edges' lines: right only where `interior`.
DAT_FN wclosest closest_on_lines(const wpoints *p) {
    wvec a = p->to[1], b = wvec_sub(p->to[3], p->to[2]), normal = wvec_cross(a, b);
    wfloat normal_sq = wvec_length_sq(normal), inverse = 1.0f / normal_sq;
    wvec lever = wvec_cross(normal, p->to[2]);
    wfloat s = wvec_dot(lever, b) * inverse, t = wvec_dot(lever, a) * inverse;
    // The normal of nearly parallel edges leans along them, so the height is taken right at the crossing.
    wvec across = wvec_sub(wvec_scale(a, s), wvec_add_scaled(p->to[2], b, t));
    wclosest closest = {wvec_scale(normal, wvec_dot(normal, across) * inverse),
                        {1.0f - s, s, t - 1.0f, -t},
                        (s > 0.0f) & (s < 1.0f) & (t > 0.0f) & (t < 1.0f) &
                            (normal_sq > wvec_length_sq(a) * wvec_length_sq(b) * DAT_PARALLEL_SINE_SQ)};
    return closest;
}

DAT_FN wclosest closest_edge_edge(const wpoints *p) {
    wclosest lines = closest_on_lines(p);
    wvec a = p->to[1], b = wvec_sub(p->to[3], p->to[2]);
    // From a clamped guess, the nearest point to the nearest point is the answer.
    wfloat t = nearest_share(wvec_sub(wvec_scale(a, wclamp(lines.weight[1], 0, 1)), p->to[2]), b);
    wvec on_b = wvec_add_scaled(p->to[2], b, t);
    wfloat s = nearest_share(on_b, a);
    wint inside_b = (t > 0.0f) & (t < 1.0f);
    wvec offset =
        square_to_edge(wvec_sub(wvec_scale(a, s), on_b), wvec_select(inside_b, b, a), wselect(inside_b, t, s));
    wclosest closest = {wvec_select(lines.interior, lines.offset, offset), {1.0f - s, s, t - 1.0f, -t}, lines.interior};
    return closest;
}

DAT_FN wclosest closest_points(dat_pair_kind kind, const wpoints *points) {
    return kind == DAT_PAIR_EDGE_EDGE ? closest_edge_edge(points) : closest_vertex_triangle(points);
}

#endif
