// The truncator: it takes a model through legs that keep it free of crossings, by one method. A world's solver and a
// caller's own both go through this.
#ifndef DAT_TRUNCATION_TRUNCATOR_H
#define DAT_TRUNCATION_TRUNCATOR_H

#include "collision/collision.h"
#include "truncation/rounds.h"

typedef struct dat_truncation dat_truncation;
typedef struct dat_method_descriptor dat_method_descriptor;

struct dat_method_descriptor {
    const char *name;
    // With a ball, the method works from the listed pairs, and sets only the soft vertices' ends: rigid bodies and tets
    // are guarded after it. With any other it searches for itself, and answers for everything.
    dat_bound bound;
    void (*truncate)(dat_program *program, dat_truncation *t, const dat_leg_data *leg);

    // The rest may be left out.
    bool is_unsafe;                          // It guarantees nothing, so nothing is refused for touching or inverting.
    bool counts_sweeps;                      // In dat_sweeps.
    bool needs_hessian;                      // A solver that keeps none must make one.
    const dat_method_descriptor *corrector;  // Takes a solver's small corrections. It must need no `create`.
    size_t state_size;                       // Of t->state, which starts as zeros.
    dat_status (*create)(dat_truncation *t); // May add arrays to t->own_leg.
    void (*after_detection)(dat_program *program, dat_truncation *t);
};

// Those with no comment are as dat_truncator_def has them.
typedef struct {
    const dat_method_descriptor *method;
    float gamma;
    float radius_cap; // [m]
    int32_t sweeps, lock_rounds;
    dat_collision_def collision;
    dat_custom_method *custom_method; // As dat_world_def has these two.
    void *custom_context;
} dat_truncation_def;

struct dat_truncation {
    dat_truncation_def def;
    dat_model *model;
    dat_collision collision;
    dat_leg_data common_leg, own_leg; // What every leg starts from; and those of def.method.
    dat_round round;                  // Likewise. Its locks are null until something needs them.
    dat_tet_check tet_check;
    void *state;
};

// It starts as all zeros. The mesh has passed dat_check_triangle_sizes.
dat_status dat_truncation_create(dat_truncation *t, dat_model *model, const dat_layout *layout,
                                 const dat_truncation_def *def);
// Refuses positions [vertex_count][3] that are too far out for floats, or behind a plane.
dat_status dat_truncation_check_positions(const dat_truncation *t, const float *positions);

// In place of def's, with the radius cap in proportion. The next leg needs a new detection.
dat_status dat_truncation_set_query_radius(dat_truncation *t, float query_radius);

// Before the first leg of a step.
void dat_truncation_begin(dat_program *program, const dat_truncation *t);
// For positions from outside.
void dat_truncation_check_tets(dat_program *program, dat_truncation *t, bool at_rest);
void dat_truncation_check_crossings(dat_program *program, dat_truncation *t); // After a detection.
// For the legs of `method` that follow: t's own, or one that needs no `create`.
void dat_truncation_detect(dat_program *program, dat_truncation *t, const dat_method_descriptor *method);
// In place of that, if one free leg follows, and nothing asks for forces before the next detection. Either must come
// straight before a free leg with a ball.
void dat_truncation_detect_for_leg(dat_program *program, dat_truncation *t, const dat_method_descriptor *method);

// Between these two, the caller's kernels `propose` for the soft vertices in the range, and set the motions and full
// shares of its rigid bodies. The second moves the vertices.
const dat_leg_data *dat_truncation_open_leg(dat_program *program, const dat_truncation *t,
                                            const dat_method_descriptor *method, dat_leg_kind kind, dat_range range);
void dat_truncation_take_leg(dat_program *program, dat_truncation *t, const dat_method_descriptor *method,
                             const dat_leg_data *leg);
// In place of that, for a caller that wants only the leg's ends and shares, and moves the vertices itself.
void dat_truncation_end_leg(dat_program *program, dat_truncation *t, const dat_method_descriptor *method,
                            const dat_leg_data *leg);

// Opens a free leg of all the moving vertices, for a solver that has their Hessian; that may be null.
const dat_leg_data *dat_truncation_open_whole_leg(dat_program *program, const dat_truncation *t,
                                                  const dat_method_descriptor *method, const dat_hessian *hessian);

// Halts if a proposal since the beginning was not finite. Those were taken as zero.
void dat_truncation_refuse_not_finite(dat_program *program, const dat_truncation *t);

#endif
