// Where the linear solver iterates: on parts that are cut, by relaxation, and with an old factor.
#include "linear_problem.h"

// The light body is slower to converge, and the other's energy would hide its error. The held node touches both.
static void each_cut_part_is_accurate_by_itself(void **state) {
    (void)state;
    problem *p = make_problem(2);
    add_body(p, (int32_t[]){7, 7, 7}, 1e9, 1, 0), add_body(p, (int32_t[]){3, 3, 1}, 1e9, 1, 0),
        add_node(p, dvec_make(0, 0, 0), 1e9);
    int32_t light = add_body(p, (int32_t[]){16, 7, 7}, 1e-9, 1e6, 0),
            small = add_body(p, (int32_t[]){2, 2, 2}, 1, 1e8, 0);
    int32_t held = add_node(p, dvec_make(0, 0, 0), 1), starts[] = {0, light, small, held};
    add_spokes(p, held, 0, 5, 1e12), add_spokes(p, held, light, light + 5, 1e-6);
    for (int32_t c = 0; c < 20; c++) add_coupling(p, 3, 330, light, 1e9);
    p->held[held] = p->held[100] = true;

    for (int is_coarser = 0; is_coarser < 2; is_coarser++) {
        open_solver(p, DAT_BACKEND_CPU, 1);
        force_cuts(p, 80, 0);
        if (is_coarser) p->linear.limits.coarse_cost_per_node = 0;
        const dvec *truth = plant_solution(p);
        dat_linear_report report = solve(p, 1e-3);
        assert_true(report.is_accurate);
        for (int body = 0; body < 3; body++)
            assert_between(error_of(p, truth, starts[body], starts[body + 1]), 0, 1e-3);
        assert_between(report.iterations, 5, 35);
    }

    free_problem(p);
}

// If one were split, it would lock its nodes in each subdomain.
static void stiff_couplings_across_cuts_do_not_slow_the_iterations(void **state) {
    (void)state;
    problem *p = make_problem(11);
    add_body(p, (int32_t[]){24, 24, 1}, 1, 10, 0);
    for (int32_t a = 0; a + 1 < p->node_count; a += 5) add_coupling(p, 2, a, a + 2, 1e8);
    open_solver(p, DAT_BACKEND_CPU, 1);
    force_cuts(p, 60, 0);
    assert_between(assert_solves(p, 1e-5).iterations, 5, 45);
    free_problem(p);
}

static problem *make_tangle(void) {
    problem *p = make_problem(3);
    add_body(p, (int32_t[]){12, 12, 1}, 1, 1, 0);
    for (int32_t c = 0; c < 130; c++) add_coupling(p, 5, 0, p->node_count, 1e10);
    open_solver(p, DAT_BACKEND_CPU, 1);
    return p;
}

static void slow_iterations_give_way_to_a_whole_factor(void **state) {
    (void)state;
    problem *p = make_tangle();
    force_cuts(p, 20, INFINITY);
    dat_linear_report report = solve(p, 1e-3);
    assert_true(report.is_accurate && report.factorings == 2);
    assert_between(error_from_dense(p), 0, 1e-3);
    add_coupling(p, 5, 0, p->node_count, 1e10);
    assert_int_equal(solve(p, 1e-3).factorings, 1);
    free_problem(p);
}

static void with_no_room_for_that_the_solution_still_descends(void **state) {
    (void)state;
    problem *p = make_tangle();
    force_cuts(p, 20, 0);
    assert_false(solve(p, 1e-3).is_accurate);
    assert_descends(p);
    free_problem(p);
}

// Two soft sheets on each other, a rigid body's node on those, and a far lighter sheet by itself. Returns its first
// node.
static int32_t add_pile(problem *p, double stiffness) {
    int32_t second = add_body(p, (int32_t[]){12, 12, 1}, 1, stiffness, 0.1) + 144;
    add_body(p, (int32_t[]){12, 12, 1}, 1, stiffness, 0.1);
    for (int32_t a = 0; a + 2 < second; a++) {
        add_coupling(p, 2 + a % 2, a, a + 3, 1e3), add_levers(p, 10);
        p->nodes[p->coupling_count - 1].at[1] += second;
        if (a % 3) drop_arms(p, p->coupling_count - 1);
    }
    add_spokes(p, add_node(p, dvec_make(0, 0, 0), 10), 0, 40, 1e2);
    p->held[5] = p->held[200] = p->tells_masses = true;
    return add_body(p, (int32_t[]){9, 9, 1}, 1e-9, 300, 0.1);
}

