// What must not change the converged solver's result: for its bits, threads, the back end, list sizes, being watched,
// resumed or short of memory; and beyond its tolerance, the truncation method.
#include "insides.h"
#include "rig_features.h"

#include <stdlib.h>

#define STEPS 4

static void assert_everything_acts(rig *r) {
    assert_between(rig_body_stats(r, 2).most_plastic_strain, 1e-3, 10);
    for (int32_t body = 1; body <= 6; body++) {
        dat_body_stats stats = rig_body_stats(r, body);
        assert_between(stats.contact_energy, DBL_MIN, DBL_MAX);
        assert_between(stats.friction_work, DBL_MIN, DBL_MAX);
    }
}

static void threads_back_ends_lists_and_resuming_change_no_bit(void **state) {
    (void)state;
    // `checked` has the portable vectors, and `cpu` the best that there are.
    const struct {
        dat_backend backend;
        int32_t threads, first_step;
    } variants[] = {{DAT_BACKEND_CPU, 2, 0}, {DAT_BACKEND_CPU, 3, 1}, {DAT_BACKEND_CHECKED, 1, 2}};
    for (dat_integrator integrator = 0; dat_integrator_name(integrator); integrator++) {
        rig r = rig_make();
        r.def.integrator = integrator, r.def.list_capacity = 10000;
        r.def.method = integrator ? DAT_METHOD_SWEPT : DAT_METHOD_PLANAR;
        rig_add_everything(&r);
        rig_start(&r);
        rig_audit_legs(&r);
        char *states[STEPS + 1] = {rig_snapshot(&r)};
        for (int step = 1; step <= STEPS; step++) rig_step(&r, 1), states[step] = rig_snapshot(&r);
        assert_true(rig_is_clean(&r) && r.legs > STEPS);
        dat_world_stats expected = rig_stats(&r);
        assert_everything_acts(&r);
        size_t size = dat_world_snapshot_size(r.world), from = offsetof(dat_world_stats, residual);

        // What this world has listed and factored since must leave no trace.
        assert_ok(dat_world_restore(r.world, states[1], size));
        rig_step(&r, 1);
        rig_assert_state_is(&r, states[2]);
        for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
            r.def.backend = variants[i].backend, r.def.threads = variants[i].threads;
            r.def.list_capacity = 8, r.def.candidate_margin = (float)i;
            rig_start(&r);
            if (r.def.backend == DAT_BACKEND_CPU)
                assert_int_equal(r.world->system.model.device->workers, r.def.threads);
            if (variants[i].first_step > 0) assert_ok(dat_world_restore(r.world, states[variants[i].first_step], size));
            rig_step(&r, STEPS - variants[i].first_step);
            rig_assert_state_is(&r, states[STEPS]);
            dat_world_stats stats = rig_stats(&r);
            assert_memory_equal((char *)&stats + from, (char *)&expected + from, sizeof stats - from);
        }
        for (int step = 0; step <= STEPS; step++) free(states[step]);
        rig_free(&r);
    }
}

static dat_status (*true_allocate)(dat_device *device, size_t bytes, void **out);
static int allocations_left;

static dat_status allocate_or_fail(dat_device *device, size_t bytes, void **out) {
    int left = allocations_left--;
    return left == 0 ? DAT_ERR_MEMORY : true_allocate(device, bytes, out);
}

// Every third allocation of the first step fails in its turn.
static void a_step_that_finds_no_memory_changes_nothing_and_can_be_taken_again(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.list_capacity = 8;
    rig_add_everything(&r);
    rig_start(&r);
    char *before = rig_snapshot(&r);
    rig_step(&r, 1);
    char *after = rig_snapshot(&r);
    int failures = 0;
    allocations_left = -1;
    for (int turn = 0; allocations_left < 0; turn += 3) {
        rig_start(&r);
        dat_device *device = r.world->system.model.device;
        true_allocate = device->allocate, device->allocate = allocate_or_fail, allocations_left = turn;
        dat_status status = dat_world_step(r.world);
        if (status != DAT_OK) {
            assert_int_equal(status, DAT_ERR_MEMORY);
            rig_assert_state_is(&r, before);
            rig_step(&r, 1);
            failures++;
        }
        rig_assert_state_is(&r, after);
    }
    assert_true(failures > 10);
    free(before), free(after);
    rig_free(&r);
}

