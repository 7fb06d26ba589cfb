// Two primitives touch when the origin is in the convex hull of the offsets between their vertices. Each offset is
// linear in time, so an axis that has all offsets strictly ahead at both ends of an interval has them ahead all through
// it. Only the comparisons with `rounding_error` carry the proof: a poor choice of axis can cost time, but cannot hide
// a touch.
#include "audit/separation.h"

#include "base/vec3.h"

#include <float.h>
#include <math.h>

enum {
    MAX_OFFSETS = 4,
    MAX_DEPTH = 40,         // Below 53, so that every time and its complement are exact.
    MAX_INTERVALS = 1 << 16 // Bounds the work on a pair that skims along at the limit of precision.
};

static vec3 magnitudes(vec3 a) { return (vec3){fabs(a.x), fabs(a.y), fabs(a.z)}; }

// The offsets at the start of an interval, then those at its end.
typedef struct {
    int count;
    vec3 points[2 * MAX_OFFSETS];
    vec3 size; // Along each coordinate, at least the size of any offset at any time of the leg.
} cloud;

// Of a height along `axis`. Each term is rounded once as an offset, twice more in time and three times in the dot
// product, each time by at most DBL_EPSILON / 2 of `size`.
static double rounding_error(const cloud *offsets, vec3 axis) {
    return 4 * DBL_EPSILON * dot(magnitudes(axis), offsets->size) + DBL_MIN;
}

// An axis that is not finite fails the comparison.
static bool separates(const cloud *offsets, vec3 axis) {
    const double error = rounding_error(offsets, axis);
    int ahead = 0;
    for (int i = 0; i < offsets->count; i++) ahead += dot(axis, offsets->points[i]) > error;
    return ahead == offsets->count;
}

// These two point from the origin to the line or plane. They come from cross products because the nearest point itself,
// as a small difference of large vectors, has too rough a direction for a narrow gap between long edges.
static vec3 toward_line(vec3 a, vec3 b) {
    const vec3 along = subtract(b, a);
    return cross(along, cross(a, along));
}

static vec3 toward_plane(vec3 a, vec3 b, vec3 c) {
    const vec3 along = subtract(b, a), other = subtract(c, a);
    // Taking out the part along the first edge keeps the normal square to it even when the two are nearly parallel.
    const vec3 normal = cross(along, subtract(scale(dot(along, along), other), scale(dot(along, other), along)));
    return dot(normal, a) < 0 ? scale(-1, normal) : normal;
}

typedef struct {
    vec3 axis;
    double margin_sq; // Of the nearest chosen point along the axis; 0 until some axis has them all ahead.
} candidate;

static void consider(candidate *best, vec3 axis, const vec3 *chosen, int count) {
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        const double height = dot(axis, chosen[i]);
        least = height < least ? height : least;
    }
    if (!(least > 0)) return;
    const double margin_sq = least * (least / dot(axis, axis));
    if (margin_sq > best->margin_sq) *best = (candidate){axis, margin_sq};
}

// Tries the corner points[last], and the edges and faces that it makes with the points before it.
static void consider_features(candidate *best, const vec3 *points, int count, int last) {
    consider(best, points[last], points, count);
    for (int i = 0; i < last; i++) {
        consider(best, toward_line(points[last], points[i]), points, count);
        for (int j = 0; j < i; j++) consider(best, toward_plane(points[last], points[i], points[j]), points, count);
    }
}

// Starts from `axis`, and takes in the worst point until the best axis for those taken serves them all.
static bool find_separating_axis(cloud offsets, vec3 axis) {
    vec3 *points = offsets.points;
    for (int chosen = 0; chosen < offsets.count; chosen++) {
        int worst = chosen;
        for (int i = chosen + 1; i < offsets.count; i++)
            if (dot(axis, points[i]) < dot(axis, points[worst])) worst = i;
        const vec3 taken = points[worst];
        points[worst] = points[chosen];
        points[chosen] = taken;

        // The new point spoiled the best axis for the others, so it is on the nearest feature of their hull.
        candidate best = {0};
        consider_features(&best, points, chosen + 1, chosen);
        if (best.margin_sq == 0) return false;
        axis = best.axis;
        if (separates(&offsets, axis)) return true;
    }
    return false;
}

