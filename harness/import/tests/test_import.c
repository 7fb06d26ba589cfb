// Mesh files, through the loader and dat-import.
#include "tests/scenes.h"

#include "import/tests/samples.h"
#include "mesh/mesh.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_recipe(const char *path, const char *recipe) {
    char bytes[DAT_SAMPLE_SIZE];
    dat_write_bytes(path, bytes, dat_sample_bytes(recipe, bytes));
}

static const char *recipe_of(const char *name) {
    size_t i = 0;
    while (strcmp(dat_samples[i].name, name) != 0) ++i;
    return dat_samples[i].recipe;
}

static void assert_is_the_pyramid(const char *path, const dat_sample *sample) {
    static const double POSITIONS[6][3] = {{9, 9, 9}, {0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}, {1, 1, 0.5}};
    static const int32_t TRIANGLES[] = {1, 4, 3, 1, 3, 2, 1, 2, 5, 2, 3, 5, 3, 4, 5, 4, 1, 5};
    dat_mesh_data mesh;
    assert_int_equal(dat_mesh_load(path, &mesh), 0);
    assert_true(mesh.triangle_count == 6 && mesh.tet_count == (sample->has_tets ? 2 : 0));
    assert_int_equal(mesh.vertex_count, strstr(sample->name, ".stl") ? 5 : 6);
    if (mesh.vertex_count == 6) assert_memory_equal(&mesh.positions[3], POSITIONS[1], sizeof(double[5][3]));
    if (mesh.tet_count) assert_memory_equal(mesh.tets, ((int32_t[]){1, 2, 3, 5, 1, 3, 4, 5}), sizeof(int32_t[8]));
    for (size_t i = 0; i < 18 && !mesh.tet_count; ++i)
        assert_memory_equal(&mesh.positions[3 * (size_t)mesh.triangles[i]], POSITIONS[TRIANGLES[i]], sizeof(double[3]));
    dat_mesh_free(&mesh);
}

static void every_format_gives_the_same_pyramid(void **state) {
    (void)state;
    for (const dat_sample *sample = dat_samples; sample < dat_samples + dat_sample_count; ++sample) {
        write_recipe(sample->name, sample->recipe);
        assert_is_the_pyramid(sample->name, sample);
    }
}

static void marks_line_endings_tabs_and_odd_names_change_nothing(void **state) {
    (void)state;
    for (const dat_sample *sample = dat_samples; sample < dat_samples + dat_sample_count; ++sample) {
        if (strchr(sample->recipe, '~')) continue;
        char text[DAT_SAMPLE_SIZE] = "\xEF\xBB\xBF", *end = text + 3, path[64];
        for (const char *c = sample->recipe; *c; ++c) {
            if (*c == '\n') *end++ = '\r';
            *end++ = *c == ' ' && isdigit(c[1]) ? '\t' : *c;
        }
        snprintf(path, sizeof path, "-d\xC3\xA9j\xC3\xA0 vu; $(x) '%s", sample->name);
        for (char *c = strrchr(path, '.'); *c; ++c) *c = (char)toupper(*c);
        dat_test_write(path, "%s", text);
        assert_is_the_pyramid(path, sample);
    }
}

static void write_changed(const char *name, const char *before, const char *after) {
    const char *clean = recipe_of(name), *piece = strstr(clean, before);
    assert_non_null(piece);
    char recipe[DAT_SAMPLE_SIZE];
    snprintf(recipe, sizeof recipe, "%.*s%s%s", (int)(piece - clean), clean, after, piece + strlen(before));
    write_recipe(name, recipe);
}

static void the_habits_of_exporters_change_nothing(void **state) {
    (void)state;
    // The sample, a piece of it, and what replaces that.
    static const char *const CASES[][3] = {
        {"text.stl", "solid a b\nfacet normal 0 0 0", "\nSOLID vertex #1\rFACET NORMAL -nan(ind) -1.#IND00 1.#QNAN"},
        {"text.stl", "endfacet\n", "endfacet\nendsolid\nsolid empty\nendsolid empty\nSOLID\n"},
        {"two.msh", "4\n1 15 2 0 1 2\n2 2 2 0 1 2 3 6\n3 4 2 0", "3\n2 4 2 7 1 2 3 4 6\n3 4 2 8"}, // Two groups.
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; ++i) {
        write_changed(CASES[i][0], CASES[i][1], CASES[i][2]);
        assert_is_the_pyramid(CASES[i][0], &(dat_sample){CASES[i][0], strstr(CASES[i][0], ".msh") != NULL, NULL});
    }
}

