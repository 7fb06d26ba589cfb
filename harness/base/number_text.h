// Numbers as text that reads back to the same bits.
#ifndef DAT_HARNESS_NUMBER_TEXT_H
#define DAT_HARNESS_NUMBER_TEXT_H

#include <stdio.h>
#include <stdlib.h>

enum { DAT_NUMBER_TEXT_SIZE = 32 };

// 17 digits always read back, but make 0.1 look like 0.10000000000000001.
static inline void dat_number_to_text(double number, char text[DAT_NUMBER_TEXT_SIZE]) {
    snprintf(text, DAT_NUMBER_TEXT_SIZE, "%.15g", number);
    if (strtod(text, NULL) != number) snprintf(text, DAT_NUMBER_TEXT_SIZE, "%.17g", number);
}

#endif
