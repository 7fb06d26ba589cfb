// What a solver works on, and the parts of a step that every solver has.
#ifndef DAT_SOLVER_SYSTEM_H
#define DAT_SOLVER_SYSTEM_H

#include "dynamics/joints.h"
#include "dynamics/particles.h"
#include "forces/contact/contacts.h"
#include "forces/elements.h"
#include "truncation/methods.h"

typedef struct {
    dat_handler *call; // Null if nobody looks.
    void *context;
} dat_observer;

// Once legs have been undone, the next starts from where that left the vertices.
enum { DAT_LEG_TAKEN, DAT_LEGS_UNDONE };

// The forces of contact and friction in the last step [N], once the solver has been asked for them.
typedef struct {
    vec *on_vertices;
    vec *from_planes; // By plane, and then by moving vertex.
} dat_pushes;

typedef struct {
    dat_world_def def;
    dat_model model;
    dat_truncation truncation;
    dat_elements elements;
    dat_contacts contacts;
    dat_particles particles;
    dat_pins pins;
    dat_rigids rigids;
    dat_joints joints;
    dat_scripts scripts;
    dat_pushes pushes;
    dat_body *bodies; // The scene's.
    bool has_friction;
    // Programs hold these. The first is given DAT_LEG_TAKEN or DAT_LEGS_UNDONE, and the second the iteration.
    dat_observer of_legs, of_iterations;
} dat_system;

// It starts as all zeros but for `def`, which has been resolved, and the model's device.
dat_status dat_system_create(dat_system *system, const dat_scene *scene, const dat_layout *layout,
                             dat_truncation_def truncation);

// Sets what scripts, stitches and the caller ask for, once this share of the step after number `step` is done. `dt` is
// the length of the part that ends then.
dat_status dat_system_pose(const dat_system *system, int64_t step, double share, double dt);

// A solver's step lies between these two. A fault can be undone until the second.
void dat_system_begin_step(dat_program *program, const dat_system *system);
void dat_system_end_step(dat_program *program, const dat_system *system);
void dat_system_rewind(dat_program *program, const dat_system *system);

// As dat_truncation_take_leg, with the rigid bodies' poses and the observer.
void dat_system_take_leg(dat_program *program, dat_system *system, const dat_method_descriptor *method,
                         const dat_leg_data *leg);
void dat_system_show_iteration(dat_program *program, const dat_system *system, int32_t iteration);

// Takes the positions as a step's start, or refuses them.
void dat_system_restart(dat_program *program, dat_system *system, bool at_rest);
// One leg of the soft vertices, on the proposals that the host has put in place.
void dat_system_move(dat_program *program, dat_system *system);

#endif
