// The one vector of the harness and the experiments: points, directions and linear RGB colours, in doubles. Scenes are
// built with these, and the audit counts their roundings, so the order of their operations is fixed.
#ifndef DAT_HARNESS_VEC3_H
#define DAT_HARNESS_VEC3_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double x, y, z;
} vec3;

static inline vec3 vec3_of(const double p[3]) { return (vec3){p[0], p[1], p[2]}; }
static inline vec3 vec3_of_floats(const float p[3]) { return (vec3){p[0], p[1], p[2]}; }
static inline void vec3_store(double to[3], vec3 a) { to[0] = a.x, to[1] = a.y, to[2] = a.z; }
static inline void vec3_store_floats(float to[3], vec3 a) {
    to[0] = (float)a.x, to[1] = (float)a.y, to[2] = (float)a.z;
}

// Rows of an array [count][3].
static inline vec3 vec3_at(const double *rows, int32_t row) { return vec3_of(rows + 3 * (size_t)row); }
static inline vec3 vec3_at_floats(const float *rows, int32_t row) { return vec3_of_floats(rows + 3 * (size_t)row); }
static inline void vec3_store_at(double *rows, int32_t row, vec3 a) { vec3_store(rows + 3 * (size_t)row, a); }

static inline vec3 add(vec3 a, vec3 b) { return (vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vec3 subtract(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline vec3 scale(double s, vec3 a) { return (vec3){s * a.x, s * a.y, s * a.z}; }
static inline vec3 divide(vec3 a, double by) { return (vec3){a.x / by, a.y / by, a.z / by}; }
static inline vec3 between(vec3 from, vec3 to) { return subtract(to, from); }
static inline vec3 advance(vec3 from, double s, vec3 along) { return add(from, scale(s, along)); }
static inline vec3 mix(vec3 a, vec3 b, double share_of_b) { return advance(a, share_of_b, between(a, b)); }

static inline double dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double length(vec3 a) { return sqrt(dot(a, a)); }
static inline double distance_sq(vec3 a, vec3 b) { return dot(between(a, b), between(a, b)); }
static inline double distance(vec3 a, vec3 b) { return sqrt(distance_sq(a, b)); }

static inline vec3 cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double determinant(vec3 a, vec3 b, vec3 c) { return dot(a, cross(b, c)); }

// Zero stays zero.
static inline vec3 unit(vec3 a) { return length(a) > 0 ? divide(a, length(a)) : a; }

// A unit vector that is square to the unit vector `to`.
static inline vec3 perpendicular(vec3 to) {
    return unit(cross(fabs(to.y) < 0.9 ? (vec3){0, 1, 0} : (vec3){1, 0, 0}, to));
}

// Of the angle between two directions; -1 if either is zero.
static inline double cosine(vec3 a, vec3 b) {
    double lengths = sqrt(dot(a, a) * dot(b, b));
    return lengths > 0 ? dot(a, b) / lengths : -1;
}

// As long as twice the triangle's area.
static inline vec3 normal_of(vec3 a, vec3 b, vec3 c) { return cross(between(a, b), between(a, c)); }
static inline double volume_of(vec3 a, vec3 b, vec3 c, vec3 d) { return dot(normal_of(a, b, c), between(a, d)) / 6; }

// [sr] that a triangle fills as seen from the origin, with a sign: Van Oosterom and Strackee's formula.
static inline double solid_angle(vec3 a, vec3 b, vec3 c) {
    const double la = length(a), lb = length(b), lc = length(c);
    return 2 * atan2(determinant(a, b, c), la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
}

#endif
