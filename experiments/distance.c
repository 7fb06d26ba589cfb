// dat-distance: how far runs of one scene are from the first of them, frame by frame.
#include "base/command_line.h"
#include "base/failure.h"
#include "base/git_commit.h"
#include "base/vec3.h"
#include "run_file/earlier_run.h"
#include "run_file/output_path.h"
#include "run_file/reader.h"
#include "run_file/writer.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: dat-distance --out FILE FIRST.h5 RUN.h5...\n"
    "\n"
    "Stores /RUN/distance, with a row for each frame: the time [s], and the mean and the largest distance [m] of\n"
    "the moving vertices from their places in FIRST.h5. The runs must share their vertices and their frames' times.\n"
    "Exit status: 0 done; 2 bad usage or input; 3 out of memory or disk.\n"
    "\n"
    "  --out FILE  an earlier one is kept as FILE.~N~\n"
    "  --force     replaces the earlier one instead\n"
    "  --help, --version\n";

typedef struct {
    const char *path;
    dat_run_reader *reader;
    const dat_run_geometry *geometry;
    float *positions;
} run;

static int refuse_file(int status) { return DAT_FAIL(status, "%s", dat_run_file_error()); }

// Call close_run whatever this returns.
static int open_run(const char *path, run *r) {
    *r = (run){.path = path, .reader = dat_run_reader_open(path)};
    if (r->reader) r->geometry = dat_run_reader_geometry(r->reader);
    if (!r->geometry) return refuse_file(DAT_EXIT_INPUT);
    r->positions = calloc((size_t)r->geometry->mesh.vertex_count, sizeof(float[3]));
    return r->positions ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
}

static void close_run(run *r) {
    dat_run_reader_close(r->reader);
    free(r->positions);
}

static bool are_alike(const dat_run_geometry *a, const dat_run_geometry *b) {
    bool alike = a->mesh.vertex_count == b->mesh.vertex_count && a->frame_count == b->frame_count;
    for (int32_t frame = 0; alike && frame < a->frame_count; frame++)
        alike = fabs(a->times[frame] - b->times[frame]) <= 1e-9 * fabs(a->times[frame]);
    return alike;
}

static int measure_frame(const run *first, const run *other, int32_t frame, double row[3]) {
    if (!dat_run_reader_frame(first->reader, frame, first->positions) ||
        !dat_run_reader_frame(other->reader, frame, other->positions))
        return refuse_file(DAT_EXIT_INPUT);
    const dat_mesh *mesh = &first->geometry->mesh;
    double sum = 0, most = 0, count = 0;
    for (int32_t v = 0; v < mesh->vertex_count; v++) {
        if (!dat_body_moves(mesh->bodies[mesh->vertex_bodies[v]].type)) continue;
        const double apart = distance(vec3_at_floats(first->positions, v), vec3_at_floats(other->positions, v));
        sum += apart, most = fmax(most, apart), count++;
    }
    row[0] = first->geometry->times[frame], row[1] = sum / count, row[2] = isnan(sum) ? NAN : most;
    return DAT_EXIT_DONE;
}

static int store_distance(dat_run_writer *writer, const run *first, const run *other) {
    if (!are_alike(first->geometry, other->geometry))
        return DAT_FAIL(DAT_EXIT_INPUT, "%s has other vertices or frames than %s", other->path, first->path);
    const int32_t frames = first->geometry->frame_count;
    double(*rows)[3] = calloc((size_t)frames, sizeof *rows);
    int status = rows ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
    for (int32_t frame = 0; frame < frames && !status; frame++)
        status = measure_frame(first, other, frame, rows[frame]);
    const char *slash = strrchr(other->path, '/'), *name = slash ? slash + 1 : other->path;
    char dataset[NAME_MAX + 16];
    snprintf(dataset, sizeof dataset, "/%.*s/distance", (int)strcspn(name, "."), name);
    if (!status && !dat_run_writer_add_table(writer, dataset, "s, m, m", frames, 3, rows[0]))
        status = refuse_file(DAT_EXIT_INPUT);
    free(rows);
    return status;
}

// The file takes its settings and hardware from the first run, so that a report can place it.
static dat_run_writer *begin(const char *place, const run *first, const char *command) {
    static const char *const names[] = {"method", "backend", "device", "parameters"};
    char *found[4];
    const char *texts[4];
    for (int i = 0; i < 4; i++)
        found[i] = dat_run_reader_attribute(first->reader, names[i]), texts[i] = found[i] ? found[i] : "";
    dat_run_writer *writer = dat_run_writer_create(place, &(dat_run_header){.experiment = "distance",
                                                                            .method = texts[0],
                                                                            .backend = texts[1],
                                                                            .device = texts[2],
                                                                            .parameters = texts[3],
                                                                            .git_commit = dat_git_commit,
                                                                            .command = command});
    for (int i = 0; i < 4; i++) free(found[i]);
    return writer;
}

static int compare(const run *first, char *const *others, const char *out, bool force, const char *command) {
    char place[PATH_MAX];
    DAT_RETURN_IF_FAILED(dat_output_path_check_apart(out, first->path));
    for (char *const *path = others; *path; path++) DAT_RETURN_IF_FAILED(dat_output_path_check_apart(out, *path));
    DAT_RETURN_IF_FAILED(dat_output_path_check(out));
    DAT_RETURN_IF_FAILED(dat_earlier_run_make_way(out, force, place));
    dat_run_writer *writer = begin(place, first, command);
    int status = writer ? DAT_EXIT_DONE : refuse_file(DAT_EXIT_RESOURCE);
    for (char *const *path = others; *path && !status; path++) {
        run other;
        status = open_run(*path, &other);
        if (!status) status = store_distance(writer, first, &other);
        close_run(&other);
    }
    if (!dat_run_writer_close(writer, status ? "failed" : "complete") && !status) return refuse_file(DAT_EXIT_RESOURCE);
    return status;
}

static int carry_out(int argc, char **argv, const char *command) {
    static const struct option flags[] = {{"out", required_argument, NULL, 'o'},
                                          {"force", no_argument, NULL, 'f'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'v'},
                                          {0}};
    const char *out = NULL;
    bool force = false;
    for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
        if (flag == '?') return DAT_EXIT_INPUT;
        if (flag == 'h') fputs(help, stdout);
        if (flag == 'v') dat_print_version();
        if (flag == 'h' || flag == 'v') return DAT_EXIT_DONE;
        if (flag == 'o') out = optarg;
        force |= flag == 'f';
    }
    if (!out || argc - optind < 2)
        return DAT_FAIL(DAT_EXIT_INPUT, "expected --out and two or more run files; see --help");
    run first;
    int status = open_run(argv[optind], &first);
    if (!status) status = compare(&first, argv + optind + 1, out, force, command);
    close_run(&first);
    return status;
}

int main(int argc, char **argv) {
    char *command = dat_quote_command(argc, argv);
    const int status = command ? carry_out(argc, argv, command) : DAT_FAIL_MEMORY();
    free(command);
    return status;
}
