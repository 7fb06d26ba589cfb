// The ledger's arithmetic, against values worked out separately.
#include "tests/support.h"

#include "report/formula.h"

#include <math.h>
#include <string.h>

// run.a.b is 4, 1, 7, and a column of it is the column's number. Anything else is NaN.
static dat_series sample_data(void *context, const char *run, const char *path, long column) {
    (void)context;
    if (strcmp(run, "run") != 0 || strcmp(path, "a.b") != 0) return dat_series_of(NAN);
    if (column != DAT_FORMULA_ALL_COLUMNS) return dat_series_of((double)column);
    dat_series series = dat_series_of(4);
    dat_series_append(&series, dat_series_of(1));
    dat_series_append(&series, dat_series_of(7));
    return series;
}

static const dat_json_node PLACE = {.file = "test", .path = "formula"};

static void formulas_have_their_values(void **state) {
    (void)state;
    static const struct {
        const char *formula;
        double value;
    } CASES[] = {
        {"1 + 2 * 3", 7},
        {" (1+2) * 3 ", 9},
        {"8 / 4 / 2", 1},
        {"8 - 4 - 2", 2},
        {"2 * -1e2", -200},
        {"sum(run.a.b)", 12},
        {"mean(run.a.b)", 4},
        {"count([run.a.b, 0])", 4},
        {"run.a.b[2]", 2},
        {"min(run.a.b)", 1},
        {"max(run.a.b)", 7},
        {"first(run.a.b)", 4},
        {"last(head(run.a.b, 2))", 1},
        {"sum(28 / run.a.b)", 39},
        {"sum(run.a.b * run.a.b - 1)", 63},
        {"exp(abs(log(0.25)))", 4},
        {"pick(run.a.b, 2)", 7},
        {"where_max([10, 20, 30], -run.a.b)", 20},
        {"otherwise(no.data, 3)", 3},
        {"otherwise(2, 3)", 2},
        {"at([10, 20, 30], run.a.b, 5.5)", 27.5},
        {"at([10, 20, 30], run.a.b, 3)", 10},
        {"sum([1, 2, 4, 8] * at([10, 20, 30], run.a.b, [5.5, 3, 7, 4]))", 27.5 + 20 + 120 + 80},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; ++i) {
        double value = dat_formula_evaluate(CASES[i].formula, sample_data, NULL);
        if (!(fabs(value - CASES[i].value) < 1e-12)) fail_msg("%s is %g", CASES[i].formula, value);
        assert_int_equal(dat_formula_check(CASES[i].formula, &PLACE), 0);
    }
}

static void what_has_no_value_is_nan(void **state) {
    (void)state;
    static const char *const CASES[] = {
        "run.a.b",
        "max([1, no.data, 2])",
        "min([no.data, 1])",
        "count(no.data)",
        "sum(run.a.b + [1, 2])",
        "pick(run.a.b, 3)",
        "sum(head(run.a.b, 4))",
        "at(run.a.b, run.a.b, 8)",
        "sum(at(run.a.b, run.a.b, [4, 8]))",
        "where_max([1, 2], [no.data, 1])",
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; ++i)
        if (!isnan(dat_formula_evaluate(CASES[i], sample_data, NULL))) fail_msg("%s has a value", CASES[i]);
}

static void bad_formulas_are_refused(void **state) {
    (void)state;
    char deep[1000] = "";
    memset(deep, '(', sizeof deep - 1);
    const char *const cases[] = {"",      "1 +", "1 2",  "(1",     "[1,",     "median(a.b)", "sum(1, 2)",
                                 "at(1)", "run", "run.", "a.b[x]", "a.b[-1]", deep};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) assert_int_equal(dat_formula_check(cases[i], &PLACE), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_have_their_values),
        cmocka_unit_test(what_has_no_value_is_nan),
        cmocka_unit_test(bad_formulas_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
