// A world of every kind of body: its state, and what must not change its bits.
#include "rig.h"

#include <float.h>
#include <stdlib.h>

// Equal bits prove nothing of a world that stands still, or is NaN.
static void assert_steps_move_it(rig *r, int steps) {
    float *before = rig_copy(r, r->x);
    rig_step(r, steps);
    double moved = 0;
    for (int32_t v = 0; v < r->vertex_count; v++) moved += dvec_length(dvec_sub(rig_get(r->x, v), rig_get(before, v)));
    free(before);
    assert_between(moved / r->vertex_count / (steps * r->def.dt), 0.01, 10); // [m/s]; its bodies start at 0.9.
}

static void a_restored_world_goes_on_with_the_same_bits_on_any_back_end(void **state) {
    (void)state;
    for (dat_method method = 0; dat_method_name(method); method++) {
        rig r = rig_make();
        r.def.method = method, r.def.iterations = 4, r.def.list_capacity = 10000;
        rig_add_body_medley(&r);
        rig_start(&r);
        rig_audit_legs(&r);
        rig_step(&r, 4);
        char *middle = rig_snapshot(&r);
        assert_between(rig_body_stats(&r, 2).most_plastic_strain, DBL_MIN, DBL_MAX);
        assert_steps_move_it(&r, 4);
        assert_true(method == DAT_METHOD_NONE || rig_is_clean(&r));
        char *end = rig_snapshot(&r);
        for (int variant = 0; variant < 2; variant++) {
            r.def.backend = variant ? DAT_BACKEND_CHECKED : DAT_BACKEND_CPU;
            r.def.threads = 2, r.def.list_capacity = 8, r.def.candidate_margin = (float)variant;
            rig_start(&r);
            if (variant) assert_ok(dat_world_restore(r.world, middle, dat_world_snapshot_size(r.world)));
            rig_step(&r, variant ? 4 : 8);
            rig_assert_state_is(&r, end);
        }
        free(middle);
        free(end);
        rig_free(&r);
    }
}

static void a_refused_state_leaves_the_world_as_it_was(void **state) {
    (void)state;
    rig r = rig_make();
    rig_add_body_medley(&r);
    rig_start(&r);
    char *bad = rig_snapshot(&r);
    assert_steps_move_it(&r, 3);
    char *good = rig_snapshot(&r);
    assert_steps_move_it(&r, 1);
    char *next = rig_snapshot(&r);
    size_t size = dat_world_snapshot_size(r.world);
    assert_ok(dat_world_restore(r.world, good, size));

    assert_refused(dat_world_restore(r.world, bad, size - 1), DAT_ERR_ARGUMENT, "bytes");
    assert_refused(dat_world_restore(r.world, bad + 1, size - 1), DAT_ERR_ARGUMENT, "not a snapshot");
    bad[8] += 2;
    assert_refused(dat_world_restore(r.world, bad, size), DAT_ERR_ARGUMENT, "format 3");
    bad[8] -= 2, bad[12]++;
    assert_refused(dat_world_restore(r.world, bad, size), DAT_ERR_ARGUMENT, "another scene");
    bad[12]--;
    size_t positions = 32, rigids = positions + (size_t)r.vertex_count * sizeof(float[6]), last_tet = size - 32;
    const struct {
        size_t at;
        float value;
        const char *cause;
    } damage[] = {{positions + 25 * sizeof(float[3]) + 8, 0.5f, "of body 2 is flat or inside out"},
                  {positions + 8, -0.01f, "behind the plane"},
                  {rigids + 6 * sizeof(double) + 4, 1.9f, "damaged at body 4"},
                  {rigids + 7 * sizeof(double) + 4, float_of(UINT32_MAX), "damaged at body 4"},
                  {last_tet, NAN, "damaged at tet 59"},
                  {last_tet + 24, 1, "damaged at tet 59"},
                  {last_tet + 28, -1, "damaged at tet 59"}};
    for (size_t i = 0; i < sizeof damage / sizeof *damage; i++) {
        char *damaged = memcpy(malloc(size), bad, size);
        memcpy(damaged + damage[i].at, &damage[i].value, sizeof(float));
        assert_refused(dat_world_restore(r.world, damaged, size), DAT_ERR_ARGUMENT, damage[i].cause);
        free(damaged);
    }
    rig_assert_state_is(&r, good);
    rig_step(&r, 1);
    rig_assert_state_is(&r, next);
    free(bad);
    free(good);
    free(next);
    rig_free(&r);
}

