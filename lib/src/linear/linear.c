#include "linear/linear.h"

#include "device/kernel.h"
#include "linear/assembly.h"
#include "linear/cholesky.h"
#include "linear/min_fill.h"

#include <stdlib.h>

typedef struct {
    dvec *residual;
} dat_residual;

DAT_THREAD_KERNEL(start_residual, DAT_STAGE_SOLVE, (dat_matrix, matrix), (dat_equations, equations),
                  (dat_residual, r)) {
    dvec sum = dvec_make(0, 0, 0);
    for (int32_t e = matrix->graph.first[i]; e < matrix->graph.first[i + 1]; e++)
        if (equations->held[matrix->graph.to[e]])
            sum = add_block_times(sum, matrix->blocks, matrix->graph.codes[e],
                                  equations->right_side[matrix->graph.to[e]]);
    r->residual[i] = dvec_sub(equations->right_side[i], sum);
    equations->solution[i] = equations->right_side[i];
}

DAT_THREAD_KERNEL(take_solution, DAT_STAGE_SOLVE, (dat_factor, factor), (dat_equations, equations)) {
    equations->solution[factor->lists.nodes[i]] = factor->solution[i];
}

#ifdef DAT_HOST_CODE

typedef struct dat_linear_work {
    dat_device *device;
    dat_pool pool;
    dat_assembly assembly;
    dat_cholesky cholesky;
    dat_residual residual;
    dat_program program;
    uint8_t *held, *new_held;
    bool is_outdated;
} dat_linear_work;

static dat_status allocate_couplings(dat_buffer *buffer) {
    dat_couplings *couplings = (dat_couplings *)buffer;
    DAT_ALLOCATE(buffer->device, couplings->nodes, buffer->capacity);
    DAT_ALLOCATE(buffer->device, couplings->at, buffer->capacity);
    return DAT_OK;
}

dat_status dat_linear_create(dat_linear *linear, dat_device *device, const dat_pattern *pattern) {
    static const dat_buffer_kind kind = {1, 1 << 26, "use a smaller contact radius", allocate_couplings};
    dat_linear_work *work = linear->work = calloc(1, sizeof *work);
    if (!work) return DAT_FAIL_MEMORY();
    dat_equations *equations = &linear->equations;
    int32_t n = equations->node_count = pattern->node_count;
    equations->block_count = n + pattern->link_count;
    work->device = device, work->is_outdated = true;
    DAT_TRY(dat_assembly_create(&work->assembly, pattern));
    DAT_TAKE(&work->pool, work->held, n);
    DAT_TAKE(&work->pool, work->new_held, n);
    DAT_ALLOCATE(device, equations->blocks, equations->block_count);
    DAT_ALLOCATE(device, equations->right_side, n);
    DAT_ALLOCATE(device, equations->solution, n);
    DAT_ALLOCATE_COPY(device, equations->held, work->held, n);
    DAT_ALLOCATE(device, work->residual.residual, n);
    DAT_ALLOCATE_CONTROL(device, work->cholesky.factor.least_pivot, (uint32_t){0});
    return dat_buffer_create(&linear->couplings.buffer, device, &kind, 64);
}

void dat_linear_destroy(dat_linear *linear, dat_device *device) {
    dat_linear_work *work = linear->work;
    if (!work) return;
    dat_program_clear(&work->program, device);
    dat_assembly_destroy(&work->assembly);
    dat_pool_free(&work->cholesky.pool), dat_pool_free(&work->pool);
    free(work);
    linear->work = NULL;
}

void dat_linear_forget(dat_linear *linear) { (void)linear; }

static dat_status plan(dat_linear *linear, dat_pool *scratch) {
    dat_linear_work *work = linear->work;
    const dat_graph *graph = &work->assembly.graph;
    int32_t *order, count = 0;
    DAT_TAKE(scratch, order, graph->count);
    DAT_TRY(dat_min_fill(graph, graph->count, order));
    for (int32_t i = 0; i < graph->count; i++)
        if (!work->held[order[i]]) order[count++] = order[i];
    dat_elimination tree;
    DAT_TRY(dat_eliminate(graph, order, count, scratch, &tree));
    DAT_TRY(dat_cholesky_plan(&work->cholesky, work->device, graph, NULL, &tree));
    work->cholesky.factor.blocks = work->assembly.matrix.blocks;
    work->cholesky.factor.right_side = work->residual.residual;
    dat_program *program = &work->program;
    dat_program_clear(program, work->device);
    dat_assembly_launch(program, &work->assembly, &linear->equations, &linear->couplings);
    launch_start_residual(program, dat_times(graph->count), &work->assembly.matrix, &linear->equations,
                          &work->residual);
    dat_cholesky_launch_factoring(program, &work->cholesky);
    dat_cholesky_launch_substitution(program, &work->cholesky);
    launch_take_solution(program, dat_times(count), &work->cholesky.factor, &linear->equations);
    return program->out_of_memory ? DAT_FAIL_MEMORY() : DAT_OK;
}

dat_status dat_linear_solve(dat_linear *linear, double accuracy, double *stage_ms, dat_linear_report *report) {
    (void)accuracy;
    dat_linear_work *work = linear->work;
    int32_t n = linear->equations.node_count;
    DAT_TRY(dat_assembly_update(&work->assembly, work->device, &linear->couplings, &work->is_outdated));
    DAT_TRY(dat_download(work->device, work->new_held, linear->equations.held, n, 1));
    if (memcmp(work->held, work->new_held, (size_t)n))
        memcpy(work->held, work->new_held, (size_t)n), work->is_outdated = true;
    if (work->is_outdated) {
        dat_pool scratch = {0};
        dat_status status = plan(linear, &scratch);
        dat_pool_free(&scratch);
        DAT_TRY(status);
        work->is_outdated = false;
    }
    *report = (dat_linear_report){1, 1, true};
    return dat_program_run(&work->program, work->device, stage_ms);
}

#endif
