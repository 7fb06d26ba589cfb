// A soft bunny, a soft cube and a rigid gear fall on a sheet that is held on two sides.
#include "gear.h"
#include "lattice.h"
#include "models.h"
#include "shapes.h"

#include <math.h>

enum {
    SIDE,
    ELEMENT_SIZE,
    CUBE_CELLS,
    FALL,
    DURATION,
    WEIGHT,
    MU,
    LAMBDA,
    STIFF,
    MEMBRANE,
    BENDING,
    DAMPING,
    PARAMETER_COUNT
};

enum { MOST_SIDE = 1024 };

static const dat_parameter parameters[] = {
    [SIDE] = {"side", "vertices along a side of the sheet", {12, 40, 80}, 3, MOST_SIDE, true},
    [ELEMENT_SIZE] = {"element_size",
                      "of the bunny's tets, unless the file has its own [m]",
                      {0.09, 0.04, 0.027},
                      0.005,
                      0.1,
                      false},
    [CUBE_CELLS] = {"cube_cells", "along an edge of the cube", {2, 4, 6}, 1, 64, true},
    [FALL] = {"fall", "from the lowest body to the sheet [m]", {0.05, 1.2, 1.2}, 0.01, 20, false},
    [DURATION] = {"duration", "[s]", {1, 3, 5}, 0, 1e4, false},
    [WEIGHT] =
        {"weight", "the bodies' densities, over the paper's 0.3, 0.5 and 0.8 kg/m^3", {1, 1, 1}, 1e-3, 1e6, false},
    [MU] = {"mu", "of the solids [Pa]", {5e3, 5e3, 5e3}, 1e-3, 1e12, false},
    [LAMBDA] = {"lambda", "of the solids [Pa]", {5e3, 5e3, 5e3}, 0, 1e12, false},
    [STIFF] = {"stiff", "1: each iteration also moves each solid as a whole", {1, 1, 1}, 0, 1, true},
    [MEMBRANE] = {"membrane", "mu and lambda of the sheet [N/m]", {500, 500, 500}, 0, 1e12, false},
    [BENDING] = {"bending", "of the sheet [N]", {1e-4, 1e-4, 1e-4}, 0, 1e12, false},
    [DAMPING] = {"damping", "of the sheet and the solids [s]", {0, 0, 0}, 0, 1e3, false},
};

static const double sheet_width = 79 * 0.03, sheet_height = 1, cube_edge = 0.3; // [m]

enum { SHEET, BUNNY, CUBE, GEAR, GROUND };

static const char *const body_names[] = {"sheet", "bunny", "cube", "gear", "ground"};

enum {
    CLOTH_SOFT,
    SOFT_SOFT,
    SOFT_RIGID,
    CLOTH_RIGID,
    KIND_COUNT,
    LOWEST = KIND_COUNT,
    HIGHEST,
    CARRIED,
    METRIC_COUNT
};

static const dat_metric metrics[] = {
    [CLOTH_SOFT] = {"cloth_soft", "contacts", false},
    [SOFT_SOFT] = {"soft_soft", "contacts", false},
    [SOFT_RIGID] = {"soft_rigid", "contacts", false},
    [CLOTH_RIGID] = {"cloth_rigid", "contacts", false},
    [LOWEST] = {"lowest_body", "m", false},
    [HIGHEST] = {"highest_body", "m", false},
    [CARRIED] = {"carried", "share of the bodies' weight", false},
};

enum { KINDS, LOWEST_EVER, HIGHEST_AT_END, CARRIED_AT_END, FINDING_COUNT };

static const dat_finding findings[] = {
    [KINDS] = {"kinds_of_contact", "kinds", KIND_COUNT, KIND_COUNT},
    [LOWEST_EVER] = {"lowest_body", "m", 0.6, 1.1},
    [HIGHEST_AT_END] = {"highest_body_at_end", "m", 0.6, 1.6},
    [CARRIED_AT_END] = {"carried_at_end", "share of the bodies' weight", 0.7, 1.3},
};

static void configure(dat_setup *setup) {
    dat_world_def *world = &setup->world;
    world->solver = DAT_SOLVER_VBD;
    world->dt = 1.0 / 1200;
    world->iterations = 5;
    world->contact_radius = 0.003f;
    world->query_radius = 0.005f;
    // A coarser sheet carries more weight on each contact.
    world->contact_stiffness = (float)(100 * pow(79 / (setup->values[SIDE] - 1), 2));
    world->rest_exclusion = 0.015f;
    world->friction = 0.2f;
    setup->duration = setup->values[DURATION];
    setup->save_interval = setup->duration / 100;
}

static void level_sheet(const void *unused, double u, double v, double xyz[3]) {
    (void)unused;
    xyz[0] = (u - 0.5) * sheet_width, xyz[1] = (v - 0.5) * sheet_width, xyz[2] = sheet_height;
}

static dat_status add_sheet(const double *values, dat_scene *scene) {
    dat_body_def def;
    dat_body_def_init(&def, sizeof def);
    def.density = 0.056f;
    def.mu = def.lambda = (float)values[MEMBRANE];
    def.bending = (float)values[BENDING];
    def.membrane_damping = def.bending_damping = (float)values[DAMPING];
    int32_t side = (int32_t)values[SIDE], held[2 * MOST_SIDE];
    for (int32_t j = 0; j < side; j++) held[j] = j, held[side + j] = (side - 1) * side + j;
    dat_pin_def pins;
    dat_pin_def_init(&pins, sizeof pins);
    pins.body = SHEET, pins.vertices = held, pins.vertex_count = 2 * side;
    dat_status status = dat_add_grid(scene, def, side, side, level_sheet, NULL);
    return status == DAT_OK ? dat_scene_add_pins(scene, &pins) : status;
}

