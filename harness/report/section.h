// A study's part of the page: its figures, tables and pictures, and the runs behind them.
#ifndef DAT_HARNESS_REPORT_SECTION_H
#define DAT_HARNESS_REPORT_SECTION_H

#include "report/evidence.h"
#include "report/outline.h"

#include <stdio.h>

void dat_section_write(FILE *out, const dat_study *study, const dat_results *results);

// Links to the entries of the runs that were used.
void dat_section_link_runs(FILE *out, const char *study, const dat_evidence *evidence);

#endif
