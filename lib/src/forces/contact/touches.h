// Where a face pushes on a vertex, such that the energy is continuous and a flat mesh pushes only along its normal.
//
// A vertex has a barrier with each face of a surface, less one with each edge for every further face that shares it,
// plus what makes each vertex count once (Li et al. 2023). Nearly all of those cancel. What is left is a term for each
// critical point of the distance: +1 at a minimum or a maximum, -1 at a saddle.
#ifndef DAT_FORCES_CONTACT_TOUCHES_H
#define DAT_FORCES_CONTACT_TOUCHES_H

#include "forces/contact/features.h"
#include "math/packs.h"
#include "math/precise.h"

typedef struct {
    dat_features features; // For each vertex's neighbours.
    int64_t *first;        // By vertex, and one more, into `across`
    dat_couple *across;    // The other two corners of each of its triangles.
} dat_stars;

dat_status dat_stars_create(dat_stars *stars, dat_device *device, const dat_layout *layout,
                            const dat_features *features);

typedef struct {
    double weights[4]; // Of the pair's corners in the offset, from side B to side A.
    dvec normal;
    double gap;
    double count; // How many times its barrier counts.
} dat_touch;

#define DAT_MOST_TOUCHES 7

// Every face, edge and vertex asks these two of the same numbers, so however they round, the counts add up.
DAT_FN bool runs_toward(const dvec *x, int32_t from, int32_t to, int32_t v) {
    return dvec_dot(dvec_sub(x[to], x[from]), dvec_sub(x[v], x[from])) > 0;
}

DAT_FN bool leans_toward(const dvec *x, int32_t a, int32_t b, int32_t wing, int32_t v) {
    dvec origin = x[a < b ? a : b], edge = dvec_sub(x[a < b ? b : a], origin);
    return dvec_dot(dvec_cross(edge, dvec_sub(x[wing], origin)), dvec_cross(edge, dvec_sub(x[v], origin))) > 0;
}

// These two give 0 unless the triangle, given by its other corners, is the feature's first that can pair with v.
DAT_RARE_FN int32_t count_at_edge(const dat_stars *stars, const dvec *x, int32_t a, int32_t b, int32_t own_wing,
                                  int32_t v) {
    int64_t more = (stars->first[b + 1] - stars->first[b]) - (stars->first[a + 1] - stars->first[a]);
    int32_t hub = more > 0 || (more == 0 && a < b) ? a : b, end = a ^ b ^ hub, count = 1;
    bool found = false;
    for (int64_t at = stars->first[hub]; at < stars->first[hub + 1]; at++) {
        dat_couple others = stars->across[at];
        if (others.a != end && others.b != end) continue;
        int32_t wing = others.a ^ others.b ^ end;
        if (!found && wing != v && wing != own_wing) return 0;
        found |= wing == own_wing;
        count -= leans_toward(x, a, b, wing, v);
    }
    return count;
}

DAT_RARE_FN int32_t count_at_vertex(const dat_stars *stars, const dvec *x, int32_t hub, int32_t a, int32_t b,
                                    int32_t v) {
    int32_t count = 1;
    bool found = false;
    for (int64_t at = stars->first[hub]; at < stars->first[hub + 1]; at++) {
        dat_couple others = stars->across[at];
        found |= (others.a == a && others.b == b) || (others.a == b && others.b == a);
        if (!found && others.a != v && others.b != v) return 0;
        count += runs_toward(x, hub, others.a, v) && runs_toward(x, hub, others.b, v);
    }
    for (int64_t at = stars->features.neighbour_first[hub]; at < stars->features.neighbour_first[hub + 1]; at++)
        count -= runs_toward(x, hub, stars->features.neighbours[at], v);
    return count;
}

DAT_FN dat_touch touch_at(dvec offset, double count) {
    double gap = dvec_length(offset);
    dat_touch touch = {{1, 0, 0, 0}, dvec_scale(offset, 1 / gap), gap, count};
    return touch;
}

// A bit for each corner of a face, or for the edge from it to the next.
typedef struct {
    uint32_t ahead, behind; // The edge runs toward v from its first end, and from its second.
    uint32_t leans;         // The face does so from the edge.
    uint32_t near_corner, near_line;
} dat_bearings;

