// Signs of determinants, exact for all finite floats. Each returns -1, 0 or 1.
#ifndef DAT_HARNESS_AUDIT_PREDICATES_H
#define DAT_HARNESS_AUDIT_PREDICATES_H

#include <float.h>
#include <math.h>

// Each filter below rounds at most 8 times by DBL_EPSILON / 2 along any path, so this is twice what it needs. Products
// of three floats can neither overflow nor underflow a double.
#define DAT_FILTER_ERROR (8 * DBL_EPSILON)

int dat_exact_turn(const float *a, const float *b, const float *c, int axis);

// The sign of (b - a) x (c - a) . (point - a).
int dat_exact_side(const float *a, const float *b, const float *c, const float *point);

// The sign of normal . (point - origin).
int dat_exact_height(const float *origin, const float *normal, const float *point);

// The sign of component `axis` of (b - a) x (c - a): which way the points turn, seen along that axis.
static inline int dat_turn(const float *a, const float *b, const float *c, int axis) {
    const int i = axis == 2 ? 0 : axis + 1, j = axis == 0 ? 2 : axis - 1;
    const double left = ((double)b[i] - a[i]) * ((double)c[j] - a[j]);
    const double right = ((double)b[j] - a[j]) * ((double)c[i] - a[i]);
    const double error = DAT_FILTER_ERROR * (fabs(left) + fabs(right));
    if (fabs(left - right) > error) return left > right ? 1 : -1;
    return error == 0 ? 0 : dat_exact_turn(a, b, c, axis);
}

// The part of the side filter that depends on a, b and c alone.
typedef struct {
    double origin[3], normal[3], error[3];
} dat_side_filter;

static inline dat_side_filter dat_side_filter_make(const float *a, const float *b, const float *c) {
    const double u[3] = {(double)b[0] - a[0], (double)b[1] - a[1], (double)b[2] - a[2]};
    const double v[3] = {(double)c[0] - a[0], (double)c[1] - a[1], (double)c[2] - a[2]};
    const double left[3] = {u[1] * v[2], u[2] * v[0], u[0] * v[1]}, right[3] = {u[2] * v[1], u[0] * v[2], u[1] * v[0]};
    dat_side_filter filter;
    for (int axis = 0; axis < 3; axis++) {
        filter.origin[axis] = a[axis];
        filter.normal[axis] = left[axis] - right[axis];
        filter.error[axis] = DAT_FILTER_ERROR * (fabs(left[axis]) + fabs(right[axis]));
    }
    return filter;
}

// What dat_exact_side would return, or 0 if rounding leaves it in doubt.
static inline int dat_sure_side(const dat_side_filter *filter, const float *point) {
    double height = 0, error = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double offset = point[axis] - filter->origin[axis];
        height += filter->normal[axis] * offset;
        error += filter->error[axis] * fabs(offset);
    }
    return (height > error) - (height < -error);
}

static inline int dat_side(const float *a, const float *b, const float *c, const float *point) {
    const dat_side_filter filter = dat_side_filter_make(a, b, c);
    const int side = dat_sure_side(&filter, point);
    return side != 0 ? side : dat_exact_side(a, b, c, point);
}

#endif
