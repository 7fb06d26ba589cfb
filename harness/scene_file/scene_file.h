// Reads a scene file, as docs/scene-file.md describes it.
#ifndef DAT_HARNESS_SCENE_FILE_H
#define DAT_HARNESS_SCENE_FILE_H

#include "values/world_parameters.h"

#include <jansson.h>

typedef struct {
    json_t *json;
    dat_scene *scene;
    const char **body_names; // They point into `json`; NULL for a plane with no name.
    int64_t steps;
    int64_t save_every; // 0 if not given.
} dat_scene_file;

// Changes only the fields of `world` that the file gives. Call dat_scene_file_free whatever this returns.
int dat_scene_file_read(const char *path, dat_world_def *world, dat_scene_file *file);
void dat_scene_file_free(dat_scene_file *file);

bool dat_scene_file_gives(const dat_scene_file *file, const dat_world_parameter *parameter);

// Prints the path of each body's mesh on a line, and loads none.
int dat_scene_file_list_meshes(const char *path);

#endif
