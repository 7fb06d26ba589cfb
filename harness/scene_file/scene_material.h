// What a simulated body of a scene file is made of.
#ifndef DAT_HARNESS_SCENE_MATERIAL_H
#define DAT_HARNESS_SCENE_MATERIAL_H

#include "dat/scene.h"
#include "values/json_node.h"

// Both take a body whose `def` has the values of its plain keys.

// Refuses a body that lacks a constant, and turns `young` and `poisson` into the def's own.
int dat_scene_constants_read(const dat_json_node *body, dat_body_def *def);

// Once the def has its mesh: takes from `material` whatever the body's own keys do not give.
int dat_scene_material_read(const dat_json_node *body, dat_body_def *def);

#endif
