// The stand-in's threads, eight at a time as coroutines. Each runs alone until it ends or waits for the others, so a
// kernel fails if it needs its lanes in step, or if they part ways at an exchange.
#include "cuda_runtime.h"

#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <ucontext.h>

dim3 blockIdx, blockDim, gridDim, threadIdx;

namespace {

constexpr unsigned LANES = 8, WARP = 32;
enum wait_kind { ENDED, BALLOT, SHUFFLE, SYNC };

jmp_buf scheduler, threads[LANES];
wait_kind waits[LANES];
unsigned turn, offered[2][LANES]; // By turn, so that no lane overwrites what another has yet to read.
const std::function<void()> *kernel;

void require(bool holds, const char *fault) {
    if (holds) return;
    fprintf(stderr, "CUDA stand-in: %s, in thread %u of block %u\n", fault, threadIdx.x, blockIdx.x);
    abort();
}

// swapcontext would cost a system call.
__attribute__((noinline)) void jump(jmp_buf from, jmp_buf to) {
    if (!_setjmp(from)) _longjmp(to, 1);
}

void wait(wait_kind kind) {
    waits[threadIdx.x % LANES] = kind;
    jump(threads[threadIdx.x % LANES], scheduler);
}

void serve() {
    for (;;) wait(ENDED), (*kernel)();
}

__attribute__((noinline)) void start_thread() {
    static char stacks[LANES][1 << 18];
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = stacks[threadIdx.x], context.uc_stack.ss_size = sizeof *stacks;
    makecontext(&context, serve, 0);
    if (!_setjmp(scheduler)) setcontext(&context);
}

unsigned group_start() { return threadIdx.x % WARP / LANES * LANES; }

const unsigned *exchange(unsigned mask, unsigned value, wait_kind kind) {
    require(mask == 0xffu << group_start(), "an exchange is not with the thread's own group");
    unsigned *values = offered[turn % 2];
    values[threadIdx.x % LANES] = value;
    wait(kind);
    return values;
}

unsigned in_order(unsigned i, unsigned count) { return stand_in.runs_backward ? count - 1 - i : i; }

void run_group(unsigned first_thread) {
    do {
        for (unsigned i = 0; i < LANES; i++) {
            threadIdx.x = first_thread + in_order(i, LANES);
            jump(scheduler, threads[threadIdx.x % LANES]);
        }
        require(std::count(waits, waits + LANES, waits[0]) == LANES, "lanes have parted ways");
        turn++, stand_in.exchanges += waits[0] != ENDED;
    } while (waits[0] != ENDED);
}

} // namespace

unsigned __ballot_sync(unsigned mask, int predicate) {
    const unsigned *votes = exchange(mask, predicate != 0, BALLOT);
    unsigned bits = 0;
    for (unsigned lane = 0; lane < LANES; lane++) bits |= votes[lane] << lane;
    return bits << group_start();
}

float __shfl_sync(unsigned mask, float value, int lane, int width) {
    require(width == LANES, "a shuffle is not within a group");
    unsigned bits;
    memcpy(&bits, &value, sizeof bits);
    memcpy(&value, exchange(mask, bits, SHUFFLE) + (unsigned)lane % LANES, sizeof value);
    return value;
}

void __syncwarp(unsigned mask) { exchange(mask, 0, SYNC); }

void stand_in_run_grid(unsigned blocks, unsigned block_size, const std::function<void()> &body) {
    for (threadIdx.x = 0; threadIdx.x < LANES && !kernel; threadIdx.x++) start_thread();
    require(block_size % WARP == 0, "a block is not of whole warps");
    kernel = &body, gridDim.x = blocks, blockDim.x = block_size;
    for (unsigned block = 0; block < blocks; block++) {
        blockIdx.x = in_order(block, blocks);
        for (unsigned group = 0; group < block_size / LANES; group++)
            run_group(LANES * in_order(group, block_size / LANES));
    }
}
