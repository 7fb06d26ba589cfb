// The common flags, and what a run may do to the file at --out.
#include "tests/scenes.h"

#include "values/world_parameters.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static void bad_flags_exit_2_with_the_cause_and_no_file(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"--bogus", "--bogus"},
        {"--resume --force", "give one"},
        {"--checkpoint-every -1", "--checkpoint-every is '-1'"},
        {"--mesh a.obj", "--mesh is for experiments"},
        {"--set memory_limit=-1", "memory_limit"},
        {"--steps", "--steps"},
        {"--steps 5x", "--steps is '5x'"},
        {"--steps -1", "--steps is '-1'"},
        {"--steps 1000000001", "from 0 to 1000000000"},
        {"--save-every 0", "--save-every is '0'"},
        {"--seed 99999999999999999999", "--seed is"},
        {"--method flat", "method is 'flat', expected one of planar, isotropic"},
        {"--backend gpu", "backend is 'gpu', expected one of auto, cpu, cuda, checked"},
        {"--threads -1", "threads"},
        {"--size quick", "--size is for experiments"},
        {"--start run.h5 --start-time 0", "--start is for experiments"},
        {"other.json", "unexpected argument 'other.json'"},
        {"--set dt", "expected KEY=VALUE"},
        {"--set frction=1", "unknown parameter 'frction'"},
        {"--set dt=", "dt is ''"},
        {"--set dt=nan", "dt is 'nan'"},
        {"--set dt=0x10", "dt is '0x10'"},
        {"--set dt=0,001", "dt is '0,001'"},
        {"--set dt=1e999", "dt is '1e999'"},
        {"--set friction=1e39", "fits a float"},
        {"--set iterations=2.5", "expected a whole number"},
        {"--set iterations=4294967297", "expected a whole number"},
        {"--set iterations=0", "iterations is 0"},
        {"--set gravity=0,-9.81", "expected three numbers"},
        {"--out=", "--out is empty"},
        {"--out nowhere/run.h5", "cannot write nowhere/run.h5: No such file"},
        {"--out .", "Is a directory"},
    };
    write_scene(SCENE_OF("{" CLOTH "}"));
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; ++i) {
        dat_assert_exit(run_scene(CASES[i][0]), 2, CASES[i][1]);
        assert_false(dat_test_exists("run.h5"));
    }
    dat_assert_exit(dat_test_run("dat-run"), 2, "expected a scene file");
}

static void help_lists_every_parameter(void **state) {
    (void)state;
    const dat_test_result *help = dat_test_run("dat-run --help");
    for (int i = 0; i < dat_world_parameter_count; ++i) dat_assert_exit(help, 0, dat_world_parameters[i].name);
    dat_assert_exit(dat_test_run("dat-run --version"), 0, dat_version());
}

static void flags_overrule_the_scene_and_are_recorded(void **state) {
    (void)state;
    write_scene("{" HEAD
                ", 'iterations': 3, 'contact': {'radius': 0.002, 'friction': 0.1, 'law': 'ipc'}, 'bodies': [{" CLOTH
                "}]}");
    dat_assert_exit(run_scene("--steps 4 --seed 7 --method isotropic --set friction=0.9 --set friction=0.3 "
                              "--set gravity=1,0,-2 --set contact_radius=0.004"),
                    0, "4 of 4");
    json_t *parameters = json_loads(dat_test_attribute("run.h5", "parameters"), 0, NULL);
    int steps, seed, iterations;
    double friction, query_radius, gravity[3];
    const char *method, *mesh;
    assert_int_equal(json_unpack(parameters, "{sisisisfsfs[fff]sss[{ss}]}", "steps", &steps, "seed", &seed,
                                 "iterations", &iterations, "friction", &friction, "query_radius", &query_radius,
                                 "gravity", &gravity[0], &gravity[1], &gravity[2], "method", &method, "bodies", "mesh",
                                 &mesh),
                     0);
    assert_true(steps == 4 && seed == 7 && iterations == 3 && friction == 0.3 && gravity[0] == 1 && gravity[2] == -2);
    assert_near(query_radius, 0.006, 1e-9);
    assert_string_equal(method, "isotropic");
    assert_string_equal(json_string_value(json_object_get(parameters, "contact")), "ipc");
    assert_string_equal(mesh, "square.obj");
    json_decref(parameters);
}

static void the_default_file_is_named_for_scene_and_method(void **state) {
    (void)state;
    write_scene(SCENE_OF("{" CLOTH "}"));
    const dat_test_result *result = dat_test_run("dat-run ./scene.json --method isotropic --threads 1");
    assert_string_equal(dat_test_attribute("scene-isotropic.h5", "method"), "isotropic");
    const char *backend = dat_test_attribute("scene-isotropic.h5", "backend");
    assert_string_not_equal(backend, "auto");
    dat_assert_exit(result, 0, backend);
}

static void quiet_drops_progress_and_summary(void **state) {
    (void)state;
    write_scene(SCENE_OF("{" CLOTH "}"));
    const dat_test_result *result = run_scene("--steps 40");
    assert_non_null(strstr(result->err, " 50%  step 20 of 40, "));
    assert_null(strchr(result->err, '\r'));
    dat_assert_exit(result, 0, "median");
    result = run_scene("--quiet --force");
    assert_int_equal(result->status, 0);
    assert_string_equal(result->out, "");
    assert_string_equal(result->err, "");
}

static void only_good_input_replaces_only_a_run_file(void **state) {
    (void)state;
    write_scene(SCENE_OF("{" CLOTH "}"));
    dat_assert_exit(run_scene("--out square.obj"), 2, "square.obj exists and is not a run file");
    struct stat mesh;
    assert_int_equal(stat("square.obj", &mesh), 0);
    assert_int_equal(mesh.st_size, strlen(SQUARE_OBJ));

    dat_test_write("run.h5", "%s", "");
    dat_assert_exit(run_scene("--steps 3"), 0, "complete");
    dat_assert_exit(run_scene("--steps 5 --set gamma=2"), 2, "gamma");
    assert_int_equal(dat_test_last("run.h5", "/frames/step"), 3);
    dat_assert_exit(run_scene("--steps 5"), 0, "complete");
    assert_int_equal(dat_test_last("run.h5", "/frames/step"), 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(bad_flags_exit_2_with_the_cause_and_no_file),
        DAT_TEST_IN_FOLDER(help_lists_every_parameter),
        DAT_TEST_IN_FOLDER(flags_overrule_the_scene_and_are_recorded),
        DAT_TEST_IN_FOLDER(the_default_file_is_named_for_scene_and_method),
        DAT_TEST_IN_FOLDER(quiet_drops_progress_and_summary),
        DAT_TEST_IN_FOLDER(only_good_input_replaces_only_a_run_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
