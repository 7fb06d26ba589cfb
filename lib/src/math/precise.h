// Functions to a double's precision, from basic operations, since the maths libraries of the back ends round
// differently.
#ifndef DAT_MATH_PRECISE_H
#define DAT_MATH_PRECISE_H

#include "math/vec.h"

// Unlike fmin and fmax these are one instruction everywhere. A NaN gives b.
DAT_FN double dmin(double a, double b) { return a < b ? a : b; }
DAT_FN double dmax(double a, double b) { return a > b ? a : b; }

DAT_FN dvec dvec_zero(void) { return dvec_make(0, 0, 0); }

// t + t s / 3 + t s^2 / 5 + ..., for |s| up to 0.04: the arctangent if s is -t^2, and the hyperbolic one if t^2.
DAT_FN double odd_series(double t, double s) {
    double s2 = s * s, s4 = s2 * s2;
    double low = 1 + s * (1.0 / 3) + s2 * (1.0 / 5 + s * (1.0 / 7));
    double middle = 1.0 / 9 + s * (1.0 / 11) + s2 * (1.0 / 13 + s * (1.0 / 15));
    return t * (low + s4 * (middle + s4 * (1.0 / 17 + s * (1.0 / 19) + s2 * (1.0 / 21))));
}

DAT_FN double datan2(double y, double x) {
    const double eighth = 0.39269908169872414; // Of a half turn.
    double small = dmin(fabs(x), fabs(y)), large = dmax(fabs(x), fabs(y));
    int eighths = (small > 0.19891237 * large) + (small > 0.66817864 * large);
    double tangent = eighths == 1 ? 0.41421356237309503 : 0.5 * eighths;
    double t = (small - tangent * large) / (large + tangent * small + DBL_MIN);
    double angle = eighths * eighth + odd_series(t, -t * t);
    if (fabs(y) > fabs(x)) angle = 4 * eighth - angle;
    if (x < 0) angle = 8 * eighth - angle;
    return y < 0 ? -angle : angle;
}

// These two are for positive a.
DAT_FN double dlog(double a) {
    int exponent;
    double mantissa = frexp(a, &exponent);
    if (mantissa < 0.70710678) mantissa *= 2, exponent--;
    double t = (mantissa - 1) / (mantissa + 1);
    return 2 * odd_series(t, t * t) + exponent * 0.69314718055994531;
}

DAT_FN double cube_root(double a) {
    int exponent;
    (void)frexp(a, &exponent);
    double root = ldexp(1.0, exponent / 3);
    for (int i = 0; i < 5; i++) { // Halley's method.
        double cube = root * root * root;
        root *= (cube + 2 * a) / (2 * cube + a);
        if (fabs(cube - a) < 1e-6 * a) break;
    }
    return root;
}

#endif
