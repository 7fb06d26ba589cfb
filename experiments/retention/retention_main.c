// dat-retention: the motion that each method keeps, the paper's Table 2.
#include "base/command_line.h"
#include "base/failure.h"
#include "base/git_commit.h"
#include "base/hardware.h"
#include "base/interrupt.h"
#include "retention/datasets.h"
#include "retention/printout.h"
#include "retention/study.h"
#include "run/summary.h"
#include "run_file/earlier_run.h"
#include "run_file/output_path.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static dat_run_writer *begin(const char *path, const dat_options *options, const dat_retention *study) {
    const dat_truncator *truncator = dat_sampler_truncator(study->sampler);
    const dat_backend backend = dat_truncator_backend(truncator);
    const dat_hardware hardware = dat_hardware_name(backend, dat_truncator_device_name(truncator));
    dat_warn_of_fallback(dat_truncator_fallback_reason(truncator));
    if (!options->quiet) {
        printf("retention: %d soups of %d triangles, %d proposals each, back end %s (%s)\n", study->plan->soups,
               study->plan->triangles, study->plan->proposals, dat_backend_name(backend), hardware.text);
        fflush(stdout);
    }
    return dat_run_writer_create(path, &(dat_run_header){.experiment = "retention",
                                                         .method = "all",
                                                         .backend = dat_backend_name(backend),
                                                         .device = hardware.text,
                                                         .git_commit = dat_git_commit,
                                                         .command = options->command,
                                                         .parameters = study->plan->parameters});
}

static int store(dat_run_writer *writer, const dat_retention *study) {
    bool stored = dat_datasets_write_bins(writer);
    for (dat_protocol protocol = 0; stored && protocol < DAT_PROTOCOLS; protocol++)
        if (study->results[protocol].main.soups > 0)
            stored = dat_datasets_write_results(writer, protocol, &study->results[protocol]);
    return stored ? DAT_EXIT_DONE : DAT_FAIL(DAT_EXIT_RESOURCE, "%s", dat_run_file_error());
}

typedef struct {
    const char *name; // The file's `status`.
    int exit_status;
} outcome;

static outcome judge(const dat_retention *study, int status) {
    if (status) return (outcome){"failed", status};
    if (dat_interrupt())
        return (outcome){"interrupted", DAT_FAIL(DAT_EXIT_SIGNAL + dat_interrupt(), "interrupted after %lld legs",
                                                 (long long)study->legs_done)};
    for (dat_protocol protocol = 0; protocol < DAT_PROTOCOLS; protocol++)
        for (int variant = 0; variant < dat_variant_count(); variant++)
            if (variant != DAT_CONTROL && study->results[protocol].audits[variant].failed_samples > 0)
                return (outcome){"audit failed", DAT_EXIT_CHECK};
    for (dat_protocol protocol = 0; protocol < DAT_PROTOCOLS; protocol++)
        if (study->plan->protocols[protocol] && study->results[protocol].audits[DAT_CONTROL].failed_samples == 0)
            return (outcome){"check failed",
                             DAT_FAIL(DAT_EXIT_CHECK,
                                      "check failed: even with no truncation, no %s proposal made triangles meet",
                                      dat_protocol_names[protocol])};
    return (outcome){"complete", DAT_EXIT_DONE};
}

static int run_and_save(const char *path, const dat_options *options, dat_retention *study) {
    dat_catch_interrupts();
    char place[PATH_MAX];
    DAT_RETURN_IF_FAILED(dat_earlier_run_make_way(path, options->force, place));
    dat_run_writer *writer = begin(place, options, study);
    if (!writer) return DAT_FAIL(DAT_EXIT_RESOURCE, "%s", dat_run_file_error());
    const int ran = dat_retention_run(study, options->quiet), stored = store(writer, study);
    outcome end = judge(study, ran ? ran : stored);
    if (!dat_run_writer_close(writer, end.name) && !stored)
        end = (outcome){"failed", DAT_FAIL(DAT_EXIT_RESOURCE, "%s", dat_run_file_error())};
    if (options->quiet) return end.exit_status;
    for (dat_protocol protocol = 0; protocol < DAT_PROTOCOLS; protocol++)
        if (study->results[protocol].main.soups > 0) dat_print_results(protocol, &study->results[protocol]);
    putchar('\n');
    dat_summary_print_file(path, end.name);
    return end.exit_status;
}

static int carry_out(const dat_options *options, const dat_plan *plan) {
    const char *path = options->out ? options->out : "retention.h5";
    if (options->resume && dat_earlier_run_finished(path))
        return dat_earlier_run_accept(path, "retention", plan->parameters, options->quiet);
    DAT_RETURN_IF_FAILED(dat_output_path_check(path));
    if (plan->threads > 0) omp_set_num_threads(plan->threads);
    dat_retention study;
    int status = dat_retention_prepare(plan, &study);
    if (!status) status = run_and_save(path, options, &study);
    dat_retention_free(&study);
    return status;
}

int main(int argc, char **argv) {
    dat_options options;
    dat_plan plan = {0};
    int status = dat_options_parse(argc, argv, false, &options);
    if (!status && options.version) {
        dat_print_version();
    } else if (!status && options.help) {
        dat_plan_print_help(options.size);
    } else if (!status) {
        status = dat_plan_read(&options, &plan);
        if (!status) status = carry_out(&options, &plan);
    }
    free(plan.parameters);
    dat_options_free(&options);
    return status;
}
