// A PC2 point cache: the positions of a mesh's vertices in each of many frames.
#ifndef DAT_HARNESS_MESH_POINT_CACHE_H
#define DAT_HARNESS_MESH_POINT_CACHE_H

#include "mesh/mesh.h"

typedef struct {
    int32_t vertex_count, frame_count;
    double sampling; // The exporter's own frames from one stored frame to the next.
} dat_point_cache;

// Reads the header, and refuses a file whose size does not agree with it.
int dat_point_cache_read_header(const char *path, dat_point_cache *cache);

// The pose has only positions, all finite. Call dat_mesh_free whatever this returns.
int dat_point_cache_read_frame(const char *path, const dat_point_cache *cache, int32_t frame, dat_mesh_data *pose);

#endif
