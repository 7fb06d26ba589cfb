// Strict decimal numbers: the whole text must be the number.
#ifndef DAT_HARNESS_NUMBER_H
#define DAT_HARNESS_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

bool dat_parse_integer(const char *text, int64_t *value);

// Exactly `count` finite numbers, with commas between them.
bool dat_parse_reals(const char *text, double *values, int count);

#endif
