// The operations that back ends run. Their sizes and conditions live in device memory, so every back end follows the
// same control flow, and CUDA replays a whole list of them as one graph.
#ifndef DAT_DEVICE_OP_H
#define DAT_DEVICE_OP_H

#include "dat/status.h"
#include "math/vec.h"

#define DAT_MOST_ARGUMENTS 8
#define DAT_SORT_KEY_BITS 48

// What an operation's time is charged to.
typedef enum { DAT_STAGE_DETECT, DAT_STAGE_SOLVE, DAT_STAGE_TRUNCATE, DAT_STAGE_OTHER, DAT_STAGE_COUNT } dat_stage;

typedef enum { DAT_PORTABLE, DAT_AVX2, DAT_AVX512, DAT_INSTRUCTION_SETS } dat_instruction_set;

typedef void dat_loop(const void *const *arguments, int64_t first, int64_t last);
typedef int dat_grid_launcher(int blocks, int threads, void **arguments, void *stream); // Returns a cudaError_t.

// kernel.h makes these.
typedef struct {
    const char *name;
    uint16_t sizes[DAT_MOST_ARGUMENTS]; // Of its arguments, and then zeros.
    dat_stage stage;
    int lanes;
    int least_slice; // Elements worth handing to a CPU's thread.
    dat_loop *loops[DAT_INSTRUCTION_SETS];
    dat_grid_launcher *launch;
} dat_kernel;

// How many elements an operation has: `fixed`, or else *count on the device, which *bound on the host bounds.
typedef struct {
    int64_t fixed;
    const int64_t *count, *bound;
} dat_extent;

static inline dat_extent dat_times(int64_t count) {
    dat_extent extent = {count, NULL, NULL};
    return extent;
}

static inline int64_t dat_extent_limit(dat_extent extent) { return extent.count ? *extent.bound : extent.fixed; }

// Counts and their running sums, a place longer than the counts.
typedef struct {
    int32_t *counts;
    int64_t *offsets;
} dat_tally;

typedef struct {
    uint64_t *keys, *sorted_keys; // Of DAT_SORT_KEY_BITS bits
    int32_t *values, *sorted_values;
} dat_sorting;

// Where a program has stopped for the host, and what it has to tell.
typedef struct {
    int64_t op; // 1 + the place of the operation that stopped it, or 0. No kernel runs while it is set.
    int64_t details[4];
} dat_halt;

// DAT_OK lets the program go on: after a call, with the next operation, and after a halt, with the same one again.
typedef dat_status dat_handler(void *context, const int64_t details[4]);

typedef enum {
    DAT_OP_KERNEL,
    DAT_OP_SCAN,       // A dat_tally: offsets[i] = the sum of the counts before i, for i up to and including the count.
    DAT_OP_SORT,       // A dat_sorting, stably. The unsorted arrays may be changed.
    DAT_OP_LIST_ITEMS, // A dat_incidence: fills `first` and `items`. The count is of stencils.
    DAT_OP_REPEAT, // Goes back to the place that is the fixed extent. All from there on have its gate; none repeats.
    DAT_OP_CALL    // The handler, whatever the gate. A back end is never given one.
} dat_op_type;

// No operation runs after a halt, or while its gate is zero. A back end may still run one that is not a kernel:
// those only repeat their last result.
typedef struct {
    dat_op_type type;
    dat_extent extent;
    const int32_t *gate; // May be null.
    const dat_kernel *kernel;
    const void *arguments[DAT_MOST_ARGUMENTS]; // Structs on the host, whose own pointers are into the device.
    dat_handler *handler;
    void *context;
} dat_op;

typedef struct {
    dat_op *at;
    int64_t count;
    void *compiled; // The back end's own, until it forgets them.
} dat_ops;

#endif
