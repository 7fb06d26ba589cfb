// Reads a Wavefront OBJ surface. Vertices keep the file's order, used or not, so that a scene can name them.
#ifndef DAT_HARNESS_OBJ_H
#define DAT_HARNESS_OBJ_H

#include <stdint.h>

typedef struct {
    double *positions;  // [vertex_count][3]
    int32_t *triangles; // [triangle_count][3], in the order of the faces
    int32_t vertex_count, triangle_count;
} dat_obj;

// Errors name the file and line. Call dat_obj_free whatever this returns.
int dat_obj_read(const char *path, dat_obj *obj);
void dat_obj_free(dat_obj *obj);

#endif
