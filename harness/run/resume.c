#include "run/resume.h"

#include "base/failure.h"
#include "base/git_commit.h"
#include "base/hardware.h"
#include "run/run_log.h"
#include "run_file/earlier_run.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// [s] between checkpoints, with no --checkpoint-every: the least, unless they would take over 2% of the time.
static const double LEAST_INTERVAL = 20, MOST_INTERVAL = 600, INTERVAL_PER_COST = 50;

// A scene is named after its file, whose name need not be UTF-8, as JSON must be.
static void name_in_ascii(const dat_run_state *run, char name[NAME_MAX + 1]) {
    snprintf(name, NAME_MAX + 1, "%s", run->plan->experiment->name);
    json_t *valid = json_string(name);
    for (char *letter = name; !valid && *letter; ++letter)
        if (*letter & 0x80) *letter = '?';
    json_decref(valid);
}

#define STATE_LAYOUT "{ss ss sI sI sb so s{sI sI sI sb sb sI sI ss}}"

// The summary and the history are not here: they follow from the rows, which the bookmark holds.
static char *describe_state(const dat_run_state *run) {
    json_t *told_lag = json_array();
    for (int32_t body = 0; body < run->mesh.body_count; ++body)
        json_array_append_new(told_lag, json_boolean(run->warnings.told_lag[body]));
    char name[NAME_MAX + 1];
    name_in_ascii(run, name);
    const dat_auditor *audit = &run->auditor;
    json_t *state = json_pack(
        STATE_LAYOUT, "experiment", name, "parameters", run->parameters, "step", (json_int_t)run->step, "saved_step",
        (json_int_t)run->saved_step, "told_radius_cap", run->warnings.told_radius_cap, "told_lag", told_lag, "audit",
        "frames", (json_int_t)audit->frames, "failed_frames", (json_int_t)audit->failed_frames, "legs",
        (json_int_t)audit->legs, "failed", audit->failed_part != NULL, "in_leg",
        audit->failed_part && strcmp(audit->failed_part, "leg") == 0, "failed_step", (json_int_t)audit->failed_step,
        "violations", (json_int_t)audit->failure.violations, "first", audit->failure.first);
    char *text = json_dumps(state, 0);
    json_decref(state);
    return text;
}

// Returns NULL, or the cause of a failure.
static const char *write_checkpoint(const dat_run_state *run, dat_checkpoint *checkpoint) {
    char *state = describe_state(run);
    size_t size = dat_world_snapshot_size(run->world);
    void *snapshot = malloc(size);
    checkpoint->parts[DAT_CHECKPOINT_STATE] = (dat_bytes){state, state ? strlen(state) : 0};
    checkpoint->parts[DAT_CHECKPOINT_SNAPSHOT] = (dat_bytes){snapshot, size};
    if (!state || !snapshot) return "out of memory";
    if (dat_world_snapshot(run->world, snapshot) != DAT_OK) return dat_last_error();
    if (!dat_run_writer_bookmark(run->writer, &checkpoint->parts[DAT_CHECKPOINT_BOOKMARK])) return dat_run_file_error();
    return dat_checkpoint_write(run->path, checkpoint) ? NULL : strerror(errno);
}

void dat_resume_save(dat_run_state *run) {
    if (run->plan->options->checkpoint_every == 0 || run->checkpoint_step == run->step) return;
    double start = omp_get_wtime();
    dat_checkpoint checkpoint = {0};
    const char *failure = write_checkpoint(run, &checkpoint);
    if (!failure) run->checkpoint_step = run->step;
    if (failure && !run->told_checkpoint_failure) {
        dat_progress_erase(&run->progress);
        warnx("warning: no checkpoint of step %" PRId64 " could be written as %s: %s", run->step,
              dat_checkpoint_beside(run->path).text, failure);
    }
    run->told_checkpoint_failure = failure != NULL;
    dat_checkpoint_free(&checkpoint);
    double now = omp_get_wtime();
    run->checkpoint_due = now + fmin(fmax(INTERVAL_PER_COST * (now - start), LEAST_INTERVAL), MOST_INTERVAL);
}

void dat_resume_save_if_due(dat_run_state *run) {
    int64_t every = run->plan->options->checkpoint_every;
    if (run->checkpoint_due == 0) run->checkpoint_due = run->progress.start_time + LEAST_INTERVAL;
    if (every > 0 ? (run->step - run->plan->first_step) % every == 0 : omp_get_wtime() >= run->checkpoint_due)
        dat_resume_save(run);
}

static json_t *parse_state(const dat_checkpoint *checkpoint) {
    const dat_bytes *text = &checkpoint->parts[DAT_CHECKPOINT_STATE];
    return json_loadb(text->at, text->size, 0, NULL);
}

