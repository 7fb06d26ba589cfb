#include "timings/timings.h"

#include "report/need.h"
#include "values/json_node.h"

#include <math.h>
#include <string.h>

dat_timings dat_timings_start(void) { return (dat_timings){dat_need(json_object()), dat_need(json_object())}; }

void dat_timings_free(dat_timings *timings) {
    json_decref(timings->context);
    json_decref(timings->rows);
}

int dat_timings_add(dat_timings *timings, json_t *row, const char *source) {
    const char *name, *unit;
    double time;
    int status = DAT_EXIT_DONE;
    if (json_unpack(row, "{s:s, s:F, s:s}", "name", &name, "real_time", &time, "time_unit", &unit) || time <= 0 ||
        strcmp(unit, "ms") != 0)
        status = DAT_FAIL(DAT_EXIT_INPUT, "%s: expected a name and a real_time in ms, above 0, in every row", source);
    else if (json_array_size(json_object_get(timings->rows, name)) == DAT_MAX_PAIRS)
        status = DAT_FAIL(DAT_EXIT_INPUT, "%s: %s has over %d repeats", source, name, DAT_MAX_PAIRS);
    else if ((!json_object_get(timings->rows, name) && json_object_set_new(timings->rows, name, json_array())) ||
             json_array_append(json_object_get(timings->rows, name), row))
        status = DAT_FAIL_MEMORY();
    json_decref(row);
    return status;
}

int dat_timings_read(const char *path, dat_timings *timings) {
    json_t *file;
    DAT_RETURN_IF_FAILED(dat_json_read_file(path, &file));
    json_t *rows = json_object_get(file, "benchmarks");
    int status = DAT_EXIT_DONE;
    if (json_array_size(rows) == 0 || json_object_update(timings->context, json_object_get(file, "context")))
        status = DAT_FAIL(DAT_EXIT_INPUT, "%s: expected a context and benchmarks, as scripts/bench writes them", path);
    for (size_t i = 0; i < json_array_size(rows) && !status; ++i)
        status = dat_timings_add(timings, json_incref(json_array_get(rows, i)), path);
    json_decref(file);
    return status;
}

void dat_timings_write(const dat_timings *timings, FILE *out) {
    const char *name, *separator = "";
    json_t *rows;
    fputs("{\"context\": ", out);
    json_dumpf(timings->context, out, 0);
    fputs(",\n\"benchmarks\": [", out);
    json_object_foreach(timings->rows, name, rows) {
        for (size_t i = 0; i < json_array_size(rows); ++i, separator = ",") {
            json_t *row = json_array_get(rows, i);
            json_object_set_new(row, "repetitions", json_integer((json_int_t)json_array_size(rows)));
            json_object_set_new(row, "repetition_index", json_integer((json_int_t)i));
            fprintf(out, "%s\n", separator);
            json_dumpf(row, out, JSON_COMPACT | JSON_REAL_PRECISION(6));
        }
    }
    fputs("\n]}\n", out);
}

int dat_timings_get(const dat_timings *timings, const char *name, double *times) {
    const json_t *rows = json_object_get(timings->rows, name);
    for (size_t i = 0; i < json_array_size(rows); ++i)
        times[i] = json_number_value(json_object_get(json_array_get(rows, i), "real_time"));
    return (int)json_array_size(rows);
}

double dat_timings_median(const dat_timings *timings, const char *name) {
    double times[DAT_MAX_PAIRS];
    int count = dat_timings_get(timings, name, times);
    return count ? dat_median(times, count) : NAN;
}

const char *dat_timings_context(const dat_timings *timings, const char *key) {
    const char *text = json_string_value(json_object_get(timings->context, key));
    return text ? text : "";
}
