// The linear solver: its factor, its bits, and systems that are out of the ordinary.
#include "linear/assembly.h"
#include "linear/min_fill.h"
#include "linear/schedule.h"
#include "linear_problem.h"

// A few bodies and lone nodes.
static void add_medley(problem *p) {
    for (int32_t bodies = 1 + random_below(p, 3); bodies > 0; bodies--)
        add_body(p, (int32_t[]){1 + random_below(p, 5), 1 + random_below(p, 4), 1 + random_below(p, 3)},
                 pow(10, rig_uniform(&p->random, -1, 1)), pow(10, rig_uniform(&p->random, 0, 6)), 0.3);
    for (int32_t i = 0; i < DAT_COUPLING_NODES; i++) add_node(p, dvec_make(0, 0, 0), 1);
}

static void add_random_couplings(problem *p, int32_t count) {
    for (int32_t c = 0; c < count; c++) {
        add_coupling(p, random_below(p, DAT_COUPLING_NODES + 1), 0, p->node_count,
                     pow(10, rig_uniform(&p->random, 0, 8)));
        if (c % 2) add_levers(p, 100);
        if (c % 3 == 0) drop_arms(p, p->coupling_count - 1);
    }
}

static void random_systems_match_the_dense_solution(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        problem *p = make_problem(seed);
        add_medley(p);
        open_solver(p, seed % 4 ? DAT_BACKEND_CPU : DAT_BACKEND_CHECKED, 1);
        for (int32_t round = 0; round < 4; round++) {
            if (round == 1) add_random_couplings(p, random_below(p, 100));
            for (int32_t a = 0; a < p->node_count && round == 2; a++) p->held[a] = random_below(p, 5) == 0;
            if (round == 3) p->coupling_count /= 2, add_random_couplings(p, 3);
            assert_true(solve(p, 1e-6).is_accurate);
            assert_between(error_from_dense(p), 0, 1e-6);
        }
        free_problem(p);
    }
}

static void dissected_bodies_and_hubs_are_solved_exactly(void **state) {
    (void)state;
    problem *p = make_problem(1);
    add_body(p, (int32_t[]){11, 10, 9}, 1, 1e6, 0.1);
    int32_t sheet = add_body(p, (int32_t[]){25, 25, 1}, 1, 1e3, 0.1), hub = add_node(p, dvec_make(0, 0, 0), 100);
    open_solver(p, DAT_BACKEND_CPU, 2);
    assert_int_equal(assert_solves(p, 1e-2).iterations, 0);
    add_spokes(p, hub, sheet, hub, 1e6);
    for (int32_t c = 0; c < 60; c++) add_coupling(p, 4, 0, hub, 1e8);
    const dvec *truth = plant_solution(p);
    assert_int_equal(solve(p, 1e-2).iterations, 0);
    assert_between(error_of(p, truth, 0, p->node_count), 0, 1e-9);
    free_problem(p);
}

static void assert_sources_come_first(const dat_panel_layout *layout, const dat_schedule *schedule) {
    int32_t level_of[MOST_NODES], task_of[MOST_NODES], count = 0;
    for (int32_t l = 0; l < schedule->level_count; l++)
        for (int32_t t = schedule->levels[l].first; t < schedule->levels[l].pieces; t++)
            for (int32_t k = schedule->tasks[t].first; k < schedule->tasks[t].last; k++)
                level_of[k] = l, task_of[k] = t, count++;
    assert_int_equal(count, layout->panel_count);
    for (int32_t k = 0; k < count; k++)
        for (int32_t u = layout->lists.panels[k].first_update; u < layout->lists.panels[k].last_update; u++) {
            int32_t source = layout->lists.updates[u].source;
            assert_true(level_of[source] < level_of[k] || (task_of[source] == task_of[k] && source < k));
        }
}

