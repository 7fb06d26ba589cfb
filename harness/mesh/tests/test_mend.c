// Surfaces as exporters really leave them: what loading makes of each.
#include "tests/scenes.h"

#include "base/vec3.h"
#include "mesh/check.h"

#define TET_VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
#define UNIT_SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define TET_AREA (1.5 + sqrt(3) / 2)

static dat_mesh_data load(const char *text, int32_t vertex_count, int32_t triangle_count, double area) {
    dat_test_write("mesh.obj", "%s", text);
    dat_mesh_data mesh;
    assert_int_equal(dat_mesh_load("mesh.obj", &mesh), 0);
    assert_int_equal(mesh.vertex_count, vertex_count);
    assert_int_equal(mesh.triangle_count, triangle_count);
    double sum = 0;
    for (const int32_t *t = mesh.triangles; t < mesh.triangles + 3 * (size_t)mesh.triangle_count; t += 3)
        sum += length(
            normal_of(vec3_at(mesh.positions, t[0]), vec3_at(mesh.positions, t[1]), vec3_at(mesh.positions, t[2])));
    assert_near(sum / 2, area, 1e-6 * area);
    return mesh;
}

static void odd_faces_leave_one_sheet(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int32_t vertices, triangles;
        double area;
    } CASES[] = {
        {"v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 1 2 0\nv 2 2 0\nv 2 1 0\nf 1 2 3 4 1 5 6 7 8 5\n", 8, 8, 8},
        {"g C:\\models\\\n" UNIT_SQUARE "v 5 5 5\nusemtl a\\\r\nf 1 2 3 4\n", 5, 2, 1},
        {"g one \\\ntwo\n" UNIT_SQUARE "f 1 2 3 4\n", 4, 2, 1},
        {"v 0 0 0 nan -nan(ind) inf\nv 1 0 0 1 1 1\nv 0 1 0 1 1 1\nf 1 2 3\n", 3, 1, 0.5},
        {"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 0\nf 1 2 3\nf 1 4 2\n", 4, 1, 0.5},
        {UNIT_SQUARE "f 1 2 3 3\nf 1 2 1\nf 1 3 4 1\nf 2 2 2 2\n", 4, 2, 1},
        {UNIT_SQUARE "v 0.1 0.1 0\nv 0.7 0.7 0\nf 1 2 3 4\nf 1 5 6 3\n", 6, 2, 1},
        {UNIT_SQUARE "f 1 2 3\nf 1 3 4\nf 3 2 1\nf 2 3 1\n", 4, 2, 1},
        {UNIT_SQUARE "f 1 2 3 4\nf 4 3 2 1\n", 4, 2, 1}, // The back would take the other diagonal.
        {UNIT_SQUARE UNIT_SQUARE "f 1 2 3 4\nf 8 7 6 5\n", 8, 2, 1},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; ++i) {
        dat_mesh_data mesh = load(CASES[i].text, CASES[i].vertices, CASES[i].triangles, CASES[i].area);
        dat_mesh_free(&mesh);
    }
}

static void a_mended_surface_is_closed(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int32_t vertices, triangles, stand_in; // The last is for vertex 4.
    } CASES[] = {
        {TET_VERTICES "v 6e-17 0 0\nf 1 3 2\nf 5 2 4\nf 1 4 3\nf 2 3 4\n", 5, 4, 0},
        {TET_VERTICES "v 1.0000001 0 -5e-16\nf 1 3 2\nf 1 5 4\nf 1 4 3\nf 2 3 4\n", 5, 4, 1},
        // Two needles along an edge of no length.
        {TET_VERTICES "v 5e-16 0 0\nf 1 3 5\nf 5 3 2\nf 1 5 4\nf 5 2 4\nf 1 4 3\nf 2 3 4\n", 5, 4, 0},
        // Flat triangles between two vertices on an edge and the face across it.
        {TET_VERTICES
         "v 0.3 0.7 0\nv 0.6 0.4 0\nf 1 3 5\nf 1 5 6\nf 1 6 2\nf 3 6 5\nf 3 2 6\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
         6, 8, 4},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; ++i) {
        dat_mesh_data mesh = load(CASES[i].text, CASES[i].vertices, CASES[i].triangles, TET_AREA);
        assert_int_equal(mesh.welded_to ? mesh.welded_to[4] : 4, CASES[i].stand_in);
        assert_int_equal(dat_mesh_check_as(&mesh, DAT_BODY_RIGID, "mesh.obj"), 0);
        dat_mesh_free(&mesh);
    }
}

static void true_gaps_and_small_faces_are_kept(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double area;
    } CASES[] = {
        {"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1e-5\nv 1 0 1e-5\nv 0 1 1e-5\nf 1 2 3\nf 4 5 6\n", 1},
        {"v 1e7 0 0\nv 1e7 1 0\nv 1e7 0 1\nv 10000000.01 0 0\nv 10000000.01 1 0\nv 10000000.01 0 1\nf 1 2 3\nf 4 5 6\n",
         1},
        {"v 0 0 1\nv 1000 0 1\nv 0 1000 1\nv 0 0 0\nv 1e-5 0 0\nv 0 1e-5 0\nf 1 2 3\nf 4 5 6\n", 5e5},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; ++i) {
        dat_mesh_data mesh = load(CASES[i].text, 6, 2, CASES[i].area);
        assert_memory_equal(mesh.triangles, ((int32_t[]){0, 1, 2, 3, 4, 5}), sizeof(int32_t[6]));
        dat_mesh_free(&mesh);
    }
}

// Its sliver is 1e-9 wide, which floats can hold only near the origin.
static void a_sliver_goes_where_floats_flatten_it(void **state) {
    (void)state;
    write_scene(SCENE_OF("{" CLOTH ", 'translate': [0, 1, 0]}"));
    dat_test_write("square.obj", SQUARE_OBJ "v 0.05 -1e-9 0\nf 1 5 2\n");
    dat_assert_exit(run_scene("--steps 0"), 0, "left out 1 triangle with no area");
}

static void two_bodies_of_a_double_sided_sheet_get_one_note_and_one_mass_each(void **state) {
    (void)state;
    write_scene("{" HEAD ", 'gravity': [0, 0, 0], 'bodies': [{" CLOTH ", 'velocity': [0.1, 0, 0]},"
                "{" CLOTH ", 'scale': 2, 'translate': [0, 0, 1], 'velocity': [0.1, 0, 0]}]}");
    dat_test_write("square.obj", SQUARE_OBJ "f 3 2 1\nf 4 3 1\nf 1 2 2\n");
    const dat_test_result *result = run_scene("--quiet");
    assert_int_equal(result->status, 0);
    assert_string_equal(result->err, "dat-run: warning: square.obj: left out 1 triangle with no area and 2 repeated\n");
    assert_near(dat_test_last("run.h5", "/steps/kinetic_energy"), 0.5 * 0.2 * (0.01 + 0.04) * 0.01, 1e-8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(odd_faces_leave_one_sheet),
        DAT_TEST_IN_FOLDER(a_mended_surface_is_closed),
        DAT_TEST_IN_FOLDER(true_gaps_and_small_faces_are_kept),
        DAT_TEST_IN_FOLDER(a_sliver_goes_where_floats_flatten_it),
        DAT_TEST_IN_FOLDER(two_bodies_of_a_double_sided_sheet_get_one_note_and_one_mass_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
