// Writes a run file. After each flush the file on disk is complete, so a killed run can still be read. The room for
// each write is claimed before it, so a full disk leaves a file that can be closed and read.
#ifndef DAT_HARNESS_RUN_FILE_WRITER_H
#define DAT_HARNESS_RUN_FILE_WRITER_H

#include "run_file/bookmark.h"
#include "run_file/error.h"
#include "run_file/run_header.h"

typedef struct dat_run_writer dat_run_writer;

// On failure each call returns NULL or false, and dat_run_file_error names the file and the cause.

// Replaces any file at `path` in one move, and sets its status to "running". Keeps no pointer to its arguments.
dat_run_writer *dat_run_writer_create(const char *path, const dat_run_header *header);

// Goes on with a file that has just been rolled back to `bookmark`. Of the header, it reads the mesh, the columns, the
// series and `plastic`, which must be the file's. A column or series that the file lacks is left out of it.
dat_run_writer *dat_run_writer_reopen(const char *path, const dat_run_header *header, dat_bytes bookmark);

// Stores `text` as an attribute of the group /resumed, under the name `step`.
bool dat_run_writer_note_resume(dat_run_writer *writer, int64_t step, const char *text);

// Once there is a frame: puts all so far on the disk itself, and takes a bookmark of it. Free bookmark->at.
bool dat_run_writer_bookmark(dat_run_writer *writer, dat_bytes *bookmark);

// A frame that comes within this time [s] of the last one that was flushed waits in memory, with its room claimed, for
// the next flush. It starts as 0.
void dat_run_writer_set_patience(dat_run_writer *writer, double seconds);

// Appends positions [vertex_count][3] [m] at `time` [s], and unless it may wait, flushes it with the rows.
bool dat_run_writer_add_frame(dat_run_writer *writer, int64_t step, double time, const float *positions);

// For a `plastic` file, before each frame: its equivalent plastic strains [tet_count].
bool dat_run_writer_add_strains(dat_run_writer *writer, const float *strains);

// Appends a step: each column's values and then each series', in the header's order. Rows wait in memory for the next
// frame.
bool dat_run_writer_add_row(dat_run_writer *writer, const double *values);

// Stores the scalar /findings/NAME.
bool dat_run_writer_add_finding(dat_run_writer *writer, const char *name, const char *units, double value);

// Stores values [rows][width] at `path`, such as "/sweep/planar/pairs", and makes its groups. A width of 1 makes a
// [rows] dataset. Each path can be stored once.
bool dat_run_writer_add_table(dat_run_writer *writer, const char *path, const char *units, int64_t rows, int width,
                              const double *values);

// Writes the last rows and `status`, and closes the file. Frees the writer even on failure; accepts NULL.
bool dat_run_writer_close(dat_run_writer *writer, const char *status);

#endif
