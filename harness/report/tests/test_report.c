// dat-report, on a ledger and run files that the test writes.
#include "tests/support.h"

#include "run_file/writer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define ODD "<script>x</script> & %s"

// Writes `json` with " for each '.
static void write_json(const char *path, const char *json) {
    char text[2048] = "";
    for (size_t i = 0; json[i] && i + 1 < sizeof text; ++i) text[i] = json[i] == '\'' ? '"' : json[i];
    dat_test_write(path, "%s", text);
}

// The one claim, `c`, has these keys beside its words.
static void write_data(const char *keys) {
    char ledger[1024];
    snprintf(ledger, sizeof ledger,
             "{'format': 1, 'claims': [{'id': 'c', 'study': 's', 'claim': '%s', 'source': 'Table 9', 'figure': 'two',"
             " 'units': 'ms', 'how': 'so', %s}]}",
             ODD, keys);
    write_json("claims.json", ledger);
    write_json("report.json",
               "{'format': 1, 'studies': [{'study': 's', 'title': 'S', 'text': '', 'exhibits': ["
               " {'figure': 'f', 'number': 'Figure 9', 'title': 'F', 'caption': ''},"
               " {'table': 't', 'title': 'T', 'caption': '', 'label': 'run', 'rows': [['a, b', 'a'], ['absent', 'z']],"
               "  'columns': [['sum', 'sum($.step_ms)'], ['none', '$.nothing']]}]}]}");
}

#define MEAN_TIME "'measure': 'mean(a.step_ms)', 'tolerance': {'least': 1.5, 'most': 2}, "
#define AT_QUICK "'needs': {'size': 'quick'}"
#define ON_A_GPU "'needs': {'size': 'paper', 'gpu': true}"

typedef struct {
    const char *name, *folder, *size, *backend, *device, *status;
    double step_ms; // The mean.
} sample;

static const sample QUICK = {"a", "s-quick", "quick", "cpu", "a CPU", "complete", 2};
static const sample PAPER = {"a", "s-paper", "paper", "cuda", "a GPU", "complete", 2};

static void write_run(sample run) {
    char path[64], parameters[64];
    mkdir(run.folder, 0777);
    snprintf(path, sizeof path, "%s/%s.h5", run.folder, run.name);
    snprintf(parameters, sizeof parameters, "{\"size\": \"%s\", \"dt\": 0.5}", run.size);
    dat_run_header header = {
        "s", "planar", run.backend, run.device, "0123456789abcdef-dirty", "dat-s '\"" ODD, .parameters = parameters};
    header.remarks = "a <stand-in>";
    dat_run_writer *writer = dat_run_writer_create(path, &header);
    assert_non_null(writer);
    assert_true(
        dat_run_writer_add_table(writer, "/steps/step_ms", "ms", 2, 1, (double[]){run.step_ms - 1, run.step_ms + 1}));
    assert_true(dat_run_writer_add_table(writer, "/deep/pair", "1", 2, 2, (double[]){1, 2, 3, 4}));
    assert_true(dat_run_writer_close(writer, run.status));
}

