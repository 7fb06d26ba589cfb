// A caller's leg, into the model's order and back out, on the device.
#ifndef DAT_TRUNCATION_EXCHANGE_H
#define DAT_TRUNCATION_EXCHANGE_H

#include "truncation/truncator.h"

typedef struct {
    uint32_t vertex, motion; // The first that is unusable, or DAT_NO_ONE.
} dat_exchange_faults;

// Its arrays are as dat_leg has them.
typedef struct {
    float *positions, *displacements, *metrics, *ends, *rigid_shares;
    int32_t *given_vertex;
    dat_exchange_faults *faults;
} dat_exchange;

dat_status dat_exchange_create(dat_exchange *exchange, const dat_truncation *t);
void dat_exchange_write_leg(dat_program *program, const dat_exchange *exchange, dat_truncation *t, bool with_metrics);

#endif
