// The files by which ParaView opens RUN.h5 as an animation: RUN.xdmf, and RUN.xdmf.hdf with the cells, the fields, and
// references to the run file's own positions.
#ifndef DAT_HARNESS_VIEW_XDMF_H
#define DAT_HARNESS_VIEW_XDMF_H

// Returns an exit status, and prints the cause of a failure. Replaces no XDMF file but one that it wrote, and
// that only once both new files are whole.
int dat_xdmf_write(const char *run_path);

// The same for a simulation that has closed its file. A failure only warns, and a signal now ends the program at once.
void dat_xdmf_write_after_run(const char *run_path);

// The same for a run that finished earlier, and may have been killed while it wrote them.
void dat_xdmf_write_unless_whole(const char *run_path);

// For a run file that is about to change.
void dat_xdmf_remove(const char *run_path);

#endif
