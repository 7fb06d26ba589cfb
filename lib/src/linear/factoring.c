// Left-looking Cholesky: a panel gathers what earlier ones owe it, in their order, and is then factored.
#include "device/kernel.h"
#include "linear/cholesky.h"
#include "linear/strip.h"

// Of the matrix's diagonal. A smaller pivot is mostly rounding, and dividing by it could ruin the later columns.
#define LEAST_PIVOT 1e-13

// t - strip row^T, over the first `width` blocks of each.
DAT_FN tile less_products(tile t, const double *strip, const double *row, int32_t width) {
    for (const double *end = strip + DAT_TILE * width; strip < end; strip += DAT_TILE, row += DAT_TILE) {
        DAT_UNROLL
        for (int k = 0; k < DAT_TILE; k += DAT_STRIP) {
            dozen column = dozen_in_registers(dozen_load(strip + k));
            t.x = dozen_less_scaled(t.x, column, row[k]);
            t.y = dozen_less_scaled(t.y, column, row[k + 1]);
            t.z = dozen_less_scaled(t.z, column, row[k + 2]);
        }
    }
    return t;
}

// A task has the panel's values from `low` up to `high`.
typedef struct {
    double *values;
    int32_t low, high;
} share;

DAT_FN bool has_offset(share own, int32_t offset) { return offset >= own.low && offset < own.high; }

DAT_FN void copy_entries(const dat_factor *factor, const dat_panel *panel, share own) {
    for (SHARED(k, own.low / DAT_TILE, own.high / DAT_TILE)) tile_store(own.values + DAT_TILE * k, tile_zero());
    wsync();
    for (SHARED(e, panel->first_entry, panel->last_entry)) {
        dat_entry entry = factor->lists.entries[e];
        if (!has_offset(own, entry.offset)) continue;
        const double *block = (const double *)&factor->blocks[entry.code >> 1];
        int32_t down = entry.code & 1 ? 1 : 3, across = 4 - down;
        double *to = own.values + entry.offset;
        DAT_UNROLL
        for (int k = 0; k < 9; k++) to[k / 3 * DAT_STRIP + k % 3] = block[k % 3 * down + k / 3 * across];
    }
    wsync();
}

DAT_FN void add_node(double *to, tile t, int node) {
    dozen_add_node_to(to, t.x, node);
    dozen_add_node_to(to + DAT_STRIP, t.y, node);
    dozen_add_node_to(to + 2 * DAT_STRIP, t.z, node);
}

DAT_FN void apply_update(const dat_factor *factor, const dat_panel *panel, dat_update update, share own) {
    const dat_panel *source = &factor->lists.panels[update.source];
    const double *values = factor->values + source->values;
    const int32_t *rows = factor->lists.rows + source->rows;
    int32_t width = source->width, top = update.first / DAT_STRIP_NODES, strips = source->strips,
            column = panel->column;
    for (SHARED(s, top, strips)) {
        const int32_t *offsets = factor->lists.offsets + update.offsets + DAT_STRIP_NODES * (s - top);
        if (offsets[0] >= own.high) break;
        bool has[DAT_STRIP_NODES] = {has_offset(own, offsets[0]), has_offset(own, offsets[1]),
                                     has_offset(own, offsets[2]), has_offset(own, offsets[3])};
        if (!(has[0] | has[1] | has[2] | has[3])) continue;
        bool is_one_strip = has[0] & has[3] & (offsets[3] == offsets[0] + 9);
        const double *strip = values + DAT_TILE * width * s;
        int32_t last = update.last < DAT_STRIP_NODES * (s + 1) ? update.last : DAT_STRIP_NODES * (s + 1);
        for (int32_t j = update.first; j < last; j++) {
            tile t = less_products(tile_zero(), strip, values + row_start(width, (uint32_t)j), width);
            double *to = own.values + DAT_TILE * (rows[j] - column);
            if (is_one_strip) {
                tile old = tile_load(to += offsets[0]);
                tile_store(to, tile_make(dozen_add(old.x, t.x), dozen_add(old.y, t.y), dozen_add(old.z, t.z)));
                continue;
            }
            DAT_UNROLL
            for (int node = 0; node < DAT_STRIP_NODES; node++)
                if (has[node]) add_node(to + offsets[node], t, node);
        }
    }
    wsync();
}

// t L^-T, for the factor L of a diagonal block.
DAT_FN tile divided(tile t, const double *l) {
    t.x = dozen_scale(t.x, l[0]);
    t.y = dozen_scale(dozen_less_scaled(t.y, t.x, l[1]), l[DAT_STRIP + 1]);
    t.z = dozen_less_scaled(dozen_less_scaled(t.z, t.x, l[2]), t.y, l[DAT_STRIP + 2]);
    t.z = dozen_scale(t.z, l[2 * DAT_STRIP + 2]);
    return t;
}

DAT_FN void finish_tile(double *values, int32_t width, int32_t s, int32_t j) {
    double *strip = values + DAT_TILE * width * s;
    const double *row = values + row_start(width, (uint32_t)j);
    tile t = less_products(tile_load(strip + DAT_TILE * j), strip, row, j);
    tile_store(strip + DAT_TILE * j, divided(t, row + DAT_TILE * j));
}

// A diagonal that is not finite gives NaN.
DAT_FN double safe_pivot(double pivot, double diagonal, double *least) {
    double floor = LEAST_PIVOT * fabs(diagonal) + 1e-290;
    if (pivot > *least * diagonal && pivot > floor) return pivot;
    *least = pivot > floor ? pivot / diagonal : 0;
    return (fabs(pivot) > floor ? fabs(pivot) : floor) + 0 * pivot;
}

