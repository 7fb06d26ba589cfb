// The vertices of one colour each take a Newton step, as if the others stood still.
#ifndef DAT_SOLVER_VBD_VERTEX_BLOCKS_H
#define DAT_SOLVER_VBD_VERTEX_BLOCKS_H

#include "solver/system.h"

void dat_vertex_blocks_solve(dat_program *program, dat_system *system, const dat_method_descriptor *method,
                             int32_t colour);

#endif
