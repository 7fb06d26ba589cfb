// The force and torque of each body's contacts in the last step.
#ifndef DAT_WORLD_CONTACT_FORCES_H
#define DAT_WORLD_CONTACT_FORCES_H

#include "world/parts.h"

// What it needs of the vertices, on the host. The figures are of the moving ones.
typedef struct {
    const dat_float4 *x;
    const int32_t *bodies;
    const dat_vertex_figures *figures;
} dat_contact_source;

// Once the world is reckoned. `by_body` starts as zeros.
dat_status dat_sum_contact_forces(dat_world *world, dat_pool *pool, dat_contact_source source, dat_wrench *by_body);

#endif
