#include "run/run.h"

#include "base/failure.h"
#include "base/hardware.h"
#include "base/interrupt.h"
#include "run/prepare.h"
#include "run/resume.h"
#include "run/run_log.h"
#include "view/xdmf.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define FRAME_PATIENCE 0.05 // [s] A flush takes about a millisecond, which is many steps of a small scene.

#define FAIL(run, status, ...) (dat_progress_erase(&(run)->progress), DAT_FAIL(status, __VA_ARGS__))

// Only the first failure to write is worth telling: the rest follow from it.
static int check_write(dat_run_state *run, bool written) {
    if (written) return DAT_EXIT_DONE;
    if (run->write_failed) return DAT_EXIT_RESOURCE;
    run->write_failed = true;
    return FAIL(run, DAT_EXIT_RESOURCE, "%s", dat_run_file_error());
}

static int check_auditor(dat_run_state *run) {
    const dat_auditor *auditor = &run->auditor;
    if (auditor->failed_part && !run->told_audit_failure) {
        run->told_audit_failure = true;
        dat_progress_erase(&run->progress);
        warnx("audit failed in a %s of step %" PRId64 ": %s (%" PRId64 " in all)", auditor->failed_part,
              auditor->failed_step, auditor->failure.first, auditor->failure.violations);
    }
    return auditor->out_of_memory ? FAIL(run, DAT_EXIT_RESOURCE, "the audit ran out of memory") : DAT_EXIT_DONE;
}

static int write_frame(dat_run_state *run) {
    run->saved_step = run->step;
    if (run->strains) {
        dat_status status = dat_world_get_plastic_strains(run->world, run->strains);
        if (status != DAT_OK) return FAIL(run, dat_exit_status(status, DAT_EXIT_CHECK), "%s", dat_last_error());
        DAT_RETURN_IF_FAILED(check_write(run, dat_run_writer_add_strains(run->writer, run->strains)));
    }
    return check_write(run, dat_run_writer_add_frame(run->writer, run->step, run->summary.time, run->positions));
}

static int save_and_audit_frame(dat_run_state *run) {
    DAT_RETURN_IF_FAILED(write_frame(run));
    run->auditor.step = run->step;
    dat_auditor_check_frame(&run->auditor, run->positions);
    return check_auditor(run);
}

static void measure_metrics(const dat_run_state *run, const dat_world_stats *stats, double *metrics) {
    const dat_experiment *experiment = run->plan->experiment;
    if (experiment->measure_state)
        experiment->measure_state(run->plan->setup,
                                  &(dat_state){run->plan->scene, run->world, run->positions, stats, run->body_stats},
                                  metrics);
    else
        experiment->measure(run->plan->setup, run->positions, metrics);
    if (run->metrics.count == 0) return;
    const double *earlier =
        (const double *)run->metrics.items + (run->metrics.count - 1) * (size_t)experiment->metric_count;
    for (int i = 0; i < experiment->metric_count; ++i)
        if (experiment->metrics[i].cumulative) metrics[i] += earlier[i];
}

static int log_step(dat_run_state *run, const dat_world_stats *stats) {
    double *metrics = run->row + dat_run_log_stats_width(run->plan);
    dat_run_log_fill_row(run->plan, stats, run->row);
    if (run->plan->experiment->metric_count > 0) measure_metrics(run, stats, metrics);
    dat_body_log_fill_row(&run->body_log, run->body_stats, run->joint_stats,
                          metrics + run->plan->experiment->metric_count);
    if (!dat_run_remember_step(run, stats, metrics)) return FAIL(run, DAT_EXIT_RESOURCE, "out of memory");
    return check_write(run, dat_run_writer_add_row(run->writer, run->row));
}

