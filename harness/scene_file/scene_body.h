#ifndef DAT_HARNESS_SCENE_BODY_H
#define DAT_HARNESS_SCENE_BODY_H

#include "base/list.h"
#include "scene_file/body_list.h"

// Adds a scene file's `bodies` to the list's scene, each with its mesh, and fills in the list's arrays. Each animated
// one adds a dat_animation to `animations`. Free those and the meshes whatever this returns.
int dat_scene_bodies_read(const dat_json_node *bodies, const dat_body_list *list, dat_list *animations);

#endif
