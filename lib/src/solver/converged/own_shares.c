#include "solver/converged/own_shares.h"

#include "device/kernel.h"
#include "truncation/bound.h"
#include "truncation/hessian.h"

// One element for each moving vertex. The travel of a move that is only tried does not count.
DAT_THREAD_KERNEL(propose_steps, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_pairs, pairs), (dat_leg_data, leg),
                  (dat_nodes, nodes), (dat_equations, equations)) {
    int32_t v = (int32_t)i;
    if (v < vertices->rigid_count) leg->moves.motions[v] = nodes->moves.motions[v], leg->rigid_shares[v] = full_share();
    if (v >= vertices->soft_count) return;
    dat_factor metric = factor_of_scaled(&equations->blocks[v]);
    float proposed = leg->travel[v].proposed;
    propose(vertices, pairs, leg, v, vec_of(nodes->moves.proposals[v]), known_clearance(pairs, v), metric);
    leg->travel[v].proposed = proposed, leg->travel[v].capped = 0;
}

// One element for each moving vertex. An end that is the whole step's, rounded, keeps the step's digits.
DAT_THREAD_KERNEL(cut_steps, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_leg_data, leg), (dat_nodes, nodes),
                  (dat_iterate, iterate)) {
    if (i == 0) leg->control->longest_bits = 0;
    leg->travel[i].capped = 0;
    if (i < 2 * (int64_t)vertices->rigid_count)
        nodes->steps[shift_node(nodes, 0) + i] =
            dvec_scale(nodes->steps[shift_node(nodes, 0) + i], accepted_share(leg, (int32_t)i / 2));
    if (i >= vertices->soft_count) return;
    dvec step = nodes->steps[i], cut = leg->control->vetoed ? dvec_zero() : stored_step(vertices, leg, (int32_t)i);
    if (dvec_length(dvec_sub(cut, step)) > 4 * DAT_ROUNDOFF * (dvec_length(iterate->x[i]) + dvec_length(step)))
        nodes->steps[i] = cut;
}

#ifdef DAT_HOST_CODE

typedef struct {
    dat_hessian hessian;
    const dat_linear *linear;
} solved_hessian;

static void assemble(dat_program *program, const dat_hessian *hessian) {
    dat_linear_launch_summing(program, ((const solved_hessian *)hessian)->linear);
}

void dat_own_shares_find(dat_program *program, dat_system *system, const dat_nodes *nodes, const dat_iterate *iterate,
                         const dat_linear *linear) {
    const dat_equations *equations = &linear->equations;
    dat_truncation *t = &system->truncation;
    const dat_vertices *vertices = &system->model.vertices;
    const dat_method_descriptor *method = t->def.method;
    dat_truncation_detect_for_leg(program, t, method);
    const dat_leg_data *leg = dat_truncation_open_whole_leg(
        program, t, method,
        (const dat_hessian *)DAT_KEEP(program, solved_hessian, {dat_linear_matrix(linear), equations, assemble},
                                      linear));
    launch_propose_steps(program, dat_each_vertex(leg), vertices, &t->collision.pairs, leg, nodes, equations);
    dat_truncation_end_leg(program, t, method, leg);
    launch_cut_steps(program, dat_each_vertex(leg), vertices, leg, nodes, iterate);
}

#endif
