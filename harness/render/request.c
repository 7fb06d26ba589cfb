#include "render/request.h"

#include "base/failure.h"
#include "base/number.h"
#include "base/suggestion.h"
#include "render/video.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char help[] =
    "usage: dat-render RUN.h5 --out PICTURE.png [--frame N | --time T | --strip N] [OPTION...]\n"
    "       dat-render RUN.h5 --out VIDEO.mp4 [--every N] [--fps F] [OPTION...]\n"
    "\n"
    "Draws the last frame, unless told otherwise. One camera is fitted to the moving bodies in all drawn frames.\n"
    "An --out that ends in .mp4, .mkv, .mov, .webm or .gif is a video of all frames, and needs ffmpeg.\n"
    "\n"
    "  --frame N        the saved frame N, counting from 0\n"
    "  --time T         the saved frame nearest to T [s]\n"
    "  --strip N        N evenly spaced frames in a grid, each labelled with its time\n"
    "  --every N        a video takes every Nth saved frame; default 1\n"
    "  --fps F          frames in a second of video; default 20\n"
    "  --width N        of each frame [pixels]; default 960, or 480 in a strip\n"
    "  --height N       of each frame [pixels]; default 3/4 of the width\n"
    "  --azimuth A      where the camera stands [degrees]: 0 is +x, 90 is +y; default -60\n"
    "  --elevation E    [degrees]: 0 is level, 90 looks down; default 25\n"
    "  --zoom Z         above 1 magnifies; default 1\n"
    "  --colour FIELD   body (the default), speed, strain or plastic_strain\n"
    "  --max V          the top of the colour scale; default the largest value drawn\n"
    "  --cut X,Y,Z[,D]  cuts away all that lies more than D [m] (default 0) along the direction X,Y,Z\n"
    "\n"
    "These take a body's name, or its number counting from 0, and can be repeated:\n"
    "  --body B         draws only these bodies\n"
    "  --hide B         leaves these out\n"
    "  --cut-body B     cuts only these\n"
    "  --follow B       fits the camera to these, and moves it with them\n"
    "\n"
    "  --help, --version\n";

enum { OUT = FOLLOW + 1, COLOUR, CUT, HELP, VERSION };

static const struct option flags[] = {
    {"frame", required_argument, NULL, FRAME},
    {"time", required_argument, NULL, TIME},
    {"strip", required_argument, NULL, STRIP},
    {"every", required_argument, NULL, EVERY},
    {"fps", required_argument, NULL, FPS},
    {"width", required_argument, NULL, WIDTH},
    {"height", required_argument, NULL, HEIGHT},
    {"azimuth", required_argument, NULL, AZIMUTH},
    {"elevation", required_argument, NULL, ELEVATION},
    {"zoom", required_argument, NULL, ZOOM},
    {"max", required_argument, NULL, MAX},
    {"body", required_argument, NULL, BODY},
    {"hide", required_argument, NULL, HIDE},
    {"cut-body", required_argument, NULL, CUT_BODY},
    {"follow", required_argument, NULL, FOLLOW},
    {"out", required_argument, NULL, OUT},
    {"colour", required_argument, NULL, COLOUR},
    {"color", required_argument, NULL, COLOUR},
    {"cut", required_argument, NULL, CUT},
    {"help", no_argument, NULL, HELP},
    {"version", no_argument, NULL, VERSION},
    {0},
};

static int parse_number(int flag, const char *text, double *number) {
    static const struct {
        double least, most;
        bool whole;
    } ranges[NUMBER_COUNT] = {
        [FRAME] = {0, 1e9, true},     [TIME] = {0, 1e9, false},       [STRIP] = {1, MAX_STRIP, true},
        [EVERY] = {1, 1e9, true},     [FPS] = {0.1, 240, false},      [WIDTH] = {16, 8192, true},
        [HEIGHT] = {12, 8192, true},  [AZIMUTH] = {-360, 360, false}, [ELEVATION] = {-90, 90, false},
        [ZOOM] = {0.01, 1000, false}, [MAX] = {1e-12, 1e12, false},
    };
    char *end;
    *number = strtod(text, &end);
    const bool in_range = *number >= ranges[flag].least && *number <= ranges[flag].most;
    if (end != text && *end == '\0' && in_range && (!ranges[flag].whole || *number == floor(*number))) return 0;
    return DAT_FAIL(DAT_EXIT_INPUT, "--%s is '%s', expected a %snumber from %.10g to %.10g", flags[flag].name, text,
                    ranges[flag].whole ? "whole " : "", ranges[flag].least, ranges[flag].most);
}