static rig sheet_beside_a_wall(dat_solver solver, double wall_x) {
    rig r = rig_make();
    r.def.solver = solver;
    rig_add_sheet(&r, 4, 4, 0.02, rig_at(0, 0, 0));
    const float x = (float)wall_x, wall[] = {x, -1, -1, x, 1, -1, x, 0, -0.005f};
    r.body.type = DAT_BODY_STATIC;
    rig_add_mesh(&r, wall, 3, (int32_t[]){0, 1, 2}, 1);
    rig_start(&r);
    return r;
}

static void a_state_that_crosses_a_static_body_is_refused(void **state) {
    (void)state;
    const dat_solver solvers[] = {DAT_SOLVER_VBD, DAT_SOLVER_CONVERGED};
    for (int i = 0; i < 2; i++) {
        rig unhindered = sheet_beside_a_wall(solvers[i], 1), r = sheet_beside_a_wall(solvers[i], 0.013);
        size_t size = dat_world_snapshot_size(r.world);
        while (unhindered.x[2] > -0.05) rig_step(&unhindered, 1);
        assert_steps_move_it(&r, 2);
        char *fallen = rig_snapshot(&unhindered), *own = rig_snapshot(&r);
        rig_step(&r, 2);
        char *next = rig_snapshot(&r);
        assert_ok(dat_world_restore(r.world, own, size));

        assert_refused(dat_world_restore(r.world, fallen, size), DAT_ERR_CONTACT, "of body 0 crosses the triangle");
        rig_assert_state_is(&r, own);
        assert_ok(dat_world_get_velocities(unhindered.world, unhindered.scratch));
        assert_refused(dat_world_set_state(r.world, unhindered.x, unhindered.scratch, 9), DAT_ERR_CONTACT, "crosses");
        rig_assert_state_is(&r, own);
        rig_step(&r, 2);
        rig_assert_state_is(&r, next);
        free(fallen), free(own), free(next);
        rig_free(&unhindered), rig_free(&r);
    }
}

static rig medley_of(dat_solver solver) {
    rig r = rig_make();
    r.def.solver = solver;
    rig_add_body_medley(&r);
    rig_start(&r);
    return r;
}

static void each_solver_reads_the_snapshots_of_the_other(void **state) {
    (void)state;
    rig vbd = medley_of(DAT_SOLVER_VBD), converged = medley_of(DAT_SOLVER_CONVERGED);
    size_t plain_size = dat_world_snapshot_size(vbd.world), full_size = dat_world_snapshot_size(converged.world);
    assert_steps_move_it(&converged, 2);
    char *full = rig_snapshot(&converged);
    assert_true(full[8] == 2 && full_size > plain_size);
    assert_refused(dat_world_restore(vbd.world, full, plain_size - 1), DAT_ERR_ARGUMENT, "bytes");
    assert_refused(dat_world_restore(converged.world, full, plain_size), DAT_ERR_ARGUMENT, "bytes");
    assert_ok(dat_world_restore(vbd.world, full, full_size));
    full[8] = 1;
    rig_assert_state_is(&vbd, full);

    // With no history to go by, what a world did before leaves no trace.
    assert_ok(dat_world_restore(converged.world, full, plain_size));
    rig_step(&converged, 1);
    char *next = rig_snapshot(&converged);
    rig_start(&converged);
    assert_ok(dat_world_restore(converged.world, full, plain_size));
    rig_step(&converged, 1);
    rig_assert_state_is(&converged, next);
    free(next);
    free(full);
    rig_free(&converged);
    rig_free(&vbd);
}

