#ifndef DAT_HARNESS_SCENE_DRIVERS_H
#define DAT_HARNESS_SCENE_DRIVERS_H

#include "mesh/mesh.h"
#include "values/json_node.h"

// Adds the `pinned`, `pins`, `loads` and `phases` of the scene's latest body, whose mesh is in place. The vertices of a
// mesh that was `remeshed` are not the file's, so they cannot be named by number.
int dat_scene_drivers_read(const dat_json_node *body, const dat_mesh_data *mesh, bool remeshed, dat_scene *scene);

#endif
