#include "render/canvas.h"

#include "render/ramp.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { GLYPH_WIDTH = 5, GLYPH_HEIGHT = 7, PADDING = 3, INK = 40, PAPER = 255, RAMP_LETTERS = 8 };

static const char letters[] = "0123456789.-+es/acdilmnprt";
static const char ramp_letter = '='; // Stands for a piece of the colour scale.
static const uint8_t glyphs[][GLYPH_HEIGHT] = {
    // A row in each byte, its leftmost dot in the highest bit.
    {14, 17, 17, 17, 17, 17, 14}, {4, 12, 4, 4, 4, 4, 14},    {14, 17, 1, 2, 4, 8, 31},   {14, 17, 1, 6, 1, 17, 14},
    {2, 6, 10, 18, 31, 2, 2},     {31, 16, 30, 1, 1, 17, 14}, {6, 8, 16, 30, 17, 17, 14}, {31, 1, 2, 4, 8, 8, 8},
    {14, 17, 17, 14, 17, 17, 14}, {14, 17, 17, 15, 1, 2, 12}, {0, 0, 0, 0, 0, 12, 12},    {0, 0, 0, 31, 0, 0, 0},
    {0, 4, 4, 31, 4, 4, 0},       {0, 0, 14, 17, 31, 16, 14}, {0, 0, 15, 16, 14, 1, 30},  {1, 1, 2, 4, 8, 16, 16},
    {0, 0, 14, 1, 15, 17, 15},    {0, 0, 15, 16, 16, 16, 15}, {1, 1, 15, 17, 17, 17, 15}, {4, 0, 12, 4, 4, 4, 14},
    {12, 4, 4, 4, 4, 4, 14},      {0, 0, 26, 21, 21, 21, 21}, {0, 0, 30, 17, 17, 17, 17}, {0, 0, 30, 17, 30, 16, 16},
    {0, 0, 22, 25, 16, 16, 16},   {8, 8, 30, 8, 8, 9, 6},
};

static uint8_t encode_srgb(float linear) {
    const float clamped = fminf(1, fmaxf(0, linear));
    return (uint8_t)lroundf(255 *
                            (clamped < 0.0031308F ? 12.92F * clamped : 1.055F * powf(clamped, 1 / 2.4F) - 0.055F));
}

void dat_canvas_paint(dat_canvas canvas, int x, int y, vec3 colour) {
    uint8_t *pixel = dat_canvas_pixel(canvas, x, y);
    pixel[0] = encode_srgb((float)colour.x);
    pixel[1] = encode_srgb((float)colour.y);
    pixel[2] = encode_srgb((float)colour.z);
}

// (column, row) counts dots from the text's top left.
static void paint_text(dat_canvas canvas, int x, int y, const char *text, int column, int row) {
    const int place = column / (GLYPH_WIDTH + 1), within = column % (GLYPH_WIDTH + 1);
    const char letter = column < 0 || row < 0 || row >= GLYPH_HEIGHT || place >= (int)strlen(text) ? ' ' : text[place];
    if (letter == ramp_letter) {
        const int along = column - (int)(strchr(text, ramp_letter) - text) * (GLYPH_WIDTH + 1);
        dat_canvas_paint(canvas, x, y, dat_ramp_colour((float)along / (RAMP_LETTERS * (GLYPH_WIDTH + 1) - 1)));
        return;
    }
    const char *known = within < GLYPH_WIDTH ? strchr(letters, letter) : NULL;
    const bool inked = known && glyphs[known - letters][row] >> (GLYPH_WIDTH - 1 - within) & 1;
    memset(dat_canvas_pixel(canvas, x, y), inked ? INK : PAPER, 3);
}

static void write_in_corner(dat_canvas canvas, const char *text, int most_dot, bool at_bottom) {
    const int columns = (int)strlen(text) * (GLYPH_WIDTH + 1) - 1 + 2 * PADDING;
    const int dot_size = (int)fmax(1, fmin(most_dot, (double)canvas.width / columns));
    const int height = dot_size * (GLYPH_HEIGHT + 2 * PADDING);
    const int top = at_bottom && canvas.height > height ? canvas.height - height : 0;
    for (int y = 0; y < height && y < canvas.height; y++)
        for (int x = 0; x < dot_size * columns && x < canvas.width; x++)
            paint_text(canvas, x, top + y, text, x / dot_size - PADDING, y / dot_size - PADDING);
}

void dat_canvas_label(dat_canvas canvas, double seconds) {
    char text[32];
    snprintf(text, sizeof text, "%.4g s", seconds);
    write_in_corner(canvas, text, 1 + canvas.height / 240, false);
}

void dat_canvas_scale(dat_canvas canvas, const char *title, double top) {
    char text[64], ramp[RAMP_LETTERS + 1] = "";
    memset(ramp, ramp_letter, RAMP_LETTERS);
    snprintf(text, sizeof text, "%s 0 %s %.3g", title, ramp, top);
    write_in_corner(canvas, text, 1 + canvas.height / 400, true);
}
