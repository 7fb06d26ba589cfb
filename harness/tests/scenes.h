// Tiny scene files for the tests of dat-run.
#ifndef DAT_HARNESS_TEST_SCENES_H
#define DAT_HARNESS_TEST_SCENES_H

#include "tests/support.h"

// A 10 cm square in the plane z = 0.
#define SQUARE_VERTICES "v 0 0 0\nv 0.1 0 0\nv 0.1 0.1 0\nv 0 0.1 0\n"
#define SQUARE_OBJ SQUARE_VERTICES "f 1 2 3\nf 1 3 4\n"

// A cube of side 1 about the origin.
#define CUBE_OBJ                                                                                                   \
    "v -.5 -.5 -.5\nv .5 -.5 -.5\nv -.5 .5 -.5\nv .5 .5 -.5\nv -.5 -.5 .5\nv .5 -.5 .5\nv -.5 .5 .5\nv .5 .5 .5\n" \
    "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"

// Pieces of JSON. write_scene turns their ' into ".
#define HEAD "'format': 1, 'dt': 0.001, 'steps': 10"
#define MATERIAL "'density': 0.2, 'mu': 10, 'lambda': 10"
#define CLOTH "'type': 'cloth', 'mesh': 'square.obj', " MATERIAL
#define SCENE_OF(bodies) "{" HEAD ", 'bodies': [" bodies "]}"

// Writes scene.json and square.obj.
static inline void write_scene(const char *json) {
    char text[2048] = "";
    for (size_t i = 0; json[i] && i + 1 < sizeof text; ++i) text[i] = json[i] == '\'' ? '"' : json[i];
    dat_test_write("scene.json", "%s", text);
    dat_test_write("square.obj", SQUARE_OBJ);
}

static inline const dat_test_result *run_scene(const char *flags) {
    return dat_test_run("dat-run scene.json --out run.h5 --threads 1 --backend %s %s", dat_test_backend(), flags);
}

// Each case is a scene, and the message that refuses it.
static inline void assert_scenes_refused(const char *const (*cases)[2], size_t count) {
    for (size_t i = 0; i < count; ++i) {
        write_scene(cases[i][0]);
        dat_assert_exit(run_scene(""), 2, cases[i][1]);
        assert_false(dat_test_exists("run.h5"));
    }
}

enum { SOLVER_COUNT = 2 };

static inline const dat_test_result *run_scene_with_solver(int solver, const char *flags) {
    return dat_test_run("dat-run scene.json --out run.h5 --force --threads 1 --backend %s --set solver=%s %s",
                        dat_test_backend(), solver ? "converged" : "vbd", flags);
}

// The last row of a dataset of run.h5. It lasts as dat_test_table's result does.
static inline const double *last_row(const char *dataset) {
    const dat_run_table *table = dat_test_table("run.h5", dataset);
    assert_true(table->rows > 0);
    return table->values + (table->rows - 1) * table->width;
}

// One vertex of the last frame of run.h5.
static inline void read_last_position(int32_t vertex, float position[3]) {
    float positions[64][3];
    dat_run_reader *reader = dat_run_reader_open("run.h5");
    assert_non_null(reader);
    const dat_run_geometry *geometry = dat_run_reader_geometry(reader);
    assert_non_null(geometry);
    assert_in_range(geometry->mesh.vertex_count, vertex + 1, 64);
    assert_true(dat_run_reader_frame(reader, geometry->frame_count - 1, (float *)positions));
    dat_run_reader_close(reader);
    for (int axis = 0; axis < 3; ++axis) position[axis] = positions[vertex][axis];
}

#endif
