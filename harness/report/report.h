// All that the report is written from, and its three forms.
#ifndef DAT_HARNESS_REPORT_REPORT_H
#define DAT_HARNESS_REPORT_REPORT_H

#include "report/outline.h"
#include "report/verdict.h"

#include <stdio.h>

typedef struct {
    dat_outline outline;
    dat_ledger ledger;
    dat_results *results;  // [outline.count]
    dat_verdict *verdicts; // [ledger.count]
    size_t tally[DAT_VERDICT_KINDS];
} dat_report;

// `report` is a dat_report.
void dat_report_write_text(FILE *out, const void *report);
void dat_report_write_csv(FILE *out, const void *report);
void dat_report_write_page(FILE *out, const void *report);

#endif
