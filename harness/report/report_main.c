// dat-report: judges the ledger's claims from the run files, and writes the report.
#include "base/command_line.h"
#include "base/draft.h"
#include "report/need.h"
#include "report/report.h"
#include "report/table.h"
#include "report/text.h"

#include <getopt.h>
#include <stdlib.h>

static const char USAGE[] =
    "Usage: dat-report [FLAG]... [RESULTS]\n"
    "Judges each claim from the run files in RESULTS/STUDY-SIZE/ (default results), and prints the verdicts. Writes\n"
    "RESULTS/report.html, RESULTS/verdicts.csv, and each study's tables as CSV.\n\n"
    "  --size SIZE      smoke, quick or paper (default quick); a study that lacks it is shown at its largest\n"
    "  --data DIR       holds claims.json and report.json (default data)\n"
    "  --tables STUDY   writes only that study's tables\n"
    "  --help, --version\n\n"
    "Exit status: 0 done, whatever the verdicts; 2 bad usage or input; 3 out of memory or disk.";

typedef struct {
    const char *results, *data, *tables;
    dat_size size;
    bool help, version;
} report_options;

static int parse_flags(int argc, char **argv, report_options *options) {
    static const struct option FLAGS[] = {
        {"size", required_argument, NULL, 's'},   {"data", required_argument, NULL, 'd'},
        {"tables", required_argument, NULL, 't'}, {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},      {0},
    };
    for (int flag; (flag = getopt_long(argc, argv, "h", FLAGS, NULL)) != -1;) {
        if (flag == '?') return DAT_FAIL(DAT_EXIT_INPUT, "--help lists the flags");
        if (flag == 's') options->size = dat_size_from_name(optarg);
        if (options->size == DAT_SIZE_COUNT)
            return DAT_FAIL(DAT_EXIT_INPUT, "--size is '%s', expected one of smoke, quick, paper", optarg);
        if (flag == 'd') options->data = optarg;
        if (flag == 't') options->tables = optarg;
        options->help |= flag == 'h';
        options->version |= flag == 'v';
    }
    if (optind < argc) options->results = argv[optind++];
    if (!*options->results) return DAT_FAIL(DAT_EXIT_INPUT, "the results folder's name is empty");
    return optind == argc ? DAT_EXIT_DONE
                          : DAT_FAIL(DAT_EXIT_INPUT, "unexpected argument '%s'; see --help", argv[optind]);
}

static int read_data(const char *folder, dat_report *report) {
    char *outline = dat_text_format("%s/report.json", folder), *ledger = dat_text_format("%s/claims.json", folder);
    int status = dat_outline_read(outline, &report->outline);
    if (!status) status = dat_ledger_read(ledger, &report->ledger);
    for (size_t i = 0; i < report->ledger.count && !status; ++i) {
        const dat_claim *claim = &report->ledger.claims[i];
        if (dat_outline_find(&report->outline, claim->study) == report->outline.count)
            status =
                DAT_FAIL(DAT_EXIT_INPUT, "%s: claims[%zu]: %s has no study '%s'", ledger, i, outline, claim->study);
    }
    free(outline);
    free(ledger);
    return status;
}

static int save_tables_alone(const report_options *options, const dat_outline *outline) {
    size_t study = dat_outline_find(outline, options->tables);
    if (study == outline->count)
        return DAT_FAIL(DAT_EXIT_INPUT, "%s/report.json has no study '%s'", options->data, options->tables);
    dat_results results = dat_results_open(options->results, options->tables, options->size);
    int status = results.folder ? dat_tables_save(&outline->studies[study], &results)
                                : DAT_FAIL(DAT_EXIT_INPUT, "%s has no run of %s", options->results, options->tables);
    dat_results_close(&results);
    return status;
}

static void judge(const report_options *options, dat_report *report) {
    report->results = dat_need(calloc(report->outline.count, sizeof *report->results));
    report->verdicts = dat_need(calloc(report->ledger.count, sizeof *report->verdicts));
    for (size_t i = 0; i < report->outline.count; ++i)
        report->results[i] = dat_results_open(options->results, report->outline.studies[i].name, options->size);
    for (size_t i = 0; i < report->ledger.count; ++i) {
        const dat_claim *claim = &report->ledger.claims[i];
        report->verdicts[i] =
            dat_verdict_judge(claim, &report->results[dat_outline_find(&report->outline, claim->study)]);
        report->tally[report->verdicts[i].kind] += 1;
    }
}

static int write_report(const report_options *options, const dat_report *report) {
    for (size_t i = 0; i < report->outline.count; ++i)
        DAT_RETURN_IF_FAILED(dat_tables_save(&report->outline.studies[i], &report->results[i]));
    char *csv = dat_text_format("%s/verdicts.csv", options->results),
         *page = dat_text_format("%s/report.html", options->results);
    int status = dat_draft_write_file(csv, dat_report_write_csv, report);
    if (!status) status = dat_draft_write_file(page, dat_report_write_page, report);
    if (!status) {
        dat_report_write_text(stdout, report);
        printf("The report is %s\n", page);
    }
    free(csv);
    free(page);
    return status;
}

static void free_report(dat_report *report) {
    for (size_t i = 0; report->verdicts && i < report->ledger.count; ++i) dat_verdict_free(&report->verdicts[i]);
    for (size_t i = 0; report->results && i < report->outline.count; ++i) dat_results_close(&report->results[i]);
    free(report->verdicts);
    free(report->results);
    dat_ledger_free(&report->ledger);
    dat_outline_free(&report->outline);
}

int main(int argc, char **argv) {
    report_options options = {.results = "results", .data = "data", .size = DAT_SIZE_QUICK};
    DAT_RETURN_IF_FAILED(parse_flags(argc, argv, &options));
    if (options.help) puts(USAGE);
    if (options.version) dat_print_version();
    if (options.help || options.version) return DAT_EXIT_DONE;

    dat_report report = {0};
    int status = read_data(options.data, &report);
    if (!status && options.tables) {
        status = save_tables_alone(&options, &report.outline);
    } else if (!status) {
        judge(&options, &report);
        status = write_report(&options, &report);
    }
    free_report(&report);
    return status;
}
