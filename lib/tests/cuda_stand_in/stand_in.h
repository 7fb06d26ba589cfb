// What a test can set and see of the stand-in's machine.
#ifndef DAT_TESTS_STAND_IN_H
#define DAT_TESTS_STAND_IN_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int driver_version; // As CUDA gives it: 13000, or 0 with no driver.
    bool lacks_code;    // For the card.
    bool compiles_ptx;  // The card is later than any that has machine code.
    bool runs_backward; // Through a launch's threads.
    int64_t free_bytes;
    int64_t allocations, captures, graph_launches, exchanges, timer_reads;
} stand_in_machine;

#ifdef __cplusplus
extern "C" {
#endif
extern stand_in_machine stand_in;
#ifdef __cplusplus
}
#endif
#endif
