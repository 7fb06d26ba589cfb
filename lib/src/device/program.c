#include "device/program.h"

#include <assert.h>
#include <stdlib.h>

const void *dat_program_keep(dat_program *program, const void *value, size_t size) {
    void *copy = dat_pool_take(&program->kept, 1, size);
    program->out_of_memory |= !copy;
    return copy ? memcpy(copy, value, size) : NULL;
}

const dat_stop *dat_program_stop(dat_program *program, const dat_device *device, dat_handler *handler, void *context) {
    program->handler = handler, program->context = context;
    return DAT_KEEP(program, dat_stop, device->halt, program->ops.count + 1);
}

static void append(dat_program *program, dat_op op) {
    dat_ops *ops = &program->ops;
    op.gate = program->gate, op.handler = program->handler, op.context = program->context;
    program->handler = NULL;
    if (ops->count == program->capacity) {
        program->out_of_memory |= !dat_resize(&ops->at, 2 * ops->count + 16, sizeof op);
        if (program->out_of_memory) return;
        program->capacity = 2 * ops->count + 16;
    }
    ops->at[ops->count++] = op;
}

void dat_program_launch(dat_program *program, const dat_kernel *kernel, dat_extent extent,
                        const void *const arguments[DAT_MOST_ARGUMENTS]) {
    assert(!program->handler || (extent.fixed == 1 && kernel->lanes == 1));
    if (extent.fixed == 0 && !extent.count) return;
    dat_op op = {.type = DAT_OP_KERNEL, .extent = extent, .kernel = kernel};
    memcpy(op.arguments, arguments, sizeof op.arguments);
    append(program, op);
}

void dat_program_scan(dat_program *program, dat_extent extent, const dat_tally *tally) {
    append(program, (dat_op){.type = DAT_OP_SCAN, .extent = extent, .arguments = {tally}});
}

void dat_program_sort(dat_program *program, dat_extent extent, const dat_sorting *sorting) {
    append(program, (dat_op){.type = DAT_OP_SORT, .extent = extent, .arguments = {sorting}});
}

void dat_program_list_items(dat_program *program, dat_extent stencils, const dat_incidence *incidence) {
    append(program, (dat_op){.type = DAT_OP_LIST_ITEMS, .extent = stencils, .arguments = {incidence}});
}

void dat_program_call(dat_program *program, dat_handler *handler, void *context, int64_t detail) {
    program->handler = handler, program->context = context;
    append(program, (dat_op){.type = DAT_OP_CALL, .arguments = {DAT_KEEP(program, dat_halt, .details = {detail})}});
}

void dat_program_repeat(dat_program *program, int64_t first) {
    for (int64_t place = first; place < program->ops.count; place++)
        assert(program->ops.at[place].gate == program->gate && program->ops.at[place].type != DAT_OP_REPEAT);
    append(program, (dat_op){.type = DAT_OP_REPEAT, .extent = dat_times(first)});
}

// In a run that starts at place `first`.
static bool is_for_device(const dat_op *op, const dat_device *device, int64_t first) {
    return op->type == DAT_OP_REPEAT ? device->takes_loops && op->extent.fixed >= first : op->type != DAT_OP_CALL;
}

// Moves *place on to the operation that comes next.
static dat_status run_on_host(const dat_ops *ops, dat_device *device, int64_t *place) {
    const dat_op *op = &ops->at[(*place)++];
    if (op->type == DAT_OP_CALL) return op->handler(op->context, ((const dat_halt *)op->arguments[0])->details);
    int32_t is_open;
    DAT_TRY(dat_download(device, &is_open, op->gate, 1, sizeof is_open));
    if (is_open) *place = op->extent.fixed;
    return DAT_OK;
}

dat_status dat_program_run(dat_program *program, dat_device *device, double *stage_ms) {
    program->has_begun = false;
    if (program->out_of_memory) {
        dat_program_clear(program, device);
        return DAT_FAIL_MEMORY();
    }
    dat_ops *ops = &program->ops;
    for (int64_t first = 0, last = 0; first < ops->count; last = first) {
        while (last < ops->count && is_for_device(&ops->at[last], device, first)) last++;
        if (last == first) {
            DAT_TRY(run_on_host(ops, device, &first));
            continue;
        }
        dat_halt halt = {0};
        DAT_TRY(device->run(device, ops, first, last, stage_ms, &halt));
        program->has_begun = true;
        first = halt.op ? halt.op - 1 : last;
        if (!halt.op) continue;
        DAT_TRY(dat_upload(device, device->halt, &(dat_halt){0}, 1, sizeof halt));
        DAT_TRY(ops->at[first].handler(ops->at[first].context, halt.details));
    }
    return DAT_OK;
}

dat_status dat_keep_threads(dat_device *device, dat_errand *errand, void *context) {
    return device->keep_threads ? device->keep_threads(device, errand, context) : errand(context);
}

void dat_program_clear(dat_program *program, dat_device *device) {
    if (program->ops.compiled) device->forget(device, &program->ops);
    free(program->ops.at);
    dat_pool_free(&program->kept);
    *program = (dat_program){0};
}