static dat_body_def falling_body(const double *values, dat_body_type type, double density) {
    dat_body_def def;
    dat_body_def_init(&def, sizeof def);
    def.type = type;
    def.density = (float)(density * values[WEIGHT]);
    if (type != DAT_BODY_SOLID) return def;
    def.mu = (float)values[MU];
    def.lambda = (float)values[LAMBDA];
    def.damping = (float)values[DAMPING];
    def.stiff = (int32_t)values[STIFF];
    return def;
}

static dat_status add_cube(const dat_setup *setup, dat_scene *scene, const double base[3]) {
    dat_mesh_data mesh;
    dat_status status = dat_build_status(setup, dat_lattice_cube((int32_t)setup->values[CUBE_CELLS], &mesh));
    if (status == DAT_OK) {
        dat_mesh_fit(&mesh, cube_edge, base);
        status = dat_mesh_add_body(&mesh, falling_body(setup->values, DAT_BODY_SOLID, 0.5), scene);
    }
    dat_mesh_free(&mesh);
    return status;
}

// Each body starts partly over the one below, so that it lands on it. The gear lies flat, or it would roll away.
static dat_status build(const dat_setup *setup, dat_scene *scene) {
    const double *values = setup->values, lowest = sheet_height + values[FALL];
    const dat_model_def bunny = {
        .model = DAT_MODEL_BUNNY, .height = 0.5, .base = {-0.1, 0, lowest + 0.6}, .element_size = values[ELEMENT_SIZE]};
    const dat_gear gear = {.center = {-0.12, 0, lowest + 0.04},
                           .root_radius = 0.12,
                           .tip_radius = 0.16,
                           .length = 0.08,
                           .tip_share = 0.4,
                           .teeth = 12,
                           .segments = 1,
                           .rotation = {M_PI / 2, 0, 0}};
    dat_body_def ground;
    dat_body_def_init(&ground, sizeof ground);
    ground.type = DAT_BODY_PLANE;
    dat_status status = add_sheet(values, scene);
    if (status == DAT_OK) status = dat_add_model(setup, scene, falling_body(values, DAT_BODY_SOLID, 0.3), &bunny);
    if (status == DAT_OK) status = add_cube(setup, scene, (double[]){0.12, 0, lowest + 0.25});
    if (status == DAT_OK) status = dat_add_gear(scene, falling_body(values, DAT_BODY_RIGID, 0.8), &gear);
    return status == DAT_OK ? dat_scene_add_body(scene, &ground) : status;
}

static void measure_state(const dat_setup *setup, const dat_state *state, double *out) {
    const dat_body_stats *bodies = state->bodies;
    out[CLOTH_SOFT] = (double)bodies[SHEET].contacts[DAT_BODY_SOLID];
    out[SOFT_SOFT] = (double)bodies[BUNNY].contacts[DAT_BODY_SOLID];
    out[SOFT_RIGID] = (double)bodies[GEAR].contacts[DAT_BODY_SOLID];
    out[CLOTH_RIGID] = (double)bodies[GEAR].contacts[DAT_BODY_CLOTH];
    double weight = 0;
    out[LOWEST] = INFINITY, out[HIGHEST] = -INFINITY;
    for (int body = BUNNY; body <= GEAR; body++) {
        out[LOWEST] = fmin(out[LOWEST], bodies[body].center[2]);
        out[HIGHEST] = fmax(out[HIGHEST], bodies[body].center[2]);
        weight += bodies[body].mass * setup->world.gravity[2];
    }
    out[CARRIED] = bodies[SHEET].force[2] / weight;
}

// The sheet still swings at the end, so what it carries is a mean over the last third of the run.
static void conclude(const dat_setup *setup, const dat_history *history, double *out) {
    (void)setup;
    bool met[KIND_COUNT] = {false};
    int64_t late = 2 * history->steps / 3;
    out[LOWEST_EVER] = INFINITY, out[KINDS] = out[CARRIED_AT_END] = 0;
    for (int64_t i = 0; i < history->steps; i++) {
        const double *row = history->metrics + i * METRIC_COUNT;
        for (int kind = 0; kind < KIND_COUNT; kind++) met[kind] |= row[kind] > 0;
        out[LOWEST_EVER] = fmin(out[LOWEST_EVER], row[LOWEST]);
        out[HIGHEST_AT_END] = row[HIGHEST];
        if (i >= late) out[CARRIED_AT_END] += row[CARRIED] / (double)(history->steps - late);
    }
    for (int kind = 0; kind < KIND_COUNT; kind++) out[KINDS] += met[kind];
}

int main(int argc, char **argv) {
    static const dat_experiment drop = {
        .name = "multiphysics-drop",
        .summary = "Drops a soft bunny, a soft cube and a rigid gear on a sheet that is held on two sides.",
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
        .mesh_help = "the bunny: tets or a closed surface, with y up; it is scaled to 0.5 m tall",
        .body_names = body_names,
    };
    return dat_experiment_main(&drop, argc, argv);
}
