// A scene says what is simulated: bodies in their rest shape, which is also where they start, and pins.
// Bodies count from 0 in the order added, and their vertices and triangles follow on in that order.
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

typedef struct dat_scene dat_scene;

typedef enum {
    DAT_BODY_CLOTH,
    DAT_BODY_STATIC, // A triangle mesh that never moves.
    DAT_BODY_PLANE   // A half-space with no mesh; moving vertices stay on the side that `normal` points to.
} dat_body_type;

typedef struct {
    size_t size; // Set by init. New fields go last and take their defaults for older callers.
    dat_body_type type;

    // Cloth and static bodies. A vertex that no triangle uses stays where it is.
    const float *positions;   // [vertex_count][3] [m]
    const int32_t *triangles; // [triangle_count][3], counting this body's vertices from 0
    int32_t vertex_count;
    int32_t triangle_count;

    // Cloth.
    float velocity[3];      // [m/s], at the start
    float density;          // [kg/m^2], > 0
    float mu;               // [N/m], >= 0
    float lambda;           // [N/m], >= 0
    float bending;          // [N], >= 0
    float membrane_damping; // [s], >= 0: viscosity over stiffness
    float bending_damping;  // [s], >= 0

    // Planes.
    float point[3];  // [m]
    float normal[3]; // Any length but zero.
    int32_t padding; // Never used.
} dat_body_def;

// Cloth vertices that follow a script: they turn about `center`, which moves at `velocity`. The defaults hold them
// still. Pins are truncated like any vertex, so they can lag their script.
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

const char *dat_body_type_name(dat_body_type type); // "cloth", ...; NULL past the last type.

void dat_body_def_init(dat_body_def *def, size_t size); // Pass sizeof *def.
void dat_pin_def_init(dat_pin_def *def, size_t size);

dat_status dat_scene_create(dat_scene **out);
void dat_scene_destroy(dat_scene *scene); // Accepts NULL.

// Both check and copy their input, and leave the scene as it was on failure.
dat_status dat_scene_add_body(dat_scene *scene, const dat_body_def *def);
dat_status dat_scene_add_pins(dat_scene *scene, const dat_pin_def *def);

int32_t dat_scene_body_count(const dat_scene *scene);
int32_t dat_scene_vertex_count(const dat_scene *scene);
int32_t dat_scene_triangle_count(const dat_scene *scene);

// These point into the scene, and last until it is changed.
const float *dat_scene_positions(const dat_scene *scene);       // [vertex_count][3]
const int32_t *dat_scene_triangles(const dat_scene *scene);     // [triangle_count][3], in scene-wide vertex numbers
const int32_t *dat_scene_vertex_bodies(const dat_scene *scene); // [vertex_count]
// The body as it was added, with null mesh pointers; NULL if there is no such body.
const dat_body_def *dat_scene_body(const dat_scene *scene, int32_t body);

#ifdef __cplusplus
}
#endif
#endif
