// Truncating rigid bodies: the least share that any vertex allows goes for the whole body.
#ifndef DAT_TRUNCATION_RIGID_H
#define DAT_TRUNCATION_RIGID_H

#include "truncation/leg.h"

// From the bodies' motions to their vertices' proposals, within the leg's bound.
void dat_rigid_propose(dat_program *program, const dat_vertices *vertices, const dat_pairs *pairs,
                       const dat_leg_data *leg);
// For a leg with a ball: sets their ends, short of the planes.
void dat_rigid_truncate(dat_program *program, const dat_vertices *vertices, const dat_pairs *pairs,
                        const dat_leg_data *leg);

#endif
