// Exit statuses, and the message that goes with one. Harness functions that return `int` return such a status, and
// have already printed the cause unless it is DAT_EXIT_DONE.
#ifndef DAT_HARNESS_FAILURE_H
#define DAT_HARNESS_FAILURE_H

#include "dat/status.h"

#include <err.h>

enum {
    DAT_EXIT_DONE = 0,
    DAT_EXIT_CHECK = 1,    // A check failed.
    DAT_EXIT_INPUT = 2,    // Bad usage or input.
    DAT_EXIT_RESOURCE = 3, // Out of memory, disk or device.
    DAT_EXIT_SIGNAL = 128  // Plus the signal's number.
};

// Prints "program: message" on stderr, and has the value `status`.
#define DAT_FAIL(status, ...) (warnx(__VA_ARGS__), (status))
#define DAT_FAIL_MEMORY() DAT_FAIL(DAT_EXIT_RESOURCE, "out of memory")

#define DAT_RETURN_IF_FAILED(call)     \
    do {                               \
        int failure_ = (call);         \
        if (failure_) return failure_; \
    } while (0)

// The exit status for a library call that failed: `otherwise`, unless the machine was the cause.
static inline int dat_exit_status(dat_status status, int otherwise) {
    return status == DAT_ERR_MEMORY || status == DAT_ERR_DEVICE ? DAT_EXIT_RESOURCE : otherwise;
}

#endif