static void open_relaxing_solver(problem *p, dat_backend backend, int32_t threads) {
    open_solver(p, backend, threads);
    p->linear.limits.least_relaxed = 0;
}

static void free_flight_needs_no_factor_but_the_least_strain_does(void **state) {
    (void)state;
    problem *p = make_problem(16);
    add_body(p, (int32_t[]){6, 6, 1}, 1, 1e3, 0), add_body(p, (int32_t[]){4, 4, 2}, 1e-6, 1e3, 0);
    p->tells_masses = true;
    for (int32_t a = 0; a < p->node_count; a++) p->right_side[a] = dvec_scale(dvec_make(1, a < 36, 3), p->masses[a]);
    open_relaxing_solver(p, DAT_BACKEND_CHECKED, 1);
    dat_linear_report report = solve(p, 1e-2);
    assert_true(report.is_accurate && !report.is_relaxed && report.factorings == 0);
    for (int32_t a = 0; a < p->node_count; a++)
        assert_between(dvec_length(dvec_sub(p->solution[a], dvec_make(1, a < 36, 3))), 0, 1e-14);
    p->right_side[50].x *= 1 + 1e-5;
    assert_int_equal(solve(p, 1e-2).factorings, 1);
    free_problem(p);
}

static void a_soft_pile_needs_no_factor(void **state) {
    (void)state;
    static dvec first[MOST_NODES];
    problem *p = make_problem(13);
    int32_t light = add_pile(p, 30);
    const dvec *truth = plant_solution(p);
    for (int32_t variant = 0; variant < 4; variant++) {
        open_relaxing_solver(p,
                             variant < 2    ? DAT_BACKEND_CPU
                             : variant == 2 ? DAT_BACKEND_CHECKED
                                            : DAT_BACKEND_AUTO,
                             1 + variant % 2);
        if (variant == 1) p->coupling_count /= 2, solve(p, 1e-1), p->coupling_count *= 2;
        dat_linear_report report = solve(p, 1e-3);
        assert_true(report.is_accurate && report.is_relaxed && report.factorings == 0);
        assert_between(report.iterations, 10, 80);
        assert_between(error_of(p, truth, 0, light), 0, 1e-3);
        assert_between(error_of(p, truth, light, p->node_count), 0, 1e-3);
        if (variant == 0) memcpy(first, p->solution, sizeof first);
        assert_memory_equal(first, p->solution, sizeof first);
    }
    free_problem(p);
}

// The rough solve leaves most of the right side for the refinement. The forces are those of the couplings' change at
// its solution, and of a load more, so the sum must solve the new matrix with that load.
static void a_refinement_solves_the_changed_system(void **state) {
    (void)state;
    static dvec truth[MOST_NODES], draft[MOST_NODES], forces[MOST_COUPLINGS];
    static float parts[MOST_NODES];
    for (int is_checked = 0; is_checked < 2; is_checked++) {
        problem *p = make_problem(15);
        int32_t light = add_pile(p, 30);
        memcpy(truth, plant_solution(p), sizeof truth);
        open_relaxing_solver(p, is_checked ? DAT_BACKEND_CHECKED : DAT_BACKEND_CPU, 2);
        assert_true(solve(p, 3).is_relaxed);
        assert_between(error_of(p, truth, 0, light), 1e-2, 3);
        for (int32_t c = 0; c < p->coupling_count; c++) {
            dat_coupling *own = &p->couplings[c];
            dmat stiffness = whole_of(own->stiffness);
            dmat change = dmat_add_scaled(dmat_isotropic(100), stiffness, rig_uniform(&p->random, -0.9, 3));
            own->stiffness = symmetric_of(dmat_add(stiffness, change));
            forces[c] = dmat_times(change, dvec_sub(coupled_sum(p, c, truth), coupled_sum(p, c, p->solution)));
        }
        memcpy(draft, p->solution, sizeof draft);
        dat_linear_report report;
        assert_ok(dat_upload(p->device, p->linear.couplings.at, p->couplings, p->coupling_count, sizeof *p->couplings));
        assert_ok(dat_upload(p->device, p->linear.couplings.forces, forces, p->coupling_count, sizeof *forces));
        assert_ok(dat_linear_refine(&p->linear, 1e-3, NULL, &report));
        assert_ok(dat_download(p->device, p->solution, p->linear.equations.solution, p->node_count, sizeof(dvec)));
        assert_ok(dat_download(p->device, parts, p->linear.equations.longest_parts, p->node_count, sizeof *parts));
        assert_true(report.is_relaxed);
        assert_between(error_of(p, truth, 0, light), 0, 1e-3);
        assert_between(error_of(p, truth, light, p->node_count), 0, 1e-3);
        double longest = 0;
        for (int32_t a = 0; a < p->node_count; a++) {
            if (p->held[a]) continue;
            longest = fmax(longest, dvec_length(p->solution[a]));
            assert_near(parts[a], fmax(dvec_length(draft[a]), dvec_length(dvec_sub(p->solution[a], draft[a]))), 1e-6);
        }
        assert_near(report.longest, longest, 1e-6);
        free_problem(p);
    }
}

