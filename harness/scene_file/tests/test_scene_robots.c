// Friction of each body, joints, and what the run file holds of each, through dat-run.
#include "tests/scenes.h"

#include <math.h>

#define GROUND "{'type': 'plane', 'name': 'ground', 'point': [0, 0, 0], 'normal': [0, 0, 1]"
#define BLOCK "{'type': 'rigid', 'mesh': 'cube.obj', 'scale': 0.05, 'density': 1000, 'translate': [0.1, 0, 0.0275]"
#define BAR "{'type': 'rigid', 'name': 'bar', 'mesh': 'cube.obj', 'scale': [0.005, 0.005, 0.3], 'material': 'steel'"
#define POST "{'type': 'static', 'name': 'post', 'mesh': 'cube.obj', 'scale': 0.05}"
#define HINGE "'type': 'hinge', 'body': 'bar', 'anchor': [0, 0, 0], 'axis': [0, 1, 0]"
#define JOINTED(joint) "{" HEAD ", 'bodies': [" BAR "}, " POST "], 'joints': [{" joint "}]}"

static const double WEIGHT = 0.125 * 9.81;

static void bad_robots_are_refused_with_the_cause(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {SCENE_OF(GROUND ", 'friction': -1}, " BLOCK "}"),
         "bodies[0].friction is -1, expected a coefficient of at least 0"},
        {JOINTED("'type': 'hinje', 'body': 0"), "expected one of hinge, fixed; did you mean 'hinge'?"},
        {JOINTED("'type': 'hinge', 'body': 0, 'axis': [0, 0, 1]"), "joints[0].anchor is missing"},
        {JOINTED("'type': 'fixed', 'body': 0, 'motor_speed': 1"), "unknown key 'joints[0].motor_speed'"},
        {JOINTED("'type': 'fixed', 'body': 'post'"), "joints[0]: a joint needs a rigid body"},
        {JOINTED(HINGE ", 'other': 'world'"), "joints[0].other is \"world\", expected a body's name"},
        {JOINTED(HINGE ", 'motor_speed': 1"), "motor_torque is 0, which is no motor"},
        {JOINTED(HINGE), "the start is refused: triangle "},
        {SCENE_OF("{'type': 'rigid', 'mesh': 'two.obj', 'density': 1}"), "of body 0 meets triangle "},
    };
    dat_test_write("cube.obj", CUBE_OBJ);
    dat_test_write("two.obj",
                   CUBE_OBJ "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nf 9 11 10\nf 9 10 12\nf 9 12 11\nf 10 11 12\n");
    assert_scenes_refused(CASES, sizeof CASES / sizeof *CASES);
}

static void a_resting_block_feels_its_weight_and_the_plane_the_opposite(void **state) {
    (void)state;
    dat_test_write("cube.obj", CUBE_OBJ);
    write_scene("{'format': 1, 'dt': 0.002, 'steps': 150, 'bodies': [" GROUND "}, " BLOCK "}]}");
    for (int solver = 0; solver < SOLVER_COUNT; ++solver) {
        dat_assert_exit(run_scene_with_solver(solver, ""), 0, "complete");
        assert_near(last_row("/steps/contact_force")[5], WEIGHT, 0.005 * WEIGHT);
        assert_near(last_row("/steps/contact_force")[2], -WEIGHT, 0.005 * WEIGHT);
        assert_near(last_row("/steps/contact_torque")[1], 0.1 * WEIGHT, 0.0005 * WEIGHT);
        assert_near(last_row("/steps/center")[3], 0.1, 1e-4);
    }
    dat_assert_exit(dat_test_run("dat-table run.h5 contact_torque:ground"), 0, "contact_torque:ground_2 [N m]\n");
    dat_assert_exit(dat_test_run("dat-table run.h5 contact_force"), 0, "contact_force_0_2 [N]\tcontact_force_1_0 [N]");
}

static void a_pair_slides_by_the_geometric_mean_of_its_frictions(void **state) {
    (void)state;
    dat_test_write("cube.obj", CUBE_OBJ);
    write_scene("{'format': 1, 'dt': 0.002, 'steps': 100, 'bodies': [" GROUND ", 'friction': 0.9}, " BLOCK
                ", 'friction': 0.1, 'velocity': [0.8, 0, 0]}]}");
    dat_assert_exit(run_scene(""), 0, "complete");
    assert_near(last_row("/steps/contact_force")[3], -0.3 * WEIGHT, 0.01 * WEIGHT);
}

// The bar's top is inside the post, which the joint allows.
static void a_hinged_bar_swings_with_its_period(void **state) {
    (void)state;
    dat_test_write("cube.obj", CUBE_OBJ);
    write_scene("{'format': 1, 'dt': 0.002, 'steps': 350, 'bodies': [" BAR ", 'rotate': [0, 5, 0], "
                "'translate': [-0.01307336, 0, -0.14942921]}, " POST "], 'joints': [{" HINGE ", 'other': 'post'}]}");
    for (int solver = 0; solver < SOLVER_COUNT; ++solver) {
        dat_assert_exit(run_scene_with_solver(solver, "--audit-legs"), 0, "complete");
        const dat_run_table *angle = dat_test_table("run.h5", "/steps/joint_angle");
        int steps_beyond_middle = 0;
        for (int64_t step = 0; step < angle->rows; ++step) steps_beyond_middle += angle->values[step] < -5 * M_PI / 180;
        assert_near(2 * 0.002 * steps_beyond_middle, 0.898, 0.009);
        const double last = angle->values[angle->rows - 1];
        assert_near(last_row("/steps/rotation")[2], sin(last / 2), 1e-5);
        dat_assert_exit(dat_test_run("dat-audit run.h5"), 0, "clean");
    }
}

static void a_motor_turns_its_body_and_a_fixed_joint_holds_one(void **state) {
    (void)state;
    dat_test_write("cube.obj", CUBE_OBJ);
    for (int solver = 0; solver < SOLVER_COUNT; ++solver) {
        write_scene(JOINTED(HINGE ", 'other': 1, 'motor_speed': 2, 'motor_torque': 10"));
        dat_assert_exit(run_scene_with_solver(solver, ""), 0, "complete");
        assert_near(last_row("/steps/joint_angle")[0], 0.02, 0.001);
    }
    write_scene(JOINTED("'type': 'fixed', 'body': 'bar', 'other': 'post'"));
    dat_assert_exit(run_scene("--resume"), 2, "its joints differ from these");
    dat_assert_exit(run_scene("--force --steps 50"), 0, "complete");
    assert_near(last_row("/steps/joint_force")[2], 7860 * 0.005 * 0.005 * 0.3 * 9.81, 0.005);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(bad_robots_are_refused_with_the_cause),
        DAT_TEST_IN_FOLDER(a_resting_block_feels_its_weight_and_the_plane_the_opposite),
        DAT_TEST_IN_FOLDER(a_pair_slides_by_the_geometric_mean_of_its_frictions),
        DAT_TEST_IN_FOLDER(a_hinged_bar_swings_with_its_period),
        DAT_TEST_IN_FOLDER(a_motor_turns_its_body_and_a_fixed_joint_holds_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