// Solutions would seldom show this: it takes an unlucky tree, and then an unlucky race.
static void no_task_needs_another_of_its_level(void **state) {
    (void)state;
    problem *p = make_problem(12);
    for (int32_t round = 0; round < 200; round++) {
        int32_t n = 50 + random_below(p, 150), order[MOST_NODES];
        p->link_count = 0;
        for (int32_t a = 0; a < n; a++)
            for (int32_t b = a + 1; b < n; b++)
                if (random_below(p, n) < 2 + round % 8) p->links[p->link_count++] = (dat_couple){a, b};
        dat_assembly assembly = {0};
        dat_elimination tree;
        dat_panel_layout layout;
        dat_schedule schedule;
        assert_ok(dat_assembly_create(&assembly, &(dat_pattern){n, p->link_count, p->links, p->places}));
        assert_ok(dat_min_fill(&assembly.fixed, n, order));
        assert_ok(dat_eliminate(&assembly.fixed, order, n, &assembly.pool, &tree));
        assert_ok(dat_panels_lay_out(&assembly.fixed, NULL, &tree, &assembly.pool, &layout));
        for (int32_t workers = 1; workers < 100; workers *= 2) {
            assert_ok(dat_schedule_make(&layout, workers, &assembly.pool, &schedule));
            assert_sources_come_first(&layout, &schedule);
        }
        dat_assembly_destroy(&assembly);
    }
    free_problem(p);
}

// Links come, and the matrix then drifts. Returns a hash of the solutions.
static uint64_t solve_a_step(problem *p, uint64_t seed) {
    uint64_t hash = 0;
    dat_linear_forget(&p->linear);
    p->random = seed, p->coupling_count = 0;
    for (int32_t round = 0; round < 3; round++) {
        for (int32_t c = 0; c < 8 && round < 2; c++) add_coupling(p, 1 + c % DAT_COUPLING_NODES, 0, p->node_count, 1e3);
        p->couplings[0].weights[0] *= 1.001;
        solve(p, 1e-1);
        for (size_t i = 0; i < (size_t)p->node_count * sizeof(dvec); i++)
            hash = hash * 1099511628211u + ((const uint8_t *)p->solution)[i];
    }
    return hash;
}

static void bits_owe_nothing_to_the_back_end_or_to_earlier_steps(void **state) {
    (void)state;
    for (int is_cut = 0; is_cut < 2; is_cut++) {
        problem *p = make_problem(6);
        add_body(p, (int32_t[]){is_cut ? 4 : 7, 7, 7}, 1, 10, 0.1), add_medley(p);
        p->held[3] = true;
        uint64_t expected = 0;
        for (int32_t variant = 0; variant < 5; variant++) {
            dat_backend backend = variant < 3 ? DAT_BACKEND_CPU : variant == 3 ? DAT_BACKEND_CHECKED : DAT_BACKEND_AUTO;
            open_solver(p, backend, 1 + variant % 3);
            if (is_cut) force_cuts(p, 60, 0);
            if (variant == 1) solve_a_step(p, 8);
            if (variant == 2) solve_a_step(p, 7);
            uint64_t hash = solve_a_step(p, 7);
            if (variant == 0) expected = hash;
            assert_int_equal(hash, expected);
        }
        free_problem(p);
    }
}

// A step begins with the very system that the one before ended with.
static void a_plan_from_within_a_step_is_forgotten(void **state) {
    (void)state;
    static dvec first[MOST_NODES];
    problem *p = make_problem(7);
    add_body(p, (int32_t[]){20, 20, 1}, 1, 1e3, 0.1);
    for (int32_t c = 0; c < 42; c++) add_coupling(p, 3, 0, p->node_count, 1e6);
    for (int has_history = 0; has_history < 2; has_history++) {
        open_solver(p, DAT_BACKEND_CPU, 1);
        for (int32_t count = 41; count <= 42 && has_history; count++) p->coupling_count = count, solve(p, 1e-3);
        dat_linear_forget(&p->linear);
        solve(p, 1e-3);
        if (!has_history) memcpy(first, p->solution, sizeof first);
    }
    assert_memory_equal(first, p->solution, sizeof first);
    free_problem(p);
}

static void pivots_lost_to_rounding_still_give_descent(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 10; seed++) {
        problem *p = make_problem(seed);
        add_body(p, (int32_t[]){4, 4, 3}, 1, 1e18, 0);
        open_solver(p, DAT_BACKEND_CPU, 1);
        assert_true(solve(p, 1e-3).iterations > 0);
        assert_descends(p);
        free_problem(p);
    }
}

