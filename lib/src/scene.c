#include "scene.h"

#include "error.h"

#include <stdlib.h>
#include <string.h>

DAT_ASSERT_ENDS_WITH(dat_body_def, padding);
DAT_ASSERT_ENDS_WITH(dat_pin_def, release_time);

const char *dat_body_type_name(dat_body_type type) {
    static const char *const names[] = {"cloth", "static", "plane"};
    return (size_t)type < sizeof names / sizeof *names ? names[type] : NULL;
}

void dat_body_def_init(dat_body_def *def, size_t size) {
    dat_body_def defaults = {.density = 0.2f, .mu = 10, .lambda = 10, .bending = 1e-4f, .normal = {0, 0, 1}};
    dat_export_struct(def, size, &defaults, sizeof defaults);
}

void dat_pin_def_init(dat_pin_def *def, size_t size) {
    dat_pin_def defaults = {.stop_time = INFINITY, .release_time = INFINITY};
    dat_export_struct(def, size, &defaults, sizeof defaults);
}

dat_status dat_scene_create(dat_scene **out) {
    *out = calloc(1, sizeof **out);
    return *out ? DAT_OK : DAT_FAIL_MEMORY();
}

void dat_scene_destroy(dat_scene *scene) {
    if (!scene) return;
    free(scene->bodies);
    free(scene->pin_sets);
    free(scene->positions);
    free(scene->triangles);
    free(scene->vertex_bodies);
    free(scene->vertex_pins);
    free(scene);
}

static dat_status check_mesh(const dat_scene *scene, const dat_body_def *def) {
    DAT_TRY(dat_check_range("vertex_count", def->vertex_count, 3, DAT_MAX_VERTICES - scene->vertex_count));
    DAT_TRY(dat_check_range("triangle_count", def->triangle_count, 1, DAT_MAX_TRIANGLES - scene->triangle_count));
    if (!def->positions || !def->triangles) return DAT_FAIL(DAT_ERR_ARGUMENT, "positions or triangles is NULL");
    for (int32_t v = 0; v < def->vertex_count; v++) {
        vec x = vec_at(def->positions, v);
        if (!(fabsf(x.x) <= DAT_FARTHEST_COORDINATE && fabsf(x.y) <= DAT_FARTHEST_COORDINATE &&
              fabsf(x.z) <= DAT_FARTHEST_COORDINATE))
            return DAT_FAIL(DAT_ERR_ARGUMENT, "vertex %d is at (%g, %g, %g), expected finite coordinates within %g m",
                            v, x.x, x.y, x.z, DAT_FARTHEST_COORDINATE);
    }
    for (int32_t t = 0; t < def->triangle_count; t++) {
        const int32_t *corners = def->triangles + 3 * (int64_t)t;
        for (int k = 0; k < 3; k++) {
            if (corners[k] < 0 || corners[k] >= def->vertex_count)
                return DAT_FAIL(DAT_ERR_ARGUMENT, "triangle %d has vertex %d, expected 0 to %d", t, corners[k],
                                def->vertex_count - 1);
        }
        if (triangle_area(def->positions, corners) < 1e-17)
            return DAT_FAIL(DAT_ERR_ARGUMENT, "triangle %d has no area", t);
    }
    return DAT_OK;
}

static dat_status check_body(const dat_scene *scene, const dat_body_def *def) {
    switch (def->type) {
    case DAT_BODY_CLOTH:
        DAT_TRY(dat_check_vector("velocity", def->velocity));
        DAT_TRY(dat_check_positive("density", def->density));
        DAT_TRY(dat_check_range("mu", def->mu, 0, FLT_MAX));
        DAT_TRY(dat_check_range("lambda", def->lambda, 0, FLT_MAX));
        DAT_TRY(dat_check_range("bending", def->bending, 0, FLT_MAX));
        DAT_TRY(dat_check_range("membrane_damping", def->membrane_damping, 0, FLT_MAX));
        DAT_TRY(dat_check_range("bending_damping", def->bending_damping, 0, FLT_MAX));
        return check_mesh(scene, def);
    case DAT_BODY_STATIC:
        return check_mesh(scene, def);
    case DAT_BODY_PLANE:
        DAT_TRY(dat_check_vector("point", def->point));
        DAT_TRY(dat_check_vector("normal", def->normal));
        return dvec_length_sq(dvec_of(vec_at(def->normal, 0))) > 0 ? DAT_OK
                                                                   : DAT_FAIL(DAT_ERR_ARGUMENT, "normal is zero");
    }
    return DAT_FAIL(DAT_ERR_ARGUMENT, "type %d is not a dat_body_type", (int)def->type);
}

// `array` is the address of a pointer, which is left as it was on failure.
static bool resize(void *array, int64_t count, size_t size) {
    void *old;
    memcpy(&old, array, sizeof old);
    void *resized = realloc(old, (size_t)(count > 0 ? count : 1) * size);
    if (resized) memcpy(array, &resized, sizeof resized);
    return resized != NULL;
}