// Floats would lose the first one's inertia. The second's forces are too large for them.
static void what_relaxation_cannot_solve_is_factored(void **state) {
    (void)state;
    for (int is_large = 0; is_large < 2; is_large++) {
        problem *p = make_problem(14);
        add_pile(p, is_large ? 30 : 1e8);
        if (is_large) add_body(p, (int32_t[]){2, 2, 1}, 2e38, 0.01, 0);
        open_relaxing_solver(p, DAT_BACKEND_CPU, 1);
        dat_linear_report report = assert_solves(p, 1e-3);
        assert_true(!report.is_relaxed && report.factorings == 1 && (report.iterations > 0) == is_large);
        assert_int_equal(assert_solves(p, 1e-3).is_relaxed, false);
        free_problem(p);
    }
}

static void stiffen(problem *p, double share) {
    for (int32_t a = 0; a < p->node_count; a++)
        p->diagonal[a] = dmat_add_scaled(p->diagonal[a], dmat_isotropic(1), rig_uniform(&p->random, 0, share));
}

static void an_old_factor_serves_while_the_matrix_is_near(void **state) {
    (void)state;
    problem *p = make_problem(4);
    add_body(p, (int32_t[]){9, 9, 9}, 1, 1e3, 0);
    open_solver(p, DAT_BACKEND_CPU, 1);
    assert_int_equal(assert_solves(p, 1e-3).factorings, 1);
    stiffen(p, 0.1), add_coupling(p, 4, 0, p->node_count, 1e-2);
    assert_int_equal(assert_solves(p, 1e-3).factorings, 0);
    add_coupling(p, 1, 0, p->node_count, 1e6);
    dat_linear_report report = assert_solves(p, 1e-3);
    assert_true(report.factorings == 1 && report.iterations == 0);
    p->held[100] = true;
    report = assert_solves(p, 1e-3);
    assert_true(report.factorings == 1 && report.iterations == 0);
    dat_linear_forget(&p->linear);
    assert_int_equal(assert_solves(p, 1e-3).factorings, 1);
    free_problem(p);
}

// The supports are far softer than the body, so its diagonal hardly shows them go. Its fall has half of the energy.
static void an_old_factor_does_not_hide_a_body_that_was_let_go(void **state) {
    (void)state;
    static dvec truth[MOST_NODES];
    problem *p = make_problem(5);
    add_body(p, (int32_t[]){9, 9, 9}, 1, 1e9, 0);
    for (int32_t c = 0; c < 500; c++) add_coupling(p, 1, 0, p->node_count, 1e7);
    open_solver(p, DAT_BACKEND_CPU, 1);
    assert_solves(p, 1e-2);
    p->coupling_count = 0;
    for (int32_t a = 0; a < p->node_count; a++)
        truth[a] = dvec_add_scaled(dvec_make(0, 0, 1), rig_direction(&p->random), 1e-5);
    multiply(p, truth, p->right_side);
    assert_true(solve(p, 1e-2).is_accurate);
    assert_between(error_of(p, truth, 0, p->node_count), 0, 1e-2);
    free_problem(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_cut_part_is_accurate_by_itself),
        cmocka_unit_test(stiff_couplings_across_cuts_do_not_slow_the_iterations),
        cmocka_unit_test(slow_iterations_give_way_to_a_whole_factor),
        cmocka_unit_test(with_no_room_for_that_the_solution_still_descends),
        cmocka_unit_test(free_flight_needs_no_factor_but_the_least_strain_does),
        cmocka_unit_test(a_soft_pile_needs_no_factor),
        cmocka_unit_test(a_refinement_solves_the_changed_system),
        cmocka_unit_test(what_relaxation_cannot_solve_is_factored),
        cmocka_unit_test(an_old_factor_serves_while_the_matrix_is_near),
        cmocka_unit_test(an_old_factor_does_not_hide_a_body_that_was_let_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
