// An experiment with every type of body: what it is given, what it logs, and how it resumes.
#include "base/failure.h"
#include "base/random.h"
#include "run/experiment.h"
#include "run/tests/same_run.h"
#include "tests/support.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SHEET, LUMP, DIE, PADDLE, GROUND, BODY_COUNT };
enum { STEPS_TAKEN, FRICTION_WORK, TOUCHES, LUMP_MASS, METRIC_COUNT };

static const dat_metric METRICS[] = {[STEPS_TAKEN] = {"steps_taken", "1", true},
                                     [FRICTION_WORK] = {"friction_work", "J", true},
                                     [TOUCHES] = {"touches", "1", true},
                                     [LUMP_MASS] = {"lump_mass", "kg", false}};
static const dat_finding FINDINGS[] = {{"mean_time", "s", 0, INFINITY}};

// The child raises this signal in this step, if it is not 0.
static int signal_to_raise;
static int64_t step_to_raise_in;

static void configure(dat_setup *setup) {
    setup->world.dt = 0.001;
    setup->world.iterations = 4;
    setup->world.friction = 0.3f;
    setup->world.contact_stiffness = 500;
    setup->duration = 0.2;
    setup->save_interval = 0.003;
}

// A tet of side 4 cm, or the triangles about it.
static dat_status add_tet(dat_scene *scene, dat_body_def def, float x, float y, float z) {
    const float side = 0.04f;
    def.positions = (const float[]){x, y, z, x + side, y, z, x, y + side, z, x, y, z + side};
    def.triangles = (const int32_t[]){1, 2, 3, 0, 3, 2, 0, 1, 3, 0, 2, 1};
    def.tets = (const int32_t[]){0, 1, 2, 3};
    def.vertex_count = def.triangle_count = 4;
    def.tet_count = def.type == DAT_BODY_SOLID;
    return dat_scene_add_body(scene, &def);
}

// A plastic lump and a spinning rigid die land on a sheet on the ground, and a paddle pushes the die.
static dat_status build(const dat_setup *setup, dat_scene *scene) {
    if (setup->mesh && strcmp(setup->mesh, "bad.obj") == 0)
        return dat_build_status(setup, DAT_FAIL(DAT_EXIT_RESOURCE, "%s is too large", setup->mesh));
    if (!setup->mesh) dat_build_remark(setup, "using a stand-in at size %d", (int)setup->size);
    dat_body_def def[BODY_COUNT];
    for (int body = 0; body < BODY_COUNT; ++body) dat_body_def_init(&def[body], sizeof *def);
    def[SHEET].positions =
        (const float[]){-0.1f, -0.1f, 0.003f, 0.2f, -0.1f, 0.003f, 0.2f, 0.2f, 0.003f, -0.1f, 0.2f, 0.003f};
    def[SHEET].triangles = (const int32_t[]){0, 1, 2, 0, 2, 3};
    def[SHEET].vertex_count = 4, def[SHEET].triangle_count = 2;
    def[LUMP].type = DAT_BODY_SOLID, def[DIE].type = DAT_BODY_RIGID, def[PADDLE].type = DAT_BODY_SCRIPTED,
    def[GROUND].type = DAT_BODY_PLANE;
    def[LUMP].density = def[DIE].density = 1000;
    def[LUMP].mu = def[LUMP].lambda = 2e4f, def[LUMP].yield_stress = 300, def[LUMP].hardening = 1e4f;
    def[LUMP].velocity[0] = 0.1f, def[LUMP].velocity[2] = -0.5f;
    def[DIE].angular_velocity[2] = 3;
    def[PADDLE].velocity[0] = -0.1f;
    dat_status status = dat_scene_add_body(scene, &def[SHEET]);
    if (status == DAT_OK) status = add_tet(scene, def[LUMP], 0, 0, 0.01f);
    if (status == DAT_OK) status = add_tet(scene, def[DIE], 0.06f, 0, 0.01f);
    if (status == DAT_OK) status = add_tet(scene, def[PADDLE], 0.105f, -0.005f, 0.007f);
    return status == DAT_OK ? dat_scene_add_body(scene, &def[GROUND]) : status;
}

