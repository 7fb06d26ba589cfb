#include "scene_file/scene_material.h"

#include "audit/audit.h"
#include "base/failure.h"

static bool gives(const dat_json_node *body, const char *key) { return json_object_get(body->json, key) != NULL; }

// A soft body has one pair of constants or the other, unless its material has them.
static int read_elasticity(const dat_json_node *body, dat_body_def *def) {
    bool by_young = gives(body, "young") || gives(body, "poisson"),
         by_lame = gives(body, "mu") || gives(body, "lambda");
    if (by_young && by_lame) return dat_json_fail(body, "give young and poisson, or mu and lambda, but not both");
    if (!by_young && !by_lame)
        return gives(body, "material")
                   ? DAT_EXIT_DONE
                   : dat_json_fail(body, "it needs young and poisson, or mu and lambda, or a material");
    const char *const pair[2] = {by_young ? "young" : "mu", by_young ? "poisson" : "lambda"};
    double values[2];
    for (int k = 0; k < 2; ++k) {
        const dat_json_node node = dat_json_member(body, pair[k]);
        if (!node.json)
            return DAT_FAIL(DAT_EXIT_INPUT, "%s: %s is missing, and %s needs it", node.file, node.path, pair[1 - k]);
        if (!dat_value_from_json(DAT_VALUE_DOUBLE, node.json, &values[k]))
            return dat_json_fail_expected(&node, "a number");
    }
    return by_young ? dat_json_check_call(body, dat_body_def_set_young(def, values[0], values[1])) : DAT_EXIT_DONE;
}

int dat_scene_constants_read(const dat_json_node *body, dat_body_def *def) {
    const dat_json_node material = dat_json_member(body, "material"), density = dat_json_member(body, "density");
    if (material.json && !json_is_string(material.json)) return dat_json_fail_expected(&material, "a material's name");
    if (dat_body_is_simulated(def->type) && !material.json && !density.json)
        return DAT_FAIL(DAT_EXIT_INPUT, "%s: %s is missing; give it, or a material", density.file, density.path);
    return dat_body_deforms(def->type) ? read_elasticity(body, def) : DAT_EXIT_DONE;
}

int dat_scene_material_read(const dat_json_node *body, dat_body_def *def) {
    const dat_json_node material = dat_json_member(body, "material");
    if (!material.json) return DAT_EXIT_DONE;
    dat_body_def named = *def;
    DAT_RETURN_IF_FAILED(
        dat_json_check_call(body, dat_body_def_set_material(&named, json_string_value(material.json))));
    if (!gives(body, "density")) def->density = named.density;
    if (!gives(body, "bending")) def->bending = named.bending;
    if (!gives(body, "young") && !gives(body, "mu")) def->mu = named.mu, def->lambda = named.lambda;
    return DAT_EXIT_DONE;
}
