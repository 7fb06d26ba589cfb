// Judges a claim from its study's runs.
#ifndef DAT_HARNESS_REPORT_VERDICT_H
#define DAT_HARNESS_REPORT_VERDICT_H

#include "report/evidence.h"
#include "report/ledger.h"

typedef enum { DAT_REPRODUCED, DAT_DIFFERS, DAT_NOT_MEASURED, DAT_VERDICT_KINDS } dat_verdict_kind;

extern const char *const dat_verdict_names[DAT_VERDICT_KINDS];

typedef struct {
    const dat_claim *claim;
    dat_verdict_kind kind;
    double value;   // NaN if there is none. With DAT_NOT_MEASURED, it is from runs that cannot judge the claim.
    char *measured; // The value with its units; empty if there is none.
    char *tolerance, *reason;
    dat_evidence evidence;
} dat_verdict;

dat_verdict dat_verdict_judge(const dat_claim *claim, const dat_results *results);
void dat_verdict_free(dat_verdict *verdict);

#endif
