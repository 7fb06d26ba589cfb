// A scene's meshes, so that each file is read once, and each solid filled once, however many bodies use it.
#ifndef DAT_HARNESS_SCENE_MESH_STORE_H
#define DAT_HARNESS_SCENE_MESH_STORE_H

#include "base/list.h"
#include "mesh/mesh.h"

// Starts zeroed.
typedef struct {
    dat_list entries;
} dat_mesh_store;

// As dat_mesh_load. The mesh is the caller's own copy, to free whatever this returns.
int dat_mesh_store_load(dat_mesh_store *store, const char *path, dat_mesh_data *mesh);

// As dat_mesh_make_solid, for a surface that came from `path` and was scaled by `factors`.
int dat_mesh_store_fill(dat_mesh_store *store, const char *path, const double factors[3], double element_size,
                        dat_mesh_data *mesh);

void dat_mesh_store_free(dat_mesh_store *store);

#endif