static int parse_colour(const char *text, dat_field *field) {
    dat_suggestion nearest = {.given = text};
    dat_suggestion_offer(&nearest, "body");
    for (*field = 0; *field < DAT_FIELD_COUNT; ++*field) {
        if (strcmp(text, dat_field_names[*field]) == 0) return DAT_EXIT_DONE;
        dat_suggestion_offer(&nearest, dat_field_names[*field]);
    }
    if (strcmp(text, "body") == 0) return DAT_EXIT_DONE;
    return DAT_FAIL(DAT_EXIT_INPUT, "--colour is '%s', expected body, speed, strain or plastic_strain%s", text,
                    nearest.text);
}

static int parse_cut(const char *text, double cut[4]) {
    cut[3] = 0;
    const bool parsed = dat_parse_reals(text, cut, 3) || dat_parse_reals(text, cut, 4);
    const double length = hypot(hypot(cut[0], cut[1]), cut[2]);
    if (!parsed || length == 0)
        return DAT_FAIL(DAT_EXIT_INPUT, "--cut is '%s', expected a direction X,Y,Z that is not zero, or X,Y,Z,D", text);
    for (int axis = 0; axis < 3; axis++) cut[axis] /= length;
    return DAT_EXIT_DONE;
}

static int take_flag(int flag, const char *value, dat_render_request *asked) {
    if (flag == '?') return DAT_EXIT_INPUT;
    if (flag < NUMBER_COUNT) return parse_number(flag, value, &asked->numbers[flag]);
    if (flag == COLOUR) return parse_colour(value, &asked->field);
    if (flag == CUT) {
        asked->cuts = true;
        return parse_cut(value, asked->cut);
    }
    if (flag == OUT) {
        asked->out_path = value;
        return DAT_EXIT_DONE;
    }
    const dat_body_choice choice = {(body_flag)flag, flags[flag].name, value};
    return dat_list_append(&asked->choices, &choice, sizeof choice) ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
}

static int check_together(const dat_render_request *asked) {
    const double *numbers = asked->numbers;
    const int stills = !isnan(numbers[FRAME]) + !isnan(numbers[TIME]) + !isnan(numbers[STRIP]);
    const bool video = dat_video_is_named(asked->out_path);
    if (stills > 1) return DAT_FAIL(DAT_EXIT_INPUT, "give only one of --frame, --time and --strip");
    if (video && stills > 0)
        return DAT_FAIL(DAT_EXIT_INPUT, "--frame, --time and --strip are for a PNG, and %s is a video",
                        asked->out_path);
    if (!video && !(isnan(numbers[EVERY]) && isnan(numbers[FPS])))
        return DAT_FAIL(DAT_EXIT_INPUT, "--every and --fps are for a video: .mp4, .mkv, .mov, .webm or .gif");
    if (!isnan(numbers[MAX]) && asked->field == DAT_FIELD_COUNT)
        return DAT_FAIL(DAT_EXIT_INPUT, "--max needs --colour speed, strain or plastic_strain");
    const dat_body_choice *choices = asked->choices.items;
    for (size_t i = 0; i < asked->choices.count; i++)
        if (choices[i].flag == CUT_BODY && !asked->cuts) return DAT_FAIL(DAT_EXIT_INPUT, "--cut-body needs --cut");
    return DAT_EXIT_DONE;
}

int dat_render_request_parse(int argc, char **argv, dat_render_request *asked) {
    *asked = (dat_render_request){.field = DAT_FIELD_COUNT};
    for (int i = 0; i < NUMBER_COUNT; i++) asked->numbers[i] = NAN;
    for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
        if (flag == HELP || flag == VERSION)
            return fputs(flag == HELP ? help : "dat-render " DAT_VERSION "\n", stdout) == EOF ? DAT_EXIT_RESOURCE : 0;
        DAT_RETURN_IF_FAILED(take_flag(flag, optarg, asked));
    }
    if (argc - optind != 1 || !asked->out_path)
        return DAT_FAIL(DAT_EXIT_INPUT, "expected one run file and --out; see --help");
    asked->run_path = argv[optind];
    return check_together(asked);
}

int dat_render_check_name(const char *out_path) {
    const char *ending = strrchr(out_path, '.');
    if (!ending || strchr(ending, '/') || strcasecmp(ending, ".png") == 0 || dat_video_is_named(out_path))
        return DAT_EXIT_DONE;
    return DAT_FAIL(DAT_EXIT_INPUT, "--out ends in '%s', expected .png, .mp4, .mkv, .mov, .webm or .gif", ending);
}

double dat_render_number(const dat_render_request *asked, number_flag flag, double fallback) {
    return isnan(asked->numbers[flag]) ? fallback : asked->numbers[flag];
}
