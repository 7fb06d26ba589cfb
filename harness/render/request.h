// The command line of dat-render.
#ifndef DAT_HARNESS_RENDER_REQUEST_H
#define DAT_HARNESS_RENDER_REQUEST_H

#include "base/list.h"
#include "view/playback.h"

enum { MAX_STRIP = 64 };

// The flags that take a number, and then those that name a body.
typedef enum { FRAME, TIME, STRIP, EVERY, FPS, WIDTH, HEIGHT, AZIMUTH, ELEVATION, ZOOM, MAX, NUMBER_COUNT } number_flag;
typedef enum { BODY = NUMBER_COUNT, HIDE, CUT_BODY, FOLLOW } body_flag;

typedef struct {
    body_flag flag;
    const char *flag_name, *body;
} dat_body_choice;

typedef struct {
    const char *run_path, *out_path; // NULL after --help or --version.
    double numbers[NUMBER_COUNT];    // NaN where not given.
    dat_field field;                 // DAT_FIELD_COUNT gives each body a colour.
    bool cuts;
    double cut[4];    // Away goes what lies more than cut[3] [m] along the unit direction cut[0..2].
    dat_list choices; // Of dat_body_choice; the caller frees it.
} dat_render_request;

// Returns an exit status, and prints the cause of a failure.
int dat_render_request_parse(int argc, char **argv, dat_render_request *asked);

double dat_render_number(const dat_render_request *asked, number_flag flag, double fallback);

// Refuses an ending that promises another format. A name with none, such as /dev/stdout, takes a PNG.
int dat_render_check_name(const char *out_path);

#endif
