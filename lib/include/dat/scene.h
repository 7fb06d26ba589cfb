// A scene says what is simulated: bodies in their rest shape, which is also where they start, and what drives them.
// Bodies count from 0 in the order added, and their vertices, triangles and tets follow on in that order.
#ifndef DAT_SCENE_H
#define DAT_SCENE_H

#include "dat/status.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DAT_MAX_VERTICES (1 << 27)
#define DAT_MAX_TRIANGLES (1 << 28)
#define DAT_MAX_TETS (1 << 28)

typedef struct dat_scene dat_scene;

typedef enum {
    DAT_BODY_CLOTH,
    DAT_BODY_STATIC,   // A triangle mesh that never moves.
    DAT_BODY_PLANE,    // A half-space with no mesh; moving vertices stay on the side that `normal` points to.
    DAT_BODY_SOLID,    // Soft, and made of tets.
    DAT_BODY_SCRIPTED, // A rigid triangle mesh that follows a script. It is truncated like any body, so it can lag.
    DAT_BODY_RIGID     // Free. Its triangles must be closed, wound any way; the space that they fill gives its mass.
} dat_body_type;

typedef struct {
    size_t size; // Set by init. New fields go last and take their defaults for older callers.
    dat_body_type type;

    // All but planes. A vertex that no triangle or tet uses stays where it is.
    const float *positions;   // [vertex_count][3] [m]
    const int32_t *triangles; // [triangle_count][3], counting this body's vertices from 0. Not read for a solid.
    int32_t vertex_count;
    int32_t triangle_count;

    float velocity[3]; // [m/s], at the start, of any body that moves
    float density;     // > 0: [kg/m^2] of cloth, [kg/m^3] of a solid or rigid body
    float mu;          // The Lame constants, >= 0: [N/m] of cloth, [Pa] of a solid, whose mu is > 0
    float lambda;
    float bending;          // [N], >= 0, of cloth
    float membrane_damping; // [s], >= 0, of cloth: viscosity over stiffness
    float bending_damping;  // [s], >= 0, of cloth

    // Planes.
    float point[3];  // [m]
    float normal[3]; // Any length but zero.

    // Solids. The faces that only one tet has are the body's triangles.
    const int32_t *tets; // [tet_count][4], wound either way
    int32_t tet_count;
    float damping;      // [s], >= 0: viscosity over stiffness
    float yield_stress; // [Pa], > 0: von Mises. Default INFINITY, which is elastic.
    float hardening;    // [Pa], >= 0: the yield stress gained for each unit of plastic strain
    // Nonzero for a body too stiff for the iterations to move as a whole: it is predicted to move rigidly, and
    // each iteration ends with a rigid move that balances its total force and torque. It cannot have pins.
    int32_t stiff;

    // [rad/s], at the start: of a scripted body about `center`; of a solid or rigid one about its centre of mass.
    float angular_velocity[3];
    float center[3]; // [m] of a scripted body; it moves with the body
} dat_body_def;

// Vertices of cloth or a solid that follow a script: they turn about `center`, which moves at `velocity`. The defaults
// hold them still. Pins are truncated like any vertex, so they can lag their script.
typedef struct {
    size_t size;
    int32_t body;
    int32_t vertex_count;
    const int32_t *vertices;    // Counting the body's vertices from 0. A vertex belongs to one set of pins at most.
    double velocity[3];         // [m/s]
    double angular_velocity[3]; // [rad/s]
    double center[3];           // [m], at time 0
    double stop_time;           // [s]: the script stands still from then on. Default INFINITY.
    double release_time;        // [s]: the vertices are free from then on. Default INFINITY.
} dat_pin_def;

// How a scripted body moves from `time` until its next phase. Before its first it keeps its starting velocities.
typedef struct {
    size_t size;
    int32_t body;
    double time;                // [s], >= 0, and later than the body's last phase
    double velocity[3];         // [m/s] of its centre, at `time`
    double acceleration[3];     // [m/s^2]
    double angular_velocity[3]; // [rad/s]
} dat_phase_def;

// A steady body force on a region of cloth or a solid. Loads add up.
typedef struct {
    size_t size;
    int32_t body;
    int32_t vertex_count;
    const int32_t *vertices; // Counting the body's vertices from 0. Each stands for its share of its elements.
    double force_density[3]; // [N/m^3] on a solid, [N/m^2] on cloth
} dat_load_def;

const char *dat_body_type_name(dat_body_type type); // "cloth", ...; NULL past the last type.

void dat_body_def_init(dat_body_def *def, size_t size); // Pass sizeof *def.
void dat_pin_def_init(dat_pin_def *def, size_t size);
void dat_phase_def_init(dat_phase_def *def, size_t size);
void dat_load_def_init(dat_load_def *def, size_t size);

// Sets mu and lambda from Young's modulus and Poisson's ratio, once the type is set. For a solid `young` is in Pa, and
// `poisson` in [0, 0.5). Cloth is in plane stress: `young` is in N/m, the modulus times the thickness, and `poisson` in
// [0, 1).
dat_status dat_body_def_set_young(dat_body_def *def, double young, double poisson);

dat_status dat_scene_create(dat_scene **out);
void dat_scene_destroy(dat_scene *scene); // Accepts NULL.

// These check and copy their input, and leave the scene as it was on failure.
dat_status dat_scene_add_body(dat_scene *scene, const dat_body_def *def);
dat_status dat_scene_add_pins(dat_scene *scene, const dat_pin_def *def);
dat_status dat_scene_add_phase(dat_scene *scene, const dat_phase_def *def);
dat_status dat_scene_add_load(dat_scene *scene, const dat_load_def *def);

int32_t dat_scene_body_count(const dat_scene *scene);
int32_t dat_scene_vertex_count(const dat_scene *scene);
int32_t dat_scene_triangle_count(const dat_scene *scene);
int32_t dat_scene_tet_count(const dat_scene *scene);

// These point into the scene, and last until it is changed.
const float *dat_scene_positions(const dat_scene *scene);       // [vertex_count][3]
const int32_t *dat_scene_triangles(const dat_scene *scene);     // [triangle_count][3], in scene-wide vertex numbers
const int32_t *dat_scene_tets(const dat_scene *scene);          // [tet_count][4], likewise, wound to a positive volume
const int32_t *dat_scene_vertex_bodies(const dat_scene *scene); // [vertex_count]
// The body as it was added, with null mesh pointers and the counts that it has in the scene; NULL if there is no such
// body.
const dat_body_def *dat_scene_body(const dat_scene *scene, int32_t body);

#ifdef __cplusplus
}
#endif
#endif
