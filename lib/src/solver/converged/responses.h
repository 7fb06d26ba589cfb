// What the listed contacts do: their forces, their couplings in the linear system, and their friction.
//
// Friction and damping are a potential only while the contacts' places, normals and loads stand still, so those are
// fixed for one line search.
#ifndef DAT_SOLVER_CONVERGED_RESPONSES_H
#define DAT_SOLVER_CONVERGED_RESPONSES_H

#include "solver/converged/contacts.h"

void dat_responses_couple(dat_program *program, const dat_contact_points *contacts, const dat_vertices *vertices,
                          const dat_near *near, const dat_nodes *nodes, const dat_iterate *iterate,
                          const dat_couplings *couplings);
// Takes the pushes and grips where the linear system's solution leads, for dat_linear_refine.
void dat_responses_advance(dat_program *program, const dat_contact_points *contacts, const dat_vertices *vertices,
                           const dat_iterate *iterate, const dat_linear *linear);
// Once the nodes have been aimed at that solution.
void dat_responses_remember(dat_program *program, dat_contact_points *contacts, const dat_vertices *vertices,
                            const dat_nodes *nodes, const dat_iterate *iterate, const dat_couplings *couplings);
void dat_responses_try(dat_program *program, const dat_contact_points *contacts, const dat_near *near,
                       const dat_iterate *iterate);

#endif
