// Bodies that come to rest under a load.
#include "validation/cases.h"

static const vec3 STILL = {0, 0, 0}, X_DOWN = {0, M_PI / 2, 0};

// Runs until `time`, and gives the mean move of section `to` from section `from`. The mean leaves out the first quarter
// and has Hann's weights, so a body that nothing damps gives the place that it swings about.
static vec3 settle(dat_trial *trial, const dat_part *part, int32_t from, int32_t to, double time) {
    vec3 sum = {0, 0, 0};
    double total = 0;
    dat_trial_run_until(trial, time / 4);
    while (dat_trial_step_until(trial, time)) {
        const double weight = pow(sin(M_PI * (trial->stats.time - time / 4) / (0.75 * time)), 2);
        sum = advance(sum, weight,
                      between(dat_trial_section_move(trial, part, from), dat_trial_section_move(trial, part, to)));
        total += weight;
    }
    return trial->failure[0] ? (vec3){NAN, NAN, NAN} : divide(sum, total);
}

static double stretch_strip(dat_trial *trial, int32_t cells) {
    const dat_part strip = dat_trial_add(trial, dat_material(DAT_BODY_CLOTH, 0.2, 2000, 0),
                                         (dat_shape){{cells, 2 + cells / 25, 0}, {1, 0.08, 0}, .turn = X_DOWN});
    dat_trial_pin(trial, &strip, 0, 0, STILL, INFINITY);
    return -1e3 * settle(trial, &strip, 0, cells, 0.4).z;
}

const dat_case dat_hanging_strip = {.name = "hanging_strip",
                                    .units = "mm",
                                    .theory = 1e3 * 0.2 * DAT_GRAVITY / (2 * 2000),
                                    .measure = stretch_strip,
                                    .meshes = {12, 25, 50, 100, 200},
                                    .usual_rate = 600,
                                    .rates = {60, 200, 600, 2000, 6000},
                                    .usual_mesh = 25};

// Of the free half, which the clamp does not disturb.
static double stretch_bar(dat_trial *trial, int32_t cells) {
    const dat_part bar = dat_trial_add(trial, dat_material(DAT_BODY_SOLID, 1000, 1e7, 0.3),
                                       (dat_shape){{6 * cells, cells, cells}, {0.3, 0.05, 0.05}, .turn = X_DOWN});
    dat_trial_pin(trial, &bar, 0, 0, STILL, INFINITY);
    return -1e6 * settle(trial, &bar, 3 * cells, 6 * cells, 0.1).z;
}

const dat_case dat_hanging_bar = {.name = "hanging_bar",
                                  .units = "um",
                                  .theory = 1e6 * 1000 * DAT_GRAVITY * 0.15 * 0.15 / (2 * 1e7),
                                  .measure = stretch_bar,
                                  .meshes = {1, 2, 4, 6, 8},
                                  .usual_rate = 600,
                                  .rates = {60, 200, 600, 2000, 6000},
                                  .usual_mesh = 2};

double dat_beam_sag(dat_trial *trial, int32_t cells, double young) {
    const dat_part beam = dat_trial_add(trial, dat_material(DAT_BODY_SOLID, 1100, young, 0),
                                        (dat_shape){{10 * cells, 2, cells}, .size = {0.2, 0.02, 0.02}});
    dat_trial_pin(trial, &beam, 0, 0, STILL, INFINITY);
    return -1e3 * settle(trial, &beam, 0, 10 * cells, sqrt(2e9 / young) / 15).z;
}

static double sag_beam(dat_trial *trial, int32_t cells) { return dat_beam_sag(trial, cells, 2e9); }

// Timoshenko: rho g L^2 / E times 3 L^2 / (2 h^2) from bending, and 6 / 5 from shear.
const dat_case dat_small_deflection = {.name = "small_deflection",
                                       .units = "mm",
                                       .theory = 1e3 * 1100 * DAT_GRAVITY * 0.2 * 0.2 / 2e9 * (150 + 1.2),
                                       .measure = sag_beam,
                                       .meshes = {2, 4, 8, 12, 16},
                                       .usual_rate = 600,
                                       .rates = {60, 200, 600, 2000, 6000},
                                       .usual_mesh = 4};

