// The contact radius that suits a scene.
#ifndef DAT_SCENE_RADIUS_H
#define DAT_SCENE_RADIUS_H

#include "scene/scene.h"

// [m]: `usual`, unless the scene's bodies are too fine for that, or its floats too coarse.
float dat_scene_fit_radius(const dat_scene *scene, float usual, double dt, vec gravity);

#endif
