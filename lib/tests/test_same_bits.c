// What must not change a result: threads, the back end and its instructions, list sizes, the candidates' age, or being
// watched.
#include "device/host.h"
#include "rig.h"
#include "world/parts.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define STEPS 6

static void assert_same_run(rig *r, const float *positions, dat_world_stats expected) {
    dat_world_stats stats = rig_stats(r);
    assert_memory_equal(r->x, positions, (size_t)r->vertex_count * sizeof(float[3]));
    assert_memory_equal(&stats.residual, &expected.residual, sizeof stats - offsetof(dat_world_stats, residual));
}

static void threads_back_ends_and_margins_agree(void **state) {
    (void)state;
    skip_if_sanitized();
    for (dat_method method = 0; dat_method_name(method); method++) {
        rig r = rig_make();
        r.def.method = method, r.def.contact = method % 2 ? DAT_CONTACT_IPC : DAT_CONTACT_OGC;
        r.def.contact_stiffness = 0.05f; // So that truncation has work to do.
        rig_add_medley(&r, 8);
        rig_start(&r);
        double kept = 1;
        for (int step = 0; step < STEPS; step++) {
            rig_step(&r, 1);
            kept = fmin(kept, rig_stats(&r).retention);
            assert_true(rig_stats(&r).pairs > 500);
        }
        assert_true(kept < 0.999 || method == DAT_METHOD_NONE);
        float *positions = rig_copy(&r, r.x);
        dat_world_stats stats = rig_stats(&r);
        for (int variant = 0; variant < 3; variant++) {
            r.def.backend = variant == 2 ? DAT_BACKEND_CHECKED : DAT_BACKEND_CPU;
            r.def.threads = 2 + variant;
            r.def.candidate_margin = variant == 1 ? 0 : 1;
            rig_start(&r);
            dat_host *host = (dat_host *)r.world->system.model.device;
            if (variant == 0 && host->instructions == DAT_AVX512) host->instructions = DAT_AVX2;
            rig_step(&r, STEPS);
            assert_same_run(&r, positions, stats);
        }
        free(positions);
        rig_free(&r);
    }
}

static void lists_that_start_at_eight_entries_drop_nothing(void **state) {
    (void)state;
    rig r = rig_make();
    for (int layer = 0; layer < 12; layer++) rig_add_sheet(&r, 3, 3, 0.01, rig_at(0.0007 * layer, 0, 0.0003 * layer));
    r.def.list_capacity = 100000;
    rig_start(&r);
    rig_step(&r, 3);
    float *positions = rig_copy(&r, r.x);
    dat_world_stats stats = rig_stats(&r);
    r.def.list_capacity = 8;
    rig_start(&r);
    rig_step(&r, 3);
    assert_same_run(&r, positions, stats);
    free(positions);
    rig_free(&r);
}

static void a_step_that_outgrows_its_lists_goes_on(void **state) {
    (void)state;
    rig r = rig_make();
    r.body.velocity[2] = -0.9f;
    rig_add_sheet(&r, 6, 6, 0.01, rig_at(0.002, 0.001, 0.009));
    r.body.velocity[2] = 0.9f;
    rig_add_sheet(&r, 6, 6, 0.01, rig_at(0, 0, 0));
    r.def.list_capacity = 100000;
    rig_start(&r);
    rig_step(&r, STEPS);
    float *positions = rig_copy(&r, r.x);
    dat_world_stats stats = rig_stats(&r);
    for (int watched = 0; watched < 2; watched++) {
        r.def.list_capacity = 8;
        rig_start(&r);
        if (watched) rig_audit_legs(&r);
        int64_t at_first = r.world->system.truncation.collision.pairs.lists.buffer.capacity;
        rig_step(&r, STEPS);
        assert_true(r.world->system.truncation.collision.pairs.lists.buffer.capacity > at_first);
        assert_same_run(&r, positions, stats);
    }
    assert_true(rig_is_clean(&r) && r.legs % STEPS == 0 && r.legs >= STEPS * 41);
    free(positions);
    rig_free(&r);
}

static void positions_velocities_and_step_are_the_whole_state(void **state) {
    (void)state;
    rig r = rig_make();
    rig_add_medley(&r, 6);
    rig_start(&r);
    rig_step(&r, 4);
    float *middle = rig_copy(&r, r.x), *velocities = rig_copy(&r, r.x);
    assert_ok(dat_world_get_velocities(r.world, velocities));
    rig_step(&r, 4);
    float *end = rig_copy(&r, r.x);
    dat_world_stats stats = rig_stats(&r);
    rig_start(&r);
    assert_ok(dat_world_set_state(r.world, middle, velocities, 4));
    rig_step(&r, 4);
    assert_same_run(&r, end, stats);
    free(middle);
    free(velocities);
    free(end);
    rig_free(&r);
}

typedef struct {
    int32_t calls;
    dat_world_stats first, last;
} watcher;

static void watch_iteration(void *context, dat_world *world, int32_t iteration) {
    watcher *w = context;
    assert_int_equal(iteration, w->calls);
    w->calls = iteration + 1;
    if (iteration == 10) dat_world_observe_iterations(world, NULL, NULL);
    assert_ok(dat_world_measure(world, iteration == 0 ? &w->first : &w->last, sizeof w->first));
}

static void watching_iterations_changes_nothing_and_all_start_from_the_planar_prediction(void **state) {
    (void)state;
    double first_residual = 0;
    for (dat_method method = 0; dat_method_name(method); method++) {
        rig r = rig_make();
        r.def.method = method, r.def.planar_prediction = 1, r.def.list_capacity = 8;
        rig_add_medley(&r, 5);
        rig_start(&r);
        rig_step(&r, 1);
        float *positions = rig_copy(&r, r.x);
        dat_world_stats stats = rig_stats(&r);
        watcher w = {0};
        rig_start(&r);
        dat_world_observe_iterations(r.world, watch_iteration, &w);
        rig_step(&r, 1);
        assert_same_run(&r, positions, stats);
        assert_int_equal(w.calls, 11);
        assert_true(w.last.residual == stats.residual && w.last.residual < w.first.residual);
        assert_true(stats.residual < stats.residual_max && stats.residual_max < stats.residual_l2);
        if (method == 0) first_residual = w.first.residual;
        assert_true(w.first.residual == first_residual);
        free(positions);
        rig_free(&r);
    }
}

static void checked_memory_starts_as_nan_and_is_out_of_the_hosts_reach(void **state) {
    (void)state;
    dat_device *device;
    void *memory;
    float copy[5];
    assert_ok(dat_checked_create(&device));
    assert_ok(device->allocate(device, 4 * sizeof(float), &memory));
    assert_ok(device->download(device, copy, memory, 4 * sizeof(float)));
    assert_true(isnan(copy[0]) && isnan(copy[3]));
    assert_int_equal(device->download(device, copy, memory, sizeof copy), DAT_ERR_DEVICE);
    assert_int_equal(device->upload(device, copy, memory, sizeof(float)), DAT_ERR_DEVICE);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        _exit(*(volatile char *)memory);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
    device->destroy(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checked_memory_starts_as_nan_and_is_out_of_the_hosts_reach),
        cmocka_unit_test(threads_back_ends_and_margins_agree),
        cmocka_unit_test(lists_that_start_at_eight_entries_drop_nothing),
        cmocka_unit_test(a_step_that_outgrows_its_lists_goes_on),
        cmocka_unit_test(watching_iterations_changes_nothing_and_all_start_from_the_planar_prediction),
        cmocka_unit_test(positions_velocities_and_step_are_the_whole_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
