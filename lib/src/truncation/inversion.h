// Keeping a tet from inverting when several of its vertices move.
#ifndef DAT_TRUNCATION_INVERSION_H
#define DAT_TRUNCATION_INVERSION_H

#include "model/model.h"
#include "truncation/lock.h"

// With the steps to its stored ends.
DAT_FN dat_moving_tet tet_in_leg(const dat_vertices *vertices, const dat_leg_data *leg, dat_int4 corners) {
    dat_moving_tet tet = tet_at_start(vertices->x, corners);
    for (int k = 0; k < 4; k++) tet.step[k] = stored_step(vertices, leg, corners.at[k]);
    return tet;
}

// An element for each eight tets; none for a colour, whose tets are guarded from its vertices instead.
static inline dat_extent dat_each_tet_group(const dat_model *model, const dat_leg_data *leg) {
    bool guarded_here = dat_each_soft_vertex(&model->vertices, leg).fixed > 0 && leg->kind != DAT_LEG_COLOUR;
    return dat_times(guarded_here ? (model->tets.count + DAT_LANES - 1) / DAT_LANES : 0);
}

// The leg must hold every soft vertex, or none.
void dat_inversion_lock_tets(dat_program *program, const dat_model *model, const dat_leg_data *leg,
                             const dat_round *round);

typedef struct {
    uint32_t *first; // That is unusable, or DAT_NO_ONE.
    bool at_rest;
} dat_tet_check;

dat_status dat_tet_check_create(dat_tet_check *check, dat_device *device);
// For positions from outside: refuses a tet that is flat or inside out. In a solid's rest shape it also refuses one
// that starts in its rounding band, which would hold the solid still.
void dat_inversion_check_tets(dat_program *program, dat_model *model, const dat_tet_check *check, bool at_rest);

#endif
