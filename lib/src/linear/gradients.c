#include "linear/gradients.h"

#include "device/kernel.h"

DAT_THREAD_KERNEL(copy_right_side, DAT_STAGE_SOLVE, (dat_gradients, gradients), (dat_equations, equations)) {
    gradients->residual[i] = equations->right_side[i];
    gradients->direction[i] = dvec_make(0, 0, 0), equations->longest_parts[i] = 0;
    equations->solution[i] = equations->held[i] ? equations->right_side[i] : dvec_make(0, 0, 0);
}

DAT_THREAD_KERNEL(subtract_held, DAT_STAGE_SOLVE, (dat_gradients, gradients), (dat_matrix, matrix),
                  (dat_equations, equations)) {
    const dat_graph *graph = &matrix->graph;
    dvec sum = dvec_make(0, 0, 0);
    for (int32_t e = graph->first[i]; e < graph->first[i + 1]; e++)
        if (equations->held[graph->to[e]])
            sum = add_block_times(sum, matrix->blocks, graph->codes[e], equations->right_side[graph->to[e]]);
    gradients->residual[i] = dvec_sub(gradients->residual[i], sum);
}

DAT_THREAD_KERNEL(accept_preconditioned, DAT_STAGE_SOLVE, (dat_gradients, gradients), (dat_equations, equations)) {
    if (equations->held[i]) return;
    dvec own = equations->solution[i] = gradients->preconditioned[i];
    if (!(fabs(own.x + own.y + own.z) < INFINITY)) raise_flag(&gradients->recurrence.control->has_broken_down);
}

DAT_THREAD_KERNEL(multiply_residuals, DAT_STAGE_SOLVE, (dat_gradients, gradients), (dat_equations, equations)) {
    if (!equations->held[i])
        gradients->recurrence.products[i] = dvec_dot(gradients->residual[i], gradients->preconditioned[i]);
}

DAT_THREAD_KERNEL(turn_direction, DAT_STAGE_SOLVE, (dat_gradients, gradients)) {
    const dat_part_state *state = active_state(&gradients->recurrence, i);
    if (state)
        gradients->direction[i] = dvec_add_scaled(gradients->preconditioned[i], gradients->direction[i], state->turn);
}

DAT_KERNEL(multiply_direction, DAT_STAGE_SOLVE, 1, 64, 1, (dat_gradients, gradients), (dat_matrix, matrix)) {
    const dat_graph *graph = &matrix->graph;
    dvec sum = dmat_times(matrix->blocks[i], gradients->direction[i]);
    if (active_state(&gradients->recurrence, i))
        for (int32_t e = graph->first[i]; e < graph->first[i + 1]; e++)
            sum = add_block_times(sum, matrix->blocks, graph->codes[e], gradients->direction[graph->to[e]]);
    gradients->image[i] = sum, gradients->recurrence.products[i] = dvec_dot(gradients->direction[i], sum);
}

DAT_THREAD_KERNEL(take_steps, DAT_STAGE_SOLVE, (dat_gradients, gradients), (dat_equations, equations)) {
    const dat_part_state *state = active_state(&gradients->recurrence, i);
    if (!state) return;
    equations->solution[i] = dvec_add_scaled(equations->solution[i], gradients->direction[i], state->step);
    gradients->residual[i] = dvec_add_scaled(gradients->residual[i], gradients->image[i], -state->step);
}

#ifdef DAT_HOST_CODE

dat_status dat_gradients_create(dat_gradients *gradients, dat_device *device, int32_t node_count) {
    DAT_ALLOCATE(device, gradients->residual, node_count);
    DAT_ALLOCATE(device, gradients->preconditioned, node_count);
    DAT_ALLOCATE(device, gradients->direction, node_count);
    DAT_ALLOCATE(device, gradients->image, node_count);
    return DAT_OK;
}

void dat_gradients_launch_residual(dat_program *program, const dat_gradients *gradients, const dat_matrix *matrix,
                                   const dat_equations *equations, bool has_held) {
    launch_copy_right_side(program, dat_times(equations->node_count), gradients, equations);
    if (has_held) launch_subtract_held(program, dat_times(equations->node_count), gradients, matrix, equations);
}

void dat_gradients_launch_acceptance(dat_program *program, const dat_gradients *gradients,
                                     const dat_equations *equations) {
    launch_accept_preconditioned(program, dat_times(equations->node_count), gradients, equations);
}

void dat_gradients_launch_start(dat_program *program, const dat_gradients *gradients, const dat_equations *equations) {
    launch_multiply_residuals(program, dat_times(equations->node_count), gradients, equations);
    dat_recurrence_launch_start(program, &gradients->recurrence);
}

void dat_gradients_launch_iteration(dat_program *program, const dat_gradients *gradients, const dat_matrix *matrix,
                                    const dat_equations *equations, const dat_preconditioner *preconditioner) {
    dat_extent nodes = dat_times(equations->node_count);
    launch_turn_direction(program, nodes, gradients);
    launch_multiply_direction(program, nodes, gradients, matrix);
    dat_recurrence_launch_step(program, &gradients->recurrence);
    launch_take_steps(program, nodes, gradients, equations);
    dat_preconditioner_launch(program, preconditioner);
    launch_multiply_residuals(program, nodes, gradients, equations);
    dat_recurrence_launch_turn(program, &gradients->recurrence);
}

#endif
