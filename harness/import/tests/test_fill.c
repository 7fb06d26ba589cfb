// From closed surfaces to tets.
#include "tests/scenes.h"

#include "import/quality.h"
#include "scene_file/mesh_store.h"

#include <math.h>
#include <stdio.h>

// Each face has vertices of its own, as an exporter of flat normals writes it, and they are not all wound alike.
static void add_box(FILE *obj, const double center[3], const double sides[3]) {
    for (int face = 0; face < 6; ++face) {
        for (int corner = 0; corner < 4; ++corner) {
            const int signs[3] = {face % 2, corner == 1 || corner == 2, corner / 2};
            fputc('v', obj);
            for (int axis = 0; axis < 3; ++axis)
                fprintf(obj, " %.17g", center[axis] + sides[axis] * (signs[(axis + face / 2) % 3] - 0.5));
            fputc('\n', obj);
        }
        fputs("f -4 -3 -2 -1\n", obj);
    }
}

// Each box is its centre and its sides.
static void write_boxes(const double *boxes, size_t count) {
    FILE *obj = fopen("shape.obj", "w");
    assert_non_null(obj);
    for (size_t i = 0; i < count; ++i) add_box(obj, &boxes[6 * i], &boxes[6 * i + 3]);
    fclose(obj);
}

// Inner tori are cavities.
static void write_tori(const double *tube_radii, int count) {
    enum { AROUND = 60, ACROSS = 24 };
    FILE *obj = fopen("shape.obj", "w");
    assert_non_null(obj);
    for (int torus = 0; torus < count; ++torus) {
        for (int i = 0; i < AROUND; ++i) {
            for (int j = 0; j < ACROSS; ++j) {
                double u = 2 * M_PI * i / AROUND, v = 2 * M_PI * j / ACROSS, r = 1 + tube_radii[torus] * cos(v);
                int first = 1 + torus * AROUND * ACROSS, row = first + i * ACROSS;
                int next_row = first + (i + 1) % AROUND * ACROSS, k = (j + 1) % ACROSS;
                fprintf(obj, "v %.9f %.9f %.9f\n", r * cos(u), r * sin(u), tube_radii[torus] * sin(v));
                fprintf(obj, "f %d %d %d %d\n", row + j, (torus ? row + k : next_row + j), next_row + k,
                        (torus ? next_row + j : row + k));
            }
        }
    }
    fclose(obj);
}

static dat_mesh_data fill(double element_size) {
    dat_mesh_data mesh;
    assert_int_equal(dat_mesh_load("shape.obj", &mesh), 0);
    assert_int_equal(dat_mesh_make_solid(&mesh, element_size, "shape"), 0);
    return mesh;
}

static dat_tet_summary summarise(double element_size) {
    dat_mesh_data mesh = fill(element_size);
    dat_tet_summary summary = dat_summarise_tets(&mesh);
    dat_mesh_free(&mesh);
    return summary;
}

static void a_box_keeps_its_edges_in_any_units(void **state) {
    (void)state;
    for (int power = -3; power <= 3; power += 6) {
        const double unit = pow(10, power);
        write_boxes((double[]){50 * unit, 0, 0, 2 * unit, unit, unit}, 1);
        dat_tet_summary tets = summarise(0.25 * unit);
        assert_near(tets.volume / pow(unit, 3), 2, 1e-6);
        assert_near(tets.mean_edge / unit, 0.27, 0.04);
        assert_true(tets.least_quality > 0.2 && tets.mean_quality > 0.7);
    }
}

static void a_plate_thinner_than_its_elements_keeps_its_rim(void **state) {
    (void)state;
    write_boxes((double[]){0, 0, 0, 1, 1, 0.03}, 1);
    assert_near(summarise(0.2).volume, 0.03, 1e-6);
}

static void parts_cavities_and_islands_are_told_apart(void **state) {
    (void)state;
    write_boxes((double[]){0, 0, 0, 2, 2, 2, 5, 0, 0, 1, 1, 1, 0, 0, 0, 3, 3, 3, 0, 0, 0, 1, 1, 1}, 4);
    assert_near(summarise(0.5).volume, 27 - 8 + 1 + 1, 1e-5);
}