// A soft block and a rigid one hit a sheet that is pinned at two sides. In a step they would pass through it.
static rig impact(dat_method method, double tolerance) {
    rig r = rig_make();
    r.def.solver = DAT_SOLVER_CONVERGED, r.def.method = method, r.def.tolerance = tolerance, r.def.dt = 0.01;
    r.def.friction = 0;
    rig_add_sheet(&r, 5, 4, 0.05, rig_at(0, 0, 0));
    rig_pin(&r, rig_still_pins(0), 0, 4);
    rig_pin(&r, rig_still_pins(0), 16, 4);
    rig_use_solid(&r, 200, 2e4f, 2e4f);
    r.body.velocity[2] = -2;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.04, 0.04, 0.04), rig_at(-0.04, 0.003, 0.03));
    r.body.type = DAT_BODY_RIGID;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.04, 0.04, 0.04), rig_at(0.043, -0.01, 0.035));
    rig_start(&r);
    rig_audit_legs(&r);
    rig_step(&r, 1);
    assert_true(rig_is_clean(&r) && rig_stats(&r).converged);
    return r;
}

static void every_safe_method_gives_the_same_answer_within_the_tolerance(void **state) {
    (void)state;
    const double tolerance = 1e-3;
    rig exact = impact(DAT_METHOD_CCD, 1e-6);
    double dt = exact.def.dt, allowed[3];
    for (int32_t body = 0; body < 3; body++) { // A share of the body's largest acceleration, as a length.
        allowed[body] = 0;
        for (int32_t v = 0; v < exact.vertex_count; v++) {
            dvec miss = dvec_sub(rig_get(exact.x, v), rig_get(dat_scene_positions(exact.scene), v));
            miss.z -= dt * dat_scene_body(exact.scene, body)->velocity[2];
            if (exact.mesh.vertex_bodies[v] == body) allowed[body] = fmax(allowed[body], tolerance * dvec_length(miss));
        }
        assert_between(rig_body_stats(&exact, body).contact_energy, DBL_MIN, DBL_MAX);
    }
    float *first = NULL;
    int different = 0;
    FOR_EACH_SAFE_METHOD(method) {
        rig r = impact(method, tolerance);
        for (int32_t v = 0; v < r.vertex_count; v++)
            assert_between(dvec_length(dvec_sub(rig_get(r.x, v), rig_get(exact.x, v))), 0,
                           allowed[r.mesh.vertex_bodies[v]]);
        if (!first) first = rig_copy(&r, r.x);
        bool differs = false;
        for (int32_t i = 0; i < 3 * r.vertex_count; i++) differs |= r.x[i] != first[i];
        different += differs;
        rig_free(&r);
    }
    assert_true(different > 0); // Or no method's own move was ever taken.
    free(first);
    rig_free(&exact);
}

// A plate of 4 mm is pressed to 1 mm, well within the contact radius.
static void a_solid_does_not_push_on_itself_through_its_material(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.solver = DAT_SOLVER_CONVERGED, r.def.dt = 0.01, r.def.gravity[2] = 0;
    rig_use_solid(&r, 1000, 1e5f, 1e5f);
    rig_add_block(&r, 2, 2, 2, dvec_make(0.004, 0.02, 0.02), rig_at(0, 0, 0));
    dat_pin_def pressed = rig_still_pins(0);
    pressed.velocity[0] = 0.1;
    rig_pin(&r, pressed, 0, 9);
    rig_pin(&r, rig_still_pins(0), 18, 9);
    rig_start(&r);
    rig_step(&r, 3);
    assert_between(rig_stats(&r).min_distance, 0, 0.8 * r.def.contact_radius);
    assert_between(rig_stats(&r).pin_lag, 0, 1e-7);
    // Edges of its bulging rim may graze.
    assert_between(rig_body_stats(&r, 0).contact_energy / rig_body_stats(&r, 0).elastic_energy, 0, 1e-6);
    rig_free(&r);
}