static void an_unusable_mesh_is_refused_with_file_element_and_cause(void **state) {
    (void)state;
    // The sample, a piece of it, what replaces that, and the message.
    static const char *const CASES[][4] = {
        {"colours.off", "2 2 0 1", "2 nan 0 1", "colours.off:8: found 'nan', expected a finite number"},
        {"colours.off", "3 2 3 5", "3 2 3 6", "colours.off: face 2 has vertex 6, expected 0 to 5"},
        {"colours.off", "6 5 0", "6 4 0", "expected no more faces than the header counts"},
        {"colours.off", "1 1 0.5", "1 0 0", "colours.off: triangle 2 has no area"},
        {"text.ply", "face 5", "face 6", "the file ends early"},
        {"text.ply", "vertex 6", "vertex 2000000000", "text.ply:4: found '2000000000', expected a count"},
        {"text.ply", "face 5", "tristrips 5", "found 'tristrips'"},
        {"big.ply", "~D9,9,9", "~D9,9~L9221120237041090560", "big.ply: vertex 0 is not finite"},
        {"text.stl", "1 1 0.5", "1 1 5.0D-01", "text.stl:20: found '5.0D-01', expected a finite number"},
        {"text.stl", "endsolid a b\n", "endsolid\n// Next:\nsolid c\n", "text.stl:45: found '//', expected solid"},
        {"text.stl", "endsolid a b\n", "", "the file ends early, expected facet or endsolid"},
        {"binary.stl", "~i6", "~i7", "binary.stl is damaged"},
        {"text.vtk", "3 5 10 10", "3 5 10 24", "text.vtk: cell 3 is of type quadratic tet"},
        {"text.vtk", "3 1 2 5\n", "3 0 2 5\n", "text.vtk: triangle 0 is not a face of any tet"},
        {"text.vtk", "4 1 3 4 5", "4 1 3 4 2", "text.vtk: tet 1 has no volume"},
        {"text.mesh", "Hexahedra\n0", "Prisms\n1\n1 2 3 4 5 6 0", "text.mesh:17: it has Prisms"},
        {"two.msh", "1 15 2 0 1 2", "1 7 2 0 1 2 3 4 5 6", "two.msh: element 1 is of type Pyramid 5"},
        {"two.msh", "2 4 5 6", "2 4 5 70", "two.msh is damaged: Wrong node index 70"},
        {"two.msh", "2 4 5 6", "2 4 5 7", "two.msh"}, // This one crashes Gmsh 4.8.
        {"two.msh", "$Elements\n4", "$Elements\n3", "two.msh lists 4 elements, and Gmsh read 3"},
        {"two.msh", "\n4 4 2", "\n3 4 2", "two.msh lists 4 elements, and Gmsh read 3"},
        {"two.msh", "$MeshFormat", "(1 \"meshio\")", "two.msh is a Fluent mesh"},
        {"four.msh", "1 2 1 2\n3 1 4 2", "1 1 1 1\n3 1 4 1", "four.msh lists 2 elements, and Gmsh read 1"},
        {"four.msh", "$EndElements", "", "four.msh: the file ends early"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; ++i) {
        write_changed(CASES[i][0], CASES[i][1], CASES[i][2]);
        dat_assert_exit(dat_test_run("dat-import %s --out out.h5", CASES[i][0]), 2, CASES[i][3]);
        assert_false(dat_test_exists("out.h5"));
    }
}

static void only_lines_that_are_lost_get_a_warning(void **state) {
    (void)state;
    dat_test_write("a.off", "OFF 3 3 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n2 0 1\n1 2\n");
    dat_assert_exit(dat_test_run("dat-import a.off"), 0, "a.off: left out 1 line and 1 point");
    write_recipe("a.vtk", recipe_of("text.vtk"));
    assert_string_equal(dat_test_run("dat-import a.vtk")->err, "");
}

#define SCRIPT "System \"touch marker\";\n"

static void no_file_is_run_as_a_script(void **state) {
    (void)state;
    char here[PATH_MAX];
    assert_non_null(getcwd(here, sizeof here));
    assert_int_equal(setenv("GMSH_HOME", here, true), 0);
    static const char *const BESIDE[] = {".gmshrc", ".gmsh-options", "a.msh.opt", "a.opt", "a.geo"};
    for (size_t i = 0; i < sizeof BESIDE / sizeof *BESIDE; ++i) dat_test_write(BESIDE[i], SCRIPT);
    write_recipe("a.msh", recipe_of("two.msh"));
    dat_assert_exit(dat_test_run("dat-import a.msh"), 0, "2 tets");

    static const char *const CASES[][2] = {
        {"b.msh", SCRIPT},
        {"b.msh", "$MeshFormat\n" SCRIPT "$EndElements\n"},
        {"b.msh", "#;\n $meshformat\n" SCRIPT "// $EndElements\n"},
        {"b.geo", SCRIPT},
        {"b.vtk", SCRIPT},
        {"b.stl", SCRIPT},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; ++i) {
        dat_test_write(CASES[i][0], "%s", CASES[i][1]);
        dat_assert_exit(dat_test_run("dat-import %s", CASES[i][0]), 2, CASES[i][0]);
    }
    assert_false(dat_test_exists("marker"));
}

static void the_output_loads_alike_and_replaces_only_its_own_kind(void **state) {
    (void)state;
    const dat_sample sample = {"text.vtk", true, recipe_of("text.vtk")};
    write_recipe("a.vtk", sample.recipe);
    for (int again = 0; again < 2; ++again)
        dat_assert_exit(dat_test_run("dat-import a.vtk --out a.h5"), 0, "volume 0.6667");
    assert_is_the_pyramid("a.h5", &sample);
    dat_assert_exit(dat_test_run("dat-import a.h5 --out a.h5"), 2, "a.h5 is the input");
    dat_assert_exit(dat_test_run("dat-import a.h5 --out a.vtk"), 2, "a.vtk exists and is not a mesh file");
    assert_int_equal(truncate("a.h5", 1000), 0);
    dat_assert_exit(dat_test_run("dat-import a.h5"), 2, "a.h5: cannot open it as HDF5");
}

static void dat_run_passes_a_refusal_on_and_leaves_no_files(void **state) {
    (void)state;
    assert_int_equal(mkdir("temporary", 0700) | setenv("TMPDIR", "temporary", true), 0);
    write_scene(SCENE_OF("{'type': 'solid', 'mesh': 'square.obj', 'density': 1, 'mu': 1, 'lambda': 1}"));
    const dat_test_result *result = run_scene("");
    unsetenv("TMPDIR");
    dat_assert_exit(result, 2, "square.obj: a solid needs a closed surface, but there is a hole beside triangle 0");
    assert_int_equal(rmdir("temporary"), 0);
}

static void models_are_found_by_name(void **state) {
    (void)state;
    char path[PATH_MAX];
    assert_int_equal(setenv("DAT_MODELS", ".", true), 0);
    assert_false(dat_model_find("bunny", path));
    write_recipe("bunny.off", recipe_of("colours.off"));
    assert_true(dat_model_find("bunny", path));
    assert_string_equal(path, "./bunny.off");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(every_format_gives_the_same_pyramid),
        DAT_TEST_IN_FOLDER(marks_line_endings_tabs_and_odd_names_change_nothing),
        DAT_TEST_IN_FOLDER(the_habits_of_exporters_change_nothing),
        DAT_TEST_IN_FOLDER(an_unusable_mesh_is_refused_with_file_element_and_cause),
        DAT_TEST_IN_FOLDER(only_lines_that_are_lost_get_a_warning),
        DAT_TEST_IN_FOLDER(no_file_is_run_as_a_script),
        DAT_TEST_IN_FOLDER(the_output_loads_alike_and_replaces_only_its_own_kind),
        DAT_TEST_IN_FOLDER(dat_run_passes_a_refusal_on_and_leaves_no_files),
        DAT_TEST_IN_FOLDER(models_are_found_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
