#ifndef DAT_HARNESS_SCENE_PATH_H
#define DAT_HARNESS_SCENE_PATH_H

#include "values/json_node.h"

#include <limits.h>

// The path of a file that a scene names, relative to the scene file.
int dat_scene_locate(const dat_json_node *name, char path[PATH_MAX]);

#endif
