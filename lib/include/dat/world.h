// A world simulates a scene. Its arrays of vertices are in the scene's order. Use it from one thread at a time.
#ifndef DAT_WORLD_H
#define DAT_WORLD_H

#include "dat/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DAT_MAX_THREADS 1024
#define DAT_MAX_ITERATIONS 10000 // Also the most prediction legs.
#define DAT_MAX_LOCK_ROUNDS 1000
#define DAT_SWEEP_BINS 7
#define DAT_BODY_TYPE_BINS 8 // Room for every dat_body_type.

typedef struct dat_world dat_world;

typedef enum {
    DAT_METHOD_PLANAR,    // Planar-DAT: cuts only the motion that heads for a pair's dividing plane.
    DAT_METHOD_ISOTROPIC, // Isotropic-DAT: a ball about each vertex, sized by its nearest pair.
    DAT_METHOD_NONE,      // No truncation, and no guarantee.
    DAT_METHOD_SLIDE,     // Against Planar-DAT's planes, cuts the part of a move that is normal to each.
    DAT_METHOD_DAP,       // Divide and Project: the nearest move within those planes, in the Hessian block's metric.
    DAT_METHOD_CCD,       // Global continuous collision detection: the whole scene stops short of the first impact.
    DAT_METHOD_SWEPT,     // Ours: predicts with no speed limit, cutting what it cannot prove safe; then as Planar-DAT.
    // As DAP, but a move of all vertices is projected as one, in the whole Hessian's metric: a Newton step of
    // DAT_SOLVER_CONVERGED, or the prediction of DAT_SOLVER_VBD, whose Hessian then leaves out contact.
    DAT_METHOD_GLOBAL_DAP
} dat_method;

typedef enum {
    DAT_CONTACT_OGC, // k (r_c - d) down to r_c / 2, and k r_c^2 / (4 d) below.
    DAT_CONTACT_IPC  // The barrier -k (d - r_c)^2 ln(d / r_c), on the same contacts.
} dat_contact;

typedef enum {
    DAT_BACKEND_AUTO, // CUDA if there is a GPU, else CPU.
    DAT_BACKEND_CPU,
    DAT_BACKEND_CUDA,
    DAT_BACKEND_CHECKED // The CUDA control flow on the CPU, with guarded memory and shuffled order. Slow.
} dat_backend;

typedef enum {
    // DAT_SOLVER_VBD if one of its own settings is given: iterations, detect_every, predict_legs, planar_prediction,
    // DAT_CONTACT_IPC, DAT_METHOD_NONE or a custom_method. Else DAT_SOLVER_CONVERGED.
    DAT_SOLVER_AUTO,
    DAT_SOLVER_CONVERGED, // Newton's method, until each step is within the tolerance. It ignores VBD's settings.
    DAT_SOLVER_VBD        // The paper's: a fixed number of iterations of Vertex Block Descent.
} dat_solver;

typedef enum {
    DAT_INTEGRATOR_EULER, // Backward Euler, which damps whatever is fast for the time step.
    DAT_INTEGRATOR_BDF2   // Of second order, so that things bounce and ring. Only with DAT_SOLVER_CONVERGED.
} dat_integrator;

const char *dat_solver_name(dat_solver solver);             // "auto", ...; NULL past the last solver.
const char *dat_integrator_name(dat_integrator integrator); // "euler", ...; NULL past the last integrator.
const char *dat_method_name(dat_method method);             // "planar", ...; NULL past the last method.
const char *dat_contact_name(dat_contact contact);          // "ogc", ...; NULL past the last law.
const char *dat_backend_name(dat_backend backend);          // "auto", ...; NULL past the last back end.

// A truncation method of the caller's own. From a leg's start and its proposal it sets `ends`, which begin as the
// start. Each is [vertex_count][3] [m], in host memory. A vertex whose displacement is zero must stay where it is. It
// returns 0, or else the step fails with DAT_ERR_CANCELLED. It may not call this world.
//
// Under DAT_SOLVER_VBD it truncates every leg, and its ends are taken as they are: IT ALONE keeps surfaces apart, tets
// from inverting and vertices above planes. Under DAT_SOLVER_CONVERGED the guarantee stays the library's: the method is
// asked only where contact cuts a move short, and its answer is limited again.
//
// A rigid or scripted body is proposed the chords of its arcs, and moves along the arcs by the least share of its chord
// that any of its vertices keeps.
typedef int dat_custom_method(void *context, const float *positions, const float *displacements, float *ends);