DAT_FN void finish_diagonal_tile(double *values, int32_t width, int32_t j, const dmat *original, double *least) {
    double *strip = values + DAT_TILE * width * (j / DAT_STRIP_NODES), *at = strip + DAT_TILE * j;
    int32_t above = j % DAT_STRIP_NODES * 3;
    tile_store(at, less_products(tile_load(at), strip, strip + above, j));
    double *d = at + above, l[2 * DAT_STRIP + 3];
    // The roots are kept off the chain from one pivot to the next.
    double x = 1 / safe_pivot(d[0], original->rows[0].x, least), yx = d[1] * x, zx = d[2] * x;
    double y = 1 / safe_pivot(fma(-yx, d[1], d[DAT_STRIP + 1]), original->rows[1].y, least);
    double zy = fma(-yx, d[2], d[DAT_STRIP + 2]);
    double z = 1 / safe_pivot(fma(-(zy * y), zy, fma(-zx, d[2], d[2 * DAT_STRIP + 2])), original->rows[2].z, least);
    l[0] = sqrt(x), l[DAT_STRIP + 1] = sqrt(y), l[2 * DAT_STRIP + 2] = sqrt(z);
    l[1] = d[1] * l[0], l[2] = d[2] * l[0], l[DAT_STRIP + 2] = zy * l[DAT_STRIP + 1];
    tile_store(at, divided(tile_load(at), l));
    DAT_UNROLL
    for (int k = 0; k < DAT_STRIP - 3; k++)
        if (k < above) at[k] = at[DAT_STRIP + k] = at[2 * DAT_STRIP + k] = 0;
    d[0] = l[0], d[DAT_STRIP + 1] = l[DAT_STRIP + 1], d[2 * DAT_STRIP + 2] = l[2 * DAT_STRIP + 2];
    d[DAT_STRIP] = d[2 * DAT_STRIP] = d[2 * DAT_STRIP + 1] = 0;
}

DAT_FN void finish_top(const dat_factor *factor, const dat_panel *panel, double *values, double *least) {
    for (int32_t j = 0, width = panel->width; j < width; j++) {
        if (IS_FIRST_LANE)
            finish_diagonal_tile(values, width, j, &factor->blocks[factor->lists.nodes[panel->column + j]], least);
        wsync();
        for (SHARED(s, j / DAT_STRIP_NODES + 1, strips_for(width))) finish_tile(values, width, s, j);
        wsync();
    }
}

// A strip's tiles wait for each other, so a processor takes a few strips by turns.
DAT_FN void finish_strips(double *values, int32_t width, int32_t first, int32_t last) {
    const int32_t together = DAT_BATCH > 1 ? 3 : 1;
    for (SHARED(batch, 0, (last - first + together - 1) / together)) {
        int32_t start = first + together * batch, end = start + together < last ? start + together : last;
        for (int32_t j = 0; j < width; j++)
            for (int32_t s = start; s < end; s++) {
                // The next panel lies after this one, and is about to be cleared.
                prefetch_ahead(values, sizeof(tile), (uint32_t)(width * (last + s - first) + j));
                finish_tile(values, width, s, j);
            }
    }
    wsync();
}

// Strips that come without their panel's top are left unfinished.
DAT_TASK_KERNEL(factor_panels, DAT_STAGE_SOLVE, (dat_factor, factor), (dat_first_task, tasks)) {
    dat_task task = factor->tasks[tasks->first + i];
    double least = 1;
    for (const dat_panel *panel = factor->lists.panels + task.first; panel < factor->lists.panels + task.last;
         panel++) {
        int32_t last = task.last_strip < panel->strips ? task.last_strip : panel->strips,
                size = DAT_TILE * panel->width;
        share own = {factor->values + panel->values, size * task.first_strip, size * last};
        copy_entries(factor, panel, own);
        for (int32_t u = panel->first_update; u < panel->last_update; u++)
            apply_update(factor, panel, factor->lists.updates[u], own);
        if (task.first_strip > 0) return;
        finish_top(factor, panel, own.values, &least);
        finish_strips(own.values, panel->width, strips_for(panel->width), last);
    }
    if (IS_FIRST_LANE) atomic_lower(factor->least_pivot, bits_of((float)least));
}

DAT_TASK_KERNEL(finish_panels, DAT_STAGE_SOLVE, (dat_factor, factor), (dat_first_task, tasks)) {
    dat_task task = factor->tasks[tasks->first + i];
    const dat_panel *panel = &factor->lists.panels[task.first];
    finish_strips(factor->values + panel->values, panel->width, task.first_strip, task.last_strip);
}

#ifdef DAT_HOST_CODE

void dat_cholesky_launch_factoring(dat_program *program, const dat_cholesky *cholesky) {
    const dat_factor *factor = &cholesky->factor;
    const dat_schedule *schedule = &cholesky->schedule;
    for (const dat_level *level = schedule->levels; level < schedule->levels + schedule->level_count; level++) {
        launch_factor_panels(program, dat_times(level->last - level->first), factor,
                             DAT_KEEP(program, dat_first_task, level->first));
        if (level->pieces < level->last)
            launch_finish_panels(program, dat_times(level->last - level->pieces), factor,
                                 DAT_KEEP(program, dat_first_task, level->pieces));
    }
}

#endif
