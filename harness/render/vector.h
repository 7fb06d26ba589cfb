// Points, directions and linear RGB colours.
#ifndef DAT_HARNESS_RENDER_VECTOR_H
#define DAT_HARNESS_RENDER_VECTOR_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define PI 3.14159265F

typedef struct {
    float x, y, z;
} vec3;

static inline vec3 load(const float *array, int32_t index) {
    const float *p = array + 3 * (size_t)index;
    return (vec3){p[0], p[1], p[2]};
}

static inline vec3 add(vec3 a, vec3 b) { return (vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vec3 subtract(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline vec3 scale(float s, vec3 a) { return (vec3){s * a.x, s * a.y, s * a.z}; }
static inline vec3 advance(vec3 from, float s, vec3 along) { return add(from, scale(s, along)); }
static inline vec3 mix(vec3 a, vec3 b, float share_of_b) { return advance(a, share_of_b, subtract(b, a)); }
static inline float dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline vec3 cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Zero stays zero. In doubles, since the square of a tiny triangle's normal underflows a float.
static inline vec3 unit(vec3 a) {
    const double length = sqrt((double)a.x * a.x + (double)a.y * a.y + (double)a.z * a.z);
    return length > 0 ? (vec3){(float)(a.x / length), (float)(a.y / length), (float)(a.z / length)} : a;
}

static inline vec3 perpendicular(vec3 to) {
    return unit(cross(fabsf(to.y) < 0.9F ? (vec3){0, 1, 0} : (vec3){1, 0, 0}, to));
}

#endif
