// A program is a list of operations, written once and run many times. It holds pointers to the structs that its kernels
// take, so those must stay where they are, and may change only along with an allocation.
#ifndef DAT_DEVICE_PROGRAM_H
#define DAT_DEVICE_PROGRAM_H

#include "base/pool.h"
#include "device/incidence.h"
#include "device/memory.h"

// Starts as all zeros.
typedef struct {
    dat_ops ops;
    int64_t capacity;
    dat_pool kept;
    const int32_t *gate;  // Of the operations being written; null for none.
    bool out_of_memory;   // While it was written. Running it says so.
    bool has_begun;       // Its last run got as far as to run something.
    dat_handler *handler; // With the context, for the next operation.
    void *context;
} dat_program;

// The right to halt a program. Only a kernel of one element can have it: in a larger one, which of the other elements
// still ran would depend on the back end.
typedef struct {
    dat_halt *halt;
    int64_t op;
} dat_stop;

// Returns the place for the details that the handler gets.
DAT_FN int64_t *halt(const dat_stop *stop) {
    stop->halt->op = stop->op;
    return stop->halt->details;
}

// A copy that lasts as long as the program, for an argument that differs between launches. NULL when out of memory.
const void *dat_program_keep(dat_program *program, const void *value, size_t size);
#define DAT_KEEP(program, type, ...) ((const type *)dat_program_keep(program, &(type){__VA_ARGS__}, sizeof(type)))

// An argument for the very next launch.
const dat_stop *dat_program_stop(dat_program *program, const dat_device *device, dat_handler *handler, void *context);

void dat_program_launch(dat_program *program, const dat_kernel *kernel, dat_extent extent,
                        const void *const arguments[DAT_MOST_ARGUMENTS]);
void dat_program_scan(dat_program *program, dat_extent extent, const dat_tally *tally);
void dat_program_sort(dat_program *program, dat_extent extent, const dat_sorting *sorting);
void dat_program_list_items(dat_program *program, dat_extent stencils, const dat_incidence *incidence);
void dat_program_call(dat_program *program, dat_handler *handler, void *context, int64_t detail);
// Goes back to the operation at place `first` while the present gate is open, which must be the gate of all since then.
void dat_program_repeat(dat_program *program, int64_t first);

// Runs it to its end, or to the first handler that fails. Adds the times [ms] to stage_ms, unless that is null.
// The host waits for it only if it is timed or can halt.
dat_status dat_program_run(dat_program *program, dat_device *device, double *stage_ms);

// For an errand that runs many programs. A CPU's threads stand by until it ends, so that it gathers them only once: on
// busy cores that can take milliseconds. Errands may nest.
dat_status dat_keep_threads(dat_device *device, dat_errand *errand, void *context);

void dat_program_clear(dat_program *program, dat_device *device); // Leaves it all zeros.

#endif