static void measure(const dat_setup *setup, const dat_state *state, double *metrics) {
    (void)setup;
    metrics[STEPS_TAKEN] = 1;
    metrics[FRICTION_WORK] = state->bodies[LUMP].friction_work;
    metrics[TOUCHES] = state->bodies[DIE].contacts[DAT_BODY_SCRIPTED] > 0;
    metrics[LUMP_MASS] = state->bodies[LUMP].mass;
    if (state->stats->step == step_to_raise_in - 2) usleep(60000); // A frame that took so long must not wait.
    if (state->stats->step == step_to_raise_in) raise(signal_to_raise);
}

static void conclude(const dat_setup *setup, const dat_history *history, double *findings) {
    (void)setup;
    findings[0] = 0;
    for (int64_t step = 0; step < history->steps; ++step) findings[0] += history->time[step] / (double)history->steps;
}

static int mixed_main(int argc, char **argv) {
    static const char *const NAMES[BODY_COUNT] = {"sheet", "lump", "die", "paddle", "ground"};
    const dat_experiment mixed = {.name = "mixed",
                                  .summary = "Every type of body.",
                                  .metrics = METRICS,
                                  .metric_count = METRIC_COUNT,
                                  .findings = FINDINGS,
                                  .finding_count = 1,
                                  .configure = configure,
                                  .build = build,
                                  .measure_state = measure,
                                  .conclude = conclude,
                                  .mesh_help = "a lump of your own",
                                  .body_names = NAMES};
    return dat_experiment_main(&mixed, argc, argv);
}

static pid_t start(const char *flags) {
    char command[256];
    snprintf(command, sizeof command, "dat-mixed --out run.h5 --threads 1 --backend %s %s", dat_test_backend(), flags);
    return dat_test_start(mixed_main, command);
}

static const dat_test_result *run(const char *flags) {
    start(flags);
    return dat_test_wait();
}

static const dat_test_result *run_until(int64_t step, int signal, const char *flags) {
    step_to_raise_in = step, signal_to_raise = signal;
    start(flags);
    step_to_raise_in = 0;
    return dat_test_wait();
}

static void the_file_holds_every_body_and_the_sums(void **state) {
    (void)state;
    const dat_test_result *result = run("--audit-legs");
    dat_assert_exit(result, 0, "note: using a stand-in at size 1");
    dat_assert_exit(result, 0, "1 tets");
    dat_assert_exit(result, 0, "clean: 68 frames and ");
    assert_string_equal(dat_test_attribute("run.h5", "remarks"), "using a stand-in at size 1");
    assert_int_equal(dat_test_last("run.h5", "/steps/steps_taken"), 200);
    assert_near(dat_test_last("run.h5", "/steps/lump_mass"), 1000 * pow(0.04, 3) / 6, 1e-6);
    assert_true(dat_test_last("run.h5", "/steps/friction_work") > 0 && dat_test_last("run.h5", "/steps/touches") > 0);
    assert_true(dat_test_last("run.h5", "/steps/least_j") > 0.5 &&
                dat_test_differ(dat_test_last("run.h5", "/steps/least_j"), 1));
    const dat_run_table *strains = dat_test_table("run.h5", "/frames/plastic_strain");
    assert_true(strains->rows == 68 && strains->values[0] == 0 && strains->values[67] > 0);
    dat_assert_exit(dat_test_run("dat-audit run.h5"), 0, "tets 1, bad frames 0");
    dat_assert_exit(run("--start run.h5 --start-time 0 --out other.h5"), 2, "cannot serve a plastic body");
}

static void build_sees_the_mesh_and_can_fail_its_own_way(void **state) {
    (void)state;
    const dat_test_result *result = run("--mesh bad.obj");
    dat_assert_exit(result, 3, "bad.obj is too large");
    assert_null(strstr(result->err, "cannot build"));
    assert_null(strstr(run("--mesh good.obj --steps 0")->err, "stand-in"));
    dat_assert_exit(run("--help"), 0, "--mesh FILE       a lump of your own");
}

static void half_a_run_and_a_new_process_give_the_same_bits(void **state) {
    (void)state;
    dat_assert_exit(run("--out whole.h5"), 0, "clean: 68 frames");
    dat_assert_exit(run_until(100, SIGINT, ""), 130, "--resume goes on after step 100");
    assert_int_equal(dat_test_last("run.h5", "/frames/step"), 100);
    const dat_test_result *result = run("--resume --threads 2 --set list_capacity=8");
    dat_assert_exit(result, 0, "resuming after step 100");
    dat_assert_exit(result, 0, "200 of 200");
    dat_assert_exit(result, 0, "clean: 68 frames");
    assert_same_run("whole.h5", "run.h5");
    assert_false(dat_test_exists("run.h5.checkpoint"));
}

