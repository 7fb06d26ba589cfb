// The CUDA back end and the kernels' GPU form, compiled unchanged against a stand-in for CUDA, against the CPU back
// end.
#include "cuda_stand_in/stand_in.h"
#include "device/open.h"
#include "insides.h"
#include "rig_features.h"
#include "rig_rods.h"
#include "world/execute.h"

#include <stdlib.h>

#define PLENTY ((int64_t)1 << 40)

static int set_up(void **state) {
    (void)state;
    stand_in = (stand_in_machine){.driver_version = 13000, .processors = 1, .free_bytes = PLENTY};
    return unsetenv("DAT_CUDA_WITHOUT");
}

static int check_all_freed(void **state) {
    (void)state;
    return stand_in.allocations != 0;
}

// Steps, and then legs down to the rounding band, where the rare paths are. The lists start too short.
static void assert_cuda_matches_cpu(rig *r, int steps, int legs) {
    void *snapshots[2];
    dat_world_stats stats[2];
    dat_body_stats third_body[2];
    r->def.iterations = 2, r->def.predict_legs = 2, r->def.candidate_margin = 0, r->def.list_capacity = 8;
    for (int cuda = 0; cuda < 2; cuda++) {
        r->def.backend = cuda ? DAT_BACKEND_CUDA : DAT_BACKEND_CPU;
        rig_start(r);
        rig_step(r, steps);
        assert_true(rig_stats(r).pairs > 0 && rig_stats(r).max_speed > 0);
        for (int32_t v = 0; v < r->vertex_count; v++)
            rig_put(r->scratch, v, dvec_make(1e-5, 0, -1e-3 * (1 + r->x[3 * v + 2] * 300)));
        for (int leg = 0; leg < legs; leg++) rig_move(r, r->scratch);
        stats[cuda] = rig_stats(r), third_body[cuda] = rig_body_stats(r, 2);
        assert_ok(dat_world_snapshot(r->world, snapshots[cuda] = malloc(dat_world_snapshot_size(r->world))));
    }
    assert_memory_equal(snapshots[0], snapshots[1], dat_world_snapshot_size(r->world));
    assert_memory_equal(&stats[0].residual, &stats[1].residual, sizeof *stats - offsetof(dat_world_stats, residual));
    assert_memory_equal(&third_body[0], &third_body[1], offsetof(dat_body_stats, nearest_body) + sizeof(int32_t));
    free(snapshots[0]), free(snapshots[1]);
    rig_free(r);
}

static void every_method_gives_the_bits_of_the_cpu(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) {
        rig cloth = rig_make(), bodies = rig_make();
        cloth.def.method = bodies.def.method = method;
        cloth.def.contact = method % 2 ? DAT_CONTACT_IPC : DAT_CONTACT_OGC;
        rig_add_medley(&cloth, 4);
        rig_add_sheet(&cloth, 2, 2, 0.5, rig_at(0, 0, 0.0015));
        stand_in.runs_backward = true;
        assert_cuda_matches_cpu(&cloth, 2, 14);
        rig_add_body_medley(&bodies);
        stand_in.runs_backward = method % 2;
        assert_cuda_matches_cpu(&bodies, 2, 4);
    }
    assert_true(stand_in.exchanges > 10000 && stand_in.graph_launches > 100);
}

static void animation_garments_and_joints_give_the_bits_of_the_cpu(void **state) {
    (void)state;
    for (dat_solver solver = DAT_SOLVER_CONVERGED; solver <= DAT_SOLVER_VBD; solver++) {
        rig r = rig_make();
        void *snapshots[2];
        dat_body_stats wall[2];
        dat_joint_stats hinge[2];
        r.def.solver = solver, r.def.iterations = 2, r.def.list_capacity = 8;
        rig_add_feature_medley(&r);
        for (int cuda = 0; cuda < 2; cuda++) {
            r.def.backend = cuda ? DAT_BACKEND_CUDA : DAT_BACKEND_CPU;
            rig_start(&r);
            for (int step = 0; step < 2; step++)
                rig_steer_feature_medley(&r, step), rig_step(&r, 1), wall[cuda] = rig_body_stats(&r, 2);
            hinge[cuda] = rig_joint_stats(&r, 0);
            assert_ok(dat_world_snapshot(r.world, snapshots[cuda] = malloc(dat_world_snapshot_size(r.world))));
        }
        assert_memory_equal(snapshots[0], snapshots[1], dat_world_snapshot_size(r.world));
        assert_memory_equal(wall[0].torque, wall[1].torque, sizeof wall->torque);
        assert_memory_equal(&hinge[0], &hinge[1], sizeof *hinge);
        assert_true(wall[1].force[1] > 0 && rig_stats(&r).pin_lag > 0);
        free(snapshots[0]), free(snapshots[1]);
        rig_free(&r);
    }
}

