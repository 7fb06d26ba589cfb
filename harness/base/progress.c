#include "base/progress.h"

#include <inttypes.h>
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

static const double BAR_INTERVAL = 0.1, LINE_INTERVAL = 60; // [s]
static const char BAR[] = "##############################";
static const char ERASE_LINE[] = "\r\033[K";

dat_progress dat_progress_start(int64_t steps, bool silent) {
    double now = omp_get_wtime();
    return (dat_progress){
        .silent = silent, .terminal = isatty(STDERR_FILENO), .steps = steps, .start_time = now, .shown_time = now};
}

void dat_progress_show(dat_progress *progress, int64_t steps_done) {
    double now = omp_get_wtime();
    int64_t tenths = 10 * steps_done / progress->steps;
    bool due = now - progress->shown_time >= (progress->terminal ? BAR_INTERVAL : LINE_INTERVAL);
    if (progress->silent || (!due && tenths == progress->shown_tenths)) return;
    progress->shown_time = now;
    progress->shown_tenths = tenths;

    int64_t left = (int64_t)((now - progress->start_time) / (double)(steps_done - progress->steps_before) *
                                 (double)(progress->steps - steps_done) +
                             0.5);
    char text[128];
    snprintf(text, sizeof text,
             "%3" PRId64 "%%  step %" PRId64 " of %" PRId64 ", %" PRId64 ":%02" PRId64 ":%02" PRId64 " left",
             100 * steps_done / progress->steps, steps_done, progress->steps, left / 3600, left / 60 % 60, left % 60);
    if (progress->terminal) {
        int width = sizeof BAR - 1;
        fprintf(stderr, "%s[%-*.*s] %s", ERASE_LINE, width, (int)(width * steps_done / progress->steps), BAR, text);
        progress->bar_drawn = true;
    } else {
        fprintf(stderr, "%s\n", text);
    }
}

void dat_progress_erase(dat_progress *progress) {
    if (progress->bar_drawn) fputs(ERASE_LINE, stderr);
    progress->bar_drawn = false;
}
