#include "tests/support.h"
#include "values/json_node.h"
#include "values/json_size.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// The text lasts until the next call.
static const char *repeat(const char *opening, const char *piece, size_t count, const char *closing) {
    static char *text;
    const size_t length = strlen(piece), total = count * length;
    free(text);
    text = malloc(strlen(opening) + total + strlen(closing) + 1);
    assert_non_null(text);
    char *pieces = stpcpy(text, opening);
    stpcpy(pieces, piece);
    for (size_t done = length; done < total; done *= 2)
        memcpy(pieces + done, pieces, done < total - done ? done : total - done);
    stpcpy(pieces + total, closing);
    return text;
}

static void a_scene_of_empty_objects_is_refused_with_the_limit(void **state) {
    (void)state;
    dat_test_write("scene.json", "%s", repeat("{\"bodies\": [", "{},", 1999999, "{}]}"));
    dat_assert_exit(dat_test_run("dat-run scene.json"), 2,
                    "scene.json is too large: it has 2000001 objects, and a JSON file may have 2000000");
}

static void lists_and_values_have_limits_too(void **state) {
    (void)state;
    assert_int_equal(dat_json_check_size("a.json", repeat("[", "[],", 3999999, "0]")), 0);
    assert_int_equal(dat_json_check_size("a.json", repeat("[", "[],", 4000000, "0]")), 2);
    assert_int_equal(dat_json_check_size("a.json", repeat("[", "0,", 32000000, "0]")), 2);
}

static void long_scripts_and_lists_of_pins_pass(void **state) {
    (void)state;
    assert_int_equal(dat_json_check_size("a.json", repeat("[", "{\"time\":1,\"velocity\":[0,0,1]},", 1000000, "0]")),
                     0);
    assert_int_equal(dat_json_check_size("a.json", repeat("[", "7,", 10000000, "0]")), 0);
}

static void nothing_in_a_string_counts(void **state) {
    (void)state;
    assert_int_equal(dat_json_check_size("a.json", repeat("[\"\\\"", "{", 2000001, "\"]")), 0);
    assert_int_equal(dat_json_check_size("a.json", repeat("[\"\\\\\",", "{", 2000001, "]")), 2);
    assert_int_equal(dat_json_check_size("a.json", "[\"\\"), 0);
}

static void *scarce_memory(size_t size) {
    static int left = 50;
    if (left-- > 0) return malloc(size);
    errno = ENOMEM;
    return NULL;
}

static int read_with_scarce_memory(int argc, char **argv) {
    (void)argc;
    json_t *json;
    json_set_alloc_funcs(scarce_memory, free);
    return dat_json_read_file(argv[1], &json);
}

static void a_lack_of_memory_is_not_called_bad_json(void **state) {
    (void)state;
    dat_test_write("a.json", "%s", repeat("[", "{\"a\": 0.5},", 100, "0]"));
    dat_test_start(read_with_scarce_memory, "read a.json");
    dat_assert_exit(dat_test_wait(), 3, "out of memory while reading a.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(a_scene_of_empty_objects_is_refused_with_the_limit),
        cmocka_unit_test(lists_and_values_have_limits_too),
        cmocka_unit_test(long_scripts_and_lists_of_pins_pass),
        cmocka_unit_test(nothing_in_a_string_counts),
        DAT_TEST_IN_FOLDER(a_lack_of_memory_is_not_called_bad_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
