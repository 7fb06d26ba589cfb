#include "values/json_size.h"

#include "base/failure.h"

#include <stddef.h>

// Room for a million phases with every key, and for the most distinct vertex numbers that the largest file can list.
enum { MOST_OBJECTS = 2000000, MOST_LISTS = 4000000, MOST_VALUES = 32000000 };

// From a string's opening quote to its closing one, or to the last letter of the text.
static const char *skip_string(const char *at) {
    while (at[1] && *++at != '"')
        if (*at == '\\' && at[1]) ++at;
    return at;
}

static int refuse(const char *path, size_t count, const char *things, int most) {
    return DAT_FAIL(DAT_EXIT_INPUT, "%s is too large: it has %zu %s, and a JSON file may have %d", path, count, things,
                    most);
}

int dat_json_check_size(const char *path, const char *text) {
    size_t objects = 0, lists = 0, values = 1; // Each further value follows a comma.
    for (const char *at = text; *at; ++at) {
        objects += *at == '{';
        lists += *at == '[';
        values += *at == ',';
        if (*at == '"') at = skip_string(at);
    }
    if (objects > MOST_OBJECTS) return refuse(path, objects, "objects", MOST_OBJECTS);
    if (lists > MOST_LISTS) return refuse(path, lists, "lists", MOST_LISTS);
    return values > MOST_VALUES ? refuse(path, values, "values", MOST_VALUES) : DAT_EXIT_DONE;
}
