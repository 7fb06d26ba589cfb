// The colour scale of a field. It grows lighter all the way, so it reads in grey too.
#ifndef DAT_HARNESS_RENDER_RAMP_H
#define DAT_HARNESS_RENDER_RAMP_H

#include "base/vec3.h"

// Linear RGB for a share of the scale, which is clamped to [0, 1].
static inline vec3 dat_ramp_colour(float share) {
    static const vec3 stops[] = {{0.04F, 0.06F, 0.42F},
                                 {0.30F, 0.05F, 0.48F},
                                 {0.78F, 0.10F, 0.20F},
                                 {0.98F, 0.36F, 0.04F},
                                 {0.98F, 0.88F, 0.16F}};
    const float along = 3.9999F * fminf(1, fmaxf(0, share));
    const int stop = (int)along;
    return mix(stops[stop], stops[stop + 1], along - (float)stop);
}

#endif