static void the_converged_solver_gives_the_bits_of_the_cpu(void **state) {
    (void)state;
    for (dat_integrator integrator = 0; dat_integrator_name(integrator); integrator++) {
        rig r = rig_make();
        r.def.integrator = integrator, r.def.method = integrator ? DAT_METHOD_PLANAR : DAT_METHOD_SWEPT;
        rig_add_everything(&r);
        stand_in.runs_backward = integrator;
        assert_cuda_matches_cpu(&r, 2, 0);
    }
}

static void relaxation_gives_the_bits_of_the_cpu(void **state) {
    (void)state;
    rig r = rig_make_pile(6, 0.00248);
    float *first = NULL;
    r.def.dt = 0.005, r.def.tolerance = 0.1;
    for (int cuda = 0; cuda < 2; cuda++) {
        r.def.backend = cuda ? DAT_BACKEND_CUDA : DAT_BACKEND_CPU;
        rig_start(&r);
        converged_state *solver = r.world->solver_state;
        solver->problem.linear.limits.least_relaxed = 0;
        rig_step(&r, 1);
        assert_true(solver->newton.was_relaxed);
        if (!cuda) first = rig_copy(&r, r.x);
    }
    assert_memory_equal(first, r.x, (size_t)r.vertex_count * sizeof(float[3]));
    free(first);
    rig_free(&r);
}

static void rods_move_as_on_the_cpu(void **state) {
    (void)state;
    for (dat_solver solver = DAT_SOLVER_CONVERGED; solver <= DAT_SOLVER_VBD; solver++) {
        rig r = rig_make();
        r.def.solver = solver, r.def.dt = 0.005;
        rig_add_rod_medley(&r);
        assert_cuda_matches_cpu(&r, 2, 0);
    }
}

static void every_method_truncates_a_callers_leg_as_the_cpu_does(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) {
        float *ends[2];
        for (int cuda = 0; cuda < 2; cuda++) {
            rig r = rig_make();
            r.def.backend = cuda ? DAT_BACKEND_CUDA : DAT_BACKEND_CPU;
            rig_add_soup(&r, 3, rig_at(0, 0, 0));
            rig_lay_out(&r);
            for (int32_t v = 0; v < r.vertex_count; v++)
                rig_put(r.scratch, v, dvec_scale(rig_direction(&r.random), 0.5));
            dat_truncator_def def = rig_truncator_def(&r, method, 1);
            dat_leg leg;
            dat_leg_init(&leg, sizeof leg);
            leg.displacements = r.scratch;
            rig_truncate(&r, &def, leg);
            assert_memory_not_equal(r.x, dat_scene_positions(r.scene), (size_t)r.vertex_count * sizeof(float[3]));
            ends[cuda] = rig_copy(&r, r.x);
            if (cuda) assert_memory_equal(ends[0], ends[1], (size_t)r.vertex_count * sizeof(float[3]));
            rig_free(&r);
        }
        free(ends[0]), free(ends[1]);
    }
    assert_true(stand_in.graph_launches > 0);
}

static rig two_sheets(dat_backend backend) {
    rig r = rig_make();
    r.def.backend = backend, r.def.iterations = 2;
    r.body.velocity[2] = -0.9f;
    rig_add_sheet(&r, 6, 6, 0.01, rig_at(0.002, 0.001, 0.009));
    r.body.velocity[2] = 0.9f;
    rig_add_sheet(&r, 6, 6, 0.01, rig_at(0, 0, 0));
    return r;
}

