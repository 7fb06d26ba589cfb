// Bodies that collide, ring and bounce.
#include "validation/cases.h"

static dat_shape ball(int32_t cells, double radius, vec3 center) {
    return (dat_shape){{cells, cells, cells}, scale(2 * radius, (vec3){1, 1, 1}), center, .warp = dat_warp_to_ball};
}

dat_part dat_add_ball_and_cloth(dat_trial *trial, dat_body_type ball_type, int32_t cells) {
    dat_body_def thrown = dat_material(ball_type, 1700, 0, 0),
                 cloth = dat_lame_material(DAT_BODY_CLOTH, 0.15, 500, 500);
    thrown.velocity[0] = 10, cloth.bending = 2e-4f;
    trial->def.gravity[2] = 0;
    const dat_part part = dat_trial_add(trial, thrown, ball(6, 0.1, (vec3){0, 0, 0}));
    dat_trial_add(trial, cloth,
                  (dat_shape){{cells, cells, 0}, {0.3, 0.3, 0}, {0.11, 0.003, 0.004}, .turn = {0, M_PI / 2, 0}});
    return part;
}

// As a share of that at the start.
static double momentum_after(dat_trial *trial, double time) {
    dat_trial_run_until(trial, 0);
    const double first = trial->stats.momentum[0];
    dat_trial_run_until(trial, time);
    return trial->stats.momentum[0] / first;
}

static double hit_cloth(dat_trial *trial, int32_t cells) {
    dat_add_ball_and_cloth(trial, DAT_BODY_RIGID, cells);
    return momentum_after(trial, 0.05);
}

const dat_case dat_ball_on_cloth = {.name = "ball_on_cloth",
                                    .units = "1",
                                    .theory = 1,
                                    .measure = hit_cloth,
                                    .meshes = {4, 6, 10, 20, 30},
                                    .usual_rate = 600,
                                    .rates = {60, 200, 600, 2000, 6000},
                                    .usual_mesh = 6};

static double hit_ball(dat_trial *trial, int32_t cells) {
    dat_body_def def = dat_material(DAT_BODY_RIGID, 1700, 0, 0);
    trial->def.gravity[2] = trial->def.friction = 0;
    dat_trial_add(trial, def, ball(cells, 0.03, (vec3){0.1, 0.003, 0.004}));
    def.velocity[0] = 5;
    dat_trial_add(trial, def, ball(cells, 0.03, (vec3){0, 0, 0}));
    return momentum_after(trial, 0.2);
}

const dat_case dat_two_balls = {.name = "two_balls",
                                .units = "1",
                                .theory = 1,
                                .measure = hit_ball,
                                .meshes = {2, 4, 6, 10, 16},
                                .usual_rate = 600,
                                .rates = {60, 200, 600, 2000, 6000},
                                .usual_mesh = 4};

// A bar of 1 m from the origin, held there. Sound takes a quarter of the period to cross it, at 40 m/s.
#define RING_PERIOD 0.1 // [s]
#define RING_SPEED 0.02 // [m/s] of the tip at the start

static vec3 first_mode(vec3 place) { return (vec3){RING_SPEED * sin(M_PI / 2 * place.x), 0, 0}; }

typedef struct {
    double period;    // [s]: twice the time between the tip's first two passes through its place at rest
    double amplitude; // [m]: its farthest move forward in the second period
} ringing;

static ringing ring(dat_trial *trial, int32_t cells) {
    trial->def.gravity[2] = 0;
    const dat_part bar = dat_trial_add(trial, dat_material(DAT_BODY_SOLID, 1000, 1.6e6, 0),
                                       (dat_shape){{cells, 2, 2}, {1, 0.1, 0.1}, .center = {0.5, 0, 0}});
    dat_trial_pin(trial, &bar, 0, 0, (vec3){0, 0, 0}, INFINITY);
    dat_trial_launch(trial, first_mode);
    dat_trial_note(trial, 0);
    double passes[2] = {NAN, NAN}, last = 0, amplitude = 0;
    for (int count = 0; dat_trial_step_until(trial, 2 * RING_PERIOD);) {
        const double tip = dat_trial_section_move(trial, &bar, cells).x;
        if (tip * last < 0 && count < 2) passes[count++] = trial->stats.time - trial->def.dt * tip / (tip - last);
        if (trial->stats.time > RING_PERIOD) amplitude = fmax(amplitude, tip);
        dat_trial_note(trial, 1e3 * tip);
        last = tip;
    }
    return (ringing){2 * (passes[1] - passes[0]), amplitude};
}

