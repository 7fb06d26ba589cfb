#include "validation/trial.h"

#include "base/interrupt.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const vec3 UNKNOWN = {NAN, NAN, NAN};

static bool has_failed(const dat_trial *trial) { return trial->failure[0] != '\0'; }

static void note_status(dat_trial *trial, dat_status status) {
    if (status == DAT_OK || has_failed(trial)) return;
    trial->status = status;
    snprintf(trial->failure, sizeof trial->failure, "%s",
             status == DAT_ERR_MEMORY ? "out of memory" : dat_last_error());
}

// Makes the call only if nothing has failed, and is true if nothing has afterwards.
#define ATTEMPT(trial, call) (!has_failed(trial) && (note_status(trial, call), !has_failed(trial)))

static dat_status had_room(bool had) { return had ? DAT_OK : DAT_ERR_MEMORY; }

dat_world_def dat_trial_defaults(void) {
    dat_world_def def;
    dat_world_def_init(&def, sizeof def);
    def.method = DAT_METHOD_SWEPT;
    return def;
}

void dat_trial_open(dat_trial *trial, const dat_world_def *def) { *trial = (dat_trial){.def = *def}; }

static bool has_scene(dat_trial *trial) {
    if (trial->scene) return ATTEMPT(trial, had_room(dat_scene_body_count(trial->scene) <= DAT_TRIAL_MOST_BODIES));
    return ATTEMPT(trial, dat_scene_create(&trial->scene));
}

static void audit(dat_trial *trial) {
    const dat_scene *scene = trial->scene;
    dat_body_info bodies[DAT_TRIAL_MOST_BODIES];
    const dat_mesh mesh = {.vertex_count = dat_scene_vertex_count(scene),
                           .triangle_count = dat_scene_triangle_count(scene),
                           .body_count = dat_scene_body_count(scene),
                           .triangles = dat_scene_triangles(scene),
                           .vertex_bodies = dat_scene_vertex_bodies(scene),
                           .bodies = bodies,
                           .tet_count = dat_scene_tet_count(scene),
                           .tets = dat_scene_tets(scene)};
    for (int32_t body = 0; body < mesh.body_count; body++) {
        const dat_body_def *def = dat_scene_body(scene, body);
        bodies[body].type = def->type;
        memcpy(bodies[body].point, def->point, sizeof def->point);
        memcpy(bodies[body].normal, def->normal, sizeof def->normal);
    }
    dat_audit_result result = {0};
    if (!ATTEMPT(trial, had_room(dat_audit_frame(&mesh, trial->positions, &result)))) return;
    dat_audit_tets(&mesh, dat_scene_positions(scene), trial->positions, &result);
    trial->is_unclean = result.violations > 0;
    if (trial->is_unclean) snprintf(trial->failure, sizeof trial->failure, "the audit failed: %s", result.first);
}

void dat_trial_clear(dat_trial *trial) {
    if (trial->world && !has_failed(trial)) audit(trial);
    dat_world_destroy(trial->world);
    dat_scene_destroy(trial->scene);
    free(trial->positions);
    trial->world = NULL, trial->scene = NULL, trial->positions = NULL;
}

dat_body_def dat_lame_material(dat_body_type type, double density, double mu, double lambda) {
    dat_body_def def;
    dat_body_def_init(&def, sizeof def);
    def.type = type, def.density = (float)density, def.mu = (float)mu, def.lambda = (float)lambda;
    return def;
}

dat_body_def dat_material(dat_body_type type, double density, double young, double poisson) {
    dat_body_def def = dat_lame_material(type, density, 0, 0);
    if (dat_body_deforms(type) && dat_body_def_set_young(&def, young, poisson) != DAT_OK) def.mu = NAN;
    return def;
}

dat_part dat_trial_add(dat_trial *trial, dat_body_def def, dat_shape shape) {
    if (!has_scene(trial)) return (dat_part){.shape = shape};
    const dat_part part = {shape, dat_scene_body_count(trial->scene), dat_scene_vertex_count(trial->scene)};
    note_status(trial, dat_shape_add(&shape, def, trial->scene));
    return part;
}

void dat_trial_add_plane(dat_trial *trial, vec3 normal) {
    dat_body_def def = dat_material(DAT_BODY_PLANE, 0, 0, 0);
    vec3_store_floats(def.normal, normal);
    if (has_scene(trial)) note_status(trial, dat_scene_add_body(trial->scene, &def));
}

// The caller frees the list.
static int32_t *list_vertices(dat_trial *trial, int32_t first, int32_t count) {
    int32_t *vertices = calloc((size_t)count, sizeof *vertices);
    note_status(trial, had_room(vertices));
    for (int32_t i = 0; vertices && i < count; i++) vertices[i] = first + i;
    return vertices;
}

void dat_trial_pin(dat_trial *trial, const dat_part *part, int32_t first, int32_t last, vec3 velocity,
                   double stop_time) {
    const int32_t section = dat_shape_section_size(&part->shape), count = (last - first + 1) * section;
    int32_t *vertices = list_vertices(trial, first * section, count);
    dat_pin_def def;
    dat_pin_def_init(&def, sizeof def);
    def.body = part->number, def.vertices = vertices, def.vertex_count = count, def.stop_time = stop_time;
    vec3_store(def.velocity, velocity);
    if (has_scene(trial)) note_status(trial, dat_scene_add_pins(trial->scene, &def));
    free(vertices);
}

