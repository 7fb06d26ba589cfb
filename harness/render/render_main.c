// dat-render: a frame of a run file, or a grid of frames, as a PNG.
#include "render/tracer.h"
#include "run_file/reader.h"

#include <errno.h>
#include <getopt.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char program[] = "dat-render";
static const char help[] =
    "usage: dat-render RUN.h5 --out PICTURE.png [--frame N | --time T | --strip N] [OPTION...]\n"
    "\n"
    "Draws the last frame, unless told otherwise. One camera is fitted to the moving bodies in all drawn frames.\n"
    "\n"
    "  --frame N      the saved frame N, counting from 0\n"
    "  --time T       the saved frame nearest to T [s]\n"
    "  --strip N      N evenly spaced frames in a grid, each labelled with its time\n"
    "  --width N      of each frame [pixels]; default 960, or 480 in a strip\n"
    "  --height N     of each frame [pixels]; default 3/4 of the width\n"
    "  --azimuth A    where the camera stands [degrees]: 0 is +x, 90 is +y; default -60\n"
    "  --elevation E  [degrees]: 0 is level, 90 looks down; default 25\n"
    "  --zoom Z       above 1 magnifies; default 1\n"
    "  --help, --version\n";

enum { FRAME, TIME, STRIP, WIDTH, HEIGHT, AZIMUTH, ELEVATION, ZOOM, NUMBER_COUNT, OUT = NUMBER_COUNT, HELP, VERSION };
enum { MAX_STRIP = 64, GUTTER = 4 };

typedef struct {
    const char *run_path, *out_path;
    double numbers[NUMBER_COUNT]; // NaN where not given.
} request;

// The frames to draw, and the grid that they fill.
typedef struct {
    int32_t frames[MAX_STRIP];
    int count, columns, rows;
    int width, height; // Of each frame.
    bool labelled;
} sheet;

#define FAIL(status, format, ...) (fprintf(stderr, "%s: " format "\n", program, __VA_ARGS__), status)

static double number_or(const request *asked, int flag, double fallback) {
    return isnan(asked->numbers[flag]) ? fallback : asked->numbers[flag];
}

static int32_t nearest_frame(const dat_run_geometry *run, double time) {
    int32_t nearest = 0;
    for (int32_t frame = 1; frame < run->frame_count; frame++)
        if (fabs(run->times[frame] - time) < fabs(run->times[nearest] - time)) nearest = frame;
    return nearest;
}

static sheet plan_sheet(const request *asked, const dat_run_geometry *run) {
    sheet plan = {.count = (int)fmin(number_or(asked, STRIP, 1), run->frame_count),
                  .labelled = !isnan(asked->numbers[STRIP])};
    const int32_t last = run->frame_count - 1;
    plan.frames[0] =
        isnan(asked->numbers[TIME]) ? (int32_t)number_or(asked, FRAME, last) : nearest_frame(run, asked->numbers[TIME]);
    for (int i = 0; plan.count > 1 && i < plan.count; i++)
        plan.frames[i] = (int32_t)lround((double)i * last / (plan.count - 1));
    plan.rows = (int)lround(sqrt(plan.count / 2.0));
    plan.columns = (plan.count + plan.rows - 1) / plan.rows;
    plan.width = (int)number_or(asked, WIDTH, plan.labelled ? 480 : 960);
    plan.height = (int)number_or(asked, HEIGHT, 0.75 * plan.width);
    return plan;
}

// Follows the triangles, since a vertex that none of them uses is not drawn.
static int fit_camera(dat_run_reader *reader, const dat_mesh *mesh, const sheet *plan, float *positions,
                      dat_camera *camera) {
    bool any_moves = false;
    for (int32_t v = 0; v < mesh->vertex_count; v++)
        any_moves |= mesh->bodies[mesh->vertex_bodies[v]].type != DAT_BODY_STATIC;
    for (int i = 0; i < plan->count; i++) {
        if (!dat_run_reader_frame(reader, plan->frames[i], positions)) return dat_run_file_report(program);
        for (int64_t corner = 0; corner < 3 * (int64_t)mesh->triangle_count; corner++) {
            const int32_t v = mesh->triangles[corner];
            if (!any_moves || mesh->bodies[mesh->vertex_bodies[v]].type != DAT_BODY_STATIC)
                dat_camera_include(camera, load(positions, v));
        }
    }
    return 0;
}

static int draw_sheet(dat_run_reader *reader, const dat_run_geometry *run, const request *asked, const sheet *plan,
                      float *positions, dat_canvas picture) {
    dat_camera camera = dat_camera_aim((float)number_or(asked, AZIMUTH, -60), (float)number_or(asked, ELEVATION, 25),
                                       (float)plan->width / (float)plan->height);
    const int status = fit_camera(reader, &run->mesh, plan, positions, &camera);
    if (status != 0) return status;
    if (!dat_camera_place(&camera, (float)number_or(asked, ZOOM, 1)))
        return FAIL(2, "%s: the moving bodies have no finite extent to draw", asked->run_path);

    memset(picture.pixels, UINT8_MAX, 3 * picture.stride * (size_t)picture.height);
    for (int i = 0; i < plan->count; i++) {
        if (!dat_run_reader_frame(reader, plan->frames[i], positions)) return dat_run_file_report(program);
        const int left = i % plan->columns * (plan->width + GUTTER), top = i / plan->columns * (plan->height + GUTTER);
        const dat_canvas panel = {dat_canvas_pixel(picture, left, top), plan->width, plan->height, picture.stride};
        const char *failure = dat_trace_frame(&run->mesh, positions, &camera, panel);
        if (failure) return FAIL(3, "%s", failure);
        if (plan->labelled) dat_canvas_label(panel, run->times[plan->frames[i]]);
    }
    return 0;
}

