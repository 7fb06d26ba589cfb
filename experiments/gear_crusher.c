// A soft armadillo drops between two toothed rollers, which draw it through a gap far narrower than itself.
#include "gear.h"
#include "models.h"

#include <math.h>

enum { ELEMENT_SIZE, HEIGHT, TURN, GAP, SPEED, SEGMENTS, DURATION, DENSITY, MU, LAMBDA, DAMPING, PARAMETER_COUNT };

static const dat_parameter parameters[] = {
    [ELEMENT_SIZE] =
        {"element_size", "of the tets, unless the file has its own [m]", {0.09, 0.04, 0.018}, 0.01, 0.1, false},
    [HEIGHT] = {"height", "of the armadillo's middle over the rollers' axes [m]", {0.91, 1, 1}, 0.901, 20, false},
    [TURN] = {"turn",
              "of the armadillo about the vertical; at 0 it faces along the rollers [degrees]",
              {90, 90, 90},
              -360,
              360,
              false},
    [GAP] = {"gap", "between the rollers' tips [m]", {0.08, 0.08, 0.08}, 0.001, 2, false},
    [SPEED] = {"speed", "of the rollers, inward [rad/s]", {4, 1, 1}, -100, 100, false},
    [SEGMENTS] = {"segments", "along a roller", {2, 8, 16}, 1, 512, true},
    [DURATION] = {"duration", "[s]", {1.6, 6, 10}, 0, 1e4, false},
    [DENSITY] = {"density", "[kg/m^3]", {1000, 1000, 1000}, 1e-6, 1e6, false},
    [MU] = {"mu", "[Pa]", {1e5, 1e5, 1e5}, 1e-3, 1e12, false},
    [LAMBDA] = {"lambda", "[Pa]", {1e6, 1e6, 1e6}, 0, 1e12, false},
    [DAMPING] = {"damping", "[s]", {0, 0, 0}, 0, 1e3, false},
};

static const double tall = 1, root_radius = 0.36, tip_radius = 0.4, length = 1.6, ground = -1.5; // [m]

enum { ARMADILLO, LEFT_ROLLER, RIGHT_ROLLER, GROUND };

static const char *const body_names[] = {"armadillo", "roller", "roller", "ground"};

enum { PASSED, ASTRAY, VOLUME, ELASTIC_ENERGY, LAG, TORQUE, METRIC_COUNT };

static const dat_metric metrics[] = {
    [PASSED] = {"passed", "share of vertices", false},
    [ASTRAY] = {"astray", "vertices", false},
    [VOLUME] = {"volume", "share of the rest volume", false},
    [ELASTIC_ENERGY] = {"elastic_energy", "J", false},
    [LAG] = {"gear_lag", "degrees", false},
    [TORQUE] = {"torque", "N m", false},
};

enum {
    PASSED_AT_END,
    TIME_TO_PASS,
    MOST_ASTRAY,
    LEAST_VOLUME,
    VOLUME_AT_END,
    STRAIN_LEFT,
    MOST_LAG,
    MOST_TORQUE,
    FINDING_COUNT
};

static const dat_finding findings[] = {
    [PASSED_AT_END] = {"passed_at_end", "share of vertices", 1, 1},
    [TIME_TO_PASS] = {"time_until_passed", "s", 0, INFINITY},
    [MOST_ASTRAY] = {"most_astray", "vertices", 0, 0},
    [LEAST_VOLUME] = {"least_volume", "share of the rest volume", 0, 0.97},
    [VOLUME_AT_END] = {"volume_at_end", "share of the rest volume", 0.9, 1.1},
    [STRAIN_LEFT] = {"elastic_energy_left", "share of its peak", 0, 0.05},
    [MOST_LAG] = {"most_gear_lag", "degrees", 0, 1},
    [MOST_TORQUE] = {"most_torque", "N m", 100, INFINITY},
};

static void configure(dat_setup *setup) {
    dat_world_def *world = &setup->world;
    world->solver = DAT_SOLVER_VBD;
    world->contact_radius = 0.005f;
    world->query_radius = 0.006f;
    world->contact_stiffness = 1e6f;
    world->rest_exclusion = 0.02f;
    world->friction = 0.2f;
    setup->duration = setup->values[DURATION];
    setup->save_interval = setup->duration / 100;
}

static double axis_offset(const dat_setup *setup) { return tip_radius + setup->values[GAP] / 2; }

