#ifndef DAT_HARNESS_SCENE_BODY_H
#define DAT_HARNESS_SCENE_BODY_H

#include "dat/scene.h"
#include "values/json_node.h"

#include <limits.h>

// Adds a scene file's `bodies`, each with its mesh and what drives it. Each of `names` points into the JSON: `name`,
// else `mesh`, or NULL.
int dat_scene_bodies_read(const dat_json_node *bodies, dat_scene *scene, const char **names);

// The path of a body's `mesh`, which is relative to the scene file.
int dat_scene_locate_mesh(const dat_json_node *mesh, char path[PATH_MAX]);

#endif