// Two tets of one body, whose nearest parts are a corner and a face, or two edges.
static void a_solid_pushes_on_itself_across_a_gap(void **state) {
    (void)state;
    const float corners[2][24] = {
        {-1, -1, 0, 2, -1, 0, -1, 2, 0, 0, 0, -1, 0, 0, 0.01f, -1, -1, 1, 2, -1, 1, -1, 2, 1},
        {-1, 0, 0, 1, 0, 0, 0, -1, -1, 0, 1, -1, 0, -1, 0.01f, 0, 1, 0.01f, -1, 0, 1, 1, 0, 1}};
    for (int i = 0; i < 2; i++) {
        rig r = rig_make();
        r.def.solver = DAT_SOLVER_CONVERGED, r.def.dt = 0.02;
        rig_use_solid(&r, 1000, 1e8f, 1e8f);
        r.body.tets = (int32_t[]){0, 1, 2, 3, 4, 5, 6, 7}, r.body.tet_count = 2;
        rig_add_mesh(&r, corners[i], 8, NULL, 0);
        rig_pin(&r, rig_still_pins(0), 0, 4);
        rig_start(&r);
        rig_step(&r, 4);
        assert_between(rig_stats(&r).min_distance, 0.5 * r.def.contact_radius, r.def.contact_radius);
        assert_true(rig_body_stats(&r, 0).contact_energy > 0);
        rig_free(&r);
    }
}

// Friction sticks in the second step's first move, which is so short that the wall is not among the near pairs.
static void a_slide_that_starts_within_a_step_stops_at_a_wall(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.solver = DAT_SOLVER_CONVERGED, r.def.dt = 0.1, r.def.friction = 0.3f, r.def.gravity[0] = 5;
    rig_add_sheet(&r, 2, 2, 0.05, rig_at(0, 0, r.def.contact_radius));
    rig_lay_out(&r);
    double front = rig_get(r.x, 3).x, wall = front + 0.03;
    rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
    rig_add_plane(&r, dvec_make(wall, 0, 0), dvec_make(-1, 0, 0));
    rig_start(&r);
    rig_step(&r, 1);
    assert_between(wall - rig_get(r.x, 3).x, 0.005, 0.015);
    float *slid = rig_copy(&r, r.x);
    rig_place(&r, slid);
    rig_step(&r, 1);
    assert_between(wall - rig_get(r.x, 3).x, 0.5 * r.def.contact_radius, r.def.contact_radius);
    free(slid);
    rig_free(&r);
}

// Returns the solves. Unless `after_move` is null, it is given the solver's state after each.
static int64_t slide_pile(rig *r, bool relaxes, int steps, dat_leg_observer *after_move) {
    int64_t solves = 0;
    rig_start(r);
    converged_state *solver = r->world->solver_state;
    solver->problem.linear.limits.least_relaxed = relaxes ? 0 : INT32_MAX;
    if (after_move) assert_ok(dat_world_observe_legs(r->world, after_move, solver));
    for (int step = 0; step < steps; step++) rig_step(r, 1), solves += rig_stats(r).solves;
    return solves;
}

