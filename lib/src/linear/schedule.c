#include "linear/schedule.h"

#include <math.h>

#define TASKS_PER_WORKER 3
#define LEAST_COST 2e4 // Of a task, over the number of workers: a few wait longer for each other than many do.
#define MOST_CACHED_COST 5e4

static int32_t top_strips(const dat_panel *panel) { return (panel->width + DAT_STRIP_NODES - 1) / DAT_STRIP_NODES; }

// Level 0 has the subtrees that are cheap enough for one task. Returns the number of levels.
static int32_t find_levels(const dat_panel_layout *layout, double most, double *sums, int32_t *levels) {
    int32_t count = 0;
    for (int32_t p = 0; p < layout->panel_count; p++) {
        sums[p] += layout->costs[p];
        if (sums[p] > most) levels[p]++;
        if (levels[p] >= count) count = levels[p] + 1;
        int32_t parent = layout->parents[p];
        if (parent < 0) continue;
        sums[parent] += sums[p];
        if (levels[p] > levels[parent]) levels[parent] = levels[p];
    }
    return count;
}

// Neighbouring subtrees share a task while that stays cheap.
static void add_subtrees(const dat_panel_layout *layout, const double *sums, const int32_t *levels, double most,
                         dat_schedule *out) {
    double cost = 0;
    for (int32_t p = 0, first = 0; p < layout->panel_count; p++) {
        if (levels[p] == 0 && layout->parents[p] >= 0 && levels[layout->parents[p]] == 0) continue;
        if (levels[p] == 0) {
            dat_task *task = out->tasks + out->task_count;
            bool is_whole = layout->parents[p] < 0;
            if (out->task_count > 0 && task[-1].last == first && task[-1].has_whole_trees == is_whole &&
                cost + sums[p] <= (is_whole ? fmin(most, MOST_CACHED_COST) : most))
                task[-1].last = p + 1, cost += sums[p];
            else
                *task = (dat_task){first, p + 1, 0, INT32_MAX, is_whole}, out->task_count++, cost = sums[p];
        }
        first = p + 1;
    }
}

static dat_task piece_of(const dat_panel_layout *layout, int32_t p, int64_t piece, int32_t pieces) {
    const dat_panel *panel = &layout->lists.panels[p];
    int32_t top = top_strips(panel), skipped = top / 2, rest = panel->strips - skipped; // The top is half empty.
    int32_t first = skipped + (int32_t)(rest * piece / pieces), last = skipped + (int32_t)(rest * (piece + 1) / pieces);
    return (dat_task){p, p + 1, piece == 0 ? 0 : first > top ? first : top, last > top ? last : top, false};
}

static void add_level(const dat_panel_layout *layout, const int32_t *panels, int32_t count, int32_t workers,
                      dat_schedule *out) {
    double total = 0;
    for (int32_t i = 0; i < count; i++) total += layout->costs[panels[i]];
    double each = fmax(total / (TASKS_PER_WORKER * workers), LEAST_COST / workers);
    dat_level *level = &out->levels[out->level_count++];
    level->first = out->task_count, level->pieces = out->task_count += count;
    for (int32_t i = 0; i < count; i++) {
        int32_t p = panels[i], pieces = (int32_t)fmin(layout->costs[p] / each + 1, layout->lists.panels[p].strips);
        out->tasks[level->first + i] = piece_of(layout, p, 0, pieces);
        for (int32_t piece = 1; piece < pieces; piece++) {
            dat_task task = piece_of(layout, p, piece, pieces);
            if (task.first_strip < task.last_strip) out->tasks[out->task_count++] = task;
        }
    }
    level->last = out->task_count;
}

dat_status dat_schedule_make(const dat_panel_layout *layout, int32_t workers, dat_pool *pool, dat_schedule *out) {
    double total = 0, *sums;
    int32_t *levels;
    *out = (dat_schedule){0};
    DAT_TAKE(pool, sums, layout->panel_count);
    DAT_TAKE(pool, levels, layout->panel_count);
    for (int32_t p = 0; p < layout->panel_count; p++) total += layout->costs[p];
    double most = workers == 1 ? INFINITY : fmax(total / (TASKS_PER_WORKER * workers), 4 * LEAST_COST / workers);
    dat_sets by_level;
    DAT_TRY(dat_sets_collect(levels, layout->panel_count, find_levels(layout, most, sums, levels), pool, &by_level));
    int64_t most_tasks = 0;
    for (int32_t p = 0; p < layout->panel_count; p++) most_tasks += levels[p] ? layout->lists.panels[p].strips : 1;
    DAT_TAKE(pool, out->tasks, most_tasks);
    DAT_TAKE(pool, out->levels, by_level.count + 1);
    add_subtrees(layout, sums, levels, most / 2, out);
    out->levels[out->level_count++] = (dat_level){0, out->task_count, out->task_count};
    for (int32_t l = 1; l < by_level.count; l++)
        add_level(layout, by_level.members + by_level.first[l], by_level.first[l + 1] - by_level.first[l], workers,
                  out);
    return DAT_OK;
}