// They round as runs_toward and leans_toward do. Here a pack's places are the face's edges.
DAT_FN dat_bearings bearings_of(const dvec *x, dat_int4 corners, double radius_sq) {
    dat_bearings bearings = {0, 0, 0, 0, 0};
    const int32_t *face = corners.at + 1;
    pvec v = pvec_splat(x[corners.at[0]]), a, b, c;
    DAT_UNROLL
    for (int k = 0; k < 3; k += DAT_PACK) {
        pdouble order;
        PACK_VEC(a, j, x[face[(k + j) % 3]]);
        PACK_VEC(b, j, x[face[(k + j + 1) % 3]]);
        PACK_VEC(c, j, x[face[(k + j + 2) % 3]]);
        PACK(order, j, face[(k + j + 1) % 3] - face[(k + j) % 3]);
        pvec edge = pvec_sub(b, a), from_a = pvec_sub(v, a), origin = pvec_choose(order > 0, a, b);
        pvec aside = pvec_cross(edge, pvec_sub(v, origin));
        bearings.ahead |= (pballot(pvec_dot(edge, from_a) > 0) & 7) << k;
        bearings.behind |= (pballot(pvec_dot(edge, pvec_sub(v, b)) < 0) & 7) << k;
        bearings.leans |= (pballot(pvec_dot(pvec_cross(edge, pvec_sub(c, origin)), aside) > 0) & 7) << k;
        bearings.near_corner |= (pballot(pvec_length_sq(from_a) < radius_sq) & 7) << k;
        bearings.near_line |= (pballot(pvec_length_sq(aside) < radius_sq * pvec_length_sq(edge)) & 7) << k;
    }
    return bearings;
}

// Returns their number.
DAT_FN int find_face_touches(const dat_stars *stars, const dvec *x, dat_int4 corners, double radius,
                             dat_touch touches[DAT_MOST_TOUCHES]) {
    int32_t v = corners.at[0];
    const int32_t *face = corners.at + 1;
    dvec to_v = dvec_sub(x[v], x[face[0]]), one = dvec_sub(x[face[1]], x[face[0]]),
         other = dvec_sub(x[face[2]], x[face[0]]), normal = dvec_cross(one, other);
    double height = dvec_dot(normal, to_v), normal_sq = dvec_length_sq(normal), radius_sq = radius * radius;
    if (!(height * height < radius_sq * normal_sq)) return 0;
    dat_bearings bearings = bearings_of(x, corners, radius_sq);
    uint32_t beside = bearings.ahead & bearings.behind;
    int found = 0, inside = 1 - bit_count(~(bearings.ahead | bearings.behind << 1 | bearings.behind >> 2) & 7) -
                            bit_count(beside & ~bearings.leans);
    FOR_EACH_BIT(k, bearings.near_corner) {
        int32_t count = count_at_vertex(stars, x, face[k], face[(k + 1) % 3], face[(k + 2) % 3], v);
        if (count == 0) continue;
        touches[found] = touch_at(dvec_sub(x[v], x[face[k]]), count);
        touches[found++].weights[1 + k] = -1;
    }
    FOR_EACH_BIT(k, beside & bearings.near_line) {
        int32_t a = face[k], b = face[(k + 1) % 3], count = count_at_edge(stars, x, a, b, face[(k + 2) % 3], v);
        if (count == 0) continue;
        dvec from_a = dvec_sub(x[v], x[a]), edge = dvec_sub(x[b], x[a]);
        double share = dvec_dot(from_a, edge) / dvec_length_sq(edge);
        touches[found] = touch_at(dvec_add_scaled(from_a, edge, -share), count);
        touches[found].weights[1 + k] = share - 1, touches[found++].weights[1 + (k + 1) % 3] = -share;
    }
    if (inside == 0) return found;
    dat_touch *touch = &touches[found];
    dvec lever = dvec_scale(dvec_cross(normal, to_v), 1 / normal_sq);
    *touch = touch_at(dvec_scale(normal, height / normal_sq), inside);
    touch->weights[2] = -dvec_dot(lever, other), touch->weights[3] = dvec_dot(lever, one);
    touch->weights[1] = -1 - touch->weights[2] - touch->weights[3];
    return found + 1;
}

#endif
