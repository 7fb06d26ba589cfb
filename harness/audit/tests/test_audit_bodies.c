// What the audit asks of solids, and of bodies that do not deform by forces.
#include "audit/audit.h"
#include "audit/auditor.h"
#include "base/random.h"
#include "run_file/tests/fixture.h"
#include "tests/asserts.h"

#include <math.h>
#include <string.h>
#include <time.h>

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

static bool fails_frame(const dat_mesh *mesh, float upper_height) {
    float positions[SAMPLE_VERTICES][3];
    sample_positions(upper_height, positions);
    dat_audit_result result;
    assert_true(dat_audit_frame(mesh, *positions, &result));
    return result.violations > 0;
}

// The sample's two triangles touch in a frame, and pass through each other in a leg.
static void assert_pair_counts(const dat_mesh *mesh, bool counts) {
    float before[SAMPLE_VERTICES][3], after[SAMPLE_VERTICES][3];
    sample_positions(2, before);
    sample_positions(0.5F, after);
    assert_int_equal(audit_leg(mesh, before, after).violations > 0, counts);
    assert_int_equal(fails_frame(mesh, 1), counts);
}

static void only_what_makes_no_contact_is_exempt(void **state) {
    (void)state;
    enum { SOFT = 2, SIMULATED = 3, TYPES = 6 };
    static const dat_body_type types[TYPES] = {DAT_BODY_CLOTH,  DAT_BODY_SOLID,    DAT_BODY_RIGID,
                                               DAT_BODY_STATIC, DAT_BODY_SCRIPTED, DAT_BODY_ANIMATED};
    for (int i = 0; i < TYPES * TYPES; i++) {
        const int lower = i / TYPES, upper = i % TYPES;
        dat_mesh mesh = *sample_header().mesh;
        mesh.bodies = (const dat_body_info[]){{.type = types[lower]}, {.type = types[upper]}, mesh.bodies[2]};
        assert_pair_counts(&mesh, lower < SIMULATED || upper < SIMULATED);
        assert_int_equal(fails_frame(&mesh, 0.25F), upper < SIMULATED);
        mesh.joined_count = 1, mesh.joined = (const int32_t[]){0, 1};
        assert_pair_counts(&mesh, false);
        mesh.vertex_bodies = (const int32_t[SAMPLE_VERTICES]){0};
        assert_pair_counts(&mesh, lower < SOFT);
    }
}

static void a_file_from_before_the_exemptions_is_judged_without_them(void **state) {
    (void)state;
    write_sample("run.h5", (float[]){1, 0.25F}, 2);
    replace_dataset("run.h5", "/bodies/type", 1, (int[]){3},
                    (int[]){DAT_BODY_STATIC, DAT_BODY_SCRIPTED, DAT_BODY_PLANE});
    assert_outcome(RUN("dat-audit", "run.h5"), 0, "clean");
    replace_dataset("run.h5", "/bodies/joined", 2, (int[]){1, 2}, (int[]){1, 0});
    assert_outcome(RUN("dat-audit", "run.h5"), 2, "row 0 of /bodies/joined is out of order");
    replace_dataset("run.h5", "/bodies/joined", -1, NULL, NULL);
    assert_outcome(RUN("dat-audit", "run.h5"), 1, "bad frames 2");
}

static void a_flat_triangle_of_an_animated_body_is_its_edges(void **state) {
    (void)state;
    dat_mesh mesh = *sample_header().mesh;
    mesh.bodies = (const dat_body_info[]){{.type = DAT_BODY_CLOTH}, {.type = DAT_BODY_ANIMATED}, mesh.bodies[2]};
    for (int pierces = 0; pierces < 2; pierces++) {
        const float x = pierces ? 0.25F : 0.75F;
        const float positions[][3] = {{0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {x, x, 0.5F}, {x, x, 2}, {x, x, 3}};
        dat_audit_result result;
        assert_true(dat_audit_frame(&mesh, *positions, &result));
        assert_string_equal(result.first, pierces ? "triangle 0 of body 0 meets triangle 0 of body 1" : "");
    }
}

// A spindle of two fans. Trying each pair would take minutes, so a limit of seconds on processor time is safe.
static void a_large_fan_takes_no_more_than_its_size(void **state) {
    (void)state;
    enum { RIM = 10000 };
    static float x[RIM + 2][3], moved[RIM + 2][3];
    static int32_t triangles[2 * RIM][3], bodies[RIM + 2];
    x[0][2] = 1, x[1][2] = -1;
    for (int k = 0; k < RIM; k++) {
        x[2 + k][0] = (float)cos(2 * M_PI * k / RIM), x[2 + k][1] = (float)sin(2 * M_PI * k / RIM);
        for (int hub = 0; hub < 2; hub++)
            memcpy(triangles[2 * k + hub], (int32_t[]){hub, 2 + k, 2 + (k + 1) % RIM}, sizeof *triangles);
    }
    for (int i = 0; i < 3 * (RIM + 2); i++) moved[i / 3][i % 3] = x[i / 3][i % 3] + 0.01F;
    dat_mesh mesh = {RIM + 2, 2 * RIM, 1, *triangles, bodies, .tet_count = 0};
    dat_audit_result result;
    const clock_t start = clock();
    for (dat_body_type type = DAT_BODY_SCRIPTED; type <= DAT_BODY_ANIMATED; type++) {
        mesh.bodies = &(dat_body_info){.type = type};
        assert_true(dat_audit_frame(&mesh, *x, &result) && result.violations == 0);
        assert_true(dat_audit_rigid_shapes(&mesh, *x, &result) && result.violations == 0);
        assert_int_equal(audit_leg(&mesh, x, moved).violations, 0);
    }
    assert_true(clock() - start < 5 * CLOCKS_PER_SEC);

    mesh.bodies = &(dat_body_info){.type = DAT_BODY_RIGID};
    for (int k = 0; k < RIM / 10; k++) x[2 + k][0] *= -1, x[2 + k][1] *= -1, x[2 + k][2] = 2;
    assert_true(dat_audit_rigid_shapes(&mesh, *x, &result) && result.violations > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tet_that_goes_flat_between_two_good_frames_is_caught),
        cmocka_unit_test(a_runs_auditor_checks_tets_against_their_rest_shape),
        cmocka_unit_test(random_moves_match_sampled_volumes),
        cmocka_unit_test(a_flat_moment_is_never_missed),
        cmocka_unit_test(only_what_makes_no_contact_is_exempt),
        DAT_TEST_IN_FOLDER(a_file_from_before_the_exemptions_is_judged_without_them),
        cmocka_unit_test(a_flat_triangle_of_an_animated_body_is_its_edges),
        cmocka_unit_test(a_large_fan_takes_no_more_than_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
