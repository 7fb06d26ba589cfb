// Each moving vertex's part in dat_body_stats, beside its reckoning.
#ifndef DAT_WORLD_FIGURES_H
#define DAT_WORLD_FIGURES_H

#include "solver/system.h"

typedef struct {
    float volume, least_j, lag;
    float nearest_gap;
    int32_t nearest_body;
    int32_t contacts[DAT_BODY_TYPE_BINS];
} dat_vertex_figures;

// Null until someone asks.
typedef struct {
    dat_vertex_figures *of_vertex;
    dat_body_type *types; // By body.
} dat_figures;

dat_status dat_figures_prepare(dat_figures *figures, const dat_system *system);
void dat_figures_write(dat_program *program, const dat_figures *figures, const dat_system *system);

#endif
