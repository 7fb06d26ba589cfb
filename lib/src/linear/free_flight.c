// A kernel here has an element for each node.
#include "linear/free_flight.h"

#include "device/kernel.h"

// Of a node's right side times the accuracy. The matrix is about its inertia or more, so that bounds the error amply.
#define DAT_FLIGHT_RESIDUAL 1e-2

typedef struct {
    dat_linear_control *at;
} dat_control_place;

DAT_THREAD_KERNEL(guess_flight, DAT_STAGE_SOLVE, (dat_equations, equations)) {
    equations->solution[i] = dvec_scale(equations->right_side[i], equations->held[i] ? 1 : 1 / equations->inertias[i]);
    equations->longest_parts[i] = 0;
}

DAT_THREAD_KERNEL(check_flight, DAT_STAGE_SOLVE, (dat_matrix, matrix), (dat_equations, equations),
                  (dat_control_place, control)) {
    const dat_graph *graph = &matrix->graph;
    if (equations->held[i]) return;
    dvec miss = dvec_sub(dmat_times(equations->blocks[i], equations->solution[i]), equations->right_side[i]);
    for (int32_t e = graph->first[i]; e < graph->first[i + 1]; e++)
        miss = add_block_times(miss, equations->blocks, graph->codes[e], equations->solution[graph->to[e]]);
    double allowed = DAT_FLIGHT_RESIDUAL * control->at->accuracy * dvec_length(equations->right_side[i]);
    if (!(dvec_length(miss) <= allowed && allowed < INFINITY)) atomic_raise(&control->at->shortfall, bits_of(1));
}

#ifdef DAT_HOST_CODE

void dat_free_flight_launch(dat_program *program, const dat_matrix *matrix, const dat_equations *equations,
                            dat_linear_control *control) {
    launch_guess_flight(program, dat_times(equations->node_count), equations);
    launch_check_flight(program, dat_times(equations->node_count), matrix, equations,
                        DAT_KEEP(program, dat_control_place, control));
}

#endif
