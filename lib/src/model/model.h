// A mesh on a device, and the way back to the numbering that it was given in.
#ifndef DAT_MODEL_MODEL_H
#define DAT_MODEL_MODEL_H

#include "device/memory.h"
#include "model/layout.h"
#include "model/tets.h"

typedef struct {
    dat_device *device;
    dat_vertices vertices;
    dat_tets tets;
    dat_planes planes;

    dat_pool pool; // For what the model, or anything built on it, keeps on the host.
    int32_t *given_vertex;
    int32_t *given_vertex_bodies;
    dat_given_body *bodies;
    dat_plane *host_planes;
    int32_t body_count, colour_count;
    int32_t *class_first; // As dat_layout has it.
    dat_float4 *staging;  // A row for each vertex.
} dat_model;

// The model starts as all zeros but for its device. Whatever happens, the caller closes that and frees the pool.
dat_status dat_model_create(dat_model *model, const dat_layout *layout);
dat_status dat_model_add_past(dat_model *model, const dat_layout *layout); // Rest, origin, start and moved.

// A vertex as the user knows it: by its body, and its number there.
typedef struct {
    int32_t body, vertex;
} dat_vertex_name;

dat_vertex_name dat_model_name_vertex(const dat_model *model, int64_t v);

// Arrays called xyz are in the given order.
dat_status dat_model_download(const dat_model *model, const dat_float4 *rows, int32_t count,
                              float *xyz);                                               // Zero past count.
dat_status dat_model_upload(const dat_model *model, dat_float4 *rows, const float *xyz); // The moving ones.

// Each refuses the first moving vertex that fails.
dat_status dat_model_check_finite(const dat_model *model, const char *what, const float *xyz);
dat_status dat_model_check_spacing(const dat_model *model, const float *xyz, float contact_radius);
dat_status dat_model_check_planes(const dat_model *model, const float *xyz);

#endif