dat_status dat_scene_add_body(dat_scene *scene, const dat_body_def *given) {
    dat_body_def def;
    dat_body_def_init(&def, sizeof def);
    DAT_TRY(dat_import_struct("dat_body_def", &def, sizeof def, given));
    if (check_body(scene, &def) != DAT_OK) {
        char cause[256] = "";
        strncat(cause, dat_last_error(), sizeof cause - 1);
        return DAT_FAIL(DAT_ERR_ARGUMENT, "body %d: %s", scene->body_count, cause);
    }
    if (def.type == DAT_BODY_PLANE) def.vertex_count = def.triangle_count = 0;

    int64_t first_vertex = scene->vertex_count, vertices = first_vertex + def.vertex_count;
    int64_t first_triangle = scene->triangle_count, triangles = first_triangle + def.triangle_count;
    if (!resize(&scene->bodies, scene->body_count + 1, sizeof(dat_body)) ||
        !resize(&scene->positions, 3 * vertices, sizeof(float)) ||
        !resize(&scene->triangles, 3 * triangles, sizeof(int32_t)) ||
        !resize(&scene->vertex_bodies, vertices, sizeof(int32_t)) ||
        !resize(&scene->vertex_pins, vertices, sizeof(int32_t)))
        return DAT_FAIL_MEMORY();

    for (int64_t v = first_vertex; v < vertices; v++) {
        memcpy(scene->positions + 3 * v, def.positions + 3 * (v - first_vertex), 3 * sizeof(float));
        scene->vertex_bodies[v] = scene->body_count;
        scene->vertex_pins[v] = -1;
    }
    for (int64_t i = 0; i < 3 * (int64_t)def.triangle_count; i++)
        scene->triangles[3 * first_triangle + i] = scene->vertex_count + def.triangles[i];
    def.positions = NULL, def.triangles = NULL;
    scene->bodies[scene->body_count++] = (dat_body){def, scene->vertex_count, scene->triangle_count};
    scene->vertex_count = (int32_t)vertices;
    scene->triangle_count = (int32_t)triangles;
    return DAT_OK;
}

static dat_status check_pins(const dat_scene *scene, const dat_pin_def *def) {
    if (def->body < 0 || def->body >= scene->body_count || scene->bodies[def->body].def.type != DAT_BODY_CLOTH)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "pins need a cloth body, and body %d is not one", def->body);
    DAT_TRY(dat_check_range("the pins' vertex_count", def->vertex_count, 0, DAT_MAX_VERTICES));
    if (def->vertex_count > 0 && !def->vertices) return DAT_FAIL(DAT_ERR_ARGUMENT, "the pins' vertices is NULL");
    for (int k = 0; k < 3; k++) {
        DAT_TRY(dat_check_range("the pins' velocity", def->velocity[k], -1e9, 1e9));
        DAT_TRY(dat_check_range("the pins' angular_velocity", def->angular_velocity[k], -1e9, 1e9));
        DAT_TRY(dat_check_range("the pins' center", def->center[k], -DAT_FARTHEST_COORDINATE, DAT_FARTHEST_COORDINATE));
    }
    DAT_TRY(dat_check_range("the pins' stop_time", def->stop_time, 0, INFINITY));
    DAT_TRY(dat_check_range("the pins' release_time", def->release_time, 0, INFINITY));
    const dat_body *body = &scene->bodies[def->body];
    for (int32_t i = 0; i < def->vertex_count; i++) {
        int32_t v = def->vertices[i];
        if (v < 0 || v >= body->def.vertex_count)
            return DAT_FAIL(DAT_ERR_ARGUMENT, "body %d: pinned vertex is %d, expected 0 to %d", def->body, v,
                            body->def.vertex_count - 1);
        if (scene->vertex_pins[body->first_vertex + v] >= 0)
            return DAT_FAIL(DAT_ERR_ARGUMENT, "body %d: vertex %d is already in another set of pins", def->body, v);
    }
    return DAT_OK;
}

dat_status dat_scene_add_pins(dat_scene *scene, const dat_pin_def *given) {
    dat_pin_def def;
    dat_pin_def_init(&def, sizeof def);
    DAT_TRY(dat_import_struct("dat_pin_def", &def, sizeof def, given));
    DAT_TRY(check_pins(scene, &def));
    if (!resize(&scene->pin_sets, scene->pin_set_count + 1, sizeof def)) return DAT_FAIL_MEMORY();
    for (int32_t i = 0; i < def.vertex_count; i++)
        scene->vertex_pins[scene->bodies[def.body].first_vertex + def.vertices[i]] = scene->pin_set_count;
    def.vertices = NULL;
    scene->pin_sets[scene->pin_set_count++] = def;
    return DAT_OK;
}

int32_t dat_scene_body_count(const dat_scene *scene) { return scene->body_count; }
int32_t dat_scene_vertex_count(const dat_scene *scene) { return scene->vertex_count; }
int32_t dat_scene_triangle_count(const dat_scene *scene) { return scene->triangle_count; }
const float *dat_scene_positions(const dat_scene *scene) { return scene->positions; }
const int32_t *dat_scene_triangles(const dat_scene *scene) { return scene->triangles; }
const int32_t *dat_scene_vertex_bodies(const dat_scene *scene) { return scene->vertex_bodies; }

const dat_body_def *dat_scene_body(const dat_scene *scene, int32_t body) {
    return body >= 0 && body < scene->body_count ? &scene->bodies[body].def : NULL;
}
