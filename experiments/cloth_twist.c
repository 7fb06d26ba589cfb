// A sheet is twisted from two edges, and then one is let go.
#include "run/experiment.h"
#include "shapes.h"

#include <math.h>

enum { SIDE, RATE, RELEASE, AFTER, DENSITY, MU, LAMBDA, BENDING, PARAMETER_COUNT };

#define MOST_SIDE 4096

static const dat_parameter parameters[] = {
    [SIDE] = {"side", "vertices along each side", {16, 36, 100}, 3, MOST_SIDE, true},
    [RATE] = {"rate", "how fast each edge turns [rad/s]", {4 * M_PI, M_PI / 3, M_PI / 3}, 0, 1e3, false},
    [RELEASE] = {"release", "when one edge is let go and the other stops [s]", {0.25, 10, 10}, 0, 1e4, false},
    [AFTER] = {"after", "how long the run goes on after that [s]", {0.05, 3, 5}, 0, 1e4, false},
    [DENSITY] = {"density", "[kg/m^2]", {0.2, 0.2, 0.2}, 1e-6, 1e6, false},
    [MU] = {"mu", "membrane [N/m]", {100, 100, 100}, 0, 1e12, false},
    [LAMBDA] = {"lambda", "membrane [N/m]", {100, 100, 100}, 0, 1e12, false},
    [BENDING] = {"bending", "[N]", {1e-5, 1e-5, 1e-5}, 0, 1e12, false},
};

static const dat_metric metrics[] = {{"turns", "turns"}};

enum { WOUND, LEFT, HALF_TIME, FINDING_COUNT };

static const dat_finding findings[] = {
    [WOUND] = {"turns_at_release", "turns", 3.2, 3.45},
    [LEFT] = {"turns_at_end", "turns", -INFINITY, 1.6},
    [HALF_TIME] = {"time_to_unwind_half", "s", 0, INFINITY},
};

static void configure(dat_setup *setup) {
    const double *values = setup->values;
    double coarseness = 99 / (values[SIDE] - 1), hurry = fmax(values[RATE] / (M_PI / 3), 1);
    dat_world_def *world = &setup->world;
    world->gravity[2] = 0;
    // The radius cap must let the corners follow a faster script.
    world->contact_radius = 0.0025f;
    world->query_radius = (float)(0.003 * hurry);
    world->contact_stiffness = (float)(100 * coarseness * coarseness);
    world->friction = 0.2f;
    world->candidate_margin = (float)fmin(0.5 * coarseness / hurry, 4); // Few pairs hang on it, so it can be wide.
    setup->duration = values[RELEASE] + values[AFTER];
    setup->save_interval = setup->duration / 52;
}

static void flat_square(const void *shape, double u, double v, double xyz[3]) {
    (void)shape;
    xyz[0] = u - 0.5, xyz[1] = v - 0.5, xyz[2] = 0;
}

static dat_status build(const dat_setup *setup, dat_scene *scene) {
    const double *values = setup->values;
    int32_t side = (int32_t)values[SIDE], edge[MOST_SIDE];
    dat_body_def cloth;
    dat_body_def_init(&cloth, sizeof cloth);
    cloth.density = (float)values[DENSITY];
    cloth.mu = (float)values[MU];
    cloth.lambda = (float)values[LAMBDA];
    cloth.bending = (float)values[BENDING];
    dat_status status = dat_add_grid(scene, cloth, side, side, flat_square, NULL);

    for (int end = 0; end < 2 && status == DAT_OK; end++) {
        for (int32_t j = 0; j < side; j++) edge[j] = end * (side - 1) * side + j;
        dat_pin_def pins;
        dat_pin_def_init(&pins, sizeof pins);
        pins.vertices = edge, pins.vertex_count = side;
        pins.angular_velocity[0] = end ? values[RATE] : -values[RATE];
        pins.stop_time = values[RELEASE];
        if (end) pins.release_time = values[RELEASE];
        status = dat_scene_add_pins(scene, &pins);
    }
    return status;
}

// The signed solid angle of the triangle a, b, c, by Van Oosterom and Strackee's formula.
static double solid_angle(const double a[3], const double b[3], const double c[3]) {
    double volume = 0, spread = 1;
    for (int k = 0; k < 3; k++) {
        volume += a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3]);
        spread += a[k] * b[k] + b[k] * c[k] + c[k] * a[k];
    }
    return 2 * atan2(volume, spread);
}

static void direction_between(const float *from, const float *to, double unit[3]) {
    double length_sq = 0;
    for (int k = 0; k < 3; k++) unit[k] = (double)to[k] - from[k], length_sq += unit[k] * unit[k];
    for (int k = 0; k < 3; k++) unit[k] /= sqrt(length_sq);
}

// Gauss's linking integral of the sheet's two free sides: how often they wind about each other, however it crumples.
static void measure(const dat_setup *setup, const float *positions, double *out) {
    int64_t side = (int64_t)setup->values[SIDE];
    double sum = 0;
    for (int64_t i = 0; i + 1 < side; i++) {
        double seen[2][2][3]; // By the parity of j, then from each end of segment i.
        for (int64_t j = 0; j < side; j++) {
            double(*now)[3] = seen[j % 2], (*last)[3] = seen[(j + 1) % 2];
            for (int end = 0; end < 2; end++)
                direction_between(positions + 3 * (i + end) * side, positions + 3 * (j * side + side - 1), now[end]);
            if (j > 0) sum += solid_angle(last[0], last[1], now[1]) + solid_angle(last[0], now[1], now[0]);
        }
    }
    out[0] = sum / (4 * M_PI);
}

static void conclude(const dat_setup *setup, const dat_history *history, double *out) {
    double release = setup->values[RELEASE];
    out[WOUND] = out[LEFT] = out[HALF_TIME] = NAN;
    for (int64_t i = 0; i < history->steps; i++) {
        double turns = history->metrics[i];
        if (history->time[i] < release - setup->world.dt / 2) continue;
        if (isnan(out[WOUND])) out[WOUND] = turns;
        if (isnan(out[HALF_TIME]) && turns <= out[WOUND] / 2) out[HALF_TIME] = history->time[i] - release;
        out[LEFT] = turns;
    }
}

int main(int argc, char **argv) {
    static const dat_experiment twist = {
        .name = "cloth-twist",
        .summary = "Twists a sheet from two edges, then lets one go.",
        .parameters = parameters,
        .parameter_count = PARAMETER_COUNT,
        .metrics = metrics,
        .metric_count = 1,
        .findings = findings,
        .finding_count = FINDING_COUNT,
        .configure = configure,
        .build = build,
        .measure = measure,
        .conclude = conclude,
    };
    return dat_experiment_main(&twist, argc, argv);
}
