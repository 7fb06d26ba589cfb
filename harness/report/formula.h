// The arithmetic in which the ledger and the tables say what to compute. docs/report.md has the grammar.
#ifndef DAT_HARNESS_REPORT_FORMULA_H
#define DAT_HARNESS_REPORT_FORMULA_H

#include "report/series.h"
#include "values/json_node.h"

enum { DAT_FORMULA_ALL_COLUMNS = -1 };

// Gives the numbers behind RUN.PATH[column], or NaN. PATH keeps its dots.
typedef dat_series dat_formula_source(void *context, const char *run, const char *path, long column);

// Refuses a formula that is not well formed, as an error in the value at `node`. Returns an exit status.
int dat_formula_check(const char *formula, const dat_json_node *node);

// NaN unless the formula comes to one number.
double dat_formula_evaluate(const char *formula, dat_formula_source *source, void *context);

#endif