static void swept_keeps_every_body_clean_and_resumes(void **state) {
    (void)state;
    dat_assert_exit(run(DAT_TEST_SWEPT_IN_ONE_ROUND " --audit-legs"), 0, "clean: 68 frames and ");
    dat_assert_exit(run(DAT_TEST_SWEPT " --audit-legs --out whole.h5"), 0, "clean: 68 frames and ");
    assert_true(dat_test_last("whole.h5", "/steps/touches") > 0);
    assert_int_equal(dat_test_table("whole.h5", "/steps/lock_rounds")->rows, 200);
    dat_assert_exit(run_until(100, SIGINT, DAT_TEST_SWEPT " --audit-legs"), 130, "--resume goes on after step 100");
    dat_assert_exit(run(DAT_TEST_SWEPT " --audit-legs --resume"), 0, "clean: 68 frames and ");
    assert_same_run("whole.h5", "run.h5");
}

static void a_torn_file_resumes_time_after_time(void **state) {
    (void)state;
    dat_assert_exit(run("--out whole.h5"), 0, "complete");
    assert_int_equal(run_until(5, SIGKILL, "--checkpoint-every 20")->status, -SIGKILL); // Before any checkpoint.
    assert_int_equal(run_until(50, SIGKILL, "--checkpoint-every 20 --resume")->status, -SIGKILL);
    assert_int_equal(dat_test_last("run.h5", "/frames/step"), 48);
    dat_assert_exit(run_until(130, SIGKILL, "--checkpoint-every 20 --resume"), -SIGKILL, "resuming after step 40");
    FILE *file = fopen("run.h5", "r+b");
    assert_non_null(file);
    assert_true(fwrite((char[4096]){0}, 4096, 1, file) == 1 && fclose(file) == 0);
    dat_assert_exit(run("--resume"), 0, "resuming after step 120");
    assert_same_run("whole.h5", "run.h5");
}

static void a_failed_audit_is_not_forgotten(void **state) {
    (void)state;
#define THROUGH "--method none --set contact_stiffness=0 --audit-legs"
    dat_assert_exit(run_until(100, SIGTERM, THROUGH), 143, "audit failed in a leg of step");
    dat_assert_exit(run(THROUGH " --resume"), 1, "FAILED first in a leg of step");
}

// DAT_TEST_KILLS sets how many. The scene is so small that most of them fall in a write.
static void kills_at_random_moments_resume_to_the_same_bits(void **state) {
    (void)state;
    skip_if_sanitized();
#define BUSY "--steps 400 --save-every 1 --checkpoint-every 10"
    const char *wanted = getenv("DAT_TEST_KILLS");
    long kills = wanted ? strtol(wanted, NULL, 10) : 3, readable = 0;
    dat_assert_exit(run(BUSY " --out whole.h5"), 0, "complete");
    dat_random random = {1};
    for (long killed = 0; killed < kills;) {
        unlink("run.h5");
        pid_t child = start(BUSY);
        dat_test_await_file("run.h5.checkpoint");
        usleep((useconds_t)dat_random_below(&random, 200000));
        kill(child, SIGKILL);
        int status = dat_test_wait()->status;
        assert_true(status == -SIGKILL || status == 0);
        killed += status != 0;
        readable += status != 0 && dat_test_run("dat-audit run.h5")->status == 0;
        dat_assert_exit(run(BUSY " --resume"), 0, "complete");
        assert_same_run("whole.h5", "run.h5");
    }
    print_message("%ld of %ld killed runs could be read before they were resumed\n", readable, kills);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(the_file_holds_every_body_and_the_sums),
        DAT_TEST_IN_FOLDER(build_sees_the_mesh_and_can_fail_its_own_way),
        DAT_TEST_IN_FOLDER(half_a_run_and_a_new_process_give_the_same_bits),
        DAT_TEST_IN_FOLDER(swept_keeps_every_body_clean_and_resumes),
        DAT_TEST_IN_FOLDER(a_torn_file_resumes_time_after_time),
        DAT_TEST_IN_FOLDER(a_failed_audit_is_not_forgotten),
        DAT_TEST_IN_FOLDER(kills_at_random_moments_resume_to_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
