// A back end: memory, and a way to run a program. A program is a fixed list of operations whose sizes and conditions
// live in device memory, so every back end follows the same control flow, and CUDA replays it as one graph.
#ifndef DAT_DEVICE_H
#define DAT_DEVICE_H

#include "kernels/list.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    DAT_OP_KERNEL,
    DAT_OP_SCAN,      // tally.offsets[i] = the sum of tally.counts before i, for i up to and including the count.
    DAT_OP_SORT,      // The patches by key.
    DAT_OP_LIST_ITEMS // Fills pairs.first and pairs.items; the count is of bins.
} dat_op_type;

// No operation runs after a halt, or while its gate is zero. A back end may still run one that is not a kernel:
// those only repeat their last result.
typedef struct {
    dat_op_type type;
    int64_t limit;           // The number of elements, or a bound on *count.
    const int64_t *count;    // May be null.
    const int32_t *gate;     // May be null.
    int32_t shows_iteration; // 1 + the iteration that an observer is shown after this, or 0.
    dat_kernel kernel;
    dat_pass pass;
    dat_tally tally;
    dat_pairs pairs;
} dat_op;

typedef struct {
    dat_sim sim;
    dat_op *ops;
    int64_t op_count;
    void *compiled; // The back end's own, until it forgets the program.
} dat_program;

typedef struct dat_device dat_device;
struct dat_device {
    dat_backend backend;
    char name[256];
    dat_status (*allocate)(dat_device *device, size_t bytes, void **out);
    void (*release)(dat_device *device, void *memory); // Accepts NULL.
    dat_status (*upload)(dat_device *device, void *to, const void *from, size_t bytes);
    dat_status (*download)(dat_device *device, void *to, const void *from, size_t bytes);
    // Runs operations [first, last), waits for them, and adds their times [ms] to stage_ms.
    dat_status (*run)(dat_device *device, dat_program *program, int64_t first, int64_t last, double *stage_ms);
    void (*forget)(dat_device *device, dat_program *program); // May be null.
    void (*destroy)(dat_device *device);
};

dat_status dat_cpu_create(int32_t threads, dat_device **out);
dat_status dat_checked_create(dat_device **out);
dat_status dat_cuda_create(dat_device **out);

#ifdef __cplusplus
}
#endif
#endif
