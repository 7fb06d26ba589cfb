// Strings, and the cells of a CSV file.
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

// Text that a spreadsheet would run as a formula gets a ' before it. A number stays as it is.
void dat_csv_field(FILE *out, const char *text, char ending);

#endif
