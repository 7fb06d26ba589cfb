#define _GNU_SOURCE
#include "render/video.h"

#include "base/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Players expect yuv420p, which needs even sides. A GIF gets the palette that suits all its frames.
static const char *filter_for(const char *path) {
    static const char *const movies[] = {".mp4", ".mkv", ".mov", ".webm"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < sizeof movies / sizeof *movies; i++)
        if (strcasecmp(extension, movies[i]) == 0) return "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,format=yuv420p";
    return extension && strcasecmp(extension, ".gif") == 0 ? "split[a][b];[a]palettegen[p];[b][p]paletteuse" : NULL;
}

bool dat_video_is_named(const char *path) { return filter_for(path) != NULL; }

// Returns 0 or an errno.
static int spawn_encoder(dat_video *video, int input, const char *size, const char *rate) {
    // Without "file:", ffmpeg would read a name with a colon as a protocol, and one with a leading dash as a flag.
    char *target;
    if (asprintf(&target, "file:%s", video->path) < 0) return ENOMEM;
    const char *const arguments[] = {
        "ffmpeg", "-loglevel",  "error", "-y", "-f",     "rawvideo", "-pixel_format",         "rgb24", "-video_size",
        size,     "-framerate", rate,    "-i", "pipe:0", "-vf",      filter_for(video->path), target,  NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!error) error = posix_spawnp(&video->encoder, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(target);
    return error;
}

int dat_video_start(dat_video *video, const char *path, int width, int height, double frames_per_second) {
    char size[32], rate[32];
    snprintf(size, sizeof size, "%dx%d", width, height);
    snprintf(rate, sizeof rate, "%g", frames_per_second);
    int ends[2];
    *video = (dat_video){.path = path, .pipe = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[1], "wb") : NULL};
    if (!video->pipe) return DAT_FAIL(DAT_EXIT_RESOURCE, "cannot open a pipe: %s", strerror(errno));
    const int error = spawn_encoder(video, ends[0], size, rate);
    close(ends[0]);
    signal(SIGPIPE, SIG_IGN); // If ffmpeg gives up, a write fails instead.
    if (!error) return DAT_EXIT_DONE;
    fclose(video->pipe);
    return DAT_FAIL(DAT_EXIT_INPUT, "a video needs ffmpeg, which cannot be started: %s", strerror(error));
}

static int fail_to_encode(const dat_video *video) {
    return DAT_FAIL(DAT_EXIT_INPUT, "ffmpeg could not write %s", video->path);
}

int dat_video_add(dat_video *video, dat_canvas picture) {
    const size_t rows = (size_t)picture.height;
    return fwrite(picture.pixels, 3 * picture.stride, rows, video->pipe) == rows ? DAT_EXIT_DONE
                                                                                 : fail_to_encode(video);
}

int dat_video_finish(dat_video *video, int status) {
    const bool sent = fclose(video->pipe) == 0;
    int ending;
    const bool encoded = waitpid(video->encoder, &ending, 0) == video->encoder && ending == 0;
    return status || (sent && encoded) ? status : fail_to_encode(video);
}