// A vertex has a third of each of its triangles.
static double area_of(const dat_scene *scene, int32_t first, int32_t count) {
    const float *x = dat_scene_positions(scene);
    const int32_t *corners = dat_scene_triangles(scene);
    double area = 0;
    for (int32_t i = 0; i < 3 * dat_scene_triangle_count(scene); i++) {
        const int32_t *t = corners + (i - i % 3);
        if (corners[i] < first || corners[i] >= first + count) continue;
        area += length(normal_of(vec3_at_floats(x, t[0]), vec3_at_floats(x, t[1]), vec3_at_floats(x, t[2]))) / 6;
    }
    return area;
}

void dat_trial_load(dat_trial *trial, const dat_part *part, int32_t first, int32_t count, vec3 force) {
    int32_t *vertices = list_vertices(trial, first, count);
    if (has_scene(trial)) {
        dat_load_def def;
        dat_load_def_init(&def, sizeof def);
        def.body = part->number, def.vertices = vertices, def.vertex_count = count;
        vec3_store(def.force_density, divide(force, area_of(trial->scene, part->first_vertex + first, count)));
        note_status(trial, dat_scene_add_load(trial->scene, &def));
    }
    free(vertices);
}

void dat_trial_add_phase(dat_trial *trial, const dat_part *part, double time, vec3 velocity, vec3 acceleration) {
    dat_phase_def def;
    dat_phase_def_init(&def, sizeof def);
    def.body = part->number, def.time = time;
    vec3_store(def.velocity, velocity);
    vec3_store(def.acceleration, acceleration);
    if (has_scene(trial)) note_status(trial, dat_scene_add_phase(trial->scene, &def));
}

static bool read_world(dat_trial *trial) {
    return ATTEMPT(trial, dat_world_measure(trial->world, &trial->stats, sizeof trial->stats)) &&
           ATTEMPT(trial, dat_world_get_positions(trial->world, trial->positions));
}

static double energy_of(const dat_trial *trial) { return trial->stats.kinetic_energy + trial->stats.potential_energy; }

static bool has_world(dat_trial *trial) {
    if (trial->world || !has_scene(trial)) return !has_failed(trial);
    trial->positions = calloc((size_t)dat_scene_vertex_count(trial->scene), sizeof(float[3]));
    note_status(trial, had_room(trial->positions));
    if (ATTEMPT(trial, dat_world_create(&trial->def, trial->scene, &trial->world)) && read_world(trial)) audit(trial);
    trial->first_energy = energy_of(trial), trial->most_energy = -INFINITY, trial->most_lag = 0;
    return !has_failed(trial);
}

void dat_trial_launch(dat_trial *trial, vec3 (*velocity_at)(vec3 place)) {
    if (!has_world(trial)) return;
    const int32_t count = dat_scene_vertex_count(trial->scene);
    float *velocities = calloc((size_t)count, sizeof(float[3]));
    note_status(trial, had_room(velocities));
    for (int32_t v = 0; velocities && v < count; v++)
        vec3_store_floats(velocities + 3 * (size_t)v, velocity_at(vec3_at_floats(trial->positions, v)));
    if (ATTEMPT(trial, dat_world_set_state(trial->world, trial->positions, velocities, 0)) && read_world(trial))
        trial->first_energy = energy_of(trial);
    free(velocities);
}

bool dat_trial_step_until(dat_trial *trial, double time) {
    if (dat_interrupt() && !has_failed(trial)) snprintf(trial->failure, sizeof trial->failure, "interrupted");
    if (!has_world(trial) || trial->stats.time > time - trial->def.dt / 2) return false;
    if (!ATTEMPT(trial, dat_world_step(trial->world)) || !read_world(trial)) return false;
    trial->steps++, trial->solves += trial->stats.solves, trial->step_ms += trial->stats.step_ms;
    // Not fmax, which would drop a NaN.
    if (!(energy_of(trial) <= trial->most_energy)) trial->most_energy = energy_of(trial);
    if (!(trial->stats.pin_lag <= trial->most_lag)) trial->most_lag = trial->stats.pin_lag;
    if (trial->audit_every && trial->steps % trial->audit_every == 0) audit(trial);
    return !has_failed(trial);
}

void dat_trial_run_until(dat_trial *trial, double time) {
    while (dat_trial_step_until(trial, time)) continue;
}

void dat_trial_note(dat_trial *trial, double value) {
    if (trial->note_count == DAT_TRIAL_MOST_NOTES) return;
    double *note = trial->notes[trial->note_count++];
    note[0] = trial->stats.time, note[1] = value;
}

vec3 dat_trial_rest(const dat_trial *trial, const dat_part *part, int32_t vertex) {
    return has_failed(trial) ? UNKNOWN : vec3_at_floats(dat_scene_positions(trial->scene), part->first_vertex + vertex);
}

vec3 dat_trial_move(const dat_trial *trial, const dat_part *part, int32_t vertex) {
    if (has_failed(trial) || !trial->world) return UNKNOWN;
    return between(dat_trial_rest(trial, part, vertex), vec3_at_floats(trial->positions, part->first_vertex + vertex));
}

vec3 dat_trial_section_move(const dat_trial *trial, const dat_part *part, int32_t section) {
    const int32_t count = dat_shape_section_size(&part->shape);
    vec3 sum = {0, 0, 0};
    for (int32_t i = 0; i < count; i++) sum = add(sum, dat_trial_move(trial, part, section * count + i));
    return divide(sum, count);
}

dat_body_stats dat_trial_body(dat_trial *trial, const dat_part *part) {
    dat_body_stats bodies[DAT_TRIAL_MOST_BODIES];
    if (has_world(trial) && ATTEMPT(trial, dat_world_measure_bodies(trial->world, bodies, sizeof *bodies)))
        return bodies[part->number];
    memset(bodies, 0xff, sizeof *bodies); // Every double is then NaN.
    return bodies[0];
}
