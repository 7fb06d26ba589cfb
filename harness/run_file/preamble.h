// The parts of a run file that are written once: its root attributes, mesh and bodies. Private to this folder.
#ifndef DAT_HARNESS_RUN_FILE_PREAMBLE_H
#define DAT_HARNESS_RUN_FILE_PREAMBLE_H

#include "run_file/format.h"
#include "run_file/run_header.h"

bool dat_write_preamble(const char *path, hid_t file, const dat_run_header *header);

// The preamble has it. This adds it to the file of an earlier version, whose run now goes on by the present rules.
bool dat_write_joined(const char *path, hid_t file, const dat_mesh *mesh);

#endif