static int take_step(dat_run_state *run) {
    dat_world_stats stats;
    run->auditor.step = run->step + 1;
    dat_status status = dat_world_step(run->world);
    if (status == DAT_OK) status = dat_world_measure(run->world, &stats, sizeof stats);
    bool by_body = status == DAT_OK && (run->plan->logs_bodies || dat_may_warn_of_lag(&run->warnings, &stats));
    if (by_body) status = dat_world_measure_bodies(run->world, run->body_stats, sizeof *run->body_stats);
    if (status == DAT_OK) status = dat_world_measure_joints(run->world, run->joint_stats, sizeof *run->joint_stats);
    if (status == DAT_OK) status = dat_world_get_positions(run->world, run->next_positions);
    DAT_RETURN_IF_FAILED(check_auditor(run));
    run->unconverged = status == DAT_ERR_UNCONVERGED;
    if (status != DAT_OK)
        return FAIL(run, dat_exit_status(status, DAT_EXIT_CHECK), "step %" PRId64 " failed: %s", run->step + 1,
                    dat_last_error());

    float *previous = run->positions;
    run->positions = run->next_positions;
    run->next_positions = previous;
    run->step += 1;
    dat_warn_of_radius_cap(&run->warnings, &stats);
    if (by_body) dat_warn_of_lag(&run->warnings, run->step, run->body_stats);
    DAT_RETURN_IF_FAILED(log_step(run, &stats));
    if (run->imbalance.step != run->step) return DAT_EXIT_DONE;
    dat_progress_erase(&run->progress);
    warnx("warning: %s", dat_imbalance_describe(&run->imbalance, run->plan).text);
    return DAT_EXIT_DONE;
}

static int animate_and_step(dat_run_state *run) {
    const dat_run_plan *plan = run->plan;
    const int status = plan->animate
                           ? plan->animate(plan->animations, run->world, (double)(run->step + 1) * run->def->dt)
                           : DAT_EXIT_DONE;
    run->animation_failed = status != DAT_EXIT_DONE;
    return status ? status : take_step(run);
}

// However the steps end, the last frame is the last step that is logged.
static int simulate(dat_run_state *run) {
    const dat_run_plan *plan = run->plan;
    run->progress = dat_progress_start(plan->steps, plan->options->quiet);
    run->progress.steps_before = run->step - plan->first_step;
    dat_run_writer_set_patience(run->writer, FRAME_PATIENCE);
    int status = run->saved_step < 0 ? write_frame(run) : check_auditor(run);
    for (int64_t taken = run->progress.steps_before + 1; !status && taken <= plan->steps && !dat_interrupt(); ++taken) {
        status = animate_and_step(run);
        if (!status && taken % plan->save_every == 0) status = save_and_audit_frame(run);
        if (!status && taken < plan->steps) dat_resume_save_if_due(run);
        if (!status) dat_progress_show(&run->progress, taken);
    }
    if (run->animation_failed && dat_interrupt()) status = DAT_EXIT_DONE; // Ctrl-C ends dat-import too.
    // Before the last frame, which an unbroken run would not have saved here. A study of the end can take long.
    if (status ? run->unconverged || run->animation_failed : dat_interrupt() || plan->experiment->study_end)
        dat_resume_save(run);
    int last_frame = run->saved_step < run->step && !run->write_failed ? save_and_audit_frame(run) : DAT_EXIT_DONE;
    dat_progress_erase(&run->progress);
    return status ? status : last_frame;
}

static int study_end(dat_run_state *run) {
    const dat_experiment *experiment = run->plan->experiment;
    if (!experiment->study_end || dat_interrupt() || run->auditor.failed_part) return DAT_EXIT_DONE;
    DAT_RETURN_IF_FAILED(experiment->study_end(&(dat_run_end){run->plan, run->world, run->writer, &run->auditor}));
    return check_auditor(run);
}

static int store_findings(dat_run_state *run) {
    const dat_experiment *experiment = run->plan->experiment;
    size_t steps = experiment->metric_count > 0 ? run->metrics.count : run->times.count;
    if (experiment->finding_count > 0 && steps > 0)
        experiment->conclude(run->plan->setup, &(dat_history){(int64_t)steps, run->times.items, run->metrics.items},
                             run->findings);
    for (int i = 0; i < experiment->finding_count; ++i) {
        const dat_finding *finding = &experiment->findings[i];
        DAT_RETURN_IF_FAILED(
            check_write(run, dat_run_writer_add_finding(run->writer, finding->name, finding->units, run->findings[i])));
    }
    return DAT_EXIT_DONE;
}

