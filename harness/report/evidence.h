// A formula computed from a study's runs, with the runs that it read. Only complete runs give numbers.
#ifndef DAT_HARNESS_REPORT_EVIDENCE_H
#define DAT_HARNESS_REPORT_EVIDENCE_H

#include "report/results.h"

typedef struct {
    const dat_results *results;
    bool *used; // [run_count], by every formula so far
    char *gap;  // What the last formula lacked, or NULL.
} dat_evidence;

dat_evidence dat_evidence_start(const dat_results *results);
double dat_evidence_compute(dat_evidence *evidence, const char *formula); // NaN if there is a gap.
void dat_evidence_free(dat_evidence *evidence);

#endif
