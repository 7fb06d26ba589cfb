#include "scene_file/scene_body.h"

#include "base/failure.h"
#include "mesh/faces.h"
#include "scene_file/mesh_store.h"
#include "scene_file/scene_drivers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// Sets of body types.
enum {
    CLOTH = 1 << DAT_BODY_CLOTH,
    PLANE = 1 << DAT_BODY_PLANE,
    SOLID = 1 << DAT_BODY_SOLID,
    SCRIPTED = 1 << DAT_BODY_SCRIPTED,
    RIGID = 1 << DAT_BODY_RIGID,
    SOFT = CLOTH | SOLID,
    MOVING = SOFT | SCRIPTED | RIGID,
    MESHED = MOVING | 1 << DAT_BODY_STATIC,
    ANY = MESHED | PLANE
};

// What is done to a mesh, in this order.
typedef struct {
    double scale[3], element_size, degrees[3], translate[3];
} placement;

typedef struct {
    double young, poisson;
} elasticity;

static int read_type(const dat_json_node *body, dat_body_type *type) {
    if (!json_is_object(body->json)) return dat_json_fail_expected(body, "an object");
    const dat_json_node node = dat_json_member(body, "type");
    if (dat_value_from_json(DAT_VALUE_BODY_TYPE, node.json, type)) return DAT_EXIT_DONE;
    return dat_json_fail_expected(&node,
                                  dat_value_expected_for(DAT_VALUE_BODY_TYPE, json_string_value(node.json)).text);
}

static int read_keys(const dat_json_node *body, dat_body_def *def, placement *place, elasticity *moduli) {
    const struct {
        int types;
        dat_json_field field;
    } keys[] = {
        {ANY, {.key = "type"}},
        {ANY, {.key = "name"}},
        {PLANE, {"point", true, def->point, DAT_VALUE_FLOAT3}},
        {PLANE, {"normal", true, def->normal, DAT_VALUE_FLOAT3}},
        {MESHED, {.key = "mesh", .required = true}},
        {MESHED, {.key = "scale"}},
        {MESHED, {"rotate", false, place->degrees, DAT_VALUE_DOUBLE3}},
        {MESHED, {"translate", false, place->translate, DAT_VALUE_DOUBLE3}},
        {SOLID, {"element_size", false, &place->element_size, DAT_VALUE_DOUBLE}},
        {MOVING, {"velocity", false, def->velocity, DAT_VALUE_FLOAT3}},
        {MOVING & ~CLOTH, {"angular_velocity", false, def->angular_velocity, DAT_VALUE_FLOAT3}},
        {SOFT | RIGID, {"density", true, &def->density, DAT_VALUE_FLOAT}},
        {SOFT, {"young", false, &moduli->young, DAT_VALUE_DOUBLE}},
        {SOFT, {"poisson", false, &moduli->poisson, DAT_VALUE_DOUBLE}},
        {SOFT, {"mu", false, &def->mu, DAT_VALUE_FLOAT}},
        {SOFT, {"lambda", false, &def->lambda, DAT_VALUE_FLOAT}},
        {CLOTH, {"bending", false, &def->bending, DAT_VALUE_FLOAT}},
        {CLOTH, {"membrane_damping", false, &def->membrane_damping, DAT_VALUE_FLOAT}},
        {CLOTH, {"bending_damping", false, &def->bending_damping, DAT_VALUE_FLOAT}},
        {SOLID, {"damping", false, &def->damping, DAT_VALUE_FLOAT}},
        {SOLID, {"yield_stress", false, &def->yield_stress, DAT_VALUE_FLOAT}},
        {SOLID, {"hardening", false, &def->hardening, DAT_VALUE_FLOAT}},
        {SOLID, {.key = "stiff"}},
        {SOFT, {.key = "pinned"}},
        {SOFT, {.key = "pins"}},
        {SOFT, {.key = "loads"}},
        {SCRIPTED, {"center", false, def->center, DAT_VALUE_FLOAT3}},
        {SCRIPTED, {.key = "phases"}},
    };
    dat_json_field fields[sizeof keys / sizeof *keys];
    size_t count = 0;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; ++i)
        if (keys[i].types & 1 << def->type) fields[count++] = keys[i].field;
    return dat_json_read_fields(body, fields, count);
}

// A soft body has one pair of constants or the other.
static int read_elasticity(const dat_json_node *body, const elasticity *moduli, dat_body_def *def) {
    if (!(SOFT & 1 << def->type)) return DAT_EXIT_DONE;
    bool by_young = json_object_get(body->json, "young") || json_object_get(body->json, "poisson");
    bool by_lame = json_object_get(body->json, "mu") || json_object_get(body->json, "lambda");
    if (by_young && by_lame) return dat_json_fail(body, "give young and poisson, or mu and lambda, but not both");
    if (!by_young && !by_lame) return dat_json_fail(body, "it needs young and poisson, or mu and lambda");
    const char *const pair[2] = {by_young ? "young" : "mu", by_young ? "poisson" : "lambda"};
    for (int k = 0; k < 2; ++k) {
        const dat_json_node node = dat_json_member(body, pair[k]);
        if (!node.json)
            return DAT_FAIL(DAT_EXIT_INPUT, "%s: %s is missing, and %s needs it", node.file, node.path, pair[1 - k]);
    }
    return by_young ? dat_json_check_call(body, dat_body_def_set_young(def, moduli->young, moduli->poisson))
                    : DAT_EXIT_DONE;
}