static void a_radius_that_adapts_and_a_global_projection_give_the_bits_of_the_cpu(void **state) {
    (void)state;
    for (int global = 0; global < 2; global++) {
        rig r = rig_make();
        r.def.method = global ? DAT_METHOD_GLOBAL_DAP : DAT_METHOD_PLANAR, r.def.adapt_query_radius = 1;
        r.body.velocity[2] = -3;
        rig_add_sheet(&r, 3, 3, 0.02, rig_turned(rig_at(0.002, 0.001, 0.008), dvec_make(0, 1, 0), 0.1));
        r.body.velocity[2] = 0;
        rig_add_sheet(&r, 3, 3, 0.02, rig_at(0, 0, 0));
        rig_add_plane(&r, dvec_make(0, 0, -0.003), dvec_make(0, 0, 1));
        assert_cuda_matches_cpu(&r, 4, 2);
    }
}

static void a_step_is_one_graph_that_is_captured_once(void **state) {
    (void)state;
    rig r = two_sheets(DAT_BACKEND_CUDA);
    r.def.list_capacity = 20000;
    rig_start(&r);
    rig_step(&r, 1);
    stand_in_machine before = stand_in;
    rig_step(&r, 3);
    assert_int_equal(stand_in.captures, before.captures);
    assert_int_equal(stand_in.graph_launches, before.graph_launches + 3);
    rig_free(&r);
}

// In one step, after a first that captures the graph.
static stand_in_machine count_a_step(rig *r) {
    r->def.backend = DAT_BACKEND_CUDA, r->def.list_capacity = 20000;
    rig_start(r);
    rig_step(r, 1);
    stand_in.launches = stand_in.library_calls = stand_in.barriers = stand_in.waits = stand_in.graph_launches = 0;
    assert_ok(dat_world_step(r->world));
    return stand_in;
}

static void closed_gates_launch_nothing(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.method = DAT_METHOD_SWEPT, r.def.iterations = 2, r.def.gravity[2] = 0;
    rig_add_sheet(&r, 3, 3, 0.01, rig_at(0, 0, 0));
    stand_in_machine usual = count_a_step(&r);
    r.def.lock_rounds = 200, r.def.predict_legs = 2;
    stand_in_machine more = count_a_step(&r);
    assert_int_equal(more.graph_launches, 1);
    assert_int_equal(more.library_calls, usual.library_calls);
    assert_in_range(more.launches - usual.launches, 1, 8); // They find that the second leg is not needed.
    stand_in.lacks_conditions = true;
    stand_in_machine unguarded = count_a_step(&r);
    assert_true(unguarded.launches > more.launches + 40 && unguarded.library_calls >= more.library_calls + 12);
    rig_free(&r);
}

// As the bullet's are: a stiff, plastic solid, with 20 iterations and one detection among them.
static void a_small_scenes_iterations_share_their_launches(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.iterations = r.def.detect_every = 20;
    rig_add_plane(&r, dvec_make(0, 0, -0.0505), dvec_make(0, 0, 1));
    rig_use_solid(&r, 1000, 1e6f, 1e6f);
    r.body.stiff = 1, r.body.yield_stress = 1e3f;
    rig_add_block(&r, 2, 2, 2, dvec_make(0.1, 0.1, 0.1), rig_at(0, 0, 0));
    stand_in_machine chained = count_a_step(&r);
    stand_in.lacks_cooperation = true;
    stand_in_machine alone = count_a_step(&r);
    assert_in_range(chained.launches, 1, 80);
    assert_true(alone.launches > 400 && alone.barriers == 0);
    assert_true(chained.launches + chained.barriers < 1.1 * (double)alone.launches);
    rig_free(&r);
}

// Threads that read the gate at different times would come to different barriers.
static void a_kernel_in_a_chain_may_shut_its_own_gate(void **state) {
    (void)state;
    dat_device *device;
    dat_latch latch = {0};
    dat_latch_state held = {.raised = 1};
    dat_program program = {0};
    assert_ok(dat_device_open(DAT_BACKEND_CUDA, 1, 1, &device));
    assert_ok(dat_latch_create(&latch, device));
    assert_ok(dat_upload(device, latch.state, &held, 1, sizeof held));
    dat_latch_gate(&program, &latch);
    dat_latch_update(&program, &latch), dat_latch_update(&program, &latch);
    assert_ok(dat_program_run(&program, device, NULL));
    assert_ok(dat_download(device, &held, latch.state, 1, sizeof held));
    assert_true(!held.open && !held.raised && stand_in.barriers == 3);
    dat_program_clear(&program, device);
    dat_device_close(device);
}

