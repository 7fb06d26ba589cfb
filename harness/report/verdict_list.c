// The verdicts for a terminal and for a spreadsheet.
#include "report/report.h"

#include "base/number_text.h"
#include "report/text.h"

#include <math.h>

#define ROW "%-12s  %-30s  %-13s  %-18s  %s\n"

void dat_report_write_text(FILE *out, const void *content) {
    const dat_report *report = content;
    fprintf(out, ROW, "verdict", "claim", "paper", "here", "reason");
    for (size_t i = 0; i < report->ledger.count; ++i) {
        const dat_verdict *verdict = &report->verdicts[i];
        bool judged = verdict->kind != DAT_NOT_MEASURED;
        char *here = dat_text_format(judged || isnan(verdict->value) ? "%s" : "(%s)", verdict->measured);
        fprintf(out, ROW, dat_verdict_names[verdict->kind], verdict->claim->id, verdict->claim->figure, here,
                verdict->reason);
        free(here);
    }
    fprintf(out, "\n%zu reproduced, %zu differ, %zu not measured. A figure in brackets is not judged.\n",
            report->tally[DAT_REPRODUCED], report->tally[DAT_DIFFERS], report->tally[DAT_NOT_MEASURED]);
}

void dat_report_write_csv(FILE *out, const void *content) {
    const dat_report *report = content;
    fputs("id,study,claim,source,figure,tolerance,value,units,verdict,reason\n", out);
    for (size_t i = 0; i < report->ledger.count; ++i) {
        const dat_verdict *verdict = &report->verdicts[i];
        const dat_claim *claim = verdict->claim;
        char value[DAT_NUMBER_TEXT_SIZE] = "";
        if (!isnan(verdict->value)) dat_number_to_text(verdict->value, value);
        const char *fields[] = {claim->id,     claim->study,  claim->claim,
                                claim->source, claim->figure, verdict->tolerance,
                                value,         claim->units,  dat_verdict_names[verdict->kind]};
        for (size_t f = 0; f < sizeof fields / sizeof *fields; ++f) dat_csv_field(out, fields[f], ',');
        dat_csv_field(out, verdict->reason, '\n');
    }
}
