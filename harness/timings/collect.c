#include "timings/collect.h"

#include "report/need.h"
#include "report/text.h"
#include "run_file/reader.h"
#include "values/json_node.h"

#include <stdlib.h>
#include <string.h>

const char *const dat_timed_stages[DAT_TIMED_STAGES] = {"step", "detect", "solve", "truncate"};

typedef struct {
    const char *path;
    double wall, user, system; // [s] of the process
    char *scene;
    dat_run_reader *reader;
} timed_run;

static int fail_to_read(void) { return DAT_FAIL(DAT_EXIT_INPUT, "%s", dat_run_file_error()); }

static int read_mean(const timed_run *run, const char *column, const char *suffix, double *mean, int64_t *steps) {
    char *dataset = dat_text_format("/steps/%s%s", column, suffix);
    dat_run_table table;
    bool read = dat_run_reader_table(run->reader, dataset, &table);
    free(dataset);
    if (!read) return fail_to_read();
    *steps = table.rows;
    *mean = 0;
    for (int64_t i = 0; i < table.rows; ++i) *mean += table.values[i] / (double)table.rows;
    dat_run_table_free(&table);
    return DAT_EXIT_DONE;
}

static json_t *make_row(const timed_run *run, const char *stage, int64_t iterations, double real_ms, double cpu_ms) {
    return json_pack("{s:s++, s:s++, s:s, s:I, s:f, s:f, s:s}", "name", run->scene, "/", stage, "run_name", run->scene,
                     "/", stage, "run_type", "iteration", "iterations", (json_int_t)iterations, "real_time", real_ms,
                     "cpu_time", cpu_ms, "time_unit", "ms");
}

// A mean, since work that comes only in some steps, like the broad phase, must count too.
static int add_rows(const timed_run *run, dat_timings *timings) {
    double pairs, ms;
    int64_t steps;
    DAT_RETURN_IF_FAILED(read_mean(run, "pairs", "", &pairs, &steps));
    for (int stage = 0; stage < DAT_TIMED_STAGES; ++stage) {
        DAT_RETURN_IF_FAILED(read_mean(run, dat_timed_stages[stage], "_ms", &ms, &steps));
        json_t *row = make_row(run, dat_timed_stages[stage], steps, ms, ms);
        if (stage == 0) json_object_set_new(row, "pairs", json_real(pairs));
        DAT_RETURN_IF_FAILED(dat_timings_add(timings, row, run->path));
    }
    return dat_timings_add(timings, make_row(run, "process", 1, 1e3 * run->wall, 1e3 * (run->user + run->system)),
                           run->path);
}

static int add_context(const timed_run *run, dat_timings *timings) {
    static const char *const ATTRIBUTES[] = {"git_commit", "backend", "device"};
    for (size_t i = 0; i < sizeof ATTRIBUTES / sizeof *ATTRIBUTES; ++i) {
        char *text = dat_run_reader_attribute(run->reader, ATTRIBUTES[i]);
        if (!text) return fail_to_read();
        json_object_set_new(timings->context, ATTRIBUTES[i], json_string(text));
        free(text);
    }
    return DAT_EXIT_DONE;
}

static int add_run(timed_run *run, const char *file_name, dat_timings *timings) {
    run->reader = dat_run_reader_open(run->path);
    if (!run->reader) return fail_to_read();
    run->scene = dat_need(strndup(file_name, strcspn(file_name, ".")));
    int status = add_context(run, timings);
    if (!status) status = add_rows(run, timings);
    free(run->scene);
    dat_run_reader_close(run->reader);
    return status;
}

int dat_timings_collect(const char *hyperfine_path, const char *folder, dat_timings *timings) {
    json_t *file;
    DAT_RETURN_IF_FAILED(dat_json_read_file(hyperfine_path, &file));
    const json_t *results = json_object_get(file, "results");
    size_t length = strlen(folder);
    int status = DAT_EXIT_DONE;
    for (size_t i = 0; i < json_array_size(results) && !status; ++i) {
        timed_run run;
        if (json_unpack(json_array_get(results, i), "{s:s, s:[F!], s:F, s:F}", "command", &run.path, "times", &run.wall,
                        "user", &run.user, "system", &run.system))
            status = DAT_FAIL(DAT_EXIT_INPUT, "%s: results[%zu] is not one run by hyperfine", hyperfine_path, i);
        else if (strncmp(run.path, folder, length) == 0 && run.path[length] == '/')
            status = add_run(&run, run.path + length + 1, timings);
    }
    json_decref(file);
    return status;
}