vec3 dat_elastica_tip(dat_trial *trial, int32_t cells) {
    const double span = 10, width = 1, rigidity = 100, cell = span / cells;
    // `bending` belongs to a hinge, not to the material. A cell has two in series: one across, and one aslant.
    const double compliance = 1 / width + width * width / pow(hypot(width, cell), 3);
    dat_body_def def = dat_material(DAT_BODY_CLOTH, 1e-3, 1.2e5, 0);
    def.bending = (float)(rigidity * compliance / cell);
    def.bending_damping = 0.15f; // Near critical: a swing this wide has no simple mean.
    trial->def.gravity[2] = 0;
    const dat_part strip = dat_trial_add(
        trial, def, (dat_shape){{cells + 1, 1, 0}, {span + cell, width, 0}, .center = {(span - cell) / 2, 0, 0}});
    dat_trial_pin(trial, &strip, 0, 1, STILL, INFINITY);
    for (int side = 0; side < 2; side++) dat_trial_load(trial, &strip, 2 * (cells + 1) + side, 1, (vec3){0, 0, -2});
    dat_trial_run_until(trial, 1.2);
    return dat_trial_section_move(trial, &strip, cells + 1);
}

static double bend_strip(dat_trial *trial, int32_t cells) { return -dat_elastica_tip(trial, cells).z; }

// The elastica, with P L^2 / EI = 4.
const dat_case dat_large_deflection = {.name = "large_deflection",
                                       .units = "m",
                                       .theory = 6.6996,
                                       .measure = bend_strip,
                                       .meshes = {10, 20, 40, 80, 160},
                                       .usual_rate = 600,
                                       .rates = {60, 200, 600, 2000, 6000},
                                       .usual_mesh = 20};

// So large that the contact radius is small beside the dent.
static const double HERTZ_RADIUS = 20, HERTZ_DEPTH = 4, HERTZ_PRESS = 0.025; // [m]
static const double HERTZ_YOUNG = 1e10, HERTZ_POISSON = 0.3;

static double crowd_near_zero(double share) { return sinh(3.5 * share) / sinh(3.5); }

// A block whose face at x = 0 is a paraboloid, with its cells crowded about the tip.
static vec3 warp_to_indenter(const void *context, vec3 p) {
    (void)context;
    const vec3 q =
        scale(HERTZ_DEPTH, (vec3){crowd_near_zero(p.x + 0.5), crowd_near_zero(2 * p.y), crowd_near_zero(2 * p.z)});
    return (vec3){q.x + (1 - q.x / HERTZ_DEPTH) * (q.y * q.y + q.z * q.z) / (2 * HERTZ_RADIUS), q.y, q.z};
}

// How far Hertz's pressure shortens the axis, from the tip to `depth`. Unlike the whole approach, this hardly depends
// on how the body ends.
static double hertz_shortening(double force, double depth) {
    const double nu = HERTZ_POISSON, a = cbrt(0.75 * force * HERTZ_RADIUS * (1 - nu * nu) / HERTZ_YOUNG);
    const double peak = 1.5 * force / (M_PI * a * a), z = depth / a, angle = atan(1 / z);
    const double at_depth = (1 - nu) * ((1 + z * z) * angle - z) + z * (1 - z * angle);
    return (1 + nu) * peak * a / HERTZ_YOUNG * ((1 - nu) * M_PI / 2 - at_depth);
}

static double press_indenter(dat_trial *trial, int32_t cells) {
    trial->def.gravity[2] = trial->def.friction = 0;
    dat_trial_add_plane(trial, (vec3){1, 0, 0});
    const dat_part body =
        dat_trial_add(trial, dat_material(DAT_BODY_SOLID, 1000, HERTZ_YOUNG, HERTZ_POISSON),
                      (dat_shape){{cells, 2 * cells, 2 * cells}, {1, 1, 1}, {0.003, 0, 0}, .warp = warp_to_indenter});
    dat_trial_pin(trial, &body, cells, cells, (vec3){-HERTZ_PRESS / 0.01, 0, 0}, 0.01);
    dat_trial_run_until(trial, 0.02);
    const int32_t section = dat_shape_section_size(&body.shape), tip = section / 2,
                  deep = tip + 2 * cells / 3 * section;
    const double depth = dat_trial_rest(trial, &body, deep).x - dat_trial_rest(trial, &body, tip).x;
    const double shortening = dat_trial_move(trial, &body, tip).x - dat_trial_move(trial, &body, deep).x;
    return shortening / hertz_shortening(dat_trial_body(trial, &body).force[0], depth);
}

const dat_case dat_hertz = {.name = "hertz",
                            .units = "1",
                            .theory = 1,
                            .measure = press_indenter,
                            .meshes = {3, 4, 6, 8, 10},
                            .usual_rate = 600,
                            .rates = {100, 200, 600, 2000, 6000},
                            .usual_mesh = 4};
