// Strings and output files.
#ifndef DAT_HARNESS_REPORT_TEXT_H
#define DAT_HARNESS_REPORT_TEXT_H

#include <stdio.h>

// Both return a string that the caller frees.
char *dat_text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *dat_text_substitute(const char *pattern, const char *word); // `word` for each $.

typedef struct {
    char text[32];
} dat_rounded;

dat_rounded dat_text_round(double value); // For people: four digits, or a whole number.

void dat_csv_field(FILE *out, const char *text, char ending);

// Replaces the file at `path` only once `write` has written the whole of the new one. Returns an exit status.
int dat_text_write_file(const char *path, void (*write)(FILE *out, const void *content), const void *content);

#endif
