#ifndef DAT_HARNESS_SCENE_CONNECTIONS_H
#define DAT_HARNESS_SCENE_CONNECTIONS_H

#include "scene_file/body_list.h"

// Once the scene has all its bodies: adds the file's `stitches` and `joints`.
int dat_scene_connections_read(const dat_json_node *top, const dat_body_list *list);

#endif