static int refuse(const dat_run_state *run, int status, const char *cause) {
    return DAT_FAIL(status, "cannot resume from %s: %s", dat_checkpoint_beside(run->path).text, cause);
}

dat_solver dat_resume_solver(const dat_checkpoint *checkpoint) {
    json_t *state = parse_state(checkpoint);
    dat_solver solver = dat_earlier_run_solver(json_string_value(json_object_get(state, "parameters")));
    json_decref(state);
    return solver;
}

int dat_resume_check(const dat_run_state *run, const dat_checkpoint *checkpoint) {
    json_t *state = parse_state(checkpoint);
    const char *its_name, *its_parameters;
    char name[NAME_MAX + 1];
    name_in_ascii(run, name);
    int status = json_unpack(state, "{ssss}", "experiment", &its_name, "parameters", &its_parameters) == 0
                     ? dat_earlier_run_check_same(run->path, its_name, its_parameters, name, run->parameters)
                     : refuse(run, DAT_EXIT_INPUT, "it does not name its run");
    json_decref(state);
    return status;
}

static bool restore_state(dat_run_state *run, json_t *state) {
    const char *name, *parameters, *first;
    json_int_t step, saved_step, frames, failed_frames, legs, failed_step, violations;
    int told_radius_cap, failed, in_leg;
    json_t *told_lag;
    if (json_unpack(state, STATE_LAYOUT, "experiment", &name, "parameters", &parameters, "step", &step, "saved_step",
                    &saved_step, "told_radius_cap", &told_radius_cap, "told_lag", &told_lag, "audit", "frames", &frames,
                    "failed_frames", &failed_frames, "legs", &legs, "failed", &failed, "in_leg", &in_leg, "failed_step",
                    &failed_step, "violations", &violations, "first", &first) != 0)
        return false;
    run->step = run->checkpoint_step = step;
    run->saved_step = saved_step;
    run->warnings.told_radius_cap = told_radius_cap;
    for (int32_t body = 0; body < run->mesh.body_count; ++body)
        run->warnings.told_lag[body] = json_is_true(json_array_get(told_lag, (size_t)body));
    dat_auditor *audit = &run->auditor;
    audit->frames = frames, audit->failed_frames = failed_frames, audit->legs = legs;
    if (failed) audit->failed_part = in_leg ? "leg" : "frame";
    audit->failed_step = failed_step;
    audit->failure.violations = violations;
    snprintf(audit->failure.first, sizeof audit->failure.first, "%s", first);
    return step >= run->plan->first_step && step - run->plan->first_step <= run->plan->steps;
}

static bool remember_step(void *run, const dat_world_stats *stats, const double *metrics) {
    return dat_run_remember_step(run, stats, metrics);
}

static int reopen_run_file(dat_run_state *run, dat_bytes bookmark) {
    if (!dat_bookmark_roll_back(run->path, bookmark)) return refuse(run, DAT_EXIT_INPUT, dat_run_file_error());
    DAT_RETURN_IF_FAILED(
        dat_run_log_replay(run->path, run->plan, run->step - run->plan->first_step, remember_step, run));
    DAT_RETURN_IF_FAILED(dat_run_log_reopen(run->path, run->plan, &run->mesh, bookmark, &run->writer));
    // The root attributes name the first part's machine and build, and timings need the later ones too.
    char line[sizeof(dat_hardware) + 256];
    snprintf(line, sizeof line, "after step %" PRId64 ": back end %s (%s), commit %s", run->step,
             dat_backend_name(dat_world_backend(run->world)), dat_world_hardware(run->world).text, dat_git_commit);
    if (dat_run_writer_note_resume(run->writer, run->step, line)) return DAT_EXIT_DONE;
    warnx("%s", dat_run_file_error());
    dat_run_writer_close(run->writer, "failed");
    run->writer = NULL;
    return DAT_EXIT_RESOURCE;
}

int dat_resume_restore(dat_run_state *run, const dat_checkpoint *checkpoint) {
    json_t *state = parse_state(checkpoint);
    bool whole = restore_state(run, state);
    json_decref(state);
    if (!whole) return refuse(run, DAT_EXIT_INPUT, "its state is incomplete");
    const dat_bytes *snapshot = &checkpoint->parts[DAT_CHECKPOINT_SNAPSHOT];
    dat_status status = dat_world_restore(run->world, snapshot->at, snapshot->size);
    if (status == DAT_OK) status = dat_world_get_positions(run->world, run->positions);
    if (status != DAT_OK) return refuse(run, dat_exit_status(status, DAT_EXIT_INPUT), dat_last_error());
    return reopen_run_file(run, checkpoint->parts[DAT_CHECKPOINT_BOOKMARK]);
}