static void a_step_and_its_measures_wait_once_each(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.iterations = 1;
    rig_add_body_medley(&r);
    assert_int_equal(count_a_step(&r).waits, 1);
    rig_stats(&r);
    assert_int_equal(stand_in.waits, 2);
    assert_int_equal(stand_in.pageable_copies, 0);
    rig_free(&r);
}

static void a_list_that_grows_spares_the_graphs_that_do_not_hold_it(void **state) {
    (void)state;
    rig r = two_sheets(DAT_BACKEND_CUDA);
    r.def.list_capacity = 8;
    rig_start(&r);
    int64_t free_bytes = stand_in.free_bytes;
    rig_step(&r, 4);
    assert_true(stand_in.free_bytes < free_bytes);
    rig_step(&r, 1);
    int64_t captures = stand_in.captures;
    assert_ok(dat_execute(r.world, DAT_PROGRAM_REWIND));
    assert_int_equal(stand_in.captures, captures);
    assert_ok(dat_execute(r.world, DAT_PROGRAM_REST));
    assert_true(stand_in.captures > captures);
    rig_free(&r);
}

static void each_mechanism_can_be_left_out(void **state) {
    (void)state;
    static const char *const names[] = {"chains", "conditions", "staging"};
    for (int i = 0; i < 3; i++) {
        rig r = rig_make();
        r.def.method = i == 1 ? DAT_METHOD_SWEPT : DAT_METHOD_PLANAR;
        rig_add_body_medley(&r);
        assert_int_equal(setenv("DAT_CUDA_WITHOUT", names[i], 1), 0);
        stand_in.barriers = stand_in.conditions = stand_in.pageable_copies = 0;
        assert_cuda_matches_cpu(&r, 1, 1);
        assert_int_equal(stand_in.barriers == 0, i == 0);
        assert_int_equal(stand_in.conditions == 0, i == 1);
        assert_int_equal(stand_in.pageable_copies > 0, i == 2);
    }
    rig r = two_sheets(DAT_BACKEND_CUDA);
    assert_int_equal(setenv("DAT_CUDA_WITHOUT", "staging,chains", 1), 0);
    rig_start(&r);
    assert_string_equal(dat_world_device_name(r.world), "stand-in, without chains, without staging");
    dat_world *world;
    assert_int_equal(setenv("DAT_CUDA_WITHOUT", "chain", 1), 0);
    assert_refused(dat_world_create(&r.def, r.scene, &world), DAT_ERR_ARGUMENT, "DAT_CUDA_WITHOUT has 'chain'");
    rig_free(&r);
}

static void a_legs_arrays_may_be_on_the_gpu(void **state) {
    (void)state;
    rig r = two_sheets(DAT_BACKEND_CUDA);
    rig_lay_out(&r);
    size_t bytes = (size_t)r.vertex_count * sizeof(float[3]);
    for (int32_t v = 0; v < r.vertex_count; v++) rig_put(r.scratch, v, dvec_make(0, 0, -2 * r.x[3 * v + 2]));
    float *positions = stand_in_lend(r.x, bytes), *moves = stand_in_lend(r.scratch, bytes);
    dat_truncator_def def = rig_truncator_def(&r, DAT_METHOD_PLANAR, 0.02f);
    dat_truncator *truncator;
    dat_leg leg;
    dat_leg_init(&leg, sizeof leg);
    leg.displacements = r.scratch;
    rig_truncate(&r, &def, leg);
    leg.positions = leg.ends = positions, leg.displacements = moves;
    assert_ok(dat_truncator_create(&def, &truncator));
    assert_ok(dat_truncate(truncator, &leg));
    stand_in_take_back(moves, r.scratch), stand_in_take_back(positions, r.scratch);
    assert_memory_equal(r.scratch, r.x, bytes);
    dat_truncator_destroy(truncator);
    rig_free(&r);
}

