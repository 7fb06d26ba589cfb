// What a solver tells the world. Each has a folder of its own.
#ifndef DAT_SOLVER_SOLVER_H
#define DAT_SOLVER_SOLVER_H

#include "solver/system.h"

typedef struct {
    bool needs_colours; // No two soft vertices of an element may share one.
    size_t state_size;  // It starts as zeros.
    dat_status (*create)(void *state, const dat_system *system, const dat_scene *scene, const dat_layout *layout);
    // All of a step between its beginning and its end. It moves vertices only by taking legs.
    void (*write_step)(dat_program *program, dat_system *system, const void *state);
} dat_solver_descriptor;

extern const dat_solver_descriptor dat_vbd_solver;

#endif