static bool has_separating_axis(const cloud *offsets) {
    // The normal settles most pairs from different layers, and the line of centres most pairs within a layer.
    const vec3 *p = offsets->points;
    const vec3 normal = cross(subtract(p[1], p[0]), subtract(p[2], p[0]));
    if (separates(offsets, scale(copysign(1, dot(normal, p[0])), normal))) return true;
    vec3 centre = {0};
    for (int i = 0; i < offsets->count; i++) centre = add(centre, p[i]);
    return separates(offsets, centre) || find_separating_axis(*offsets, centre);
}

// The unit axis with the widest margin, or one that is not finite if the hull holds the origin.
static vec3 widest_axis(const vec3 *points, int count) {
    candidate best = {0};
    for (int last = 0; last < count; last++) consider_features(&best, points, count, last);
    return scale(1 / sqrt(dot(best.axis, best.axis)), best.axis);
}

// For a pair that turns. Along an axis that is linear in time, each offset's height is a quadratic, which is positive
// if its three Bernstein coefficients are. That allows strides near the root of the gap rather than the gap itself.
static bool has_turning_axis(const cloud *offsets) {
    const int count = offsets->count / 2;
    const vec3 *start = offsets->points, *end = start + count;
    const vec3 first = widest_axis(start, count), last = widest_axis(end, count);
    const double error = rounding_error(offsets, first) + rounding_error(offsets, last);
    for (int i = 0; i < count; i++)
        if (!(dot(first, start[i]) > error && dot(first, end[i]) + dot(last, start[i]) > error &&
              dot(last, end[i]) > error))
            return false;
    return true;
}

static cloud part_of_leg(const cloud *leg, double start, double end) {
    cloud part = *leg;
    const int count = leg->count / 2;
    for (int i = 0; i < count; i++) {
        part.points[i] = add(scale(1 - start, leg->points[i]), scale(start, leg->points[count + i]));
        part.points[count + i] = add(scale(1 - end, leg->points[i]), scale(end, leg->points[count + i]));
    }
    return part;
}

static bool stays_apart(cloud *leg) {
    for (int i = 0; i < leg->count; i++) leg->size = add(leg->size, magnitudes(leg->points[i]));
    if (has_separating_axis(leg)) return true;
    // Walks through the leg, halving the stride after a failure and doubling it after a proof.
    double proved = 0, stride = 0.5;
    for (int interval = 0; interval < MAX_INTERVALS && stride >= ldexp(1, -MAX_DEPTH); interval++) {
        const double end = fmin(1, proved + stride);
        const cloud part = part_of_leg(leg, proved, end);
        if (!has_separating_axis(&part) && !has_turning_axis(&part)) {
            stride /= 2;
            continue;
        }
        if (end == 1) return true;
        proved = end;
        stride *= 2;
    }
    return false;
}

static vec3 offset(const float *positions, int32_t to, int32_t from) {
    return subtract(vec3_at_floats(positions, to), vec3_at_floats(positions, from));
}

bool dat_vertex_stays_off_triangle(const float *before, const float *after, int32_t vertex, const int32_t *corners) {
    cloud leg = {.count = 6};
    for (int i = 0; i < 3; i++) {
        leg.points[i] = offset(before, vertex, corners[i]);
        leg.points[3 + i] = offset(after, vertex, corners[i]);
    }
    return stays_apart(&leg);
}

bool dat_edges_stay_apart(const float *before, const float *after, const int32_t *first, const int32_t *second) {
    cloud leg = {.count = 8};
    for (int i = 0; i < 4; i++) {
        leg.points[i] = offset(before, first[i / 2], second[i % 2]);
        leg.points[4 + i] = offset(after, first[i / 2], second[i % 2]);
    }
    return stays_apart(&leg);
}
