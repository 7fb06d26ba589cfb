// What a solver tells the world. Each has a folder of its own.
#ifndef DAT_SOLVER_SOLVER_H
#define DAT_SOLVER_SOLVER_H

#include "solver/system.h"

// What acts on a moving vertex as things stand. Damping and friction act on the last step's motion.
typedef struct {
    vec force;                                           // [N] all but gravity, loads and inertia
    vec contact_force;                                   // [N] the part of that from contact and friction
    vec residual;                                        // [N] what is out of balance, if the vertex is soft and free
    float elastic_energy, contact_energy, friction_work; // [J] its share
} dat_reckoning;

// What a step took.
typedef struct {
    double stage_ms[DAT_STAGE_COUNT];
    int64_t solves, halvings;
} dat_effort;

// As dat_world_stats has them.
typedef struct {
    double share;
    int32_t body;
} dat_imbalance;

typedef struct {
    dvec force, torque; // About the origin.
} dat_wrench;

// By how much a body's pushes exceed what its motion shows to have acted.
typedef struct {
    dat_wrench wrench;
    double held; // [N] the sizes of the forces of its pins, stitches, joints and air
} dat_excess;

// `state` is the solver's own, and starts as zeros.
typedef struct {
    bool needs_colours; // No two soft vertices of an element may share one.
    size_t state_size;
    dat_status (*create)(void *state, dat_system *system, const dat_scene *scene, const dat_layout *layout);
    void (*destroy)(void *state, dat_device *device); // May be null. It is called however far `create` got.

    // A solver has one of these two. The first writes all of a step between its beginning and its end, and moves
    // vertices only by taking legs. The second takes the whole step after number `step`, scripts and observers
    // included. It leaves the listed pairs out of date; after a failure, the rest is as it was.
    void (*write_step)(dat_program *program, dat_system *system, const void *state);
    dat_status (*step)(void *state, dat_system *system, int64_t step, dat_effort *effort);

    // Fills `reckonings` and the joints' loads, on the device. The listed pairs are up to date.
    dat_status (*reckon)(void *state, dat_system *system, dat_reckoning *reckonings);
    // The next three come after `reckon`. The first fills the system's pushes.
    dat_status (*find_pushes)(void *state, dat_system *system);
    // How far from its solution the step is; and each body's excess. Both are null for a solver whose steps converge or
    // fail.
    dat_status (*find_imbalance)(void *state, dat_system *system, dat_imbalance *imbalance);
    dat_status (*find_excess)(void *state, dat_system *system, dat_excess *by_body);

    // For a solver that remembers more than the system's floats, as bytes of a snapshot; or else all null. `load`
    // comes once the system has its new positions, velocities and poses. With a null `history` it starts afresh from
    // those. It refuses, and changes nothing, if `history` does not go with them.
    size_t (*history_size)(const void *state);
    dat_status (*save)(const void *state, const dat_system *system, void *history);
    dat_status (*load)(void *state, dat_system *system, const void *history);
} dat_solver_descriptor;

extern const dat_solver_descriptor dat_vbd_solver, dat_converged_solver;

#endif
