// The stand-in's threads, eight at a time as coroutines. Each runs alone until it ends or waits for the others, so a
// kernel fails if it needs its lanes in step, or if they part ways at an exchange. Each eight go on as far as the next
// barrier of the grid before any others start, so a missing barrier shows.
#include "cooperative_groups.h"
#include "machine.h"

#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <sys/mman.h>
#include <ucontext.h>

dim3 blockIdx, blockDim, gridDim, threadIdx;

namespace {

constexpr unsigned LANES = 8, WARP = 32;
constexpr size_t STACK_BYTES = 1 << 16;
enum wait_kind { ENDED, BALLOT, SHUFFLE, SYNC, BARRIER };

struct group {
    jmp_buf threads[LANES];
};

jmp_buf scheduler;
std::deque<group> groups; // Only a cooperative launch needs more than one.
group *present;
wait_kind waits[LANES];
unsigned turn, offered[2][LANES]; // By turn, so that no lane overwrites what another has yet to read.
const stand_in_kernel *kernel;

// swapcontext would cost a system call.
__attribute__((noinline)) void jump(jmp_buf from, jmp_buf to) {
    if (!_setjmp(from)) _longjmp(to, 1);
}

unsigned in_order(unsigned i, unsigned count) { return stand_in.runs_backward ? count - 1 - i : i; }

// The next lane runs, or after the last the scheduler.
void wait(wait_kind kind) {
    unsigned lane = threadIdx.x % LANES, next = in_order(lane, LANES) + 1;
    waits[lane] = kind;
    if (next == LANES) return jump(present->threads[lane], scheduler);
    threadIdx.x += in_order(next, LANES) - lane;
    jump(present->threads[lane], present->threads[threadIdx.x % LANES]);
}

void serve() {
    jump(present->threads[threadIdx.x % LANES], scheduler);
    for (;;) kernel->call(), wait(ENDED);
}

__attribute__((noinline)) void start_thread() {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_size = STACK_BYTES;
    context.uc_stack.ss_sp =
        mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    stand_in_require(context.uc_stack.ss_sp != MAP_FAILED, "there is no memory for a stack");
    makecontext(&context, serve, 0);
    if (!_setjmp(scheduler)) setcontext(&context);
}

void have_groups(size_t count) {
    while (groups.size() < count) {
        present = &groups.emplace_back();
        for (threadIdx.x = 0; threadIdx.x < LANES; threadIdx.x++) start_thread();
    }
}

unsigned group_start() { return threadIdx.x % WARP / LANES * LANES; }

const unsigned *exchange(unsigned mask, unsigned value, wait_kind kind) {
    stand_in_require(mask == 0xffu << group_start(), "an exchange is not with the thread's own group");
    unsigned *values = offered[turn % 2];
    values[threadIdx.x % LANES] = value;
    wait(kind);
    return values;
}

// Until it ends, or comes to a barrier.
wait_kind run_group(unsigned number) {
    present = &groups[kernel->is_cooperative ? number : 0];
    blockIdx.x = number * LANES / blockDim.x;
    for (;; turn++, stand_in.exchanges++) {
        threadIdx.x = number * LANES % blockDim.x + in_order(0, LANES);
        jump(scheduler, present->threads[threadIdx.x % LANES]);
        stand_in_require(std::count(waits, waits + LANES, waits[0]) == LANES, "lanes have parted ways");
        if (waits[0] == ENDED || waits[0] == BARRIER) return waits[0];
    }
}

} // namespace

void stand_in_require(bool holds, const char *fault) {
    if (holds) return;
    fprintf(stderr, "CUDA stand-in: %s, in thread %u of block %u\n", fault, threadIdx.x, blockIdx.x);
    abort();
}

unsigned __ballot_sync(unsigned mask, int predicate) {
    const unsigned *votes = exchange(mask, predicate != 0, BALLOT);
    unsigned bits = 0;
    for (unsigned lane = 0; lane < LANES; lane++) bits |= votes[lane] << lane;
    return bits << group_start();
}

float __shfl_sync(unsigned mask, float value, int lane, int width) {
    stand_in_require(width == LANES, "a shuffle is not within a group");
    unsigned bits;
    memcpy(&bits, &value, sizeof bits);
    memcpy(&value, exchange(mask, bits, SHUFFLE) + (unsigned)lane % LANES, sizeof value);
    return value;
}

void __syncwarp(unsigned mask) { exchange(mask, 0, SYNC); }

void cooperative_groups::grid_group::sync() const {
    stand_in_require(kernel->is_cooperative, "a barrier of the grid is in a launch that is not cooperative");
    wait(BARRIER);
}

void stand_in_run_grid(const stand_in_kernel &launched) {
    unsigned count = launched.blocks * launched.threads / LANES;
    stand_in_require(launched.threads % WARP == 0, "a block is not of whole warps");
    have_groups(launched.is_cooperative ? count : 1);
    kernel = &launched, gridDim.x = launched.blocks, blockDim.x = launched.threads;
    for (;; stand_in.barriers++) {
        unsigned waiting = 0;
        for (unsigned i = 0; i < count; i++) waiting += run_group(in_order(i, count)) == BARRIER;
        if (waiting == 0) return;
        stand_in_require(waiting == count, "some threads have ended while others wait at a barrier");
    }
}
