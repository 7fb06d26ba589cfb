#include "scene_file/body_list.h"

#include "base/failure.h"
#include "base/suggestion.h"

#include <stdio.h>
#include <string.h>

static int refuse_body(const dat_body_list *list, const dat_json_node *node) {
    const int32_t count = dat_scene_body_count(list->scene);
    dat_suggestion nearest = {.given = json_string_value(node->json)};
    for (int32_t body = 0; nearest.given && body < count; ++body)
        if (list->names[body]) dat_suggestion_offer(&nearest, list->names[body]);
    char expected[192];
    snprintf(expected, sizeof expected, "a body's name, or its number from 0 to %d%s", count - 1, nearest.text);
    return dat_json_fail_expected(node, expected);
}

int dat_body_list_find(const dat_body_list *list, const dat_json_node *node, int32_t *body) {
    const int32_t count = dat_scene_body_count(list->scene);
    const char *name = json_string_value(node->json);
    *body = DAT_NO_BODY;
    dat_value_from_json(DAT_VALUE_INT32, node->json, body);
    for (int32_t other = 0; name && other < count; ++other) {
        if (!list->names[other] || strcmp(list->names[other], name) != 0) continue;
        if (*body != DAT_NO_BODY)
            return DAT_FAIL(DAT_EXIT_INPUT,
                            "%s: %s: bodies %d and %d both have that name; rename one, or give a number", node->file,
                            node->path, *body, other);
        *body = other;
    }
    return *body >= 0 && *body < count ? DAT_EXIT_DONE : refuse_body(list, node);
}

int dat_listed_body_find_vertex(const dat_listed_body *body, const dat_json_node *node, int32_t *vertex) {
    if (!dat_value_from_json(DAT_VALUE_INT32, node->json, vertex))
        return dat_json_fail_expected(node, "a vertex number, counting from 0");
    if (body->mesh.welded_to && *vertex >= 0 && *vertex < body->mesh.vertex_count)
        *vertex = body->mesh.welded_to[*vertex];
    return DAT_EXIT_DONE;
}