static void count_iteration(void *context, dat_world *world, int32_t iteration) {
    dat_world_stats stats;
    assert_ok(dat_world_measure(world, &stats, sizeof stats));
    assert_between(stats.step_ms, 1e-6, 1e6);
    *(int32_t *)context += 1 + iteration;
}

static void observers_and_growing_lists_change_nothing(void **state) {
    (void)state;
    rig r = two_sheets(DAT_BACKEND_CPU);
    rig_start(&r);
    rig_step(&r, 4);
    float *expected = rig_copy(&r, r.x);
    for (int watched = 0; watched < 2; watched++) {
        int32_t seen = 0;
        r.def.backend = DAT_BACKEND_CUDA, r.def.list_capacity = 8;
        rig_start(&r);
        if (watched) rig_audit_legs(&r), dat_world_observe_iterations(r.world, count_iteration, &seen);
        rig_step(&r, 4);
        assert_memory_equal(r.x, expected, (size_t)r.vertex_count * sizeof(float[3]));
        assert_int_equal(seen, watched * 4 * (1 + 2 + 3));
    }
    assert_true(rig_is_clean(&r) && r.legs > 20);
    free(expected);
    rig_free(&r);
}

static void a_full_card_leaves_the_state_as_it_was(void **state) {
    (void)state;
    for (int64_t spare = 0; spare < 20000; spare = 3 * spare + 2000) {
        rig r = two_sheets(DAT_BACKEND_CUDA);
        r.def.list_capacity = 8;
        rig_start(&r);
        rig_step(&r, 1);
        stand_in.free_bytes = spare;
        dat_status status = DAT_OK;
        for (int step = 0; step < 4 && status == DAT_OK; step++) {
            assert_ok(dat_world_get_positions(r.world, r.x));
            status = dat_world_step(r.world);
        }
        assert_int_equal(status, DAT_ERR_MEMORY);
        assert_ok(dat_world_get_positions(r.world, r.scratch));
        assert_memory_equal(r.scratch, r.x, (size_t)r.vertex_count * sizeof(float[3]));
        rig_free(&r);
        stand_in.free_bytes = PLENTY;
    }
}

static void the_first_culprit_is_named_in_whatever_order_threads_run(void **state) {
    (void)state;
    for (int trial = 0; trial < 3; trial++) {
        rig r = rig_make();
        r.def.backend = trial == 0 ? DAT_BACKEND_CPU : DAT_BACKEND_CUDA, stand_in.runs_backward = trial == 2;
        rig_use_solid(&r, 1000, 1e4f, 1e4f);
        rig_add_block(&r, 4, 4, 4, dvec_make(0.1, 0.1, 0.1), rig_at(0, 0, 0));
        rig_start(&r);
        for (int32_t i = 0; i < 3 * r.vertex_count; i++) r.scratch[i] = -r.x[i];
        assert_refused(dat_world_set_state(r.world, r.scratch, r.x, 0), DAT_ERR_ARGUMENT, "tet 0 of body 0 is flat");

        dat_truncator_def def = rig_truncator_def(&r, DAT_METHOD_PLANAR, 0.01f);
        dat_truncator *truncator;
        dat_leg leg;
        dat_leg_init(&leg, sizeof leg);
        leg.positions = leg.ends = r.x, leg.displacements = r.scratch;
        for (int32_t v = 7; v < r.vertex_count; v++) r.scratch[3 * v] = NAN;
        assert_ok(dat_truncator_create(&def, &truncator));
        assert_refused(dat_truncate(truncator, &leg), DAT_ERR_ARGUMENT, "vertex 7 needs");
        dat_truncator_destroy(truncator);
        rig_free(&r);
    }
}

