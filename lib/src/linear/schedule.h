// Sharing a factor's panels among a device's workers. No result depends on how that is done.
#ifndef DAT_LINEAR_SCHEDULE_H
#define DAT_LINEAR_SCHEDULE_H

#include "linear/panels.h"

// The panels from `first` up to `last`, in turn. If there is but one, the task may have only some of its strips.
typedef struct {
    int32_t first, last, first_strip, last_strip;
    bool has_whole_trees; // So it can substitute both ways at once, while their values are in a cache.
} dat_task;

// Its tasks need only those of earlier levels. Those from `first` up to `pieces` each start at the top of a panel, and
// those from there up to `last` have the panels' other strips.
typedef struct {
    int32_t first, pieces, last;
} dat_level;

typedef struct {
    dat_task *tasks;
    dat_level *levels;
    int32_t task_count, level_count;
} dat_schedule;

dat_status dat_schedule_make(const dat_panel_layout *layout, int32_t workers, dat_pool *pool, dat_schedule *out);

#endif
