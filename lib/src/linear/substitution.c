// Solving with a factor. On the way up the tree a panel leaves, in its own `sums`, what each of its rows is owed.
#include "device/kernel.h"
#include "linear/cholesky.h"
#include "linear/strip.h"

DAT_FN void gather_sums(const dat_factor *factor, const dat_panel *panel, dvec *own) {
    const dat_panel_lists *lists = &factor->lists;
    for (int32_t j = 0; j < panel->width; j++) own[j] = factor->right_side[lists->nodes[panel->column + j]];
    for (int32_t j = panel->width; j % DAT_STRIP_NODES; j++) own[j] = dvec_make(0, 0, 0);
    for (int32_t u = panel->first_update; u < panel->last_update; u++) {
        dat_update update = lists->updates[u];
        const dat_panel *source = &lists->panels[update.source];
        const dvec *owed = (const dvec *)(factor->sums + DAT_STRIP * (int64_t)source->strip);
        for (int32_t r = update.first; r < update.last; r++) {
            dvec *to = &own[lists->rows[source->rows + r] - panel->column];
            *to = dvec_add(*to, owed[r]);
        }
    }
}

// start - strip y, over its first `width` blocks.
DAT_FN dozen less_strip_times(dozen start, const double *strip, const double *y, int32_t width) {
    tile t = tile_make(start, dozen_splat(0), dozen_splat(0));
    for (int32_t j = 0; j < width; j++, strip += DAT_TILE, y += 3) {
        prefetch_ahead(strip, sizeof(tile), 8);
        t.x = dozen_less_scaled(t.x, dozen_load(strip), y[0]);
        t.y = dozen_less_scaled(t.y, dozen_load(strip + DAT_STRIP), y[1]);
        t.z = dozen_less_scaled(t.z, dozen_load(strip + 2 * DAT_STRIP), y[2]);
    }
    return dozen_add(dozen_add(t.x, t.y), t.z);
}

// `square` is where a strip meets the diagonal, and has `columns` of its 12, or more.
DAT_FN void solve_square(const double *square, int32_t columns, double *y) {
    double own[DAT_STRIP];
    DAT_UNROLL
    for (int r = 0; r < DAT_STRIP; r++) own[r] = y[r];
    DAT_UNROLL
    for (int c = 0; c < DAT_STRIP; c++) {
        if (c / 3 * 3 < columns) {
            own[c] *= square[DAT_STRIP * c + c];
            DAT_UNROLL
            for (int r = c + 1; r < DAT_STRIP; r++) own[r] = fma(-square[DAT_STRIP * c + r], own[c], own[r]);
        }
        y[c] = own[c];
    }
}

DAT_FN void solve_transposed_square(const double *square, int32_t columns, double *x) {
    double own[DAT_STRIP];
    DAT_UNROLL
    for (int c = DAT_STRIP - 1; c >= 0; c--) {
        own[c] = x[c];
        if (c / 3 * 3 >= columns) continue;
        DAT_UNROLL
        for (int r = DAT_STRIP - 1; r > c; r--) own[c] = fma(-square[DAT_STRIP * c + r], own[r], own[c]);
        x[c] = own[c] *= square[DAT_STRIP * c + c];
    }
}

DAT_FN void go_up(const dat_factor *factor, dat_task task) {
    for (const dat_panel *panel = factor->lists.panels + task.first; panel < factor->lists.panels + task.last;
         panel++) {
        const double *values = factor->values + panel->values;
        double *y = factor->sums + DAT_STRIP * (int64_t)panel->strip;
        int32_t width = panel->width, top = strips_for(width);
        if (IS_FIRST_LANE) {
            gather_sums(factor, panel, (dvec *)y);
            for (int32_t s = 0; s < top; s++) {
                const double *strip = values + DAT_TILE * width * s;
                double *own = y + DAT_STRIP * s;
                if (s > 0) dozen_store(own, less_strip_times(dozen_load(own), strip, y, DAT_STRIP_NODES * s));
                solve_square(strip + DAT_STRIP * DAT_STRIP * s, 3 * width - DAT_STRIP * s, own);
            }
        }
        wsync();
        for (SHARED(s, top, panel->strips))
            dozen_store(y + DAT_STRIP * s, less_strip_times(dozen_splat(0), values + DAT_TILE * width * s, y, width));
        wsync();
    }
}

// Takes from x's block j what the strips from `first` up to `last` give it.
DAT_FN void subtract_column(const double *values, int32_t width, int32_t j, int32_t first, int32_t last, double *x) {
    tile t = tile_zero();
    for (int32_t s = first; s < last; s++) {
        const double *at = values + DAT_TILE * (width * s + j);
        dozen known = dozen_in_registers(dozen_load(x + DAT_STRIP * s));
        t.x = dozen_less_product(t.x, dozen_load(at), known);
        t.y = dozen_less_product(t.y, dozen_load(at + DAT_STRIP), known);
        t.z = dozen_less_product(t.z, dozen_load(at + 2 * DAT_STRIP), known);
    }
    x[3 * j] += dozen_sum(t.x), x[3 * j + 1] += dozen_sum(t.y), x[3 * j + 2] += dozen_sum(t.z);
}

DAT_FN void go_down(const dat_factor *factor, dat_task task) {
    for (int32_t p = task.last - 1; p >= task.first; p--) {
        const dat_panel *panel = &factor->lists.panels[p];
        const double *values = factor->values + panel->values;
        double *x = factor->sums + DAT_STRIP * (int64_t)panel->strip;
        int32_t width = panel->width;
        for (SHARED(r, width, panel->height)) ((dvec *)x)[r] = factor->solution[factor->lists.rows[panel->rows + r]];
        wsync();
        for (int32_t s = strips_for(width) - 1; s >= 0; s--) {
            int32_t first = DAT_STRIP_NODES * s,
                    last = first + DAT_STRIP_NODES < width ? first + DAT_STRIP_NODES : width;
            for (SHARED(j, first, last)) subtract_column(values, width, j, s + 1, panel->strips, x);
            wsync();
            if (IS_FIRST_LANE)
                solve_transposed_square(values + DAT_TILE * (width * s + first), 3 * (last - first), x + DAT_STRIP * s);
            wsync();
        }
        for (SHARED(j, 0, width)) factor->solution[panel->column + j] = ((const dvec *)x)[j];
        wsync();
    }
}

DAT_TASK_KERNEL(substitute_up, DAT_STAGE_SOLVE, (dat_factor, factor), (dat_first_task, tasks)) {
    dat_task task = factor->tasks[tasks->first + i];
    go_up(factor, task);
    if (task.has_whole_trees) go_down(factor, task);
}

DAT_TASK_KERNEL(substitute_down, DAT_STAGE_SOLVE, (dat_factor, factor), (dat_first_task, tasks)) {
    dat_task task = factor->tasks[tasks->first + i];
    if (!task.has_whole_trees) go_down(factor, task);
}

#ifdef DAT_HOST_CODE

void dat_cholesky_launch_substitution(dat_program *program, const dat_cholesky *cholesky) {
    const dat_factor *factor = &cholesky->factor;
    const dat_schedule *schedule = &cholesky->schedule;
    for (int32_t step = 0, count = schedule->level_count; step < (count > 1 ? 2 * count : 1); step++) {
        const dat_level *level = &schedule->levels[step < count ? step : 2 * count - 1 - step];
        (step < count ? launch_substitute_up : launch_substitute_down)(
            program, dat_times(level->pieces - level->first), factor, DAT_KEEP(program, dat_first_task, level->first));
    }
}

#endif
