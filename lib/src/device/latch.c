#include "device/latch.h"

#include "device/kernel.h"

DAT_THREAD_KERNEL(update_latch, DAT_STAGE_OTHER, (dat_latch, latch)) {
    latch->state->open = latch->state->raised, latch->state->raised = 0;
}

#ifdef DAT_HOST_CODE

dat_status dat_latch_create(dat_latch *latch, dat_device *device) {
    DAT_ALLOCATE_CONTROL(device, latch->state, (dat_latch_state){0});
    return DAT_OK;
}

void dat_latch_update(dat_program *program, const dat_latch *latch) {
    launch_update_latch(program, dat_times(1), latch);
}

void dat_latch_gate(dat_program *program, const dat_latch *latch) {
    program->gate = NULL;
    dat_latch_update(program, latch);
    program->gate = &latch->state->open;
}

#endif
