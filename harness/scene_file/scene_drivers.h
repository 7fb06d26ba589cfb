#ifndef DAT_HARNESS_SCENE_DRIVERS_H
#define DAT_HARNESS_SCENE_DRIVERS_H

#include "scene_file/body_list.h"

// Once the scene has all its bodies: adds the `pinned`, `pins`, `loads` and `phases` of `body`, whose number is
// `number`.
int dat_scene_drivers_read(const dat_json_node *body, int32_t number, const dat_body_list *list);

#endif
