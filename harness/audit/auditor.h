// Audits a run as it goes, and keeps the first failure.
#ifndef DAT_HARNESS_AUDITOR_H
#define DAT_HARNESS_AUDITOR_H

#include "audit/audit.h"

typedef struct {
    const dat_mesh *mesh;
    const float *rest; // The positions that give each tet its sign.
    int64_t step;      // The one being taken or saved; the run keeps it up to date.
    int64_t frames, failed_frames, legs;
    bool out_of_memory;
    const char *failed_part; // "frame" or "leg"; NULL while all is clean.
    int64_t failed_step;
    dat_audit_result failure;
} dat_auditor;

void dat_auditor_check_frame(dat_auditor *auditor, const float *positions);

// A dat_leg_observer whose context is the auditor. A leg's audit needs a clean start, so it stops at the first failure.
void dat_auditor_check_leg(void *context, const float *before, const float *after);

#endif
