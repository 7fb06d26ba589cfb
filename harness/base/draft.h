// An output is written as NAME.part and renamed once it is whole, so that a full disk or a kill spares the earlier one.
#ifndef DAT_HARNESS_DRAFT_H
#define DAT_HARNESS_DRAFT_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *name;        // As the user gave it
    char target[PATH_MAX];   // With links followed
    char path[PATH_MAX + 8]; // Where to write
    bool direct;             // A device or a pipe cannot be replaced, so `path` is the output itself.
} dat_draft;

// Makes the draft as an empty file.
int dat_draft_start(const char *name, dat_draft *draft);

// Call after a start that succeeded, with the file closed and the status so far. On any failure it removes the draft.
int dat_draft_finish(const dat_draft *draft, int status);

// Fills a draft that has started.
typedef void dat_file_writer(FILE *out, const void *content);
int dat_draft_fill(const dat_draft *draft, dat_file_writer *write, const void *content);

// Starts, fills and finishes.
int dat_draft_write_file(const char *name, dat_file_writer *write, const void *content);

// Removes the draft that a kill may have left.
void dat_draft_remove(const char *name);

#endif
