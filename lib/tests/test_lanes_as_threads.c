// The kernels as a GPU runs them, each lane a thread of its own, here as coroutines. Lanes run last to first between
// exchanges, so a kernel that needs them in step, or whose lanes part ways at an exchange, fails.
#include "device/host.h"
#include "lanes/lanes.h"
#include "rig.h"
#include "world/world.h"

#include <stdlib.h>
#include <ucontext.h>

extern const dat_host_kernel dat_kernels_threads[DAT_KERNEL_COUNT];

static struct {
    ucontext_t scheduler, threads[DAT_LANES];
    char stacks[DAT_LANES][1 << 16];
    int lane, round;
    const void *waits_at[DAT_LANES]; // NULL once the lane has ended.
    wint offered[2][DAT_LANES];      // By round, so that no lane overwrites what another has yet to read.
    const dat_host_kernel *kernel;
    const dat_sim *sim;
    dat_pass pass;
    int64_t count;
} group;

wint wlane(void) { return group.lane; }

static const wint *exchange(wint value, const void *place) {
    wint *offered = group.offered[group.round % 2];
    offered[group.lane] = value;
    group.waits_at[group.lane] = place;
    swapcontext(&group.threads[group.lane], &group.scheduler);
    return offered;
}

uint32_t wballot(wint mask) {
    const wint *masks = exchange(mask, "ballot");
    uint32_t bits = 0;
    for (int lane = 0; lane < DAT_LANES; lane++) bits |= (uint32_t)(masks[lane] != 0) << lane;
    return bits;
}

wfloat wfrom_lane(wfloat a, wint lane) { return wfrom_bits(exchange(wbits(a), "shuffle")[lane]); }

void wsync(void) { exchange(0, "sync"); }

static void run_lane(void) {
    group.kernel->run(group.sim, group.pass, 0, group.count);
    group.waits_at[group.lane] = NULL;
}

static void prepare_lane(int lane) {
    getcontext(&group.threads[lane]);
    group.threads[lane].uc_stack = (stack_t){.ss_sp = group.stacks[lane], .ss_size = sizeof group.stacks[lane]};
    group.threads[lane].uc_link = &group.scheduler;
    makecontext(&group.threads[lane], run_lane, 0);
}

static void launch(dat_host *host, const dat_host_kernel *kernel, const dat_sim *sim, dat_pass pass, int64_t count) {
    (void)host;
    if (kernel->lanes == 1) {
        // On a GPU such a kernel's threads fall on every lane.
        for (int64_t i = 0; i < count; i++) group.lane = (int)((i + 1) % DAT_LANES), kernel->run(sim, pass, i, i + 1);
        return;
    }
    group.kernel = kernel, group.sim = sim, group.pass = pass, group.count = count;
    for (int lane = 0; lane < DAT_LANES; lane++) prepare_lane(lane);
    do {
        for (group.lane = DAT_LANES - 1; group.lane >= 0; group.lane--)
            swapcontext(&group.scheduler, &group.threads[group.lane]);
        for (int lane = 1; lane < DAT_LANES; lane++) assert_ptr_equal(group.waits_at[lane], group.waits_at[0]);
        group.round++;
    } while (group.waits_at[0]);
}

static void assert_threads_match_vectors(rig *r, int steps, int legs) {
    float *positions = NULL;
    dat_world_stats stats[2];
    dat_body_stats third_body[2];
    r->def.backend = DAT_BACKEND_CPU, r->def.iterations = 2, r->def.candidate_margin = 0;
    for (int threads = 0; threads < 2; threads++) {
        rig_start(r);
        dat_host *host = (dat_host *)r->world->device;
        if (threads) host->kernels = dat_kernels_threads, host->launch = launch;
        rig_step(r, steps);
        // Down to the rounding band, where the rare paths are.
        for (int32_t v = 0; v < r->vertex_count; v++)
            rig_put(r->scratch, v, dvec_make(1e-5, 0, -1e-3 * (1 + r->x[3 * v + 2] * 300)));
        for (int leg = 0; leg < legs; leg++) rig_move(r, r->scratch);
        stats[threads] = rig_stats(r), third_body[threads] = rig_body_stats(r, 2);
        if (!threads) positions = rig_copy(r, r->x);
    }
    assert_memory_equal(r->x, positions, (size_t)r->vertex_count * sizeof(float[3]));
    assert_memory_equal(&stats[0].residual, &stats[1].residual, sizeof *stats - offsetof(dat_world_stats, residual));
    assert_memory_equal(&third_body[0], &third_body[1], sizeof *third_body);
    free(positions);
    rig_free(r);
}

static void threads_give_the_bits_that_vectors_give(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) {
        rig cloth = rig_make(), bodies = rig_make();
        cloth.def.method = bodies.def.method = method;
        rig_add_medley(&cloth, 3);
        rig_add_sheet(&cloth, 2, 2, 0.5, rig_at(0, 0, 0.0015));
        assert_threads_match_vectors(&cloth, 2, 14);
        rig_add_body_medley(&bodies);
        assert_threads_match_vectors(&bodies, 2, 4);
    }
    assert_true(group.round > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_give_the_bits_that_vectors_give)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
