#include "device/host.h"

#include "error.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#define VERTICES_FOR_A_THREAD 48 // With fewer it would only spin.

static void scan(dat_tally tally, int64_t count) {
    int64_t sum = 0;
    for (int64_t i = 0; i < count; i++) {
        tally.offsets[i] = sum;
        sum += tally.counts[i];
    }
    tally.offsets[count] = sum;
}

// A radix sort, a byte at a time, that leaves its input changed.
static void sort_patches(const dat_sim *sim) {
    uint64_t *keys[2] = {sim->keys, sim->sorted_keys};
    int32_t *patches[2] = {sim->patch_numbers, sim->sorted_patches};
    const int passes = 7; // Odd, so that the last lands in the sorted arrays.
    _Static_assert(3 * DAT_KEY_AXIS_BITS <= 56, "the passes cover the key");
    for (int pass = 0; pass < passes; pass++) {
        int from = pass % 2, shift = 8 * pass;
        int32_t next[257] = {0};
        for (int32_t i = 0; i < sim->patch_count; i++) next[(keys[from][i] >> shift & 255) + 1]++;
        for (int digit = 0; digit < 256; digit++) next[digit + 1] += next[digit];
        for (int32_t i = 0; i < sim->patch_count; i++) {
            int32_t to = next[keys[from][i] >> shift & 255]++;
            keys[1 - from][to] = keys[from][i];
            patches[1 - from][to] = patches[from][i];
        }
    }
}

typedef struct {
    dat_host *host;
    const dat_sim *sim;
    const dat_op *first, *last;
    double *stage_ms;
} running;

static void run_ops(dat_team *team, void *context) {
    const running *r = context;
    dat_host *host = r->host;
    const dat_sim *sim = r->sim;
    host->team = team;
    double then = omp_get_wtime();
    for (const dat_op *op = r->first; op < r->last; op++) {
        if (sim->control->halt || (op->gate && !*op->gate)) continue;
        int64_t count = op->count ? *op->count : op->limit;
        dat_stage stage = DAT_STAGE_DETECT;
        switch (op->type) {
        case DAT_OP_KERNEL:
            stage = host->kernels[op->kernel].stage;
            if (count > 0) host->launch(host, &host->kernels[op->kernel], sim, op->pass, count);
            break;
        case DAT_OP_SCAN:
            scan(op->tally, count);
            break;
        case DAT_OP_SORT:
            sort_patches(sim);
            break;
        case DAT_OP_LIST_ITEMS:
            dat_list_items(host, &op->pairs, count, sim->moving_count);
            break;
        }
        double now = omp_get_wtime();
        r->stage_ms[stage] += 1e3 * (now - then);
        then = now;
    }
    host->team = NULL;
}

dat_status dat_host_run(dat_device *device, dat_program *program, int64_t first, int64_t last, double *stage_ms) {
    dat_host *host = (dat_host *)device;
    const dat_sim *sim = &program->sim;
    // Taken before any operation runs, so that no program fails halfway. A device serves one world.
    if (!host->cursors)
        host->cursors = malloc((size_t)dat_cursor_count(sim->moving_count, host->threads) * sizeof *host->cursors);
    if (!host->cursors) return DAT_FAIL_MEMORY();
    int32_t useful = 1 + sim->vertex_count / VERTICES_FOR_A_THREAD;
    dat_team_lead(host->threads < useful ? host->threads : useful, run_ops,
                  &(running){host, sim, program->ops + first, program->ops + last, stage_ms});
    return DAT_OK;
}
