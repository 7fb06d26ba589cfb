// A gate that any element can ask to have opened.
#ifndef DAT_DEVICE_LATCH_H
#define DAT_DEVICE_LATCH_H

#include "device/program.h"

typedef struct {
    int32_t raised, open;
} dat_latch_state;

typedef struct {
    dat_latch_state *state;
} dat_latch;

dat_status dat_latch_create(dat_latch *latch, dat_device *device);

// Opens it if it was raised since the last time, and otherwise shuts it.
void dat_latch_update(dat_program *program, const dat_latch *latch);
// Does that outside any gate, and makes it the gate of what follows.
void dat_latch_gate(dat_program *program, const dat_latch *latch);

#endif
