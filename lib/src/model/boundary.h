// The surface of a tet mesh.
#ifndef DAT_MODEL_BOUNDARY_H
#define DAT_MODEL_BOUNDARY_H

#include "base/error.h"

#include <stdint.h>

// The faces that only one tet has, wound outward. The tets have positive volumes. The caller frees *triangles.
dat_status dat_tets_boundary(const int32_t *tets, int32_t tet_count, int32_t **triangles, int32_t *triangle_count);

#endif
