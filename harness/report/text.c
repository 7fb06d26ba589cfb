#include "report/text.h"

#include "report/need.h"

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

char *dat_text_format(const char *format, ...) {
    char *text = NULL;
    size_t length;
    FILE *stream = dat_need(open_memstream(&text, &length));
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    fclose(stream);
    return dat_need(text);
}

char *dat_text_substitute(const char *pattern, const char *word) {
    char *text = NULL;
    size_t length;
    FILE *stream = dat_need(open_memstream(&text, &length));
    for (; *pattern; ++pattern) {
        if (*pattern == '$')
            fputs(word, stream);
        else
            fputc(*pattern, stream);
    }
    fclose(stream);
    return dat_need(text);
}

dat_rounded dat_text_round(double value) {
    dat_rounded rounded;
    snprintf(rounded.text, sizeof rounded.text, fabs(value) >= 1e3 && fabs(value) < 1e12 ? "%.0f" : "%.4g", value);
    return rounded;
}

static bool is_number(const char *text) {
    char *end;
    (void)strtod(text, &end);
    return end != text && *end == '\0';
}

void dat_csv_field(FILE *out, const char *text, char ending) {
    bool quoted = strpbrk(text, ",\"\r\n");
    if (quoted) fputc('"', out);
    // A spreadsheet would run it as a formula.
    if (strspn(text, "=+-@\t\r") > 0 && !is_number(text)) fputc('\'', out);
    for (; *text; ++text) {
        if (*text == '"') fputc('"', out);
        fputc(*text, out);
    }
    fprintf(out, "%s%c", quoted ? "\"" : "", ending);
}
