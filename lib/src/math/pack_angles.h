// The arctangent of precise.h, for a pack.
#ifndef DAT_MATH_PACK_ANGLES_H
#define DAT_MATH_PACK_ANGLES_H

#include "math/packs.h"
#include "math/precise.h"

DAT_FN pdouble patan2(pdouble y, pdouble x) {
    const double eighth = 0.39269908169872414; // Of a half turn.
    pdouble small = pmin(pabs(x), pabs(y)), large = pmax(pabs(x), pabs(y)), series;
    pmask is_far = small > 0.19891237 * large, is_farthest = small > 0.66817864 * large;
    pdouble tangent = pchoose(is_farthest, psplat(1), pkeep(is_far, psplat(0.41421356237309503)));
    pdouble t = (small - tangent * large) / (large + tangent * small + DBL_MIN);
    PACK(series, j, odd_series(pat(t, j), -pat(t, j) * pat(t, j)));
    pdouble angle = pchoose(is_farthest, psplat(2 * eighth), pkeep(is_far, psplat(eighth))) + series;
    angle = pchoose(pabs(y) > pabs(x), 4 * eighth - angle, angle);
    angle = pchoose(x < 0, 8 * eighth - angle, angle);
    return pchoose(y < 0, -angle, angle);
}

#endif