static void measure_all(void *context, dat_world *world, int32_t iteration) {
    (void)iteration;
    rig *r = context;
    assert_int_equal(rig_stats(r).converged, 0);
    rig_body_stats(r, 0);
    assert_ok(dat_world_get_forces(world, r->scratch));
}

static void neither_measuring_nor_a_refusal_changes_a_history(void **state) {
    (void)state;
    rig r = medley_of(DAT_SOLVER_CONVERGED);
    size_t size = dat_world_snapshot_size(r.world);
    char *start = rig_snapshot(&r);
    assert_steps_move_it(&r, 2);
    char *middle = rig_snapshot(&r);
    rig_step(&r, 2);
    char *end = rig_snapshot(&r);

    assert_ok(dat_world_restore(r.world, middle, size));
    rig vbd = medley_of(DAT_SOLVER_VBD);
    size_t plain_size = dat_world_snapshot_size(vbd.world);
    rig_free(&vbd);
    memset(start + plain_size, 0xff, size - plain_size);
    assert_int_equal(dat_world_restore(r.world, start, size), DAT_ERR_ARGUMENT);
    rig_assert_state_is(&r, middle);
    rig_step(&r, 1);
    assert_true(rig_stats(&r).converged && rig_stats(&r).solves > 0);
    dat_world_observe_iterations(r.world, measure_all, &r);
    rig_step(&r, 1);
    rig_assert_state_is(&r, end);
    free(start);
    free(middle);
    free(end);
    rig_free(&r);
}

static void a_rigid_body_takes_the_pose_and_motion_of_its_vertices(void **state) {
    (void)state;
    for (int seed = 0; seed < 12; seed++) {
        rig r = rig_make();
        r.random = (uint64_t)seed, r.def.gravity[2] = 0, r.body.type = DAT_BODY_RIGID;
        rig_add_block(&r, 1, 1, 1, dvec_make(0.1, 0.2, 0.3), rig_at(0, 0, 0));
        rig_start(&r);
        rig_frame frame = rig_turned(rig_at(0.1, 0.2, 0.3), rig_direction(&r.random), seed * M_PI / 6);
        dvec spin = rig_direction(&r.random), drift = {0.1, 0, 0};
        for (int32_t v = 0; v < 8; v++) {
            dvec arm = rig_direction_in(&frame, r.x[3 * v], r.x[3 * v + 1], r.x[3 * v + 2]);
            rig_put(r.x, v, dvec_add(frame.origin, arm));
            rig_put(r.scratch, v, dvec_add(drift, dvec_cross(spin, arm)));
        }
        assert_ok(dat_world_set_state(r.world, r.x, r.scratch, 0));
        dvec expected = dvec_add_scaled(rig_get(r.x, 5), rig_get(r.scratch, 5), r.def.dt);
        rig_step(&r, 1);
        assert_near(dvec_length(dvec_sub(rig_get(r.x, 5), expected)), 0, 2e-6);
        r.x[3] += 0.05f;
        assert_refused(dat_world_set_state(r.world, r.x, r.scratch, 0), DAT_ERR_ARGUMENT, "out of its shape");
        rig_free(&r);
    }
}

static void a_world_past_its_memory_limit_is_refused(void **state) {
    (void)state;
    rig r = rig_make();
    rig_add_body_medley(&r);
    r.def.memory_limit = 20000;
    assert_refused(dat_world_create(&r.def, r.scene, &r.world), DAT_ERR_MEMORY, "memory_limit is 0.0 MiB");
    r.def.memory_limit = 2 << 20;
    rig_start(&r);
    assert_steps_move_it(&r, 2);
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_world_goes_on_with_the_same_bits_on_any_back_end),
        cmocka_unit_test(a_refused_state_leaves_the_world_as_it_was),
        cmocka_unit_test(a_state_that_crosses_a_static_body_is_refused),
        cmocka_unit_test(each_solver_reads_the_snapshots_of_the_other),
        cmocka_unit_test(neither_measuring_nor_a_refusal_changes_a_history),
        cmocka_unit_test(a_rigid_body_takes_the_pose_and_motion_of_its_vertices),
        cmocka_unit_test(a_world_past_its_memory_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
