// The system's pushes, from the contacts at the iterate.
#ifndef DAT_SOLVER_CONVERGED_PUSHES_H
#define DAT_SOLVER_CONVERGED_PUSHES_H

#include "solver/converged/contacts.h"

// By the share of a whole step that is being solved.
void dat_pushes_add(dat_program *program, const dat_contact_points *contacts, const dat_iterate *iterate,
                    const dat_system *system);
void dat_pushes_clear(dat_program *program, const dat_system *system);

#endif
