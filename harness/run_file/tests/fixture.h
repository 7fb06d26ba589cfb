// For tests of the tools: a small run file, and a short way to check what a program printed.
#ifndef DAT_HARNESS_RUN_FILE_TESTS_FIXTURE_H
#define DAT_HARNESS_RUN_FILE_TESTS_FIXTURE_H

#include "run_file/writer.h"
#include "tests/support.h"

// Two cloth triangles, one above the other, over a ground plane. The columns are time [s], pairs and momentum.
enum { SAMPLE_VERTICES = 6 };
dat_run_header sample_header(void);
void sample_positions(float upper_height, float positions[SAMPLE_VERTICES][3]); // The lower one is at 1 m.

// A frame for each height, 0.1 s apart with a row between them, and the finding `drop`.
void write_sample(const char *path, const float *upper_heights, int frame_count);

// Replaces or adds a dataset of integers, as another program might. A rank of -1 only removes it.
void replace_dataset(const char *path, const char *name, int rank, const int *size, const int *values);

typedef struct {
    int status;
    char output[sizeof(dat_test_result)]; // stdout, then stderr
} program_result;

// Runs a program as dat_test_run does, or a script by its absolute path. Only a script's arguments may hold spaces.
program_result run_program(const char *const *arguments);
#define RUN(...) run_program((const char *const[]){__VA_ARGS__, NULL})

// Runs a program by its absolute path, where no file may grow past 512 bytes, as on a full disk.
#define RUN_ON_FULL_DISK(...) RUN("/bin/sh", "-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh", __VA_ARGS__)

void assert_contains(const char *text, const char *part);
void assert_outcome(program_result result, int status, const char *part_of_output);

#endif