// `side` is -1 or 1, along x.
static dat_status add_roller(const dat_setup *setup, dat_scene *scene, double side) {
    const dat_gear gear = {.center = {side * axis_offset(setup), 0, 0},
                           .root_radius = root_radius,
                           .tip_radius = tip_radius,
                           .length = length,
                           .tip_share = 0.7,
                           .teeth = 16,
                           .segments = (int32_t)setup->values[SEGMENTS]};
    dat_body_def def;
    dat_body_def_init(&def, sizeof def);
    def.type = DAT_BODY_SCRIPTED;
    def.center[0] = (float)gear.center[0];
    def.angular_velocity[1] = (float)(-side * setup->values[SPEED]);
    return dat_add_gear(scene, def, &gear);
}

static dat_status build(const dat_setup *setup, dat_scene *scene) {
    const double *values = setup->values;
    dat_body_def def;
    dat_body_def_init(&def, sizeof def);
    def.type = DAT_BODY_SOLID;
    def.density = (float)values[DENSITY];
    def.mu = (float)values[MU];
    def.lambda = (float)values[LAMBDA];
    def.damping = (float)values[DAMPING];
    const dat_model_def model = {.model = DAT_MODEL_ARMADILLO,
                                 .height = tall,
                                 .base = {0, 0, values[HEIGHT] - tall / 2},
                                 .turn = values[TURN] * M_PI / 180,
                                 .element_size = values[ELEMENT_SIZE]};
    dat_status status = dat_add_model(setup, scene, def, &model);
    for (int side = -1; side <= 1 && status == DAT_OK; side += 2) status = add_roller(setup, scene, side);
    dat_body_def_init(&def, sizeof def);
    def.type = DAT_BODY_PLANE;
    def.point[2] = (float)ground;
    return status == DAT_OK ? dat_scene_add_body(scene, &def) : status;
}

// A vertex has passed once it is below the axes. It is astray if it is level with them, but not between the rollers.
static void measure_state(const dat_setup *setup, const dat_state *state, double *out) {
    int32_t count = dat_scene_body(state->scene, ARMADILLO)->vertex_count, passed = 0, astray = 0;
    for (int64_t v = 0; v < count; v++) {
        const float *x = &state->positions[3 * v];
        passed += x[2] < 0;
        astray += fabsf(x[2]) < 0.05f && (fabsf(x[0]) > axis_offset(setup) || fabsf(x[1]) > length / 2);
    }
    const dat_body_stats *body = &state->bodies[ARMADILLO];
    const dat_body_stats *left = &state->bodies[LEFT_ROLLER], *right = &state->bodies[RIGHT_ROLLER];
    out[PASSED] = (double)passed / count;
    out[ASTRAY] = astray;
    out[VOLUME] = body->volume * setup->values[DENSITY] / body->mass;
    out[ELASTIC_ENERGY] = body->elastic_energy;
    out[LAG] = fmax(left->lag_angle, right->lag_angle) * 180 / M_PI;
    out[TORQUE] = (right->torque[1] - left->torque[1]) / 2; // What a roller's drive must give.
}

static void conclude(const dat_setup *setup, const dat_history *history, double *out) {
    (void)setup;
    double most_energy = 0;
    out[TIME_TO_PASS] = out[MOST_ASTRAY] = out[LEAST_VOLUME] = out[MOST_LAG] = out[MOST_TORQUE] = NAN;
    for (int64_t i = 0; i < history->steps; i++) {
        const double *row = history->metrics + i * METRIC_COUNT;
        most_energy = fmax(most_energy, row[ELASTIC_ENERGY]);
        out[PASSED_AT_END] = row[PASSED];
        if (isnan(out[TIME_TO_PASS]) && row[PASSED] == 1) out[TIME_TO_PASS] = history->time[i];
        out[MOST_ASTRAY] = fmax(out[MOST_ASTRAY], row[ASTRAY]);
        out[LEAST_VOLUME] = fmin(out[LEAST_VOLUME], row[VOLUME]);
        out[VOLUME_AT_END] = row[VOLUME];
        out[STRAIN_LEFT] = row[ELASTIC_ENERGY] / most_energy;
        out[MOST_LAG] = fmax(out[MOST_LAG], row[LAG]);
        out[MOST_TORQUE] = fmax(out[MOST_TORQUE], row[TORQUE]);
    }
}

int main(int argc, char **argv) {
    static const dat_experiment crusher = {
        .name = "gear-crusher",
        .summary = "Drops a soft armadillo between two toothed rollers, which draw it through.",
        .parameters = parameters,
        .parameter_count = PARAMETER_COUNT,
        .metrics = metrics,
        .metric_count = METRIC_COUNT,
        .findings = findings,
        .finding_count = FINDING_COUNT,
        .configure = configure,
        .build = build,
        .conclude = conclude,
        .measure_state = measure_state,
        .mesh_help = "the armadillo: tets or a closed surface, with y up; it is scaled to 1 m tall",
        .body_names = body_names,
    };
    return dat_experiment_main(&crusher, argc, argv);
}