typedef struct {
    size_t size; // Set by init. New fields go last and take their defaults for older callers.
    dat_backend backend;
    int32_t threads; // For the CPU back end; 0 takes OpenMP's default.
    dat_method method;
    int32_t iterations;   // Of VBD in a step; 0, the default, takes 10.
    int32_t detect_every; // VBD's iterations between detections; 0 takes 5.
    int32_t predict_legs; // Most legs that VBD's prediction may take, each after a detection; 0 takes 1.
    double dt;            // [s], > 0
    float gravity[3];     // [m/s^2]
    float gamma;          // Share of its room that a vertex may use, in (0, 0.99]

    float contact_radius;    // r_c [m], > 0
    float query_radius;      // r_q [m], >= contact_radius
    float contact_stiffness; // k [N/m] for each contact, >= 0. To DAT_SOLVER_CONVERGED a least value; 50 means none.
    float contact_damping;   // [s], >= 0: viscosity of the gap over stiffness; it never pulls
    float friction;          // Coulomb coefficient, >= 0
    float friction_speed;    // [m/s], > 0: friction is smoothed below it
    float rest_exclusion;    // [m], >= 0: a body's own pairs nearer than this at rest carry no force

    // These two change speed and memory, never a result.
    float candidate_margin; // How much farther than query_radius the broad phase looks at least, as a share of it, in
                            // [0, 4]
    int64_t list_capacity;  // Entries that each list starts with; 0 sizes them from the mesh. Lists grow as needed.

    dat_contact contact;
    // Most sweeps of `slide` or `dap` over a vertex's planes, and of `global-dap` over the mesh; 0 takes 5, 10 and
    // 1000.
    int32_t sweeps;
    int32_t planar_prediction; // Nonzero: Planar-DAT truncates the prediction, whatever the method.

    // [bytes] of the back end's memory, or 0 for no limit. A world that would need more fails with DAT_ERR_MEMORY.
    int64_t memory_limit;
    // Most rounds of locks, on tets and on the pairs of `swept`, before all are locked; 0 takes 8, or 32 for `swept`.
    int32_t lock_rounds;

    double tolerance; // Of a step's accelerations, as a share of each body's largest or of gravity, in [1e-6, 0.1]
    dat_solver solver;
    dat_integrator integrator;
    // Nonzero, the default: under DAT_SOLVER_CONVERGED, a contact_radius that is left at 2.5 mm follows the scene where
    // that does not suit it, and a query_radius that is left at 3.75 mm is 1.5 times the contact radius.
    int32_t fit_radius;

    // Cloth feels air_density * air_drag * v^2 / 2 on each area, where v is its speed through the air along its normal.
    // Each face of a solid or rigid body feels half of that, so a thin plate feels what a sheet does.
    float air_density; // [kg/m^3], >= 0. 0, the default, is no air.
    float air_drag;    // >= 0. Default 1.2, about that of a flat plate.
    float wind[3];     // [m/s]

    dat_custom_method *custom_method; // In place of `method`, unless it is NULL, the default.
    void *custom_context;

    // 0 or 1. With 1 each step takes a query radius that lets the fastest vertex fly on, about 2 v dt / gamma, from
    // query_radius up to max_query_radius. Pairs grow with the square of the radius or more.
    int32_t adapt_query_radius;
    float max_query_radius; // [m]; 0 takes 16 times query_radius.
} dat_world_def;

