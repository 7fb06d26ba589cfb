// Progress and time left, on stderr: a bar on a terminal, else a plain line for each tenth of the run or minute.
#ifndef DAT_HARNESS_PROGRESS_H
#define DAT_HARNESS_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool silent, terminal, bar_drawn;
    int64_t steps, shown_tenths;
    int64_t steps_before;          // That were done before start_time, by the run that this one resumes.
    double start_time, shown_time; // [s]
} dat_progress;

dat_progress dat_progress_start(int64_t steps, bool silent);
void dat_progress_show(dat_progress *progress, int64_t steps_done);
void dat_progress_erase(dat_progress *progress); // Call before printing anything else.

#endif
