// Writing HTML in which text stays text.
#ifndef DAT_HARNESS_REPORT_HTML_H
#define DAT_HARNESS_REPORT_HTML_H

#include <stdio.h>

// Writes `markup`, with the next argument, a string, escaped in place of each %s. Nothing else is a directive.
void dat_html(FILE *out, const char *markup, ...);

// Writes an <img> that holds the PNG itself.
void dat_html_image(FILE *out, FILE *png, const char *description);

#endif