// The last step, and the state that it left.
typedef struct {
    size_t size; // Set by dat_world_measure.
    int64_t step;
    double time;    // [s]
    double step_ms; // Wall time of the step
    // Its parts. They are NaN on a GPU for which the driver had to compile the kernels.
    double detect_ms;        // [ms]
    double solve_ms;         // [ms] forces and Newton steps
    double truncate_ms;      // [ms]
    double residual;         // [N] mean size of the unbalanced force on a free vertex
    double retention;        // Length accepted over length proposed, summed over the step's legs
    int64_t pairs;           // Listed by the last detection
    double min_distance;     // [m] least distance in a listed pair or to a plane, at most query_radius
    double kinetic_energy;   // [J]
    double potential_energy; // [J] gravity (zero at the origin), elasticity and contact
    double momentum[3];      // [kg m/s]
    double max_speed;        // [m/s]
    double pin_lag;          // [m] the largest `lag` of any body
    int64_t capped_vertices; // Whose prediction the radius cap cut short
    double residual_l2;      // [N] root of the sum of the squared unbalanced forces
    double residual_max;     // [N]
    // Of `slide` and `dap`: the moves that crossed no plane, those that were done after 1 to 5 sweeps, and the rest.
    int64_t sweeps[DAT_SWEEP_BINS];
    double least_j;      // Least volume over rest volume of any tet; 1 if there are none.
    int64_t lock_rounds; // Most in one leg that shortened something; past the bound if all were locked.

    int64_t solves; // Linear solves of DAT_SOLVER_CONVERGED, or iterations of DAT_SOLVER_VBD
    // How far DAT_SOLVER_VBD left the step from its solution: the largest net force or torque that is out of balance on
    // any body, beyond rounding, as a share of that body's weight, inertial force or contact forces. Else 0.
    double imbalance;
    int32_t imbalance_body; // That body, or -1
    int32_t converged;      // 1 or 0. Under DAT_SOLVER_VBD, whether `imbalance` is within the tolerance.
    int64_t halvings;       // How often DAT_SOLVER_CONVERGED took the step, or a part of it, again in two halves

    int64_t global_sweeps; // Of `global-dap` over the mesh
    double query_radius;   // [m] of the last step
} dat_world_stats;

// One body after the last step. What does not apply to its type is zero.
typedef struct {
    size_t size;                // Set by dat_world_measure_bodies.
    double mass;                // [kg]
    double center[3];           // [m] of mass, or a scripted body's own; else the origin
    double velocity[3];         // [m/s] of the centre
    double angular_momentum[3]; // [kg m^2/s] about the centre
    double angular_velocity[3]; // [rad/s]; of a soft body, that of a rigid one with its shape and angular momentum
    double force[3];            // [N] of its contacts in the last step, friction included; of a plane too
    double torque[3];           // [N m] of the same, about the centre
    double kinetic_energy;      // [J]
    double elastic_energy;      // [J]
    double contact_energy;      // [J] its share of what its contacts hold; all of it where the other side is static
    double plastic_work;        // [J] since the start
    double friction_work;       // [J] lost to friction in the last step, shared like contact_energy
    double load_work;           // [J] done by its loads since the start
    double volume;              // [m^3] of a solid
    double least_j;             // Of a solid: least volume over rest volume of its tets
    double mean_plastic_strain; // Equivalent, by rest volume
    double most_plastic_strain;
    double lag;                           // [m] farthest that a pin, or a scripted or animated vertex, is from its due
    double lag_angle;                     // [rad] of a scripted body
    int64_t contacts[DAT_BODY_TYPE_BINS]; // Pairs within contact_radius of another body, by that body's dat_body_type
    int32_t nearest_body;                 // The nearest other body within contact_radius, or -1
    // With `center`, the pose of a rigid or scripted body: its turn since the start, as a unit quaternion w, x, y, z.
    double rotation[4];
} dat_body_stats;

// One joint after the last step.
typedef struct {
    size_t size;         // Set by dat_world_measure_joints.
    double angle;        // [rad] of a hinge since the start, from -pi to pi
    double speed;        // [rad/s] of a hinge
    double gap;          // [m] between the two bodies' anchors
    double force[3];     // [N] on `body`
    double torque[3];    // [N m] on `body`, motor included: about a hinge's anchor, or else the body's centre
    double motor_torque; // [N m] about the axis
} dat_joint_stats;

void dat_world_def_init(dat_world_def *def, size_t size); // Pass sizeof *def.

// Checks def, and fills in what it leaves to the library: the solver, VBD's settings, the radii and the stiffness.
// dat_world_create does this first, and doing it twice changes nothing. On failure def is as it was.
dat_status dat_world_def_resolve(dat_world_def *def, const dat_scene *scene);

// Copies what it needs of def and scene; *out is NULL on failure. Unless the method is DAT_METHOD_NONE, it refuses a
// start in which bodies that make contact cross or touch (DAT_ERR_CONTACT), or are behind a plane.
dat_status dat_world_create(const dat_world_def *def, const dat_scene *scene, dat_world **out);
void dat_world_destroy(dat_world *world); // Accepts NULL.

dat_backend dat_world_backend(const dat_world *world);     // The one in use; never DAT_BACKEND_AUTO.
const char *dat_world_device_name(const dat_world *world); // The GPU's name, or the CPU's vector set and threads.
// Why DAT_BACKEND_AUTO took the CPU; NULL if it did not.
const char *dat_world_fallback_reason(const dat_world *world);

