// Stitches, rest shapes, air and materials in a scene file.
#include "tests/scenes.h"

#include "base/vec3.h"
#include "scene_file/scene_file.h"

#define PANELS "{" CLOTH ", 'name': 'front'}, {" CLOTH ", 'name': 'back', 'translate': [0.15, 0, 0]}"
#define SEWN(stitches) \
    "{'format': 1, 'dt': 0.002, 'steps': 100, 'gravity': [0, 0, 0], 'bodies': [" PANELS "], 'stitches': " stitches "}"
#define CUT_SQUARE(x) "v 0 0 0\nv .1 0 0\nv .1 .1 0\nv " x " 0 0\nv .1 .1 0\nv 0 .1 0\nf 1 2 3\nf 4 5 6\n"

static double last_distance(int32_t one, int32_t other) {
    float a[3], b[3];
    read_last_position(one, a);
    read_last_position(other, b);
    return distance(vec3_of_floats(a), vec3_of_floats(b));
}

static void a_pair_of_the_scenes_vertices_is_a_stitch(void **state) {
    (void)state;
    write_scene(SEWN("[[1, 4], [2, 7]]"));
    dat_assert_exit(run_scene(""), 0, "clean");
    assert_near(last_distance(1, 4), 0.0025, 0.0005);
    assert_near(last_distance(2, 7), 0.0025, 0.0005);
}

static void bad_garments_are_refused_with_the_cause(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {SEWN("{}"), "stitches is {}, expected a list of objects"},
        {SEWN("[[1, 8]]"), "stitches[0][1] is 8, expected the number of one of the scene's vertices"},
        {SEWN("[[1]]"), "stitches[0] is [1], expected a pair"},
        {SEWN("[{'vertices': []}]"), "stitches[0].bodies is missing"},
        {SEWN("[{'bodies': 'front', 'vertices': []}]"), "expected a list of one body or two"},
        {SEWN("[{'bodies': ['front', 'bak'], 'vertices': []}]"), "stitches[0].bodies[1] is \"bak\", expected"},
        {SEWN("[{'bodies': [0, 2], 'vertices': []}]"), "its number from 0 to 1"},
        {SEWN("[{'bodies': [0, 1], 'vertices': [1, 0]}]"), "stitches[0].vertices[0] is 1, expected a pair"},
        {SEWN("[{'bodies': [0, 1], 'vertices': [[1, 4]]}]"), "stitched vertex is 4, expected 0 to 3"},
        {SEWN("[{'bodies': [0], 'vertices': [[1, 1]]}]"), "vertex 1 is stitched to itself"},
        {SCENE_OF("{" CLOTH ", 'rest_mesh': 'cut.obj'}"), "cut.obj has 6 vertices, but square.obj has 4"},
        {SCENE_OF("{'type': 'cloth', 'mesh': 'cut.obj', 'rest_mesh': 'dart.obj', " MATERIAL "}"),
         "dart.obj has vertices 0 and 3 apart, but cut.obj has them at one place"},
        {SCENE_OF("{'type': 'solid', 'mesh': 'square.obj', 'rest_mesh': 'square.obj', 'material': 'foam'}"),
         "bodies[0].rest_mesh: a surface gets new vertices"},
        {SCENE_OF("{'type': 'cloth', 'mesh': 'square.obj', 'material': 'steel'}"),
         "material is 'steel', expected for a cloth body one of: cotton"},
        {SCENE_OF("{'type': 'cloth', 'mesh': 'square.obj', 'material': 1}"),
         "material is 1, expected a material's name"},
        {SCENE_OF("{'type': 'cloth', 'mesh': 'square.obj', 'material': 'wool', 'young': 1}"), "poisson is missing"},
        {"{" HEAD ", 'air': {'speed': 1}, 'bodies': []}",
         "unknown key 'air.speed', expected one of density, drag, wind"},
        {"{" HEAD ", 'air': {'density': -1}, 'bodies': [{" CLOTH "}]}", "air_density is -1"},
    };
    dat_test_write("cut.obj", CUT_SQUARE("0"));
    dat_test_write("dart.obj", CUT_SQUARE("-.01"));
    assert_scenes_refused(CASES, sizeof CASES / sizeof *CASES);
}

static void stitches_draw_panels_together(void **state) {
    (void)state;
    write_scene(SEWN("[{'bodies': ['front', 'back'], 'vertices': [[1, 0], [2, 3]], 'duration': 0.1}]"));
    for (int solver = 0; solver < SOLVER_COUNT; ++solver) {
        dat_assert_exit(run_scene_with_solver(solver, ""), 0, "complete");
        assert_true(last_distance(1, 4) < 0.004 && last_distance(2, 7) < 0.004);
    }
    write_scene(SEWN("[]"));
    dat_assert_exit(run_scene("--resume"), 2, "its stitches differ from these");
}

