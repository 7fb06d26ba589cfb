// J2 plasticity with linear hardening, once a step, by radial return. A tet's state is its `metric`: with its edges as
// the columns of E, the elastic left Cauchy-Green tensor is b = E metric E^T, and the deviatoric stress is mu dev b.
#ifndef DAT_FORCES_SOLID_PLASTICITY_H
#define DAT_FORCES_SOLID_PLASTICITY_H

#include "forces/element.h"
#include "forces/solid/storage.h"

// These are a dat_element_descriptor's, with a dat_solid as `self`.
void dat_plasticity_restart(dat_program *program, const void *self, const dat_vertices *vertices);
void dat_plasticity_flow(dat_program *program, const void *self, const dat_vertices *vertices);
size_t dat_plasticity_state_size(const void *self);
dat_status dat_plasticity_save(const void *self, dat_device *device, void *state);
dat_status dat_plasticity_check(const void *self, const void *now, const void *state);
dat_status dat_plasticity_load(const void *self, dat_device *device, const void *state);
void dat_plasticity_measure(const void *state, const dat_body *body, dat_body_stats *stats);

static inline int32_t dat_plastic_tet_count(const dat_solid *solid) { return solid->can_yield ? solid->tets.count : 0; }

dat_status dat_plasticity_read_strains(const dat_solid *solid, dat_device *device, float *strains); // By tet.

#endif
