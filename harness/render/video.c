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
static const char MOVIE_FILTER[] = "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,format=yuv420p";
static const char GIF_FILTER[] = "split[a][b];[a]palettegen[p];[b][p]paletteuse";

typedef struct {
    const char *extension, *muxer, *filter;
} video_format;

static const video_format *format_of(const char *path) {
    static const video_format formats[] = {
        {".mp4", "mp4", MOVIE_FILTER},   {".mkv", "matroska", MOVIE_FILTER}, {".mov", "mov", MOVIE_FILTER},
        {".webm", "webm", MOVIE_FILTER}, {".gif", "gif", GIF_FILTER},
    };
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < sizeof formats / sizeof *formats; i++)
        if (strcasecmp(extension, formats[i].extension) == 0) return &formats[i];
    return NULL;
}

bool dat_video_is_named(const char *path) { return format_of(path) != NULL; }

// Returns 0 or an errno.
static int spawn_encoder(dat_video *video, int input, const char *size, const char *rate) {
    const video_format *format = format_of(video->draft.name);
    if (!format) return EINVAL;
    // Without "file:", ffmpeg would read a name with a colon as a protocol, and one with a leading dash as a flag.
    char *target;
    if (asprintf(&target, "file:%s", video->draft.path) < 0) return ENOMEM;
    // Without -xerror, ffmpeg exits 0 when the disk fills as it ends the file.
    const char *const arguments[] = {
        "ffmpeg",        "-loglevel", "error",        "-xerror", "-y",          "-f",   "rawvideo",
        "-pixel_format", "rgb24",     "-video_size",  size,      "-framerate",  rate,   "-i",
        "pipe:0",        "-vf",       format->filter, "-f",      format->muxer, target, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!error) error = posix_spawnp(&video->encoder, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(target);
    return error;
}

static int start_encoder(dat_video *video, int width, int height, double frames_per_second) {
    char size[32], rate[32];
    snprintf(size, sizeof size, "%dx%d", width, height);
    snprintf(rate, sizeof rate, "%g", frames_per_second);
    int ends[2];
    video->pipe = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[1], "wb") : NULL;
    if (!video->pipe) return DAT_FAIL(DAT_EXIT_RESOURCE, "cannot open a pipe: %s", strerror(errno));
    const int error = spawn_encoder(video, ends[0], size, rate);
    close(ends[0]);
    signal(SIGPIPE, SIG_IGN); // If ffmpeg gives up, a write fails instead.
    if (!error) return DAT_EXIT_DONE;
    fclose(video->pipe);
    return DAT_FAIL(DAT_EXIT_INPUT, "a video needs ffmpeg, which cannot be started: %s", strerror(error));
}

int dat_video_start(dat_video *video, const char *path, int width, int height, double frames_per_second) {
    DAT_RETURN_IF_FAILED(dat_draft_start(path, &video->draft));
    const int status = start_encoder(video, width, height, frames_per_second);
    return status ? dat_draft_finish(&video->draft, status) : DAT_EXIT_DONE;
}

static int fail_to_encode(const dat_video *video) {
    return DAT_FAIL(DAT_EXIT_INPUT, "ffmpeg could not write %s", video->draft.name);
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
    return dat_draft_finish(&video->draft, status || (sent && encoded) ? status : fail_to_encode(video));
}
