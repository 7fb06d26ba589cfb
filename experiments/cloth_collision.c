// One sheet is thrown at another in free space. No outside force acts, so momentum should be kept, and energy too
// but for what backward Euler takes.
#include "base/rotation.h"
#include "run/experiment.h"
#include "shapes.h"

#include <math.h>

enum { SIDE, SPEED, GAP, DURATION, DENSITY, MU, LAMBDA, BENDING, PARAMETER_COUNT };

static const dat_parameter parameters[] = {
    [SIDE] = {"side", "vertices along each side of a sheet", {6, 16, 64}, 2, 4096, true},
    [SPEED] = {"speed", "of the thrown sheet, along +z [m/s]", {0.5, 0.5, 0.5}, 0, 1e3, false},
    [GAP] = {"gap", "between the sheets at the start [m]", {0.006, 0.006, 0.006}, 1e-5, 100, false},
    [DURATION] = {"duration", "[s]", {0.05, 0.15, 0.15}, 0, 1e4, false},
    [DENSITY] = {"density", "[kg/m^2]", {0.2, 0.2, 0.2}, 1e-6, 1e6, false},
    [MU] = {"mu", "membrane [N/m]", {100, 100, 100}, 0, 1e12, false},
    [LAMBDA] = {"lambda", "membrane [N/m]", {100, 100, 100}, 0, 1e12, false},
    [BENDING] = {"bending", "[N]", {1e-5, 1e-5, 1e-5}, 0, 1e12, false},
};

static const double width = 0.3, bulge = 0.02, turn = M_PI / 6; // [m], [m], [rad]

static const dat_metric metrics[] = {{"pushed", "m", false}};
static const dat_finding findings[] = {{"pushed_at_end", "m", 0.005, INFINITY}};

static void configure(dat_setup *setup) {
    double cell = width / (setup->values[SIDE] - 1);
    setup->world.solver = DAT_SOLVER_VBD;
    setup->world.gravity[2] = 0;
    setup->world.friction = 0;
    // The twist's stiffness for its area: 100 N/m for a cell of 1/99 m.
    setup->world.contact_stiffness = (float)(100 * (99 * cell) * (99 * cell));
    setup->duration = setup->values[DURATION];
    setup->save_interval = setup->duration / 10;
}

static dat_scene_size least_size(const dat_setup *setup) {
    return (dat_scene_size){.triangles = 4 * pow(setup->values[SIDE] - 1, 2)};
}

static void target_sheet(const void *shape, double u, double v, double xyz[3]) {
    (void)shape;
    xyz[0] = width * (u - 0.5), xyz[1] = width * (v - 0.5), xyz[2] = 0;
}

// Domed and turned, so that contact spreads from the middle and no two vertices meet head on.
static void thrown_sheet(const void *gap, double u, double v, double xyz[3]) {
    double x = u - 0.5, y = v - 0.5;
    vec3_store(xyz, scale(width, dat_rotate_about_z(turn, (vec3){x, y, 0})));
    xyz[2] = -*(const double *)gap - 2 * bulge * (x * x + y * y);
}

static dat_status build(const dat_setup *setup, dat_scene *scene) {
    const double *values = setup->values;
    int32_t side = (int32_t)values[SIDE];
    dat_body_def cloth;
    dat_body_def_init(&cloth, sizeof cloth);
    cloth.density = (float)values[DENSITY];
    cloth.mu = (float)values[MU];
    cloth.lambda = (float)values[LAMBDA];
    cloth.bending = (float)values[BENDING];
    dat_status status = dat_add_grid(scene, cloth, side, side, target_sheet, NULL);
    cloth.velocity[2] = (float)values[SPEED];
    return status == DAT_OK ? dat_add_grid(scene, cloth, side, side, thrown_sheet, &values[GAP]) : status;
}

// The mean height of the target's vertices.
static void measure(const dat_setup *setup, const float *positions, double *out) {
    int64_t count = (int64_t)(setup->values[SIDE] * setup->values[SIDE]);
    out[0] = 0;
    for (int64_t v = 0; v < count; v++) out[0] += positions[3 * v + 2] / (double)count;
}

static void conclude(const dat_setup *setup, const dat_history *history, double *out) {
    (void)setup;
    out[0] = history->metrics[history->steps - 1];
}

int main(int argc, char **argv) {
    static const dat_experiment collision = {
        .name = "cloth-collision",
        .summary = "Throws one sheet at another, with no gravity, friction or damping.",
        .parameters = parameters,
        .parameter_count = PARAMETER_COUNT,
        .metrics = metrics,
        .metric_count = 1,
        .findings = findings,
        .finding_count = 1,
        .configure = configure,
        .least_size = least_size,
        .build = build,
        .measure = measure,
        .conclude = conclude,
    };
    return dat_experiment_main(&collision, argc, argv);
}
