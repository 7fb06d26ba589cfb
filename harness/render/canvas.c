#include "render/canvas.h"

#include <stdio.h>
#include <string.h>

enum { GLYPH_WIDTH = 5, GLYPH_HEIGHT = 7, PADDING = 3, INK = 40, PAPER = 255 };

static const char letters[] = "0123456789.-+es";
static const uint8_t glyphs[][GLYPH_HEIGHT] = {
    // A row in each byte, its leftmost dot in the highest bit.
    {14, 17, 17, 17, 17, 17, 14}, {4, 12, 4, 4, 4, 4, 14},    {14, 17, 1, 2, 4, 8, 31},   {14, 17, 1, 6, 1, 17, 14},
    {2, 6, 10, 18, 31, 2, 2},     {31, 16, 30, 1, 1, 17, 14}, {6, 8, 16, 30, 17, 17, 14}, {31, 1, 2, 4, 8, 8, 8},
    {14, 17, 17, 14, 17, 17, 14}, {14, 17, 17, 15, 1, 2, 12}, {0, 0, 0, 0, 0, 12, 12},    {0, 0, 0, 31, 0, 0, 0},
    {0, 4, 4, 31, 4, 4, 0},       {0, 0, 14, 17, 31, 16, 14}, {0, 0, 15, 16, 14, 1, 30},
};

static int is_inked(const char *text, int length, int x, int y) {
    const int place = x / (GLYPH_WIDTH + 1), column = x % (GLYPH_WIDTH + 1);
    if (x < 0 || y < 0 || y >= GLYPH_HEIGHT || place >= length || column == GLYPH_WIDTH) return 0;
    const char *letter = strchr(letters, text[place]);
    return letter && glyphs[letter - letters][y] >> (GLYPH_WIDTH - 1 - column) & 1;
}

void dat_canvas_label(dat_canvas canvas, double seconds) {
    char text[32];
    const int length = snprintf(text, sizeof text, "%.4g s", seconds), dot = 1 + canvas.height / 240;
    const int width = dot * (length * (GLYPH_WIDTH + 1) - 1 + 2 * PADDING), height = dot * (GLYPH_HEIGHT + 2 * PADDING);
    for (int y = 0; y < height && y < canvas.height; y++)
        for (int x = 0; x < width && x < canvas.width; x++)
            memset(dat_canvas_pixel(canvas, x, y),
                   is_inked(text, length, x / dot - PADDING, y / dot - PADDING) ? INK : PAPER, 3);
}
