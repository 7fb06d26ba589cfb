// The equations at the iterate, once elements and contacts have given their parts, and how far each body is from them.
#ifndef DAT_SOLVER_CONVERGED_EQUILIBRIUM_H
#define DAT_SOLVER_CONVERGED_EQUILIBRIUM_H

#include "solver/converged/contacts.h"
#include "solver/converged/elasticity.h"
#include "solver/converged/outer.h"
#include "solver/solver.h"

// Of some free vertices of a body, or of all of it. Arms are from its first vertex, or from a rigid body's centre.
typedef struct {
    dvec force, torque;     // That are out of balance.
    dvec moment;            // [kg m]
    double mass, spread;    // [kg], [kg m^2]
    double acceleration_sq; // Times the mass.
    double load;            // [N] the sizes of the forces from contacts, pins and all else outside it
    double lag;             // [N] of friction
    double rounding;        // [N] how much of the force the doubles cannot resolve
    double reach;           // [m] from the origin
    double worst;           // [m] no node's own imbalance could move it farther
    double stored, kinetic; // [J]
    double gained;          // [J] of kinetic energy since the step began, less the work of gravity and loads
    double yielded;         // [m] the farthest that a vertex which yields is from its target
} dat_equilibrium_sum;

typedef struct {
    dat_chunks chunks;     // Of the moving vertices.
    dat_couple *of_rigid;  // Each rigid body's first chunk, and the one after its last.
    const dat_pull *pulls; // These two are as dat_outer has them.
    const dat_rigid_pull *rigid_pulls;
    dat_contact_sum *parts;    // By moving vertex.
    dat_equilibrium_sum *sums; // By chunk, and then the inertia of each rigid body.
    dat_equilibrium_sum *staging;
    double *promises; // [J] by chunk: the unbalanced forces times the proposed move
} dat_equilibrium;

// What its kernels read.
typedef struct {
    const dat_system *system;
    const dat_nodes *nodes;
    const dat_iterate *iterate;
    const dat_assembly *assembly;
    const dat_contact_points *contacts;
    const dat_equations *equations;
} dat_equilibrium_source;

dat_status dat_equilibrium_create(dat_equilibrium *equilibrium, const dat_outer *outer,
                                  const dat_potential_source *source);
void dat_equilibrium_write(dat_program *program, const dat_equilibrium *equilibrium,
                           const dat_equilibrium_source *source);
// These come after that has run. The first fills bodies[body_count].
dat_status dat_equilibrium_read(const dat_equilibrium *equilibrium, const dat_system *system,
                                dat_equilibrium_sum *bodies);
void dat_equilibrium_promise(dat_program *program, const dat_equilibrium *equilibrium,
                             const dat_equilibrium_source *source);
void dat_equilibrium_reckon(dat_program *program, const dat_equilibrium *equilibrium,
                            const dat_equilibrium_source *source, dat_reckoning *reckonings);

#endif
