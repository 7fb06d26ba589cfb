#include "linear/cholesky.h"

static dat_status upload(dat_factor *factor, dat_device *device, const dat_panel_layout *layout,
                         const dat_schedule *schedule) {
    DAT_RESERVE(device, factor->values, layout->value_count);
    DAT_RESERVE(device, factor->sums, DAT_STRIP * (int64_t)layout->strip_count);
    DAT_RESERVE(device, factor->solution, layout->column_count);
    DAT_RESERVE_COPY(device, factor->tasks, schedule->tasks, schedule->task_count);
    DAT_RESERVE_COPY(device, factor->lists.panels, layout->lists.panels, layout->panel_count);
    DAT_RESERVE_COPY(device, factor->lists.nodes, layout->lists.nodes, layout->column_count);
    DAT_RESERVE_COPY(device, factor->lists.rows, layout->lists.rows, layout->row_count);
    DAT_RESERVE_COPY(device, factor->lists.entries, layout->lists.entries, layout->entry_count);
    DAT_RESERVE_COPY(device, factor->lists.updates, layout->lists.updates, layout->update_count);
    DAT_RESERVE_COPY(device, factor->lists.offsets, layout->lists.offsets, layout->offset_count);
    return DAT_OK;
}

static dat_status plan(dat_cholesky *cholesky, dat_device *device, const dat_graph *graph, const int32_t *originals,
                       const dat_elimination *tree, dat_pool *scratch) {
    dat_panel_layout layout;
    DAT_TRY(dat_panels_lay_out(graph, originals, tree, scratch, &layout));
    DAT_TRY(dat_schedule_make(&layout, device->workers, &cholesky->pool, &cholesky->schedule));
    DAT_TAKE_COPY(&cholesky->pool, cholesky->nodes, layout.lists.nodes, layout.column_count);
    cholesky->column_count = layout.column_count, cholesky->factoring_cost = 0;
    for (int32_t p = 0; p < layout.panel_count; p++) cholesky->factoring_cost += layout.costs[p];
    cholesky->substitution_cost = 0.5 * (double)layout.value_count + 30.0 * layout.column_count;
    return upload(&cholesky->factor, device, &layout, &cholesky->schedule);
}

dat_status dat_cholesky_plan(dat_cholesky *cholesky, dat_device *device, const dat_graph *graph,
                             const int32_t *originals, const dat_elimination *tree) {
    dat_pool scratch = {0};
    dat_pool_free(&cholesky->pool);
    dat_status status = plan(cholesky, device, graph, originals, tree, &scratch);
    dat_pool_free(&scratch);
    return status;
}
