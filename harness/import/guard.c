#include "import/guard.h"

#include "base/failure.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGPROF};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };

static struct sigaction before[SIGNAL_COUNT];
static char on_crash[PATH_MAX + 256], on_timeout[PATH_MAX + 256], handler_stack[1 << 16];

static void give_up(int number) {
    const char *message = number == SIGPROF ? on_timeout : on_crash;
    ssize_t unused = write(STDERR_FILENO, message, strlen(message));
    (void)unused;
    _exit(DAT_EXIT_INPUT);
}

void dat_guard_begin(const char *name, const char *failure, double cpu_seconds) {
    snprintf(on_crash, sizeof on_crash, "dat-import: %s: %s (the attempt crashed)\n", name, failure);
    snprintf(on_timeout, sizeof on_timeout, "dat-import: %s: %s (the attempt was stopped after %ld s)\n", name, failure,
             (long)cpu_seconds);
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    const struct sigaction action = {.sa_handler = give_up, .sa_flags = SA_ONSTACK};
    for (int i = 0; i < SIGNAL_COUNT; ++i) sigaction(SIGNALS[i], &action, &before[i]);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = (time_t)cpu_seconds}, NULL);
}

void dat_guard_end(void) {
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    for (int i = 0; i < SIGNAL_COUNT; ++i) sigaction(SIGNALS[i], &before[i], NULL);
}
