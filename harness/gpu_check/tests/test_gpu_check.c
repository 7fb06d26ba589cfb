// dat-gpu-check passes on the checking back end, and each of its stages can fail.
#include "tests/support.h"

#include "gpu_check/check_scene.h"
#include "gpu_check/stages.h"

#include <stdlib.h>
#include <string.h>

static void checked_has_the_bits_of_cpu(void **state) {
    (void)state;
    const dat_test_result *result =
        dat_test_run("dat-gpu-check --backend checked --solver vbd --method dap --threads 1 --steps 2");
    dat_assert_exit(result, 0, "Every stage has the same bits");
    dat_assert_exit(result, 0, "\ndap ");
    dat_assert_exit(result, 0, " snapshot ");
    assert_null(strstr(result->out, "planar"));
    assert_null(strstr(result->out, "converged"));
}

// On cpu, since checked is slow, and the library's tests compare it for each method.
static void every_solver_method_and_contact_law_is_covered(void **state) {
    (void)state;
    const dat_test_result *result = dat_test_run("dat-gpu-check --backend cpu --threads 1 --steps 1");
    dat_assert_exit(result, 0, "Every stage has the same bits");
    for (dat_method method = 0; dat_method_name(method); ++method) dat_assert_exit(result, 0, dat_method_name(method));
    dat_assert_exit(result, 0, " ipc ");
    dat_assert_exit(result, 0, "converged  its own  many steps");
    dat_assert_exit(result, 0, "on the mixed scene");
}

static void no_gpu_exits_3_and_bad_flags_exit_2(void **state) {
    (void)state;
    assert_int_equal(setenv("CUDA_VISIBLE_DEVICES", "", 1), 0);
    dat_assert_exit(dat_test_run("dat-gpu-check"), 3, "dat-gpu-check: ");
    dat_assert_exit(dat_test_run("dat-gpu-check --backend gpu"), 2, "--backend is 'gpu'");
    dat_assert_exit(dat_test_run("dat-gpu-check --method flat"), 2, "--method is 'flat'");
    dat_assert_exit(dat_test_run("dat-gpu-check --solver newton"), 2, "--solver is 'newton'");
    dat_assert_exit(dat_test_run("dat-gpu-check --solver converged --method none"), 2, "takes --solver vbd");
    dat_assert_exit(dat_test_run("dat-gpu-check --steps 0"), 2, "--steps is '0'");
}

static dat_scene *build_scene(dat_check_scene kind) {
    dat_scene *scene;
    assert_int_equal(dat_scene_create(&scene), DAT_OK);
    assert_int_equal(dat_check_scene_build(kind, 1, scene), DAT_OK);
    return scene;
}

static void every_kind_of_body_acts_in_the_first_step(void **state) {
    (void)state;
    dat_scene *scene = build_scene(DAT_CHECK_MIXED);
    dat_world_def def = dat_check_scene_world();
    def.backend = DAT_BACKEND_CPU;
    def.threads = 1;
    dat_world *world;
    dat_body_stats bodies[16];
    assert_true(dat_scene_body_count(scene) <= 16);
    assert_int_equal(dat_world_create(&def, scene, &world), DAT_OK);
    assert_int_equal(dat_world_step(world), DAT_OK);
    assert_int_equal(dat_world_measure_bodies(world, bodies, sizeof *bodies), DAT_OK);
    int64_t contacts[DAT_BODY_TYPE_BINS] = {0};
    int yielding = 0, loaded = 0, stiff = 0;
    for (int32_t body = 0; body < dat_scene_body_count(scene); ++body) {
        for (int type = 0; type < DAT_BODY_TYPE_BINS; ++type) contacts[type] += bodies[body].contacts[type];
        yielding += bodies[body].plastic_work > 0;
        loaded += dat_test_differ(bodies[body].load_work, 0);
        stiff += dat_scene_body(scene, body)->stiff && bodies[body].contact_energy > 0;
    }
    for (dat_body_type type = 0; dat_body_type_name(type); ++type)
        if (contacts[type] == 0) fail_msg("nothing touches a %s body", dat_body_type_name(type));
    assert_int_equal(yielding, 2);
    assert_int_equal(loaded, 2);
    assert_int_equal(stiff, 2);
    dat_world_destroy(world);
    dat_scene_destroy(scene);
}

// A slightly different parameter stands in for a faulty kernel.
static void plant_faults(dat_check_scene kind) {
    dat_scene *scene = build_scene(kind);
    dat_stage_input input = {scene, 1, 2};
    dat_world_def reference = dat_check_scene_world();
    reference.backend = DAT_BACKEND_CPU;
    reference.threads = 1;
    dat_world_def wrong_friction = reference, wrong_radius = reference;
    wrong_friction.friction *= 1.001f;
    wrong_radius.query_radius *= 1.01f;

    for (dat_stage stage = 0; stage < DAT_STAGE_COUNT; ++stage) {
        bool has_forces = stage != DAT_STAGE_DETECTION && stage != DAT_STAGE_TRUNCATION;
        dat_difference difference;
        assert_int_equal(dat_stage_compare(stage, &input, &reference, &wrong_friction, &difference), DAT_OK);
        assert_true(difference.values > 0);
        assert_int_equal(difference.differing > 0, has_forces);
        assert_int_equal(difference.largest > 0, has_forces);
        if (has_forces) continue;
        assert_int_equal(dat_stage_compare(stage, &input, &reference, &wrong_radius, &difference), DAT_OK);
        assert_true(difference.differing > 0);
    }
    dat_scene_destroy(scene);
}

static void a_fault_shows_in_the_stages_that_it_touches(void **state) {
    (void)state;
    for (dat_check_scene kind = 0; kind < DAT_CHECK_SCENE_COUNT; ++kind) plant_faults(kind);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(checked_has_the_bits_of_cpu),
        DAT_TEST_IN_FOLDER(every_solver_method_and_contact_law_is_covered),
        DAT_TEST_IN_FOLDER(no_gpu_exits_3_and_bad_flags_exit_2),
        cmocka_unit_test(every_kind_of_body_acts_in_the_first_step),
        cmocka_unit_test(a_fault_shows_in_the_stages_that_it_touches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
