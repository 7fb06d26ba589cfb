#include "scene_file/scene_path.h"

#include "base/failure.h"

#include <stdio.h>
#include <string.h>

int dat_scene_locate(const dat_json_node *name, char path[PATH_MAX]) {
    const char *text = json_string_value(name->json);
    if (!text) return dat_json_fail_expected(name, "a file name");
    const char *slash = strrchr(name->file, '/');
    int folder_length = slash && text[0] != '/' ? (int)(slash + 1 - name->file) : 0;
    if (snprintf(path, PATH_MAX, "%.*s%s", folder_length, name->file, text) >= PATH_MAX)
        return dat_json_fail(name, "the path is too long");
    return DAT_EXIT_DONE;
}