static double time_ring(dat_trial *trial, int32_t cells) { return 1e3 * ring(trial, cells).period; }

const dat_case dat_ring_period = {.name = "ring_period",
                                  .units = "ms",
                                  .theory = 1e3 * RING_PERIOD,
                                  .measure = time_ring,
                                  .meshes = {2, 4, 8, 16, 32},
                                  .usual_rate = 600,
                                  .rates = {200, 600, 2000, 6000, 20000},
                                  .usual_mesh = 16};

static double size_ring(dat_trial *trial, int32_t cells) {
    return ring(trial, cells).amplitude / (RING_SPEED * RING_PERIOD / (2 * M_PI));
}

const dat_case dat_ring_amplitude = {.name = "ring_amplitude",
                                     .units = "1",
                                     .theory = 1,
                                     .measure = size_ring,
                                     .meshes = {2, 4, 8, 16, 32},
                                     .usual_rate = 600,
                                     .rates = {200, 600, 2000, 6000, 20000},
                                     .usual_mesh = 16};

// The ball starts just over the floor, at the speed of a fall from 0.5 m. Its flight afterwards gives the height.
static double bounce(dat_trial *trial, int32_t cells) {
    const double drop = 0.5, start = 0.034;
    dat_body_def rubber = dat_lame_material(DAT_BODY_SOLID, 1100, 4e5, 4e6);
    rubber.velocity[2] = (float)-sqrt(2 * DAT_GRAVITY * drop);
    trial->def.friction = 0.5f;
    dat_trial_add_plane(trial, (vec3){0, 0, 1});
    const dat_part part = dat_trial_add(trial, rubber, ball(cells, 0.03, (vec3){0, 0, start}));
    dat_trial_run_until(trial, 0.015);
    const dat_body_stats end = dat_trial_body(trial, &part);
    return (end.center[2] - start + end.velocity[2] * fabs(end.velocity[2]) / (2 * DAT_GRAVITY)) / drop;
}

const dat_case dat_bounce = {.name = "bounce",
                             .units = "1",
                             .theory = 1,
                             .measure = bounce,
                             .meshes = {2, 4, 6, 8, 12},
                             .usual_rate = 12000,
                             .rates = {600, 3000, 12000, 30000, 100000},
                             .usual_mesh = 4};

// The mean over the foot's rim [mm].
static double foot_radius(const dat_trial *trial, const dat_part *bar) {
    const int32_t cells = bar->shape.cells[1];
    double sum = 0;
    for (int32_t v = 0; v < dat_shape_section_size(&bar->shape); v++) {
        if (v / (cells + 1) % cells != 0 && v % (cells + 1) % cells != 0) continue;
        const vec3 at = add(dat_trial_rest(trial, bar, v), dat_trial_move(trial, bar, v));
        sum += hypot(at.y, at.z);
    }
    return 1e3 * sum / (4 * cells);
}

static double strike_wall(dat_trial *trial, int32_t cells) {
    const double span = 0.0324;
    dat_body_def copper = dat_material(DAT_BODY_SOLID, 8930, 117e9, 0.35);
    copper.yield_stress = 400e6f, copper.hardening = 100e6f, copper.velocity[0] = -227;
    trial->def.gravity[2] = trial->def.friction = 0;
    dat_trial_add_plane(trial, (vec3){1, 0, 0});
    const dat_part bar = dat_trial_add(
        trial, copper,
        (dat_shape){
            {5 * cells, cells, cells}, {span, 0.0064, 0.0064}, {span / 2 + 0.003, 0, 0}, .warp = dat_warp_to_rod});
    while (dat_trial_step_until(trial, 94e-6)) dat_trial_note(trial, foot_radius(trial, &bar));
    return foot_radius(trial, &bar);
}

// There is no closed form: this is the middle of the published computations.
const dat_case dat_taylor_bar = {.name = "taylor_bar",
                                 .units = "mm",
                                 .theory = 7.15,
                                 .measure = strike_wall,
                                 .meshes = {2, 3, 4, 6, 8},
                                 .usual_rate = 1e6,
                                 .rates = {2.5e5, 1e6, 4e6, 1e7, 2e7},
                                 .usual_mesh = 2};
