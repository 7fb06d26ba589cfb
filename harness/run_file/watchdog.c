#define _GNU_SOURCE
#include "run_file/watchdog.h"

#include "base/failure.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// A sound file takes milliseconds, but for long texts and checks of indices, which go at about 1 GB/s.
enum { LEAST_SECONDS = 2, MOST_SECONDS = 30, BYTES_PER_SECOND = 1 << 25 };

static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGVTALRM};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };

static int depth;
static char message[PATH_MAX + NAME_MAX + 64];
static struct sigaction earlier_actions[SIGNAL_COUNT];
static stack_t earlier_stack;
static timer_t timer;
static bool timed;

static bool say(const char *text) { return write(STDERR_FILENO, text, strlen(text)) >= 0; }

static void give_up(int number) {
    if (say(message)) say(number == SIGVTALRM ? "HDF5 is stuck in it\n" : "HDF5 crashed on it\n");
    _exit(DAT_EXIT_INPUT);
}

// The thread's own clock stands still for a slow disk or a busy machine.
static void start_timer(const char *path) {
    struct stat about;
    const time_t seconds = LEAST_SECONDS + (stat(path, &about) == 0 ? about.st_size / BYTES_PER_SECOND : 0);
    const struct itimerspec limit = {.it_value.tv_sec = seconds < MOST_SECONDS ? seconds : MOST_SECONDS};
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGVTALRM};
    timed = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
    if (timed) timer_settime(timer, 0, &limit, NULL);
}

void dat_watchdog_start(const char *path) {
    if (depth++ > 0) return;
    snprintf(message, sizeof message, "%s: %s: the file is damaged: ", program_invocation_short_name, path);
    static char stack[1 << 16]; // An index that points to itself uses up the program's own.
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, &earlier_stack);
    const struct sigaction action = {.sa_handler = give_up, .sa_flags = SA_ONSTACK};
    for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(SIGNALS[i], &action, &earlier_actions[i]);
    start_timer(path);
}

void dat_watchdog_stop(void) {
    if (--depth > 0) return;
    if (timed) timer_delete(timer);
    timed = false;
    for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(SIGNALS[i], &earlier_actions[i], NULL);
    sigaltstack(&earlier_stack, NULL);
}

herr_t dat_watchdog_read(hid_t dataset, hid_t type, hid_t memory, hid_t space, hid_t transfer, void *values) {
    struct itimerspec left = {0};
    if (timed) timer_settime(timer, 0, &(struct itimerspec){0}, &left);
    const herr_t result = H5Dread(dataset, type, memory, space, transfer, values);
    if (timed) timer_settime(timer, 0, &left, NULL);
    return result;
}
