// What the audit asks of solids, and of scripted and rigid bodies.
#include "audit/audit.h"
#include "audit/auditor.h"
#include "base/random.h"
#include "run_file/tests/fixture.h"
#include "tests/asserts.h"

#include <math.h>
#include <string.h>

static const dat_body_info solid = {.type = DAT_BODY_SOLID};
static const int32_t corners[] = {0, 1, 2, 3}, one_body[4] = {0};
static const dat_mesh tet = {
    .vertex_count = 4, .body_count = 1, .vertex_bodies = one_body, .bodies = &solid, .tet_count = 1, .tets = corners};

static dat_audit_result audit_leg(const dat_mesh *mesh, float (*before)[3], float (*after)[3]) {
    dat_audit_result result;
    assert_true(dat_audit_leg(mesh, *before, *after, &result));
    return result;
}

static void a_tet_that_goes_flat_between_two_good_frames_is_caught(void **state) {
    (void)state;
    float before[4][3] = {{0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    // The volume is (1 - 3 t)^2 + (t miss)^2: it only touches zero, and at no time that halving reaches.
    for (int missed = 0; missed < 2; missed++) {
        const float miss = missed ? 1e-5F : 0;
        float after[4][3] = {{0}, {-2, miss, 0}, {-miss, -2, 0}, {0, 0, 1}};
        dat_audit_result frame = {0};
        dat_audit_tets(&tet, *before, *after, &frame);
        assert_int_equal(frame.violations, 0);
        assert_string_equal(audit_leg(&tet, before, after).first, missed ? "" : "tet 0 of body 0 goes flat on the way");
    }
}

static void a_runs_auditor_checks_tets_against_their_rest_shape(void **state) {
    (void)state;
    const float rest[4][3] = {{0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                inverted[4][3] = {{0}, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}};
    dat_auditor auditor = {.mesh = &tet, .rest = *rest};
    dat_auditor_check_frame(&auditor, *rest);
    assert_null(auditor.failed_part);
    dat_auditor_check_frame(&auditor, *inverted);
    assert_string_equal(auditor.failure.first, "tet 0 of body 0 is flat or inverted");
}

static double volume_at(float before[4][3], float after[4][3], double t) {
    double e[3][3];
    for (int i = 0; i < 9; i++)
        e[i / 3][i % 3] = (1 - t) * ((double)before[i / 3 + 1][i % 3] - before[0][i % 3]) +
                          t * ((double)after[i / 3 + 1][i % 3] - after[0][i % 3]);
    return determinant(vec3_of(e[0]), vec3_of(e[1]), vec3_of(e[2]));
}

static void random_moves_match_sampled_volumes(void **state) {
    (void)state;
    dat_random random = {7};
    int clean = 0, hidden = 0;
    for (int trial = 0; trial < 3000; trial++) {
        float before[4][3], after[4][3];
        for (int i = 0; i < 12; i++) {
            before[i / 3][i % 3] = (float)dat_random_between(&random, 99, 101);
            after[i / 3][i % 3] = (float)dat_random_between(&random, 99, 101);
        }
        const double sign = copysign(1, volume_at(before, after, 0));
        double least = sign * volume_at(before, after, 0);
        for (int sample = 0; sample <= 500; sample++)
            least = dat_test_least(least, sign * volume_at(before, after, sample / 500.0));
        assert_false(isnan(least));
        if (least > 0 && least < 1e-3) continue; // The samples cannot tell.
        assert_int_equal(audit_leg(&tet, before, after).violations, least <= 0);
        clean += least > 0;
        hidden += least <= 0 && sign * volume_at(before, after, 1) > 0;
    }
    assert_true(clean > 300 && hidden > 300);
}

// Whole numbers put all four corners in one tilted plane at a moment of the move, however briefly.
static void a_flat_moment_is_never_missed(void **state) {
    (void)state;
    dat_random random = {8};
    for (int trial = 0; trial < 20000; trial++) {
        const int range = trial % 2 ? 100000 : 2;
        const int earlier = dat_random_integer(&random, 1, 7), later = dat_random_integer(&random, 0, 7);
        float before[4][3], after[4][3];
        for (int v = 0; v < 4; v++) {
            const int x = dat_random_integer(&random, -range, range), y = dat_random_integer(&random, -range, range);
            const int flat[] = {x, y, 2 * x - 3 * y};
            for (int axis = 0; axis < 3; axis++) {
                const int speed = dat_random_integer(&random, -2, 2);
                before[v][axis] = (float)(flat[axis] - earlier * speed);
                after[v][axis] = (float)(flat[axis] + later * speed);
            }
        }
        assert_int_equal(audit_leg(&tet, before, after).violations, 1);
    }
}

// The sample's two triangles swap heights, as the chords of half a turn would make them.
static void only_a_legs_pairs_within_one_rigid_body_are_exempt(void **state) {
    (void)state;
    float before[SAMPLE_VERTICES][3], after[SAMPLE_VERTICES][3], touching[SAMPLE_VERTICES][3],
        sunken[SAMPLE_VERTICES][3];
    sample_positions(2, before);
    sample_positions(0.5F, after);
    sample_positions(1, touching);
    sample_positions(0.25F, sunken);
    static const dat_body_type types[] = {DAT_BODY_CLOTH, DAT_BODY_SOLID, DAT_BODY_SCRIPTED, DAT_BODY_RIGID};
    for (int i = 0; i < 4; i++) {
        dat_mesh mesh = *sample_header().mesh;
        const dat_body_info bodies[] = {{.type = types[i]}, {.type = types[i]}, mesh.bodies[2]};
        mesh.bodies = bodies;
        assert_true(audit_leg(&mesh, before, after).violations > 0);
        mesh.vertex_bodies = (const int32_t[SAMPLE_VERTICES]){0};
        assert_int_equal(audit_leg(&mesh, before, after).violations > 0, i < 2);

        dat_audit_result frame;
        assert_true(dat_audit_frame(&mesh, *touching, &frame));
        assert_contains(frame.first, "meets triangle 1 of body 0");
        assert_true(dat_audit_frame(&mesh, *sunken, &frame));
        assert_contains(frame.first, "on or behind the plane");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tet_that_goes_flat_between_two_good_frames_is_caught),
        cmocka_unit_test(a_runs_auditor_checks_tets_against_their_rest_shape),
        cmocka_unit_test(random_moves_match_sampled_volumes),
        cmocka_unit_test(a_flat_moment_is_never_missed),
        cmocka_unit_test(only_a_legs_pairs_within_one_rigid_body_are_exempt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