static bool findings_in_range(const dat_run_state *run) {
    bool all = true;
    for (int i = 0; i < run->plan->experiment->finding_count; ++i) {
        const dat_finding *finding = &run->plan->experiment->findings[i];
        if (run->findings[i] >= finding->least && run->findings[i] <= finding->most) continue;
        warnx("check failed: %s is %g, expected %g to %g", finding->name, run->findings[i], finding->least,
              finding->most);
        all = false;
    }
    return all;
}

typedef struct {
    const char *name; // The run file's `status`.
    int exit_status;
    bool finished;
} run_outcome;

static run_outcome judge(const dat_run_state *run, int status) {
    if (status) return (run_outcome){"failed", status, false};
    if (dat_interrupt())
        return (run_outcome){"interrupted",
                             DAT_FAIL(DAT_EXIT_SIGNAL + dat_interrupt(), "interrupted after step %" PRId64, run->step),
                             false};
    if (run->auditor.failed_part) return (run_outcome){"audit failed", DAT_EXIT_CHECK, true};
    if (run->plan->check_findings && !findings_in_range(run))
        return (run_outcome){"check failed", DAT_EXIT_CHECK, true};
    return (run_outcome){"complete", DAT_EXIT_DONE, true};
}

static int finish(dat_run_state *run, int status) {
    int stored = store_findings(run);
    run_outcome outcome = judge(run, status ? status : stored);
    if (check_write(run, dat_run_writer_close(run->writer, outcome.name)))
        outcome = (run_outcome){"failed", DAT_EXIT_RESOURCE, false};
    if (outcome.finished) dat_checkpoint_remove(run->path);
    if (run->unconverged && !run->write_failed)
        warnx("note: the last frame is of step %" PRId64 ", the last that converged", run->step);
    else if (!outcome.finished && run->checkpoint_step >= 0)
        warnx("note: the same command with --resume goes on after step %" PRId64, run->checkpoint_step);
    if (!run->plan->options->quiet) {
        dat_summary_print_steps(&run->summary, run->plan->steps, run->mesh.tet_count > 0);
        dat_summary_print_solver(&run->summary, run->def);
        if (run->imbalance.step > 0) dat_summary_print_warning(dat_imbalance_describe(&run->imbalance, run->plan).text);
        dat_summary_print_audit(&run->auditor);
        dat_summary_print_findings(run->plan->experiment, run->findings);
        dat_summary_print_file(run->path, outcome.name);
    }
    return outcome.exit_status;
}

static void announce(const dat_run_state *run) {
    dat_summary_print_heading(run->plan->experiment->name, &run->mesh, dat_solver_name(run->def->solver),
                              run->def->method, dat_world_backend(run->world), dat_world_hardware(run->world).text);
    if (run->checkpoint_step >= 0) printf("resuming after step %" PRId64 "\n", run->checkpoint_step);
    fflush(stdout);
}

int dat_run(const dat_run_plan *given) {
    dat_setup setup = *given->setup;
    dat_run_plan plan = *given;
    plan.setup = &setup;
    dat_run_state run = {.plan = &plan, .def = &setup.world};
    int status = dat_run_prepare(&run);
    const bool steps = !status && run.writer;
    if (steps) {
        dat_xdmf_remove(run.path);
        if (!plan.options->quiet) announce(&run);
        status = simulate(&run);
        status = finish(&run, status ? status : study_end(&run));
    }
    dat_world_destroy(run.world);
    if (steps && !run.write_failed) dat_xdmf_write_after_run(run.path);
    dat_summary_free(&run.summary);
    free(run.times.items);
    free(run.metrics.items);
    free(run.warnings.told_lag);
    free(run.body_stats);
    free(run.joint_stats);
    free(run.strains);
    free(run.findings);
    free(run.row);
    free(run.next_positions);
    free(run.positions);
    free(run.joined);
    free(run.bodies);
    free(run.parameters);
    return status;
}
