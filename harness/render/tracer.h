// Draws one frame by ray tracing: a soft sun, a sky with ambient occlusion, and a colour for each body.
#ifndef DAT_HARNESS_RENDER_TRACER_H
#define DAT_HARNESS_RENDER_TRACER_H

#include "audit/audit.h"
#include "render/camera.h"
#include "render/canvas.h"

// Returns NULL, or the cause of a failure.
const char *dat_trace_frame(const dat_mesh *mesh, const float *positions, const dat_camera *camera, dat_canvas canvas);

#endif
