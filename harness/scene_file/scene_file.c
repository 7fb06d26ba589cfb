#include "scene_file/scene_file.h"

#include "base/failure.h"
#include "scene_file/scene_body.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1, MAX_FIELDS = 32 };

// Reads an object that has the first `count` of `fields`, and the world's parameters of its section.
static int read_section(const dat_json_node *object, dat_scene_section section, dat_json_field fields[MAX_FIELDS],
                        size_t count, dat_world_def *world) {
    for (int i = 0; i < dat_world_parameter_count; ++i) {
        const dat_world_parameter *parameter = &dat_world_parameters[i];
        if (parameter->section != section) continue;
        assert(count < MAX_FIELDS);
        bool required = parameter->offset == offsetof(dat_world_def, dt);
        fields[count++] =
            (dat_json_field){parameter->scene_key, required, (char *)world + parameter->offset, parameter->type};
    }
    return dat_json_read_fields(object, fields, count);
}

static int read_count(const dat_json_node *top, const char *key, int least, int64_t *count) {
    dat_json_node node = dat_json_member(top, key);
    if (!node.json ||
        (dat_value_from_json(DAT_VALUE_INT64, node.json, count) && *count >= least && *count <= DAT_MAX_STEPS))
        return DAT_EXIT_DONE;
    char expected[64];
    snprintf(expected, sizeof expected, "a whole number from %d to %d", least, DAT_MAX_STEPS);
    return dat_json_fail_expected(&node, expected);
}

static int read_settings(const dat_json_node *top, dat_world_def *world, dat_scene_file *file) {
    // First, since another format's keys would otherwise be reported as unknown.
    dat_json_node format = dat_json_member(top, "format");
    if (json_is_object(top->json) && json_number_value(format.json) != FORMAT)
        return dat_json_fail_expected(&format, "1");

    const dat_json_field own[] = {
        {.key = "format"},  {.key = "steps", .required = true},  {.key = "save_every"},
        {.key = "contact"}, {.key = "bodies", .required = true},
    };
    dat_json_field fields[MAX_FIELDS];
    memcpy(fields, own, sizeof own);
    DAT_RETURN_IF_FAILED(read_section(top, DAT_SECTION_TOP, fields, sizeof own / sizeof *own, world));
    for (int i = 0; i < dat_world_parameter_count; ++i)
        if (dat_scene_file_gives(file, &dat_world_parameters[i]))
            DAT_RETURN_IF_FAILED(dat_world_parameter_check_given(&dat_world_parameters[i], world));
    DAT_RETURN_IF_FAILED(read_count(top, "steps", 0, &file->steps));
    DAT_RETURN_IF_FAILED(read_count(top, "save_every", 1, &file->save_every));
    dat_json_node contact = dat_json_member(top, "contact");
    return contact.json ? read_section(&contact, DAT_SECTION_CONTACT, fields, 0, world) : DAT_EXIT_DONE;
}

static int read_bodies(const dat_json_node *top, dat_scene_file *file) {
    dat_json_node bodies = dat_json_member(top, "bodies");
    size_t count = json_array_size(bodies.json);
    if (count == 0) return dat_json_fail_expected(&bodies, "a list of at least one body");
    file->body_names = calloc(count, sizeof *file->body_names);
    if (!file->body_names || dat_scene_create(&file->scene) != DAT_OK) return DAT_FAIL_MEMORY();
    return dat_scene_bodies_read(&bodies, file->scene, file->body_names);
}

int dat_scene_file_read(const char *path, dat_world_def *world, dat_scene_file *file) {
    *file = (dat_scene_file){0};
    DAT_RETURN_IF_FAILED(dat_json_read_file(path, &file->json));
    dat_json_node top = {.json = file->json, .file = path};
    DAT_RETURN_IF_FAILED(read_settings(&top, world, file));
    return read_bodies(&top, file);
}

bool dat_scene_file_gives(const dat_scene_file *file, const dat_world_parameter *parameter) {
    const json_t *section =
        parameter->section == DAT_SECTION_CONTACT ? json_object_get(file->json, "contact") : file->json;
    return parameter->section != DAT_SECTION_NONE && json_object_get(section, parameter->scene_key);
}

int dat_scene_file_list_meshes(const char *path) {
    json_t *json = NULL;
    int status = dat_json_read_file(path, &json);
    const dat_json_node top = {.json = json, .file = path}, bodies = dat_json_member(&top, "bodies");
    for (size_t i = 0; !status && i < json_array_size(bodies.json); ++i) {
        const dat_json_node body = dat_json_element(&bodies, i), mesh = dat_json_member(&body, "mesh");
        if (!mesh.json) continue;
        char mesh_path[PATH_MAX];
        status = dat_scene_locate_mesh(&mesh, mesh_path);
        if (!status) puts(mesh_path);
    }
    json_decref(json);
    return status;
}

void dat_scene_file_free(dat_scene_file *file) {
    free(file->body_names);
    dat_scene_destroy(file->scene);
    json_decref(file->json);
}
