// Every kind of element in one linear system.
#ifndef DAT_SOLVER_CONVERGED_ELASTICITY_H
#define DAT_SOLVER_CONVERGED_ELASTICITY_H

#include "linear/linear.h"
#include "solver/converged/chunks.h"
#include "solver/converged/nodes.h"

// The changes of energy of the moving vertices and then of the elements, and their sums.
typedef struct {
    dat_chunks chunks;
    double *changes, *sums;
} dat_change_sums;

typedef struct {
    dat_stencil_set *sets[DAT_POTENTIALS];
    dat_assembly assembly;
    dat_change_sums energy;
} dat_elasticity;

// It also creates the linear system, and gives the nodes their `changes`.
dat_status dat_elasticity_create(dat_elasticity *elasticity, dat_linear *linear, dat_nodes *nodes,
                                 const dat_potential_source *source);

// Each does as the descriptor's function, for every kind. The second clears the blocks first, and the last sums.
void dat_elasticity_begin(dat_program *program, const dat_elasticity *elasticity, const dat_iterate *iterate);
void dat_elasticity_assemble(dat_program *program, const dat_elasticity *elasticity, const dat_iterate *iterate,
                             const dat_equations *equations);
void dat_elasticity_remember(dat_program *program, const dat_elasticity *elasticity, const dat_iterate *iterate);
void dat_elasticity_limit(dat_program *program, const dat_elasticity *elasticity, const dat_iterate *iterate);
void dat_elasticity_try(dat_program *program, const dat_elasticity *elasticity, const dat_iterate *iterate);

#endif
