#include "base/text_file.h"

#include "base/failure.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char BYTE_ORDER_MARK[3] = {'\xEF', '\xBB', '\xBF'};

int dat_text_file_read(const char *path, char **text) {
    *text = NULL;
    FILE *file = fopen(path, "rb");
    if (!file) return DAT_FAIL(DAT_EXIT_INPUT, "cannot read %s: %s", path, strerror(errno));
    size_t capacity = 0;
    errno = 0;
    ssize_t length = getdelim(text, &capacity, '\0', file);
    int cause = errno;
    fclose(file);

    if (length < 0 && cause == ENOMEM) return DAT_FAIL_MEMORY();
    if (length < 0)
        return DAT_FAIL(DAT_EXIT_INPUT, "cannot read %s: %s", path, cause ? strerror(cause) : "it is empty");
    if ((*text)[length - 1] == '\0')
        return DAT_FAIL(DAT_EXIT_INPUT, "%s is binary or UTF-16, expected UTF-8 text", path);
    if (strncmp(*text, BYTE_ORDER_MARK, sizeof BYTE_ORDER_MARK) == 0)
        memmove(*text, *text + sizeof BYTE_ORDER_MARK, (size_t)length + 1 - sizeof BYTE_ORDER_MARK);
    return DAT_EXIT_DONE;
}
