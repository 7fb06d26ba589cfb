// Two primitives touch when the origin is in the convex hull of the offsets between their vertices. Each offset is
// linear in time, so an axis that has all offsets strictly ahead at both ends of an interval has them ahead all through
// it. Only the comparisons with `rounding_error` carry the proof: a poor choice of axis can cost time, but cannot hide
// a touch.
#include "audit/separation.h"

#include "audit/violations.h"

#include <float.h>
#include <math.h>

enum {
    MAX_OFFSETS = 4,
    MAX_DEPTH = 40,         // Below 53, so that every time and its complement are exact.
    MAX_INTERVALS = 1 << 16 // Bounds the work on a pair that skims along at the limit of precision.
};

typedef struct {
    double x, y, z;
} vector;

static vector minus(vector a, vector b) { return (vector){a.x - b.x, a.y - b.y, a.z - b.z}; }
static vector plus(vector a, vector b) { return (vector){a.x + b.x, a.y + b.y, a.z + b.z}; }
static vector times(double s, vector a) { return (vector){s * a.x, s * a.y, s * a.z}; }
static double dot(vector a, vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static vector magnitudes(vector a) { return (vector){fabs(a.x), fabs(a.y), fabs(a.z)}; }

// The offsets at the start of an interval, then those at its end.
typedef struct {
    int count;
    vector points[2 * MAX_OFFSETS];
    vector size; // Along each coordinate, at least the size of any offset at any time of the leg.
} cloud;

// Of a height along `axis`. Each term is rounded once as an offset, twice more in time and three times in the dot
// product, each time by at most DBL_EPSILON / 2 of `size`.
static double rounding_error(const cloud *offsets, vector axis) {
    return 4 * DBL_EPSILON * dot(magnitudes(axis), offsets->size) + DBL_MIN;
}

// An axis that is not finite fails the comparison.
static bool separates(const cloud *offsets, vector axis) {
    const double error = rounding_error(offsets, axis);
    int ahead = 0;
    for (int i = 0; i < offsets->count; i++) ahead += dot(axis, offsets->points[i]) > error;
    return ahead == offsets->count;
}

// These two point from the origin to the line or plane. They come from cross products because the nearest point itself,
// as a small difference of large vectors, has too rough a direction for a narrow gap between long edges.
static vector toward_line(vector a, vector b) {
    const vector along = minus(b, a);
    return cross(along, cross(a, along));
}

static vector toward_plane(vector a, vector b, vector c) {
    const vector along = minus(b, a), other = minus(c, a);
    // Taking out the part along the first edge keeps the normal square to it even when the two are nearly parallel.
    const vector normal = cross(along, minus(times(dot(along, along), other), times(dot(along, other), along)));
    return dot(normal, a) < 0 ? times(-1, normal) : normal;
}

typedef struct {
    vector axis;
    double margin_sq; // Of the nearest chosen point along the axis; 0 until some axis has them all ahead.
} candidate;

static void consider(candidate *best, vector axis, const vector *chosen, int count) {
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
static void consider_features(candidate *best, const vector *points, int count, int last) {
    consider(best, points[last], points, count);
    for (int i = 0; i < last; i++) {
        consider(best, toward_line(points[last], points[i]), points, count);
        for (int j = 0; j < i; j++) consider(best, toward_plane(points[last], points[i], points[j]), points, count);
    }
}

// Starts from `axis`, and takes in the worst point until the best axis for those taken serves them all.
static bool find_separating_axis(cloud offsets, vector axis) {
    vector *points = offsets.points;
    for (int chosen = 0; chosen < offsets.count; chosen++) {
        int worst = chosen;
        for (int i = chosen + 1; i < offsets.count; i++)
            if (dot(axis, points[i]) < dot(axis, points[worst])) worst = i;
        const vector taken = points[worst];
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
    const vector *p = offsets->points;
    const vector normal = cross(minus(p[1], p[0]), minus(p[2], p[0]));
    if (separates(offsets, times(copysign(1, dot(normal, p[0])), normal))) return true;
    vector centre = {0};
    for (int i = 0; i < offsets->count; i++) centre = plus(centre, p[i]);
    return separates(offsets, centre) || find_separating_axis(*offsets, centre);
}

// The unit axis with the widest margin, or one that is not finite if the hull holds the origin.
static vector widest_axis(const vector *points, int count) {
    candidate best = {0};
    for (int last = 0; last < count; last++) consider_features(&best, points, count, last);
    return times(1 / sqrt(dot(best.axis, best.axis)), best.axis);
}

// For a pair that turns. Along an axis that is linear in time, each offset's height is a quadratic, which is positive
// if its three Bernstein coefficients are. That allows strides near the root of the gap rather than the gap itself.
static bool has_turning_axis(const cloud *offsets) {
    const int count = offsets->count / 2;
    const vector *start = offsets->points, *end = start + count;
    const vector first = widest_axis(start, count), last = widest_axis(end, count);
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
        part.points[i] = plus(times(1 - start, leg->points[i]), times(start, leg->points[count + i]));
        part.points[count + i] = plus(times(1 - end, leg->points[i]), times(end, leg->points[count + i]));
    }
    return part;
}

static bool stays_apart(cloud *leg) {
    for (int i = 0; i < leg->count; i++) leg->size = plus(leg->size, magnitudes(leg->points[i]));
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

static vector offset(const float *positions, int32_t to, int32_t from) {
    const float *a = dat_point(positions, to), *b = dat_point(positions, from);
    return (vector){(double)a[0] - b[0], (double)a[1] - b[1], (double)a[2] - b[2]};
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
