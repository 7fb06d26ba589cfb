#include "report/html.h"

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

static void write_escaped(FILE *out, const char *text) {
    for (; *text; ++text) {
        if (strchr("&<>\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
    }
}

void dat_html(FILE *out, const char *markup, ...) {
    va_list texts;
    va_start(texts, markup);
    for (const char *slot; (slot = strstr(markup, "%s")); markup = slot + 2) {
        fwrite(markup, 1, (size_t)(slot - markup), out);
        write_escaped(out, va_arg(texts, const char *));
    }
    va_end(texts);
    fputs(markup, out);
}

void dat_html_image(FILE *out, FILE *png, const char *description) {
    static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    dat_html(out, "<img alt=\"%s\" src=\"data:image/png;base64,", description);
    for (;;) {
        uint8_t bytes[3] = {0};
        size_t count = fread(bytes, 1, sizeof bytes, png);
        if (count == 0) break;
        int bits = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
        for (size_t i = 0; i < 4; ++i) fputc(i <= count ? BASE64[bits >> (18 - 6 * i) & 63] : '=', out);
    }
    fputs("\">\n", out);
}
