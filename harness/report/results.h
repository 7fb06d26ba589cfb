// A study's folder of run files, results/NAME-SIZE/.
#ifndef DAT_HARNESS_REPORT_RESULTS_H
#define DAT_HARNESS_REPORT_RESULTS_H

#include "run_file/reader.h"
#include "setup/experiment_def.h"

#include <jansson.h>

// No string is NULL: a missing attribute is empty, and a file that cannot be opened has the status "unreadable".
typedef struct {
    char *name; // The file's, less ".h5".
    dat_run_reader *reader;
    char *status, *backend, *device, *git_commit, *command, *remarks;
    json_t *parameters;
    dat_size size; // The file's own word; smoke if it gives none.
} dat_result_run;

typedef struct {
    char *folder; // NULL if the study has not been run.
    dat_result_run *runs;
    size_t run_count;
} dat_results;

// Takes the study's folder for `size`, or else that of the largest size there is.
dat_results dat_results_open(const char *root, const char *study, dat_size size);
void dat_results_close(dat_results *results);

dat_size dat_size_from_name(const char *name); // DAT_SIZE_COUNT for NULL or any other word.

#endif