static const char *text_of(const char *path) {
    static char text[1 << 15];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static const dat_test_result *report(void) { return dat_test_run("dat-report --data . ."); }

// `ending` is that of the claim's row of verdicts.csv: the value, units, verdict and reason.
static void assert_verdict(const char *ending) {
    dat_assert_exit(report(), 0, "report.html");
    if (!strstr(text_of("verdicts.csv"), ending)) fail_msg("expected '%s' in:\n%s", ending, text_of("verdicts.csv"));
}

#define WITH(base, field, value) \
    do {                         \
        sample changed = base;   \
        changed.field = value;   \
        write_run(changed);      \
    } while (0)

static void the_tolerance_decides(void **state) {
    (void)state;
    write_data(MEAN_TIME AT_QUICK);
    assert_verdict(",,ms,not measured,the study has not been run");
    write_run(QUICK);
    assert_verdict(",2,ms,reproduced,judged at quick size; expected 1.5 to 2 ms");
    dat_assert_exit(report(), 0, "1 reproduced, 0 differ, 0 not measured");
    WITH(QUICK, step_ms, 2.25);
    assert_verdict(",2.25,ms,differs,");
    WITH(QUICK, step_ms, 1.25);
    assert_verdict(",1.25,ms,differs,");
    WITH(QUICK, step_ms, NAN);
    assert_verdict(",,ms,not measured,its measure has no finite value");
    write_data("'unmeasured': 'no such scene', 'tolerance': {'most': 2}, " AT_QUICK);
    assert_verdict(",,ms,not measured,no such scene");
    write_data("'measure': '2', 'tolerance': {'most': 2}, " AT_QUICK);
    assert_verdict("not measured,its measure reads no run");
}

static void a_coarse_or_cpu_run_is_shown_but_not_judged(void **state) {
    (void)state;
    write_data(MEAN_TIME ON_A_GPU);
    WITH(PAPER, backend, "checked");
    assert_verdict(",2,ms,not measured,needs a GPU");
    dat_assert_exit(report(), 0, "(2 ms)");
    WITH(PAPER, size, "quick"); // The file's word counts, not its folder's.
    assert_verdict(",2,ms,not measured,needs paper size; this is quick");
    write_run(PAPER);
    assert_verdict(",2,ms,reproduced,");
    write_run(QUICK);
    assert_verdict("needs paper size on a GPU; this is quick on a CPU");
    dat_assert_exit(dat_test_run("dat-report --data . --size paper ."), 0, "1 reproduced");
}

static void the_weakest_run_counts(void **state) {
    (void)state;
    write_data("'measure': 'mean(a.step_ms) / mean(b.step_ms)', 'tolerance': {'most': 2}, " ON_A_GPU);
    write_run(PAPER);
    assert_verdict("not measured,the run b is missing");
    sample second = PAPER;
    second.name = "b";
    WITH(second, backend, "cpu");
    assert_verdict("not measured,needs a GPU");
    WITH(second, device, "another GPU");
    assert_verdict("not measured,its runs were timed on different GPUs");
    write_run(second);
    assert_verdict(",1,ms,reproduced,");
}

static void only_a_complete_run_can_reproduce(void **state) {
    (void)state;
    static const char *const STATUSES[] = {"running", "interrupted", "failed", "check failed", "audit failed"};
    for (size_t i = 0; i < sizeof STATUSES / sizeof *STATUSES; ++i) {
        WITH(QUICK, status, STATUSES[i]);
        write_data("'measure': 'otherwise(mean(a.step_ms), 2)', 'tolerance': {'most': 2}, " AT_QUICK);
        assert_verdict(",,ms,not measured,the run a has the status");
        write_data("'measure': 'a.failed_audit', 'tolerance': {'most': 0}, " AT_QUICK);
        assert_verdict(strcmp(STATUSES[i], "audit failed") == 0 ? ",1,ms,differs," : "not measured");
    }
    write_run(QUICK);
    assert_verdict(",0,ms,reproduced,");
    dat_test_write("s-quick/a.h5", "not HDF5");
    assert_verdict("not measured,the run a has the status 'unreadable'");
}

static void names_reach_datasets_columns_and_parameters(void **state) {
    (void)state;
    write_run(QUICK);
    write_data("'measure': 'sum(a.deep.pair[1]) + a.parameters.dt', 'tolerance': {'most': 2}, " AT_QUICK);
    assert_verdict(",6.5,ms,differs,");
    assert_string_equal(text_of("s-quick/t.csv"), "run,sum,none\n\"a, b\",4,\n");
    write_data("'measure': 'sum(a.deep.pair[2])', 'tolerance': {'most': 2}, " AT_QUICK);
    assert_verdict("not measured,the run a has too few numbers in /deep/pair");
}

static void no_cell_is_a_formula_and_numbers_stay_numbers(void **state) {
    (void)state;
    write_run(QUICK);
    write_data(MEAN_TIME AT_QUICK);
    write_json(
        "report.json",
        "{'format': 1, 'studies': [{'study': 's', 'title': 'S', 'text': '', 'exhibits': ["
        " {'table': 't', 'title': 'T', 'caption': '', 'label': '=1+1', 'columns': [['@a', '0 - sum($.step_ms)']],"
        "  'rows': [['-1+1', 'a'], ['+a, b', 'a'], ['-2e-3', 'a']]}]}]}");
    dat_assert_exit(report(), 0, "report.html");
    assert_string_equal(text_of("s-quick/t.csv"), "'=1+1,'@a\n'-1+1,-4\n\"'+a, b\",-4\n-2e-3,-4\n");
}

static void the_page_holds_its_pictures_and_text_stays_text(void **state) {
    (void)state;
    write_data(MEAN_TIME AT_QUICK);
    WITH(QUICK, device, ODD);
    dat_test_write("s-quick/f.png", "Many");
    assert_verdict("reproduced");
    const char *page = text_of("report.html");
    assert_null(strstr(page, "<script"));
    assert_null(strstr(page, "http"));
    static const char *const PARTS[] = {
        "<summary>&#60;script&#62;x&#60;/script&#62; &#38; %s</summary>",
        "cpu: &#60;script",
        "dat-s &#39;&#34;&#60;script",
        "0123456789-dirty",
        "a &#60;stand-in",
        "Figure 9. F",
        "src=\"data:image/png;base64,TWFueQ==\"",
    };
    for (size_t i = 0; i < sizeof PARTS / sizeof *PARTS; ++i)
        if (!strstr(page, PARTS[i])) fail_msg("the page lacks %s", PARTS[i]);
}

static void a_bad_ledger_is_named_and_keeps_the_old_report(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {MEAN_TIME "'needs': {'size': 'huge'}", "claims[0].needs.size is \"huge\""},
        {MEAN_TIME "'needs': {'size': 'quick', 'gpus': true}", "gpus"},
        {MEAN_TIME "'unmeasured': 'no', " AT_QUICK, "either measure or unmeasured"},
        {"'measure': 'a.b', " AT_QUICK, "tolerance"},
        {"'measure': 'a.b', 'tolerance': {}, " AT_QUICK, "claims[0].tolerance"},
        {"'measure': 'a.b', 'tolerance': {'least': 2, 'most': 1}, " AT_QUICK, "claims[0].tolerance"},
        {"'measure': 'maen(a.b)', 'tolerance': {'most': 1}, " AT_QUICK,
         "claims[0].measure: expected a number, a function or RUN.DATASET at 'maen(a.b)'"},
        {MEAN_TIME, "bad JSON"},
    };
    dat_test_write("report.html", "old");
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; ++i) {
        write_data(CASES[i][0]);
        dat_assert_exit(report(), 2, CASES[i][1]);
    }
    write_data(MEAN_TIME AT_QUICK);
    dat_assert_exit(dat_test_run("dat-report --data . nowhere"), 2, "cannot write nowhere/");
    write_json("report.json", "{'format': 1, 'studies': [{'study': 'other', 'title': '', 'text': ''}]}");
    dat_assert_exit(report(), 2, "has no study 's'");
    assert_string_equal(text_of("report.html"), "old");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(the_tolerance_decides),
        DAT_TEST_IN_FOLDER(a_coarse_or_cpu_run_is_shown_but_not_judged),
        DAT_TEST_IN_FOLDER(the_weakest_run_counts),
        DAT_TEST_IN_FOLDER(only_a_complete_run_can_reproduce),
        DAT_TEST_IN_FOLDER(names_reach_datasets_columns_and_parameters),
        DAT_TEST_IN_FOLDER(no_cell_is_a_formula_and_numbers_stay_numbers),
        DAT_TEST_IN_FOLDER(the_page_holds_its_pictures_and_text_stays_text),
        DAT_TEST_IN_FOLDER(a_bad_ledger_is_named_and_keeps_the_old_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
