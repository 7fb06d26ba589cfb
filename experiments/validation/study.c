#include "validation/study.h"

#include "base/failure.h"
#include "base/interrupt.h"

#include <stdio.h>
#include <string.h>

// A row of /CASE/meshes and /CASE/steps.
enum { CELLS, DT, MEASURED, ERROR, SOLVES, SECONDS, COLUMNS };

static int store(const dat_validation *study, const dat_case *which, const char *name, const char *units, int rows,
                 int width, const double *values) {
    char path[128];
    snprintf(path, sizeof path, "/%s/%s", which->name, name);
    if (dat_run_writer_add_table(study->writer, path, units, rows, width, values)) return DAT_EXIT_DONE;
    return DAT_FAIL(DAT_EXIT_RESOURCE, "%s", dat_run_file_error());
}

static int try_case(const dat_validation *study, const dat_case *which, int32_t cells, double rate, dat_trial *trial,
                    double row[COLUMNS]) {
    dat_trial_open(trial, &study->world);
    trial->def.dt = 1 / rate;
    const double measured = which->measure(trial, cells);
    dat_trial_clear(trial);
    if (dat_interrupt()) return DAT_FAIL(DAT_EXIT_SIGNAL + dat_interrupt(), "interrupted in %s", which->name);
    row[CELLS] = cells, row[DT] = 1 / rate;
    row[MEASURED] = trial->failure[0] ? NAN : measured, row[ERROR] = row[MEASURED] / which->theory - 1;
    row[SOLVES] = (double)trial->solves / (double)trial->steps, row[SECONDS] = trial->step_ms / 1000;
    if (!study->quiet) {
        printf("%-17s %5d %9.0f %11.5g %11.5g %-3s %10.3f %7.1f %8.2f\n", which->name, cells, rate, which->theory,
               row[MEASURED], which->units, 100 * row[ERROR], row[SOLVES], row[SECONDS]);
        fflush(stdout);
    }
    if (!trial->failure[0]) return DAT_EXIT_DONE;
    warnx("%s with %d cells and dt %g s: %s", which->name, cells, 1 / rate, trial->failure);
    return trial->is_unclean ? DAT_EXIT_CHECK : dat_exit_status(trial->status, DAT_EXIT_DONE);
}

int dat_validate(const dat_validation *study, const dat_case *which) {
    double meshes[DAT_CASE_LEVELS][COLUMNS], steps[DAT_CASE_LEVELS][COLUMNS];
    const double *shared = NULL; // The run that is in both series.
    dat_trial trial = {0};
    for (int level = 0; level < study->levels; level++) {
        DAT_RETURN_IF_FAILED(try_case(study, which, which->meshes[level], which->usual_rate, &trial, meshes[level]));
        if (which->meshes[level] == which->usual_mesh) shared = meshes[level];
    }
    if (trial.note_count > 0)
        DAT_RETURN_IF_FAILED(store(study, which, "history", "s, mm", trial.note_count, 2, trial.notes[0]));
    for (int level = 0; level < study->levels; level++) {
        if (shared && which->rates[level] == which->usual_rate)
            memcpy(steps[level], shared, sizeof *steps);
        else
            DAT_RETURN_IF_FAILED(try_case(study, which, which->usual_mesh, which->rates[level], &trial, steps[level]));
    }
    DAT_RETURN_IF_FAILED(store(study, which, "theory", which->units, 1, 1, &which->theory));
    DAT_RETURN_IF_FAILED(store(study, which, "meshes", "mixed", study->levels, COLUMNS, meshes[0]));
    return store(study, which, "steps", "mixed", study->levels, COLUMNS, steps[0]);
}