static int write_png(const char *path, dat_canvas picture) {
    FILE *file = fopen(path, "wb");
    if (!file) return FAIL(2, "%s: %s", path, strerror(errno));
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture.width,
                       .height = (png_uint_32)picture.height,
                       .format = PNG_FORMAT_RGB};
    const bool encoded = png_image_write_to_stdio(&image, file, 0, picture.pixels, 0, NULL);
    const bool refused = ferror(file);
    if (fclose(file) != 0 || refused) return FAIL(3, "%s: %s", path, strerror(errno));
    return encoded ? 0 : FAIL(3, "%s: %s", path, image.message);
}

static int render(dat_run_reader *reader, const request *asked) {
    const dat_run_geometry *run = dat_run_reader_geometry(reader);
    if (!run) return dat_run_file_report(program);
    if (asked->numbers[FRAME] >= run->frame_count)
        return FAIL(2, "--frame is %.0f, but %s has frames 0 to %d", asked->numbers[FRAME], asked->run_path,
                    run->frame_count - 1);

    const sheet plan = plan_sheet(asked, run);
    const int width = plan.columns * (plan.width + GUTTER) - GUTTER,
              height = plan.rows * (plan.height + GUTTER) - GUTTER;
    const dat_canvas picture = {malloc(3 * (size_t)width * (size_t)height), width, height, (size_t)width};
    float *positions = malloc(3 * (size_t)run->mesh.vertex_count * sizeof *positions);
    int status = picture.pixels && positions ? draw_sheet(reader, run, asked, &plan, positions, picture)
                                             : FAIL(3, "%s", "out of memory");
    if (status == 0) status = write_png(asked->out_path, picture);
    free(picture.pixels);
    free(positions);
    return status;
}

static const struct option flags[] = {
    {"frame", required_argument, NULL, FRAME},
    {"time", required_argument, NULL, TIME},
    {"strip", required_argument, NULL, STRIP},
    {"width", required_argument, NULL, WIDTH},
    {"height", required_argument, NULL, HEIGHT},
    {"azimuth", required_argument, NULL, AZIMUTH},
    {"elevation", required_argument, NULL, ELEVATION},
    {"zoom", required_argument, NULL, ZOOM},
    {"out", required_argument, NULL, OUT},
    {"help", no_argument, NULL, HELP},
    {"version", no_argument, NULL, VERSION},
    {0},
};

static int parse_number(int flag, const char *text, double *number) {
    static const struct {
        double least, most;
        bool whole;
    } ranges[NUMBER_COUNT] = {
        [FRAME] = {0, 1e9, true},       [TIME] = {0, 1e9, false},     [STRIP] = {1, MAX_STRIP, true},
        [WIDTH] = {16, 8192, true},     [HEIGHT] = {12, 8192, true},  [AZIMUTH] = {-360, 360, false},
        [ELEVATION] = {-90, 90, false}, [ZOOM] = {0.01, 1000, false},
    };
    char *end;
    *number = strtod(text, &end);
    const bool in_range = *number >= ranges[flag].least && *number <= ranges[flag].most;
    if (end != text && *end == '\0' && in_range && (!ranges[flag].whole || *number == floor(*number))) return 0;
    return FAIL(2, "--%s is '%s', expected a %snumber from %.10g to %.10g", flags[flag].name, text,
                ranges[flag].whole ? "whole " : "", ranges[flag].least, ranges[flag].most);
}

int main(int argc, char **argv) {
    request asked = {0};
    for (int i = 0; i < NUMBER_COUNT; i++) asked.numbers[i] = NAN;
    for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
        if (flag == HELP || flag == VERSION)
            return fputs(flag == HELP ? help : "dat-render " DAT_VERSION "\n", stdout) == EOF ? 3 : 0;
        if (flag == OUT)
            asked.out_path = optarg;
        else if (flag == '?' || parse_number(flag, optarg, &asked.numbers[flag]) != 0)
            return 2;
    }
    if (argc - optind != 1 || !asked.out_path) return FAIL(2, "%s", "expected one run file and --out; see --help");
    if (!isnan(asked.numbers[FRAME]) + !isnan(asked.numbers[TIME]) + !isnan(asked.numbers[STRIP]) > 1)
        return FAIL(2, "%s", "give only one of --frame, --time and --strip");
    asked.run_path = argv[optind];

    dat_run_reader *reader = dat_run_reader_open(asked.run_path);
    if (!reader) return dat_run_file_report(program);
    const int status = render(reader, &asked);
    dat_run_reader_close(reader);
    return status;
}
