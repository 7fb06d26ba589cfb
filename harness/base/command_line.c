#include "base/command_line.h"

#include "base/failure.h"
#include "base/git_commit.h"
#include "base/number.h"
#include "dat/dat.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void write_quoted(FILE *stream, const char *word) {
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (*word && word[strspn(word, plain)] == '\0') {
        fputs(word, stream);
        return;
    }
    fputc('\'', stream);
    for (; *word; ++word) {
        if (*word == '\'')
            fputs("'\\''", stream);
        else
            fputc(*word, stream);
    }
    fputc('\'', stream);
}

char *dat_quote_command(int argc, char **argv) {
    char *command = NULL;
    size_t length;
    FILE *stream = open_memstream(&command, &length);
    if (!stream) return NULL;
    for (int i = 0; i < argc; ++i) {
        if (i > 0) fputc(' ', stream);
        write_quoted(stream, argv[i]);
    }
    fclose(stream);
    return command;
}

int dat_parse_count_flag(const char *flag, const char *text, int64_t least, int64_t most, int64_t *count) {
    if (dat_parse_integer(text, count) && *count >= least && *count <= most) return DAT_EXIT_DONE;
    return DAT_FAIL(DAT_EXIT_INPUT, "--%s is '%s', expected a whole number from %" PRId64 " to %" PRId64, flag, text,
                    least, most);
}

int dat_parse_out_flag(const char *text, const char **path) {
    *path = text;
    return *text ? DAT_EXIT_DONE : DAT_FAIL(DAT_EXIT_INPUT, "--out is empty, expected a file name");
}

void dat_print_version(void) { printf("planar-dat %s (commit %s)\n", dat_version(), dat_git_commit); }
