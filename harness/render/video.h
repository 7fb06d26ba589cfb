// A video that ffmpeg encodes from pictures sent down a pipe. Each call returns an exit status, and prints the cause
// of a failure.
#ifndef DAT_HARNESS_RENDER_VIDEO_H
#define DAT_HARNESS_RENDER_VIDEO_H

#include "base/draft.h"
#include "render/canvas.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct {
    dat_draft draft;
    pid_t encoder;
    FILE *pipe;
} dat_video;

// By its extension.
bool dat_video_is_named(const char *path);

int dat_video_start(dat_video *video, const char *path, int width, int height, double frames_per_second);
int dat_video_add(dat_video *video, dat_canvas picture);

// Call after a start that succeeded, with the status so far.
int dat_video_finish(dat_video *video, int status);

#endif
