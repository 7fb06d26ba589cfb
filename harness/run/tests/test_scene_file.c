// What dat-run makes of a scene file.
#include "run/tests/scenes.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

static void bad_scenes_exit_2_naming_file_and_key(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"", "scene.json: it is empty"},
        {"{" HEAD ",\n}", "scene.json:2:1: bad JSON"},
        {"[]", "scene.json: the top level is [], expected an object"},
        {"{" HEAD ", 'dt': 1}", "duplicate object key near '\"dt\"'"},
        {"{'format': 2, 'new': 1}", "scene.json: format is 2, expected 1"},
        {"{'format': 1, 'steps': 1, 'bodies': []}", "scene.json: dt is missing"},
        {"{'format': 1, 'dt': 1, 'steps': 1.5, 'bodies': []}", "steps is 1.5, expected a whole number"},
        {"{" HEAD "}", "bodies is missing"},
        {SCENE_OF(""), "bodies is [], expected a list of at least one body"},
        {"{" HEAD ", 'gravity': -9.81, 'bodies': []}", "gravity is -9.81, expected three numbers"},
        {"{" HEAD ", 'contact': {'raduis': 1}, 'bodies': []}",
         "unknown key 'contact.raduis', expected one of law, radius"},
        {"{" HEAD ", 'contact': {'radius': '1'}, 'bodies': []}", "contact.radius is \"1\", expected a number"},
        {SCENE_OF("{" CLOTH "}, {'type': 'solid'}"), "bodies[1].type: 'solid' bodies are not supported"},
        {SCENE_OF("{'mesh': 'square.obj'}"), "bodies[0].type is missing"},
        {SCENE_OF("{'type': 'cloth', 'mesh': 'square.obj'}"), "bodies[0].density is missing"},
        {SCENE_OF("{'type': 'static', 'mesh': 'square.obj', 'mu': 1}"), "unknown key 'bodies[0].mu'"},
        {SCENE_OF("{'type': 'static', 'mesh': 'a.stl'}"), "bodies[0].mesh is \"a.stl\", expected an .obj file"},
        {SCENE_OF("{'type': 'static', 'mesh': 'a.obj'}"), "cannot read a.obj: No such file"},
        {SCENE_OF("{'type': 'static', 'mesh': 'square.obj'}"), "the scene has no cloth"},
        {SCENE_OF("{'type': 'plane', 'point': [0, 0, 0], 'normal': [0, 0, 0]}"), "scene.json: bodies[0]: "},
        {SCENE_OF("{" CLOTH ", 'bending': -1}"), "bending is -1"},
        {SCENE_OF("{" CLOTH ", 'name': 3}"), "bodies[0].name is 3, expected a string"},
        {SCENE_OF("{" CLOTH ", 'pinned': 0}"), "bodies[0].pinned is 0, expected a list"},
        {SCENE_OF("{" CLOTH ", 'pinned': [0, 1.5]}"), "bodies[0].pinned[1] is 1.5"},
        {SCENE_OF("{" CLOTH ", 'pinned': [4]}"), "scene.json: bodies[0].pinned: "},
        {SCENE_OF("{" CLOTH ", 'pins': [{'velocity': [0, 0, 1]}]}"), "bodies[0].pins[0].vertices is missing"},
        {SCENE_OF("{" CLOTH ", 'pinned': [0], 'pins': [{'vertices': [0]}]}"), "scene.json: bodies[0].pins[0]: "},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; ++i) {
        write_scene(CASES[i][0]);
        dat_assert_exit(run_scene(""), 2, CASES[i][1]);
        assert_false(dat_test_exists("run.h5"));
    }
}