// Advances by dt. On any failure but the device's, the world keeps the state that it had before the call.
dat_status dat_world_step(dat_world *world);

// Each of these three holds from the next step until it is called again, and a snapshot keeps it.
// Where an animated body is due at the end of the step: [the body's vertex_count][3] [m].
dat_status dat_world_animate(dat_world *world, int32_t body, const float *positions);
// Likewise for a set of pins that is `steered`: [its vertex_count][3] [m], in the order of its `vertices`.
dat_status dat_world_move_pins(dat_world *world, int32_t pins, const float *positions);
// A hinge's motor_speed and motor_torque.
dat_status dat_world_set_motor(dat_world *world, int32_t joint, double speed, double torque);

// One leg on the caller's own proposal, [vertex_count][3] [m]: detect, truncate, accept. Pins and animated bodies move
// like any vertex; static, scripted and rigid bodies stay; time and velocities do not change.
dat_status dat_world_move(dat_world *world, const float *displacements);

// Costs about one solver iteration. Pass sizeof *stats.
dat_status dat_world_measure(dat_world *world, dat_world_stats *stats, size_t size);

// Costs about two solver iterations. Fills stats[body_count]; pass sizeof *stats.
dat_status dat_world_measure_bodies(dat_world *world, dat_body_stats *stats, size_t size);
dat_status dat_world_measure_joints(dat_world *world, dat_joint_stats *stats, size_t size); // Likewise, [joint_count].

dat_status dat_world_get_plastic_strains(dat_world *world, float *strains); // Equivalent, [tet_count]

// Each fills [vertex_count][3].
dat_status dat_world_get_positions(dat_world *world, float *positions);
dat_status dat_world_get_velocities(dat_world *world, float *velocities);
// [N] every force but gravity and inertia. Damping and friction act on the last step's motion.
dat_status dat_world_get_forces(dat_world *world, float *forces);

// Under DAT_SOLVER_VBD these are the whole state of cloth and elastic solids: a world given them goes on with the same
// bits. DAT_SOLVER_CONVERGED remembers more, and starts afresh from them. Positions that cross or invert are refused,
// except by DAT_METHOD_NONE, or a custom method under DAT_SOLVER_VBD.
// Static vertices keep their own; a scripted or rigid body takes the pose and motion that fit its vertices.
// Animated bodies and steered pins are due where they are put.
dat_status dat_world_set_state(dat_world *world, const float *positions, const float *velocities, int64_t step);

// A snapshot is the whole state, as bytes that later versions read too. A world of the same scene and settings that
// restores it goes on with the same bits, on any back end. One with another solver goes on from the same state.
// One that refuses it, as when it would cross a static body there, keeps its own state.
size_t dat_world_snapshot_size(const dat_world *world);
dat_status dat_world_snapshot(dat_world *world, void *snapshot);
dat_status dat_world_restore(dat_world *world, const void *snapshot, size_t size);

typedef enum {
    DAT_PAIR_VERTEX_TRIANGLE, // vertices: the vertex, then the triangle
    DAT_PAIR_EDGE_EDGE        // vertices: two edges. A border edge also pairs with its triangle's third vertex, twice.
} dat_pair_kind;

typedef struct {
    dat_pair_kind kind;
    int32_t vertices[4];
    float axis[3]; // Unit; the vertex, or first edge, lies along +axis.
} dat_pair;

// The pairs of the last detection. Sets *count to their number, and writes the first `capacity` of them.
dat_status dat_world_get_pairs(dat_world *world, dat_pair *pairs, int64_t capacity, int64_t *count);

// Called after every leg with the positions before and after it, [vertex_count][3].
// Slow: each leg comes back to the host. NULL turns it off.
typedef void dat_leg_observer(void *context, const float *before, const float *after);
dat_status dat_world_observe_legs(dat_world *world, dat_leg_observer *observer, void *context);

// Called in a step after the prediction (iteration 0) and after each iteration. It may read the world:
// dat_world_measure then gives the residuals as they stand, and the times so far, without the observer's own. NULL
// turns it off.
typedef void dat_iteration_observer(void *context, dat_world *world, int32_t iteration);
void dat_world_observe_iterations(dat_world *world, dat_iteration_observer *observer, void *context);

// For either kind of observer to call: the step or move at hand fails with DAT_ERR_CANCELLED, and so is undone.
void dat_world_cancel(dat_world *world);

#ifdef __cplusplus
}
#endif
#endif
