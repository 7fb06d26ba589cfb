#include "base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

// Any thread may take the signal.
static atomic_int caught;

static void note_signal(int number) { caught = number; }

void dat_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

int dat_interrupt(void) { return caught; }