static void bad_meshes_exit_2_naming_file_and_line(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {SQUARE_VERTICES, "square.obj has no faces"},
        {"v 0 0 0\r\n\r\nv 0 nan 0\r\n", "square.obj:3: 'nan' is not a finite number"},
        {"v 0,5 0 0\n", "square.obj:1: '0,5' is not a finite number"},
        {"v 0 \\\n0 0\nv 0 0\n", "square.obj:3: a vertex has 2 numbers"},
        {SQUARE_VERTICES "f 0 1 2\n", "square.obj:5: there is no vertex 0"},
        {SQUARE_VERTICES "f 1 2 5\n", "square.obj:5: there is no vertex 5; the file has 4"},
        {SQUARE_VERTICES "f 1 2 -5\n", "square.obj:5: there is no vertex -5"},
        {SQUARE_VERTICES "f 1 2 x\n", "square.obj:5: 'x' is not a vertex number"},
        {SQUARE_VERTICES "f 1 2\n", "square.obj:5: a face has 2 corners"},
        {SQUARE_VERTICES "f 1 2 1\n", "square.obj:5: a face uses vertex 1 twice"},
        {SQUARE_VERTICES "f 1 2 4 3\n", "square.obj:5: a face of 4 corners crosses itself"},
        {SQUARE_OBJ "surf 0 1 0 1 1 2 3 4\n", "square.obj:7: 'surf' is not a statement"},
        {SQUARE_OBJ "v 0.05 0 0\nf 1 5 2\n", "triangle 2"},
    };
    write_scene(SCENE_OF("{" CLOTH "}"));
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; ++i) {
        dat_test_write("square.obj", "%s", CASES[i][0]);
        dat_assert_exit(run_scene(""), 2, CASES[i][1]);
        assert_false(dat_test_exists("run.h5"));
    }
    dat_test_write("square.obj", "\xFF\xFEv%c", 0);
    dat_assert_exit(run_scene(""), 2, "square.obj is binary or UTF-16");
}

static void meshes_are_found_beside_the_scene(void **state) {
    (void)state;
    write_scene("\xEF\xBB\xBF" SCENE_OF("{" CLOTH "}"));
    assert_int_equal(mkdir("folder", 0700) | rename("scene.json", "folder/scene.json"), 0);
    dat_assert_exit(dat_test_run("dat-run folder/scene.json --backend cpu"), 2, "cannot read folder/square.obj");
    assert_int_equal(rename("square.obj", "folder/square.obj"), 0);
    dat_assert_exit(dat_test_run("dat-run folder/scene.json --backend cpu --threads 1"), 0, "4 vertices, 2 triangles");
}

static void assert_ends_at(int32_t vertex, double x, double y, double z) {
    float position[3];
    read_last_position(vertex, position);
    assert_float_equal(position[0], x, 1e-5);
    assert_float_equal(position[1], y, 1e-5);
    assert_float_equal(position[2], z, 1e-5);
}

static void translate_velocity_and_pins_act_on_their_own_body(void **state) {
    (void)state;
    write_scene("{" HEAD ", 'gravity': [0, 0, 0], 'bodies': ["
                "{'type': 'plane', 'point': [0, 0, -1], 'normal': [0, 0, 2]},"
                "{" CLOTH ", 'translate': [1, 0, 0], 'velocity': [0, 0.5, 0]},"
                "{" CLOTH ", 'velocity': [0, 0, 0.5], 'pinned': [0], 'pins': ["
                "  {'vertices': [1], 'velocity': [0, 0, -0.2], 'stop_time': 0.005},"
                "  {'vertices': [2], 'angular_velocity': [0, 0, 1], 'center': [0, 0.1, 0]}]},"
                "{" CLOTH ", 'translate': [0, 1, 0], 'pins': ["
                "  {'vertices': [0, 1, 2, 3], 'velocity': [0, 0, 0.1], 'stop_time': 0.008, 'release_time': 0.004}]}]}");
    dat_assert_exit(run_scene(""), 0, "complete");
    assert_ends_at(0, 1, 0.005, 0);
    assert_ends_at(4, 0, 0, 0);
    assert_ends_at(5, 0.1, 0, -0.001);
    assert_ends_at(6, 0.1 * cos(0.01), 0.1 + 0.1 * sin(0.01), 0);
    assert_ends_at(8, 0, 1, 0.001); // Released before its script stops, so it coasts on.
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(bad_scenes_exit_2_naming_file_and_key),
        DAT_TEST_IN_FOLDER(bad_meshes_exit_2_naming_file_and_line),
        DAT_TEST_IN_FOLDER(meshes_are_found_beside_the_scene),
        DAT_TEST_IN_FOLDER(translate_velocity_and_pins_act_on_their_own_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
