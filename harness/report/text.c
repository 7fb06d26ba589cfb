#include "report/text.h"

#include "report/need.h"

#include <errno.h>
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

void dat_csv_field(FILE *out, const char *text, char ending) {
    bool quoted = strpbrk(text, ",\"\r\n");
    if (quoted) fputc('"', out);
    for (; *text; ++text) {
        if (*text == '"') fputc('"', out);
        fputc(*text, out);
    }
    fprintf(out, "%s%c", quoted ? "\"" : "", ending);
}

int dat_text_write_file(const char *path, void (*write)(FILE *out, const void *content), const void *content) {
    char *draft = dat_text_format("%s.part", path);
    FILE *out = fopen(draft, "w");
    bool written = out;
    if (out) {
        write(out, content);
        written = !ferror(out);
        written = fclose(out) == 0 && written && rename(draft, path) == 0;
    }
    int status = written
                     ? DAT_EXIT_DONE
                     : DAT_FAIL(out ? DAT_EXIT_RESOURCE : DAT_EXIT_INPUT, "cannot write %s: %s", path, strerror(errno));
    if (out && !written) remove(draft);
    free(draft);
    return status;
}
