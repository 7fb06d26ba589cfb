#ifndef DAT_RETENTION_PRINTOUT_H
#define DAT_RETENTION_PRINTOUT_H

#include "retention/tally.h"

// One protocol's tables, on stdout.
void dat_print_results(dat_protocol protocol, const dat_results *results);

#endif