static void a_pile_that_is_relaxed_and_refined_ends_where_a_factored_one_does(void **state) {
    (void)state;
    rig r = rig_make_pile(7, 0.00248);
    int64_t factored_solves = slide_pile(&r, false, 3, NULL);
    float *factored = rig_copy(&r, r.x);
    assert_in_range(slide_pile(&r, true, 3, NULL), 3, factored_solves - 3);
    for (int32_t v = 0; v < r.vertex_count; v++)
        assert_between(dvec_length(dvec_sub(rig_get(r.x, v), rig_get(factored, v))), 0,
                       r.def.tolerance * 9.81 * r.def.dt * r.def.dt);
    assert_between(rig_body_stats(&r, 4).friction_work, DBL_MIN, DBL_MAX);
    char *relaxed = rig_snapshot(&r);
    for (int is_checked = 0; is_checked < 2; is_checked++) {
        r.def.backend = is_checked ? DAT_BACKEND_CHECKED : DAT_BACKEND_CPU, r.def.threads = is_checked ? 1 : 3;
        slide_pile(&r, true, 3, NULL);
        rig_assert_state_is(&r, relaxed);
    }
    free(relaxed), free(factored);
    rig_free(&r);
}

static void check_parts(void *context, const float *before, const float *after) {
    (void)before, (void)after;
    const converged_state *solver = context;
    const dat_vertices *vertices = &solver->problem.system->model.vertices;
    float longest[4] = {0};
    for (int32_t v = 0; v < vertices->soft_count; v++)
        longest[vertices->bodies[v]] =
            greater(longest[vertices->bodies[v]], solver->problem.linear.equations.longest_parts[v]);
    for (int body = 0; body < 4; body++) assert_true(solver->newton.progress[body].longest_part == longest[body]);
    const dat_body_progress *block = &solver->newton.progress[4];
    if (solver->newton.was_relaxed) assert_between(block->longest, 0, 2.001 * block->longest_part);
}

// As if each sheet's draft had been a metre long, and its refinement had come nearly all the way back.
static void lengthen_parts(void *solver, const float *before, const float *after) {
    (void)before, (void)after;
    for (int body = 0; body < 4; body++) ((converged_state *)solver)->newton.progress[body].longest_part = 1;
}

static void a_refined_move_is_doubted_by_each_bodys_own_parts(void **state) {
    (void)state;
    rig r = rig_make_pile(7, 0.00248);
    r.def.backend = DAT_BACKEND_CPU, r.def.dt = 0.02, r.def.tolerance = 0.1;
    int64_t solves = slide_pile(&r, true, 3, check_parts);
    assert_in_range(slide_pile(&r, true, 3, lengthen_parts), solves + 1, INT32_MAX);
    rig_free(&r);
}

static void forget_near_pairs(void *solver, const float *before, const float *after) {
    (void)before, (void)after;
    ((converged_state *)solver)->problem.near.control->is_stale = 1;
}

// The sheets start just outside the radius, so that late moves still bring new pairs within it.
static void near_pairs_that_are_kept_for_several_moves_miss_nothing(void **state) {
    (void)state;
    rig r = rig_make_pile(7, 0.00251);
    r.def.backend = DAT_BACKEND_CPU, r.def.dt = 0.002;
    slide_pile(&r, true, 6, forget_near_pairs);
    char *listed_anew = rig_snapshot(&r);
    slide_pile(&r, true, 6, NULL);
    rig_assert_state_is(&r, listed_anew);
    free(listed_anew);
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_back_ends_lists_and_resuming_change_no_bit),
        cmocka_unit_test(a_step_that_finds_no_memory_changes_nothing_and_can_be_taken_again),
        cmocka_unit_test(every_safe_method_gives_the_same_answer_within_the_tolerance),
        cmocka_unit_test(a_solid_does_not_push_on_itself_through_its_material),
        cmocka_unit_test(a_solid_pushes_on_itself_across_a_gap),
        cmocka_unit_test(a_slide_that_starts_within_a_step_stops_at_a_wall),
        cmocka_unit_test(a_pile_that_is_relaxed_and_refined_ends_where_a_factored_one_does),
        cmocka_unit_test(a_refined_move_is_doubted_by_each_bodys_own_parts),
        cmocka_unit_test(near_pairs_that_are_kept_for_several_moves_miss_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