static void a_torus_is_well_filled_and_the_same_every_time(void **state) {
    (void)state;
    write_tori((double[]){0.4}, 1);
    dat_mesh_data first = fill(0), second = fill(0);
    dat_tet_summary tets = dat_summarise_tets(&first);
    assert_near(tets.volume / (2 * M_PI * M_PI * 0.16), 0.97, 0.03);
    assert_true(tets.least_quality > 0.2 && tets.mean_quality > 0.7);
    assert_true(first.vertex_count == second.vertex_count && first.tet_count == second.tet_count);
    assert_memory_equal(first.positions, second.positions, (size_t)first.vertex_count * sizeof(double[3]));
    assert_memory_equal(first.tets, second.tets, (size_t)first.tet_count * sizeof(int32_t[4]));
    dat_mesh_free(&first);
    dat_mesh_free(&second);
}

// At this size the outer wall's triangles first cut through the inner wall.
static void a_thin_wall_gets_finer_triangles(void **state) {
    (void)state;
    write_tori((double[]){0.4, 0.37}, 2);
    assert_near(summarise(0.3).volume / (2 * M_PI * M_PI * (0.16 - 0.37 * 0.37)), 1, 0.1);
}

static void bodies_share_a_filling_only_at_one_scale_and_size(void **state) {
    (void)state;
    write_boxes((double[]){0, 0, 0, 1, 1, 1}, 1);
    dat_mesh_store store = {0};
    static const double CASES[][2] = {{1, 0.5}, {2, 0.5}, {1, 0.3}, {1, 0.5}}; // Scale and element size.
    int32_t tet_counts[4];
    for (int i = 0; i < 4; ++i) {
        const double factors[] = {CASES[i][0], 1, 1};
        dat_mesh_data mesh;
        assert_int_equal(dat_mesh_store_load(&store, "shape.obj", &mesh), 0);
        remove("shape.obj"); // So it is read once.
        dat_mesh_scale(&mesh, factors);
        if (i == 3) mesh.triangle_count -= 1; // So it cannot be filled again.
        assert_int_equal(dat_mesh_store_fill(&store, "shape.obj", factors, CASES[i][1], &mesh), 0);
        assert_near(dat_summarise_tets(&mesh).volume, factors[0], 1e-6);
        tet_counts[i] = mesh.tet_count;
        dat_mesh_free(&mesh);
    }
    dat_mesh_store_free(&store);
    assert_true(tet_counts[2] > tet_counts[0] && tet_counts[3] == tet_counts[0]);
}

static void what_cannot_be_filled_is_refused(void **state) {
    (void)state;
    write_boxes((double[]){0, 0, 0, 1, 1, 1, 0.3, 0.4, 0.5, 1, 1, 1}, 2);
    dat_assert_exit(dat_test_run("dat-import shape.obj --element-size 0.5"), 2, "so the surface bounds no solid");
    write_boxes((double[]){0, 0, 0, 1, 1, 1}, 1);
    dat_assert_exit(dat_test_run("dat-import shape.obj --element-size 0.001"), 2, "would give about 6e+09 tets");
    dat_assert_exit(dat_test_run("dat-import shape.obj --element-size 10"), 2, "more than the whole mesh");
    write_scene(SCENE_OF("{'type': 'solid', 'mesh': 'shape.obj', 'element_size': 0.5, " MATERIAL ", 'pinned': [0]}"));
    dat_assert_exit(run_scene(""), 2, "bodies[0].pinned: a surface gets new vertices");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(a_box_keeps_its_edges_in_any_units),
        DAT_TEST_IN_FOLDER(a_plate_thinner_than_its_elements_keeps_its_rim),
        DAT_TEST_IN_FOLDER(parts_cavities_and_islands_are_told_apart),
        DAT_TEST_IN_FOLDER(a_torus_is_well_filled_and_the_same_every_time),
        DAT_TEST_IN_FOLDER(a_thin_wall_gets_finer_triangles),
        DAT_TEST_IN_FOLDER(bodies_share_a_filling_only_at_one_scale_and_size),
        DAT_TEST_IN_FOLDER(what_cannot_be_filled_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
