#include "report/formula.h"

#include "report/need.h"
#include "report/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 64 };
static const char NAME_LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";

typedef struct {
    const char *next;
    dat_formula_source *source;
    void *context;
    int depth;
    const char *expected, *failed_at; // Of the first error; nothing more is read after it.
} parser;

static dat_series fail(parser *p, const char *expected) {
    if (!p->expected) p->expected = expected, p->failed_at = p->next;
    p->next = "";
    return dat_series_of(NAN);
}

// Skips spaces, and reads the next character if it is one of these. Else returns 0.
static char take(parser *p, const char *characters) {
    p->next += strspn(p->next, " ");
    return *p->next && strchr(characters, *p->next) ? *p->next++ : '\0';
}

static void expect(parser *p, const char *character) {
    if (!take(p, character)) free(fail(p, character).at);
}

static dat_series parse_sum(parser *p);

static dat_series parse_list(parser *p) {
    dat_series list = {0};
    do dat_series_append(&list, parse_sum(p));
    while (take(p, ","));
    expect(p, "]");
    return list;
}

static dat_series parse_call(parser *p, const dat_series_function *function) {
    dat_series arguments[DAT_SERIES_MOST_ARGUMENTS] = {0};
    for (int i = 0; i < function->argument_count; ++i) {
        expect(p, i == 0 ? "(" : ",");
        arguments[i] = parse_sum(p);
    }
    expect(p, ")");
    return dat_series_call(function, arguments);
}

static dat_series parse_data(parser *p, const char *run, const char *path) {
    long column = DAT_FORMULA_ALL_COLUMNS;
    if (take(p, "[")) {
        if (!isdigit((unsigned char)*p->next)) return fail(p, "a column's number");
        char *end;
        column = strtol(p->next, &end, 10);
        p->next = end;
        expect(p, "]");
    }
    return p->source(p->context, run, path, column);
}

static dat_series parse_name(parser *p) {
    size_t length = strspn(p->next, NAME_LETTERS);
    char *name = dat_need(strndup(p->next, length)), *dot = strchr(name, '.');
    const dat_series_function *function = dat_series_function_find(name);
    dat_series value;
    if (function || (dot && dot[1])) {
        p->next += length;
        if (dot) *dot = '\0';
        value = function ? parse_call(p, function) : parse_data(p, name, dot + 1);
    } else {
        value = fail(p, "a number, a function or RUN.DATASET");
    }
    free(name);
    return value;
}

static dat_series parse_factor(parser *p) {
    if (p->depth == DEEPEST) return fail(p, "less nesting");
    p->depth += 1;
    dat_series value;
    if (take(p, "-")) {
        value = dat_series_combine(dat_series_of(0), '-', parse_factor(p));
    } else if (take(p, "[")) {
        value = parse_list(p);
    } else if (take(p, "(")) {
        value = parse_sum(p);
        expect(p, ")");
    } else if (isdigit((unsigned char)*p->next)) {
        char *end;
        value = dat_series_of(strtod(p->next, &end));
        p->next = end;
    } else {
        value = parse_name(p);
    }
    p->depth -= 1;
    return value;
}

static dat_series parse_product(parser *p) {
    dat_series value = parse_factor(p);
    for (char operation; (operation = take(p, "*/"));) value = dat_series_combine(value, operation, parse_factor(p));
    return value;
}

static dat_series parse_sum(parser *p) {
    dat_series value = parse_product(p);
    for (char operation; (operation = take(p, "+-"));) value = dat_series_combine(value, operation, parse_product(p));
    return value;
}

static double parse(parser *p) {
    dat_series series = parse_sum(p);
    if (*p->next) free(fail(p, "an operator or the end").at);
    double value = series.count == 1 && !p->expected ? series.at[0] : NAN;
    free(series.at);
    return value;
}

static dat_series no_data(void *context, const char *run, const char *path, long column) {
    (void)context, (void)run, (void)path, (void)column;
    return dat_series_of(NAN);
}

int dat_formula_check(const char *formula, const dat_json_node *node) {
    parser p = {.next = formula, .source = no_data};
    parse(&p);
    if (!p.expected) return DAT_EXIT_DONE;
    char *message = dat_text_format("expected %s at '%.30s'", p.expected, p.failed_at);
    int status = dat_json_fail(node, message);
    free(message);
    return status;
}

double dat_formula_evaluate(const char *formula, dat_formula_source *source, void *context) {
    return parse(&(parser){.next = formula, .source = source, .context = context});
}