static int read_scale(const dat_json_node *node, double scale[3]) {
    scale[0] = scale[1] = scale[2] = node->json ? json_number_value(node->json) : 1;
    dat_value_from_json(DAT_VALUE_DOUBLE3, node->json, scale);
    if (scale[0] > 0 && scale[1] > 0 && scale[2] > 0) return DAT_EXIT_DONE;
    return dat_json_fail_expected(node, "a number above 0, or three of them");
}

// The keys that a type of value does not describe in full.
static int read_other_keys(const dat_json_node *body, dat_body_def *def, placement *place) {
    const dat_json_node stiff = dat_json_member(body, "stiff"), size = dat_json_member(body, "element_size"),
                        scale = dat_json_member(body, "scale");
    if (stiff.json && !json_is_boolean(stiff.json)) return dat_json_fail_expected(&stiff, "true or false");
    def->stiff = json_is_true(stiff.json);
    if (size.json && place->element_size <= 0) return dat_json_fail_expected(&size, "a length above 0");
    if (def->type == DAT_BODY_SCRIPTED && !json_object_get(body->json, "center"))
        dat_value_from_json(DAT_VALUE_FLOAT3, json_object_get(body->json, "translate"), def->center);
    return read_scale(&scale, place->scale);
}

int dat_scene_locate_mesh(const dat_json_node *mesh, char path[PATH_MAX]) {
    const char *name = json_string_value(mesh->json);
    if (!name) return dat_json_fail_expected(mesh, "a file name");
    const char *slash = strrchr(mesh->file, '/');
    int folder_length = slash && name[0] != '/' ? (int)(slash + 1 - mesh->file) : 0;
    if (snprintf(path, PATH_MAX, "%.*s%s", folder_length, mesh->file, name) >= PATH_MAX)
        return dat_json_fail(mesh, "the path is too long");
    return DAT_EXIT_DONE;
}

// A solid is filled before it is turned, so that copies of it have the same tets.
static int add_mesh(const dat_json_node *body, const dat_body_def *def, const placement *place, dat_mesh_store *store,
                    dat_mesh_data *mesh, dat_scene *scene) {
    const dat_json_node file = dat_json_member(body, "mesh"), size = dat_json_member(body, "element_size");
    char path[PATH_MAX];
    DAT_RETURN_IF_FAILED(dat_scene_locate_mesh(&file, path));
    DAT_RETURN_IF_FAILED(dat_mesh_store_load(store, path, mesh));
    if (size.json && mesh->tet_count) return dat_json_fail(&size, "the mesh has tets already, and they are kept");
    dat_mesh_scale(mesh, place->scale);
    const bool remeshed = def->type == DAT_BODY_SOLID && !mesh->tet_count;
    if (remeshed) DAT_RETURN_IF_FAILED(dat_mesh_store_fill(store, path, place->scale, place->element_size, mesh));
    for (int axis = 0; axis < 3; ++axis) {
        double rotation[3] = {0};
        rotation[axis] = place->degrees[axis] / 180 * M_PI;
        dat_mesh_rotate(mesh, rotation);
    }
    dat_mesh_translate(mesh, place->translate);
    DAT_RETURN_IF_FAILED(dat_mesh_mend_in_place(mesh, path));
    DAT_RETURN_IF_FAILED(dat_json_check_call(body, dat_mesh_add_body(mesh, *def, scene)));
    return dat_scene_drivers_read(body, mesh, remeshed, scene);
}

static int read_body(const dat_json_node *body, dat_mesh_store *store, dat_scene *scene, const char **name) {
    dat_body_def def;
    dat_body_def_init(&def, sizeof def);
    def.bending = def.membrane_damping = def.bending_damping = def.damping = 0;
    placement place = {0};
    elasticity moduli = {0};
    DAT_RETURN_IF_FAILED(read_type(body, &def.type));
    DAT_RETURN_IF_FAILED(read_keys(body, &def, &place, &moduli));
    DAT_RETURN_IF_FAILED(read_elasticity(body, &moduli, &def));
    DAT_RETURN_IF_FAILED(read_other_keys(body, &def, &place));

    dat_json_node given_name = dat_json_member(body, "name");
    if (given_name.json && !json_is_string(given_name.json)) return dat_json_fail_expected(&given_name, "a string");
    *name = json_string_value(given_name.json ? given_name.json : json_object_get(body->json, "mesh"));

    if (def.type == DAT_BODY_PLANE) return dat_json_check_call(body, dat_scene_add_body(scene, &def));
    dat_mesh_data mesh = {0};
    int status = add_mesh(body, &def, &place, store, &mesh, scene);
    dat_mesh_free(&mesh);
    return status;
}

int dat_scene_bodies_read(const dat_json_node *bodies, dat_scene *scene, const char **names) {
    dat_mesh_store store = {0};
    int status = DAT_EXIT_DONE;
    for (size_t i = 0; !status && i < json_array_size(bodies->json); ++i) {
        const dat_json_node body = dat_json_element(bodies, i);
        status = read_body(&body, &store, scene, &names[i]);
    }
    dat_mesh_store_free(&store);
    return status;
}
