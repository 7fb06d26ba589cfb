#include "audit/auditor.h"

static void keep_first_failure(dat_auditor *auditor, const char *part, const dat_audit_result *result) {
    if (result->violations == 0 || auditor->failed_part) return;
    auditor->failed_part = part;
    auditor->failed_step = auditor->step;
    auditor->failure = *result;
}

void dat_auditor_check_frame(dat_auditor *auditor, const float *positions) {
    dat_audit_result result;
    if (!dat_audit_frame(auditor->mesh, positions, &result)) {
        auditor->out_of_memory = true;
        return;
    }
    dat_audit_tets(auditor->mesh, auditor->rest, positions, &result);
    auditor->frames += 1;
    auditor->failed_frames += result.violations > 0;
    keep_first_failure(auditor, "frame", &result);
}

void dat_auditor_check_leg(void *context, const float *before, const float *after) {
    dat_auditor *auditor = context;
    if (auditor->failed_part) return;
    dat_audit_result result;
    if (!dat_audit_leg(auditor->mesh, before, after, &result)) {
        auditor->out_of_memory = true;
        return;
    }
    auditor->legs += 1;
    keep_first_failure(auditor, "leg", &result);
}
