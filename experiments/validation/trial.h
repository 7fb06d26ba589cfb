// One small simulation, built and measured in code. The first failure sticks: later calls do nothing, and every
// measure is NaN, so a case needs no checks of its own.
#ifndef DAT_VALIDATION_TRIAL_H
#define DAT_VALIDATION_TRIAL_H

#include "audit/audit.h"
#include "dat/dat.h"
#include "validation/shape.h"

#define DAT_TRIAL_MOST_BODIES 16
#define DAT_TRIAL_MOST_NOTES 4096

typedef struct {
    dat_shape shape;
    int32_t number, first_vertex; // In the scene.
} dat_part;

typedef struct {
    // The caller's, before the first step.
    dat_world_def def;
    int32_t audit_every; // Steps, or 0. The start and the end are always audited.

    dat_status status;
    bool is_unclean; // The exact audit found something.
    char failure[320];

    dat_scene *scene;
    dat_world *world;
    float *positions;
    dat_world_stats stats;
    double first_energy, most_energy; // [J] kinetic and potential; the most after any step
    double most_lag;                  // [m]

    // These outlast dat_trial_clear.
    int64_t steps, solves;
    double step_ms;
    int32_t note_count;
    double notes[DAT_TRIAL_MOST_NOTES][2]; // Time [s], and what the case follows.
} dat_trial;

dat_world_def dat_trial_defaults(void); // Those of dat-run.
void dat_trial_open(dat_trial *trial, const dat_world_def *def);
void dat_trial_clear(dat_trial *trial); // Audits the end and frees the scene. Another may then be built.

// `young` and `poisson` are read only for cloth and solids.
dat_body_def dat_material(dat_body_type type, double density, double young, double poisson);
dat_body_def dat_lame_material(dat_body_type type, double density, double mu, double lambda);

dat_part dat_trial_add(dat_trial *trial, dat_body_def def, dat_shape shape);
void dat_trial_add_plane(dat_trial *trial, vec3 normal); // Through the origin.
// The sections from `first` to `last` move at `velocity` until `stop_time`.
void dat_trial_pin(dat_trial *trial, const dat_part *part, int32_t first, int32_t last, vec3 velocity,
                   double stop_time);
// Spreads `force` [N] over `count` vertices of cloth, by their areas.
void dat_trial_load(dat_trial *trial, const dat_part *part, int32_t first, int32_t count, vec3 force);
void dat_trial_add_phase(dat_trial *trial, const dat_part *part, double time, vec3 velocity, vec3 acceleration);

// Gives each vertex a velocity from its place, in a scene that is complete.
void dat_trial_launch(dat_trial *trial, vec3 (*velocity_at)(vec3 place));
// Takes a step and returns true, unless the time has come or the trial has failed.
bool dat_trial_step_until(dat_trial *trial, double time);
void dat_trial_run_until(dat_trial *trial, double time);
void dat_trial_note(dat_trial *trial, double value);

vec3 dat_trial_rest(const dat_trial *trial, const dat_part *part, int32_t vertex);
vec3 dat_trial_move(const dat_trial *trial, const dat_part *part, int32_t vertex); // From rest.
vec3 dat_trial_section_move(const dat_trial *trial, const dat_part *part, int32_t section);
dat_body_stats dat_trial_body(dat_trial *trial, const dat_part *part);

#endif
