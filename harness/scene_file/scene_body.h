#ifndef DAT_HARNESS_SCENE_BODY_H
#define DAT_HARNESS_SCENE_BODY_H

#include "dat/scene.h"
#include "values/json_node.h"

#include <limits.h>

// Adds one of a scene file's `bodies`, with its mesh and what drives it. *name points into the JSON: `name`, else
// `mesh`, or NULL.
int dat_scene_body_read(const dat_json_node *body, dat_scene *scene, const char **name);

// The path of a body's `mesh`, which is relative to the scene file.
int dat_scene_locate_mesh(const dat_json_node *mesh, char path[PATH_MAX]);

#endif
