// A stiff block on a slope of 1 in 2, which a friction of 0.5 just holds.
#include "validation/cases.h"

#define SLOPE_COSINE 0.8944271909999159

double dat_slope_travel(dat_trial *trial, int32_t cells, double friction, double from_time, double to_time) {
    const vec3 normal = {SLOPE_COSINE / 2, 0, SLOPE_COSINE}, downhill = {SLOPE_COSINE, 0, -SLOPE_COSINE / 2};
    trial->def.friction = (float)friction;
    dat_trial_add_plane(trial, normal);
    // It starts at the contact radius: after a fall it would rock, and so walk down a slope that holds it at rest.
    const dat_part block = dat_trial_add(
        trial, dat_material(DAT_BODY_SOLID, 1000, 1e9, 0.4),
        (dat_shape){{cells, cells, cells}, {0.75, 0.75, 0.75}, scale(0.3775, normal), .turn = {0, atan(0.5), 0}});
    dat_trial_run_until(trial, from_time);
    const vec3 from = vec3_of(dat_trial_body(trial, &block).center);
    dat_trial_run_until(trial, to_time);
    return dot(downhill, between(from, vec3_of(dat_trial_body(trial, &block).center)));
}

static double slide(dat_trial *trial, int32_t cells) { return dat_slope_travel(trial, cells, 0.49, 0, 2.5); }

const dat_case dat_slide = {.name = "slide",
                            .units = "m",
                            .theory = DAT_GRAVITY * SLOPE_COSINE * (0.5 - 0.49) * 2.5 * 2.5 / 2,
                            .measure = slide,
                            .meshes = {1, 2, 3, 4, 6},
                            .usual_rate = 600,
                            .rates = {40, 160, 600, 2000, 6000},
                            .usual_mesh = 1};

// The least friction, by bisection, at which the block is slower than 1 mm/s. NaN if none up to 1 holds it.
static double find_threshold(dat_trial *trial, int32_t cells) {
    double slides = 0, holds = 1;
    for (int round = 0; round < 11; round++) {
        // Not the middle, which would try the answer itself first.
        const double friction = slides + 0.45 * (holds - slides);
        const double speed = dat_slope_travel(trial, cells, friction, 0.25, 0.5) / 0.25;
        dat_trial_clear(trial);
        if (isnan(speed)) return NAN;
        *(fabs(speed) < 1e-3 ? &holds : &slides) = friction;
    }
    return holds < 1 ? (slides + holds) / 2 : NAN;
}

const dat_case dat_threshold = {.name = "threshold",
                                .units = "1",
                                .theory = 0.5,
                                .measure = find_threshold,
                                .meshes = {1, 2, 3, 4, 6},
                                .usual_rate = 600,
                                .rates = {40, 160, 600, 2000, 6000},
                                .usual_mesh = 1};
