// Layers of tilted soft cubes fall on each other: many separate contacts, which join into one heap.
#include "base/random.h"
#include "run/experiment.h"
#include "validation/shape.h"

enum { SIDE, LAYERS, CELLS, SPEED, DURATION, YOUNG, PARAMETER_COUNT };

static const dat_parameter parameters[] = {
    [SIDE] = {"side", "cubes along each side of a layer", {1, 2, 4}, 1, 100, true},
    [LAYERS] = {"layers", "of cubes", {2, 3, 5}, 1, 100, true},
    [CELLS] = {"cells", "along each edge of a cube", {1, 2, 3}, 1, 32, true},
    [SPEED] = {"speed", "of every cube at the start, downward [m/s]", {3, 3, 3}, 0, 1e3, false},
    [DURATION] = {"duration", "[s]", {0.05, 0.15, 0.2}, 0, 1e4, false},
    [YOUNG] = {"young", "[Pa]", {1e6, 1e6, 1e6}, 1, 1e12, false},
};

// Cubes that are a pitch apart cannot touch, however they are turned.
static const double edge = 0.05, pitch = 0.09; // [m]

static const dat_metric metrics[] = {{"mean_height", "m", false}};
static const dat_finding findings[] = {{"mean_height_at_end", "m", 0, 0.15}};

static void configure(dat_setup *setup) {
    setup->world.friction = 0.3f;
    setup->world.dt = 0.005;
    setup->duration = setup->values[DURATION];
    setup->save_interval = setup->duration / 10;
}

static double cube_count(const dat_setup *setup) { return pow(setup->values[SIDE], 2) * setup->values[LAYERS]; }

static dat_scene_size least_size(const dat_setup *setup) {
    const double cells = setup->values[CELLS];
    return (dat_scene_size){.triangles = 12 * cells * cells * cube_count(setup),
                            .tets = 6 * pow(cells, 3) * cube_count(setup)};
}

static dat_status build(const dat_setup *setup, dat_scene *scene) {
    const int32_t side = (int32_t)setup->values[SIDE], cells = (int32_t)setup->values[CELLS];
    dat_random random = {setup->seed};
    dat_body_def def;
    dat_body_def_init(&def, sizeof def);
    def.type = DAT_BODY_SOLID, def.density = 1000, def.velocity[2] = (float)-setup->values[SPEED];
    dat_status status = dat_body_def_set_young(&def, setup->values[YOUNG], 0.3);
    for (int32_t i = 0; i < cube_count(setup) && status == DAT_OK; i++) {
        const int32_t row = i / side % side, layer = i / side / side;
        const double shift = 0.3 * (layer % 2); // So that a cube lands on several.
        const dat_shape cube = {{cells, cells, cells},
                                {edge, edge, edge},
                                scale(pitch, (vec3){i % side + shift, row + shift, layer + 0.55}),
                                .turn = dat_random_vector(&random, 1)};
        status = dat_shape_add(&cube, def, scene);
    }
    dat_body_def_init(&def, sizeof def);
    def.type = DAT_BODY_PLANE;
    return status == DAT_OK ? dat_scene_add_body(scene, &def) : status;
}

static void measure(const dat_setup *setup, const float *positions, double *out) {
    const int64_t count = (int64_t)(cube_count(setup) * pow(setup->values[CELLS] + 1, 3));
    out[0] = 0;
    for (int64_t v = 0; v < count; v++) out[0] += positions[3 * v + 2] / (double)count;
}

static void conclude(const dat_setup *setup, const dat_history *history, double *out) {
    (void)setup;
    out[0] = history->metrics[history->steps - 1];
}

int main(int argc, char **argv) {
    static const dat_experiment pile = {
        .name = "solid-pile",
        .summary = "Throws layers of soft cubes at the ground, where they pile up.",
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
    return dat_experiment_main(&pile, argc, argv);
}
