#include "base/text_file.h"

#include "base/failure.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static const char BYTE_ORDER_MARK[3] = {'\xEF', '\xBB', '\xBF'};

static int32_t next_unit(FILE *file, bool big_endian) {
    const int first = getc(file), second = getc(file);
    return second == EOF ? EOF : big_endian ? first << 8 | second : second << 8 | first;
}

static void put_utf8(int32_t code, FILE *out) {
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    putc(more ? (0xFF80 >> more | code >> 6 * more) & 0xFF : code, out);
    for (int i = more - 1; i >= 0; --i) putc(0x80 | (code >> 6 * i & 0x3F), out);
}

// Like getdelim, it stops after a zero, and returns the length or -1. iconv would need modules that a bundle lacks.
static ssize_t read_utf16(FILE *file, bool big_endian, char **text) {
    size_t length = 0;
    FILE *out = open_memstream(text, &length);
    if (!out) return -1;
    for (int32_t code = 1; code != 0 && (code = next_unit(file, big_endian)) != EOF;) {
        if (code >> 10 == 0xD800 >> 10) code = 0x10000 + ((code & 0x3FF) << 10 | (next_unit(file, big_endian) & 0x3FF));
        put_utf8(code, out);
    }
    const bool whole = !ferror(out) && !ferror(file);
    return fclose(out) == 0 && whole && length > 0 ? (ssize_t)length : -1;
}

// It never goes back more than a byte, since the file may be a pipe.
static ssize_t read_text(FILE *file, char **text) {
    const int first = getc(file);
    if (first == 0xFE || first == 0xFF) { // No UTF-8 has either.
        if (getc(file) == (first ^ 1)) return read_utf16(file, first == 0xFE, text);
        ungetc('\0', file);
    } else {
        ungetc(first, file);
    }
    return getdelim(text, &(size_t){0}, '\0', file);
}

int dat_text_file_read(const char *path, char **text) {
    *text = NULL;
    FILE *file = fopen(path, "rb");
    if (!file) return DAT_FAIL(DAT_EXIT_INPUT, "cannot read %s: %s", path, strerror(errno));
    errno = 0;
    ssize_t length = read_text(file, text);
    int cause = errno;
    fclose(file);

    if (length < 0 && cause == ENOMEM) return DAT_FAIL_MEMORY();
    if (length < 0)
        return DAT_FAIL(DAT_EXIT_INPUT, "cannot read %s: %s", path, cause ? strerror(cause) : "it is empty");
    if ((*text)[length - 1] == '\0')
        return DAT_FAIL(DAT_EXIT_INPUT, "%s is binary or UTF-16 with no byte order mark, expected UTF-8 text", path);
    if (strncmp(*text, BYTE_ORDER_MARK, sizeof BYTE_ORDER_MARK) == 0)
        memmove(*text, *text + sizeof BYTE_ORDER_MARK, (size_t)length + 1 - sizeof BYTE_ORDER_MARK);
    return DAT_EXIT_DONE;
}