static void stages_are_timed_only_where_the_timer_is_specified(void **state) {
    (void)state;
    for (int compiles_ptx = 1; compiles_ptx >= 0; compiles_ptx--) {
        stand_in.compiles_ptx = compiles_ptx;
        rig r = two_sheets(DAT_BACKEND_CUDA);
        int32_t seen = 0;
        rig_start(&r);
        dat_world_observe_iterations(r.world, count_iteration, &seen);
        rig_step(&r, 1);
        dat_world_stats stats = rig_stats(&r);
        assert_between(stats.step_ms, 1e-6, 1e6);
        if (compiles_ptx) {
            assert_true(isnan(stats.detect_ms) && isnan(stats.solve_ms) && isnan(stats.truncate_ms));
            assert_int_equal(stand_in.timer_reads, 0);
        } else {
            // The stand-in's kernels take a microsecond each. A colour's leg has one to solve, and two to truncate.
            assert_between(stats.solve_ms, 2 * 3e-3, 2 * 6e-3);
            assert_near(stats.truncate_ms, 2 * stats.solve_ms + 3e-3, 1e-9);
            assert_between(stats.detect_ms, 0.02, 0.2);
        }
        rig_free(&r);
    }
}

static void assert_auto_falls_back(const char *reason) {
    rig r = two_sheets(DAT_BACKEND_AUTO);
    rig_start(&r);
    dat_truncator_def def = rig_truncator_def(&r, DAT_METHOD_PLANAR, 0.01f);
    dat_truncator *truncator;
    assert_ok(dat_truncator_create(&def, &truncator));
    assert_int_equal(dat_world_backend(r.world), reason ? DAT_BACKEND_CPU : DAT_BACKEND_CUDA);
    const char *given[2] = {dat_world_fallback_reason(r.world), dat_truncator_fallback_reason(truncator)};
    for (int i = 0; i < 2; i++) assert_true(reason ? given[i] && strstr(given[i], reason) : !given[i]);
    dat_truncator_destroy(truncator);

    dat_world *world;
    r.def.backend = DAT_BACKEND_CUDA;
    if (reason) assert_refused(dat_world_create(&r.def, r.scene, &world), DAT_ERR_DEVICE, reason);
    r.def.backend = DAT_BACKEND_CPU;
    rig_start(&r);
    assert_null(dat_world_fallback_reason(r.world));
    rig_free(&r);
}

static void auto_says_why_it_takes_the_cpu(void **state) {
    (void)state;
    assert_auto_falls_back(NULL);
    stand_in.lacks_code = true;
    assert_auto_falls_back("no code that runs on the stand-in; build with -DCMAKE_CUDA_ARCHITECTURES=90");
    stand_in.driver_version = 12040;
    assert_auto_falls_back("the driver is for CUDA 12.4, and this build needs one for CUDA 13 (580 or later)");
    stand_in.driver_version = 0;
    assert_auto_falls_back("no NVIDIA driver");
}

#define ON_STAND_IN(test) cmocka_unit_test_setup_teardown(test, set_up, check_all_freed)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_STAND_IN(every_method_gives_the_bits_of_the_cpu),
        ON_STAND_IN(animation_garments_and_joints_give_the_bits_of_the_cpu),
        ON_STAND_IN(the_converged_solver_gives_the_bits_of_the_cpu),
        ON_STAND_IN(relaxation_gives_the_bits_of_the_cpu),
        ON_STAND_IN(rods_move_as_on_the_cpu),
        ON_STAND_IN(every_method_truncates_a_callers_leg_as_the_cpu_does),
        ON_STAND_IN(a_radius_that_adapts_and_a_global_projection_give_the_bits_of_the_cpu),
        ON_STAND_IN(a_step_is_one_graph_that_is_captured_once),
        ON_STAND_IN(closed_gates_launch_nothing),
        ON_STAND_IN(a_small_scenes_iterations_share_their_launches),
        ON_STAND_IN(a_kernel_in_a_chain_may_shut_its_own_gate),
        ON_STAND_IN(a_step_and_its_measures_wait_once_each),
        ON_STAND_IN(a_list_that_grows_spares_the_graphs_that_do_not_hold_it),
        ON_STAND_IN(each_mechanism_can_be_left_out),
        ON_STAND_IN(a_legs_arrays_may_be_on_the_gpu),
        ON_STAND_IN(observers_and_growing_lists_change_nothing),
        ON_STAND_IN(a_full_card_leaves_the_state_as_it_was),
        ON_STAND_IN(the_first_culprit_is_named_in_whatever_order_threads_run),
        ON_STAND_IN(stages_are_timed_only_where_the_timer_is_specified),
        ON_STAND_IN(auto_says_why_it_takes_the_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