static void a_stitch_may_name_a_welded_vertex(void **state) {
    (void)state;
    dat_test_write("cut.obj", CUT_SQUARE("0"));
    write_scene("{" HEAD ", 'bodies': [{'type': 'cloth', 'mesh': 'cut.obj', " MATERIAL "}], "
                "'stitches': [{'bodies': ['cut.obj'], 'vertices': [[0, 3], [4, 1]], 'duration': 10}]}");
    dat_assert_exit(run_scene(""), 0, "complete");
}

static void cloth_shrinks_to_its_rest_mesh(void **state) {
    (void)state;
    write_scene("{'format': 1, 'dt': 0.005, 'steps': 60, 'gravity': [0, 0, 0], 'bodies': [{" CLOTH
                ", 'rest_mesh': 'small.obj', 'scale': 2, 'membrane_damping': 0.02}]}");
    dat_test_write("small.obj", "v 0 0 0\nv 0 .09 0\nv 0 .09 .09\nv 0 0 .09\n");
    for (int solver = 0; solver < SOLVER_COUNT; ++solver) {
        dat_assert_exit(run_scene_with_solver(solver, ""), 0, "complete");
        assert_near(last_distance(0, 1), 0.18, 0.001);
        assert_near(last_row("/mesh/rest")[2], 0.18, 1e-6);
    }
    dat_test_write("small.obj", "v 0 0 0\nv 0 .08 0\nv 0 .08 .09\nv 0 0 .09\n");
    dat_assert_exit(run_scene("--resume"), 2, "its meshes or start differ");
}

#define FALL(air)                                  \
    "{'format': 1, 'dt': 0.01, 'steps': 100, " air \
    "'bodies': [{'type': 'cloth', 'mesh': 'square.obj', 'density': 0.15, 'mu': 10, 'lambda': 10}]}"

static void a_sheet_falls_through_air_at_its_terminal_speed(void **state) {
    (void)state;
    const double terminal = sqrt(2 * 0.15 * 9.81 / (1.2 * 1.2));
    const struct {
        const char *scene, *flags;
        double speed;
    } cases[] = {
        {FALL("'air': {'density': 1.2, 'drag': 1.2}, "), "", terminal},
        {FALL("'air': {'wind': [0, 0, 1]}, "), "", terminal - 1},
        {FALL(""), "--set air.drag=4.8", terminal / 2},
        {FALL("'air': {}, "), "--set air_density=0 --set wind=0,0,1", 9.81},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
        write_scene(cases[i].scene);
        dat_assert_exit(run_scene(cases[i].flags), 0, "complete");
        assert_near(dat_test_last("run.h5", "/steps/max_speed"), cases[i].speed, 0.01);
    }
}

static void a_bodys_own_keys_overrule_its_material(void **state) {
    (void)state;
#define COTTON "{'type': 'cloth', 'mesh': 'square.obj', 'material': 'cotton'"
    write_scene(SCENE_OF(COTTON "}, " COTTON ", 'density': 1, 'bending': 0}, " COTTON ", 'mu': 2, 'lambda': 3}"));
    dat_world_def world;
    dat_world_def_init(&world, sizeof world);
    dat_scene_file file;
    assert_int_equal(dat_scene_file_read("scene.json", &world, &file), 0);
    const dat_body_def *plain = dat_scene_body(file.scene, 0), *heavy = dat_scene_body(file.scene, 1),
                       *soft = dat_scene_body(file.scene, 2);
    assert_near(plain->density, 0.15, 0.005);
    assert_true(plain->bending > 0 && plain->mu > 50);
    assert_true(heavy->density == 1 && heavy->bending == 0 && heavy->mu == plain->mu);
    assert_true(soft->mu == 2 && soft->lambda == 3 && soft->density == plain->density &&
                soft->bending == plain->bending);
    dat_scene_file_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(a_pair_of_the_scenes_vertices_is_a_stitch),
        DAT_TEST_IN_FOLDER(bad_garments_are_refused_with_the_cause),
        DAT_TEST_IN_FOLDER(stitches_draw_panels_together),
        DAT_TEST_IN_FOLDER(a_stitch_may_name_a_welded_vertex),
        DAT_TEST_IN_FOLDER(cloth_shrinks_to_its_rest_mesh),
        DAT_TEST_IN_FOLDER(a_sheet_falls_through_air_at_its_terminal_speed),
        DAT_TEST_IN_FOLDER(a_bodys_own_keys_overrule_its_material),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