static void what_is_not_finite_gives_no_finite_solution(void **state) {
    (void)state;
    for (int variant = 0; variant < 16; variant++) {
        problem *p = make_problem(8);
        add_body(p, (int32_t[]){6, 6, 6}, 1, 10, 0);
        add_coupling(p, 2, 0, p->node_count, 1e3);
        open_solver(p, DAT_BACKEND_CPU, 1);
        if (variant & 8) force_cuts(p, 60, INFINITY);
        assert_solves(p, 1e-2);
        double *places[] = {&p->diagonal[9].rows[1].y, &p->off_diagonal[50].rows[0].z, &p->right_side[70].x,
                            &p->couplings[0].weights[1]};
        double *place = places[variant % 4], good = *place, sum = 0;
        *place = variant & 4 ? NAN : INFINITY;
        dat_linear_report report = solve(p, 1e-2);
        for (int32_t a = 0; a < p->node_count; a++) sum += dvec_length_sq(p->solution[a]);
        assert_true(!report.is_accurate && report.iterations <= 2 && !isfinite(sum));
        *place = good;
        assert_solves(p, 1e-2);
        free_problem(p);
    }
}

static void there_may_be_nothing_to_solve(void **state) {
    (void)state;
    problem *p = make_problem(9);
    open_solver(p, DAT_BACKEND_CHECKED, 1);
    assert_true(solve(p, 1e-3).is_accurate);
    add_body(p, (int32_t[]){5, 5, 5}, 1, 10, 0);
    open_solver(p, DAT_BACKEND_CHECKED, 1);
    force_cuts(p, 60, 0);
    memset(p->held, true, sizeof p->held);
    assert_solves(p, 1e-3);
    memset(p->held, false, sizeof p->held), memset(p->right_side, 0, sizeof p->right_side);
    assert_true(solve(p, 1e-3).is_accurate);
    assert_memory_equal(p->solution, p->right_side, sizeof p->solution);
    free_problem(p);
}

static int32_t allocations_left;
static dat_status (*real_allocate)(dat_device *device, size_t bytes, void **out);

static dat_status allocate_some(dat_device *device, size_t bytes, void **out) {
    return allocations_left-- > 0 ? real_allocate(device, bytes, out) : DAT_FAIL_MEMORY();
}

static void a_solve_can_follow_one_that_ran_out_of_memory(void **state) {
    (void)state;
    problem *p = make_problem(10);
    add_body(p, (int32_t[]){6, 5, 4}, 1, 10, 0);
    for (int32_t c = 0; c < 20; c++) add_coupling(p, 4, 0, p->node_count, 1e2);
    int32_t failures = 0;
    for (int is_replacing = 0; is_replacing < 2; is_replacing++) {
        dat_status status = DAT_ERR_MEMORY;
        for (int32_t allowed = 0; status == DAT_ERR_MEMORY; allowed++, failures++) {
            open_solver(p, DAT_BACKEND_CPU, 1);
            force_cuts(p, 60, 0);
            p->coupling_count = 0;
            if (is_replacing) solve(p, 1e-1);
            real_allocate = p->device->allocate, p->device->allocate = allocate_some;
            p->coupling_count = 20, allocations_left = allowed;
            status = try_to_solve(p, 1e-1, &(dat_linear_report){0});
            allocations_left = INT32_MAX;
            assert_solves(p, 1e-1);
        }
        assert_ok(status);
    }
    assert_true(failures > 40);
    free_problem(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_systems_match_the_dense_solution),
        cmocka_unit_test(dissected_bodies_and_hubs_are_solved_exactly),
        cmocka_unit_test(no_task_needs_another_of_its_level),
        cmocka_unit_test(bits_owe_nothing_to_the_back_end_or_to_earlier_steps),
        cmocka_unit_test(a_plan_from_within_a_step_is_forgotten),
        cmocka_unit_test(pivots_lost_to_rounding_still_give_descent),
        cmocka_unit_test(what_is_not_finite_gives_no_finite_solution),
        cmocka_unit_test(there_may_be_nothing_to_solve),
        cmocka_unit_test(a_solve_can_follow_one_that_ran_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
