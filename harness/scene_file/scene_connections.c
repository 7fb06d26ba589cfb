// What joins the bodies of a scene file: stitches and joints.
#include "scene_file/scene_connections.h"

#include "base/failure.h"

#include <stdlib.h>

static int check_numbering(const dat_body_list *list, int32_t body, const dat_json_node *node) {
    if (!list->at[body].remeshed) return DAT_EXIT_DONE;
    return dat_json_fail(node, "a surface gets new vertices when it is filled with tets; give the body as tets");
}

static int read_stitched_bodies(const dat_body_list *list, const dat_json_node *names, int32_t bodies[2]) {
    const size_t count = json_array_size(names->json);
    if (count != 1 && count != 2) return dat_json_fail_expected(names, "a list of one body or two");
    for (size_t side = 0; side < 2; ++side) {
        const dat_json_node name = dat_json_element(names, side % count);
        DAT_RETURN_IF_FAILED(dat_body_list_find(list, &name, &bodies[side]));
        DAT_RETURN_IF_FAILED(check_numbering(list, bodies[side], &name));
    }
    return DAT_EXIT_DONE;
}

// Into `ends`, which has room for them all.
static int read_threads(const dat_body_list *list, const dat_json_node *pairs, dat_stitch_def *def, int32_t *ends) {
    for (size_t i = 0; i < json_array_size(pairs->json); ++i) {
        const dat_json_node pair = dat_json_element(pairs, i);
        if (json_array_size(pair.json) != 2) return dat_json_fail_expected(&pair, "a pair of vertex numbers");
        for (size_t side = 0; side < 2; ++side) {
            const dat_json_node number = dat_json_element(&pair, side);
            DAT_RETURN_IF_FAILED(dat_listed_body_find_vertex(&list->at[def->bodies[side]], &number, &ends[side]));
        }
        const bool is_welded =
            def->bodies[0] == def->bodies[1] && ends[0] == ends[1] &&
            json_number_value(json_array_get(pair.json, 0)) != json_number_value(json_array_get(pair.json, 1));
        if (!is_welded) def->count++, ends += 2;
    }
    return DAT_EXIT_DONE;
}

// Two vertices in the numbering of the whole scene.
static int add_lone_stitch(const dat_body_list *list, const dat_json_node *pair) {
    const int32_t *bodies = dat_scene_vertex_bodies(list->scene), count = dat_scene_vertex_count(list->scene);
    int32_t numbers[2], ends[2];
    dat_stitch_def def;
    dat_stitch_def_init(&def, sizeof def);
    if (json_array_size(pair->json) != 2) return dat_json_fail_expected(pair, "a pair of vertex numbers");
    for (size_t side = 0; side < 2; ++side) {
        const dat_json_node number = dat_json_element(pair, side);
        if (!dat_value_from_json(DAT_VALUE_INT32, number.json, &numbers[side]) || numbers[side] < 0 ||
            numbers[side] >= count)
            return dat_json_fail_expected(&number, "the number of one of the scene's vertices, counting from 0");
        const int32_t body = def.bodies[side] = bodies[numbers[side]];
        DAT_RETURN_IF_FAILED(check_numbering(list, body, &number));
        ends[side] = numbers[side];
        for (int32_t earlier = 0; earlier < body; ++earlier)
            ends[side] -= dat_scene_body(list->scene, earlier)->vertex_count;
        if (list->at[body].mesh.welded_to) ends[side] = list->at[body].mesh.welded_to[ends[side]];
    }
    if (def.bodies[0] == def.bodies[1] && ends[0] == ends[1] && numbers[0] != numbers[1])
        return DAT_EXIT_DONE; // Welded.
    def.vertices = ends, def.count = 1;
    return dat_json_check_call(pair, dat_scene_add_stitches(list->scene, &def));
}

static int add_stitches(const void *context, const dat_json_node *seam) {
    const dat_body_list *list = context;
    if (json_is_array(seam->json)) return add_lone_stitch(list, seam);
    dat_stitch_def def;
    dat_stitch_def_init(&def, sizeof def);
    const dat_json_field fields[] = {
        {.key = "bodies", .required = true},
        {.key = "vertices", .required = true},
        {"duration", false, &def.duration, DAT_VALUE_DOUBLE},
    };
    DAT_RETURN_IF_FAILED(dat_json_read_fields(seam, fields, sizeof fields / sizeof *fields));
    const dat_json_node names = dat_json_member(seam, "bodies"), pairs = dat_json_member(seam, "vertices");
    DAT_RETURN_IF_FAILED(read_stitched_bodies(list, &names, def.bodies));
    if (!json_is_array(pairs.json)) return dat_json_fail_expected(&pairs, "a list of pairs of vertex numbers");
    int32_t *ends = calloc(json_array_size(pairs.json) + 1, sizeof(int32_t[2]));
    def.vertices = ends;
    int status = ends ? read_threads(list, &pairs, &def, ends) : DAT_FAIL_MEMORY();
    if (!status) status = dat_json_check_call(seam, dat_scene_add_stitches(list->scene, &def));
    free(ends);
    return status;
}

static int add_joint(const void *context, const dat_json_node *joint) {
    enum { FIELDS_OF_ALL = 3 };
    const dat_body_list *list = context;
    dat_joint_def def;
    dat_joint_def_init(&def, sizeof def);
    dat_value_from_json(DAT_VALUE_JOINT_TYPE, json_object_get(joint->json, "type"), &def.type);
    const dat_json_field fields[] = {
        {"type", true, &def.type, DAT_VALUE_JOINT_TYPE},
        {.key = "body", .required = true},
        {.key = "other"},
        {"anchor", true, def.anchor, DAT_VALUE_DOUBLE3},
        {"axis", true, def.axis, DAT_VALUE_DOUBLE3},
        {"motor_speed", false, &def.motor_speed, DAT_VALUE_DOUBLE},
        {"motor_torque", false, &def.motor_torque, DAT_VALUE_DOUBLE},
    };
    DAT_RETURN_IF_FAILED(dat_json_read_fields(
        joint, fields, def.type == DAT_JOINT_HINGE ? sizeof fields / sizeof *fields : FIELDS_OF_ALL));
    const dat_json_node body = dat_json_member(joint, "body"), other = dat_json_member(joint, "other");
    DAT_RETURN_IF_FAILED(dat_body_list_find(list, &body, &def.body));
    if (other.json) DAT_RETURN_IF_FAILED(dat_body_list_find(list, &other, &def.other));
    return dat_json_check_call(joint, dat_scene_add_joint(list->scene, &def));
}

int dat_scene_connections_read(const dat_json_node *top, const dat_body_list *list) {
    DAT_RETURN_IF_FAILED(dat_json_read_each(top, "stitches", add_stitches, list));
    return dat_json_read_each(top, "joints", add_joint, list);
}
