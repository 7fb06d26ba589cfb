// The contact radius that suits each body of a scene.
#ifndef DAT_SCENE_RADIUS_H
#define DAT_SCENE_RADIUS_H

#include "base/pool.h"
#include "scene/scene.h"

#define DAT_USUAL_CONTACT_RADIUS 0.0025f // [m]

typedef struct {
    // [m] The usual one, unless the body or one near it is too fine for that, or its floats too coarse. Infinite for a
    // body that no force moves.
    float *of_body;
    float largest; // [m] of those, and enough for the floats of every body
} dat_radii;

dat_status dat_scene_fit_radii(const dat_scene *scene, double dt, vec gravity, dat_pool *pool, dat_radii *radii);

#endif
