// Builds and drives a world for a test. Any failure here fails the test.
#ifndef DAT_TESTS_RIG_H
#define DAT_TESTS_RIG_H

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "audit/audit.h"
#include "dat/dat.h"
#include "geometry/simplex.h"

#include <cmocka.h>

#define assert_ok(call)                                                    \
    do {                                                                   \
        if ((call) != DAT_OK) fail_msg("%s: %s", #call, dat_last_error()); \
    } while (0)

#define assert_refused(call, status, cause)                                                         \
    do {                                                                                            \
        assert_int_equal(call, status);                                                             \
        if (!strstr(dat_last_error(), cause)) fail_msg("'%s' lacks '%s'", dat_last_error(), cause); \
    } while (0)

// First in a long test whose code a shorter one also runs, so that the sanitizers need not follow it again.
#ifdef __SANITIZE_ADDRESS__
#define skip_if_sanitized() skip()
#else
#define skip_if_sanitized() ((void)0)
#endif

#define FOR_EACH_SAFE_METHOD(method)                                 \
    for (dat_method method = 0; dat_method_name(method); (method)++) \
        if ((method) != DAT_METHOD_NONE)

#define assert_between(value, least, most) rig_check_between(value, least, most, #value, __FILE__, __LINE__)
#define assert_near(value, expected, error) assert_between(value, (expected) - (error), (expected) + (error))
void rig_check_between(double value, double least, double most, const char *text, const char *file, int line);

// Seeded, and the same everywhere.
typedef uint64_t rig_random;
double rig_uniform(rig_random *random, double least, double most);
dvec rig_direction(rig_random *random);

// A vertex of a body goes to origin + x * axes[0] + y * axes[1] + z * axes[2].
typedef struct {
    dvec origin, axes[3];
} rig_frame;

rig_frame rig_at(double x, double y, double z);
rig_frame rig_turned(rig_frame frame, dvec unit_axis, double angle);
dvec rig_direction_in(const rig_frame *frame, double x, double y, double z);

typedef struct {
    dat_world_def def; // Its solver is VBD. Its back end is DAT_TEST_BACKEND, or the CPU with one thread.
    dat_body_def body; // For the next body added.
    double roughness;  // [m]: how far a sheet's vertices are scattered.
    rig_random random;
    dat_scene *scene;
    dat_world *world;
    int32_t vertex_count;
    float *x;       // As of the last call that moved the world.
    float *scratch; // [vertex_count][3] for the test.
    dat_mesh mesh;
    int64_t legs, bad_legs;
} rig;

rig rig_make(void);
void rig_free(rig *r);

// Each returns the body's first vertex. Vertex (i, j) of a sheet is i * rows + j from there.
int32_t rig_add_sheet(rig *r, int32_t columns, int32_t rows, double spacing, rig_frame frame);
int32_t rig_add_mesh(rig *r, const float *positions, int32_t vertex_count, const int32_t *triangles,
                     int32_t triangle_count);
void rig_add_plane(rig *r, dvec point, dvec normal);
void rig_pin(rig *r, dat_pin_def pins, int32_t first, int32_t count);
dat_pin_def rig_still_pins(int32_t body);

void rig_lay_out(rig *r); // Sets x, scratch and mesh from the scene.
void rig_start(rig *r);   // Makes the world anew.
void rig_audit_legs(rig *r);
void rig_step(rig *r, int steps);
void rig_move(rig *r, const float *displacements);
void rig_place(rig *r, const float *positions); // At rest.
dat_world_stats rig_stats(rig *r);
dat_body_stats rig_body_stats(rig *r, int32_t body);
char *rig_snapshot(rig *r); // The caller frees it.
void rig_assert_state_is(rig *r, const char *snapshot);
bool rig_is_clean(const rig *r); // The frame, and every leg that was audited.

dvec rig_mean(const float *xyz, int32_t first, int32_t count);
dvec rig_mean_velocity(rig *r, int32_t first, int32_t count);
void rig_put(float *xyz, int32_t v, dvec value);
static inline dvec rig_get(const float *xyz, int32_t v) { return dvec_of(vec_at(xyz, v)); }
float *rig_copy(const rig *r, const float *xyz); // The caller frees it.

// For stand-alone truncation of everything that was added. The def borrows the scene's arrays.
dat_truncator_def rig_truncator_def(const rig *r, dat_method method, float query_radius);
// One leg from r->x, which it changes, by a truncator made for it.
void rig_truncate(rig *r, const dat_truncator_def *def, dat_leg leg);

// Separate triangles on a grid of unit cells, which a frame places.
void rig_add_soup(rig *r, int32_t side, rig_frame frame);

// Rough, sliding, damped sheets with scripted pins, over a static sheet and a plane: a bit of everything.
void rig_add_medley(rig *r, int32_t side);

// rig_bodies.c. Each is centred on the frame's origin, and returns its first vertex. If r->body is a solid it gets
// tets, and otherwise their surface. Vertex (i, j, k) of a block is (i * (ny + 1) + j) * (nz + 1) + k from there.
int32_t rig_add_block(rig *r, int32_t nx, int32_t ny, int32_t nz, dvec size, rig_frame frame);
int32_t rig_add_ball(rig *r, int32_t cells, double radius, rig_frame frame);

void rig_use_solid(rig *r, float density, float mu, float lambda); // For the next bodies added.
void rig_script(rig *r, int32_t body, double time, dvec velocity, dvec acceleration);
void rig_load(rig *r, int32_t body, int32_t first, int32_t count, dvec force_density);

// A plastic solid, a stiff and loaded one, a free rigid body and a scripted one, all pressing on each other and on a
// sheet and a plane.
void rig_add_body_medley(rig *r);
// That, for the converged solver, and beside it a damped sheet that turning pins drag over a static block.
void rig_add_everything(rig *r);

#endif
