// SIGINT and SIGTERM ask a long job to stop at its next safe point.
#ifndef DAT_HARNESS_INTERRUPT_H
#define DAT_HARNESS_INTERRUPT_H

void dat_catch_interrupts(void);
int dat_interrupt(void); // The signal that came, or 0.

#endif
