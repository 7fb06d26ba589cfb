#include "audit/audit.h"
#include "audit/predicates.h"
#include "audit/slabs.h"
#include "base/random.h"
#include "run_file/tests/fixture.h"

#include <omp.h>
#include <string.h>

__extension__ typedef __int128 wide;

typedef struct {
    wide at[3];
} exact_vector;

static exact_vector exact(const float *p) { return (exact_vector){{(int64_t)p[0], (int64_t)p[1], (int64_t)p[2]}}; }
static wide exact_dot(exact_vector a, exact_vector b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}
static int sign(wide x) { return (x > 0) - (x < 0); }

static exact_vector exact_minus(exact_vector a, exact_vector b) {
    return (exact_vector){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

static exact_vector exact_cross(exact_vector a, exact_vector b) {
    exact_vector product;
    for (int i = 0; i < 3; i++)
        product.at[i] = a.at[(i + 1) % 3] * b.at[(i + 2) % 3] - a.at[(i + 2) % 3] * b.at[(i + 1) % 3];
    return product;
}

static exact_vector exact_normal(const float *a, const float *b, const float *c) {
    return exact_cross(exact_minus(exact(b), exact(a)), exact_minus(exact(c), exact(a)));
}

// Whole points within a unit of one long line, at mixed scales, so that doubles round and the determinants are tiny.
static void predicates_match_integer_arithmetic(void **state) {
    (void)state;
    dat_random random = {1};
    int doubtful_but_not_zero = 0;
    for (int trial = 0; trial < 50000; trial++) {
        float x[4][3];
        int scale[4];
        for (int p = 0; p < 4; p++) scale[p] = dat_random_integer(&random, 0, 14);
        for (int axis = 0; axis < 3; axis++) {
            const int along = dat_random_integer(&random, -(1 << 23), 1 << 23);
            for (int p = 0; p < 4; p++)
                x[p][axis] = ldexpf((float)(along + (dat_random_integer(&random, 0, 3) == 0)), scale[p]);
        }
        const exact_vector normal = exact_normal(x[0], x[1], x[2]);
        const int side = sign(exact_dot(normal, exact_minus(exact(x[3]), exact(x[0]))));
        const int height = sign(exact_dot(exact(x[1]), exact_minus(exact(x[2]), exact(x[0]))));
        const int power = dat_random_integer(&random, -149, 89); // From the least float to the greatest.
        for (int i = 0; i < 12; i++) x[i / 3][i % 3] = ldexpf(x[i / 3][i % 3], power);

        assert_int_equal(dat_side(x[0], x[1], x[2], x[3]), side);
        assert_int_equal(dat_exact_height(x[0], x[1], x[2]), height);
        for (int axis = 0; axis < 3; axis++) {
            assert_int_equal(dat_turn(x[0], x[1], x[2], axis), sign(normal.at[axis]));
            assert_int_equal(dat_exact_turn(x[0], x[1], x[2], axis), sign(normal.at[axis]));
        }
        const dat_side_filter filter = dat_side_filter_make(x[0], x[1], x[2]);
        doubtful_but_not_zero += side != 0 && dat_sure_side(&filter, x[3]) == 0;
    }
    assert_true(doubtful_but_not_zero > 1000);
}

static bool axis_separates(exact_vector axis, const float *p, const float *q, const float *const *face) {
    int sum = 0;
    for (int i = 0; i < 6; i++) sum += sign(exact_dot(axis, exact_minus(exact(i < 3 ? p : q), exact(face[i % 3]))));
    return sum == 6 || sum == -6;
}

// By the separating axis theorem, which the audit does not use in 3D.
static bool reference_segment_touches(const float *p, const float *q, const float *const *face) {
    const exact_vector normal = exact_normal(face[0], face[1], face[2]), along = exact_minus(exact(q), exact(p));
    bool apart = axis_separates(normal, p, q, face) || axis_separates(exact_cross(normal, along), p, q, face);
    for (int i = 0; i < 3; i++) {
        const exact_vector edge = exact_minus(exact(face[(i + 1) % 3]), exact(face[i]));
        apart |= axis_separates(exact_cross(edge, along), p, q, face) ||
                 axis_separates(exact_cross(edge, normal), p, q, face);
    }
    return !apart;
}

static bool reference_edge_touches(float (*x)[3], const int32_t *owner, const int32_t *face) {
    for (int i = 0; i < 3; i++) {
        const int32_t p = owner[i], q = owner[(i + 1) % 3];
        bool shared = false;
        for (int j = 0; j < 3; j++) shared |= face[j] == p || face[j] == q;
        if (!shared && reference_segment_touches(x[p], x[q], (const float *[]){x[face[0]], x[face[1]], x[face[2]]}))
            return true;
    }
    return false;
}

static int reference_violations(float (*x)[3], const int32_t *a, const int32_t *b) {
    const exact_vector n = exact_normal(x[a[0]], x[a[1]], x[a[2]]), m = exact_normal(x[b[0]], x[b[1]], x[b[2]]);
    const int flat = (exact_dot(n, n) == 0) + (exact_dot(m, m) == 0);
    return flat ? flat : reference_edge_touches(x, a, b) || reference_edge_touches(x, b, a);
}

// On a small lattice most pairs are degenerate: coplanar, collinear or just touching. A shear keeps all that true, but
// tilts the planes and makes the filters round.
static void lattice_pairs_match_the_reference(void **state) {
    (void)state;
    dat_random random = {2};
    int outcomes[3] = {0};
    for (int trial = 0; trial < 100000; trial++) {
        const int shared = trial % 3, depth = trial % 4;
        const int32_t triangles[] = {0, 1, 2, shared > 0 ? 2 : 3, 4, shared > 1 ? 1 : 5};
        float x[6][3], sheared[6][3], shear[3][3];
        for (int i = 0; i < 18; i++) x[i / 3][i % 3] = (float)dat_random_integer(&random, 0, i % 3 == 2 ? depth : 4);
        for (int i = 0; i < 9; i++)
            shear[i / 3][i % 3] = (float)(dat_random_integer(&random, -200000, 200000) + (i % 4 == 0 ? 700000 : 0));
        for (int i = 0; i < 18; i++) sheared[i / 3][i % 3] = (float)exact_dot(exact(shear[i % 3]), exact(x[i / 3]));

        const dat_mesh mesh = {6, 2, 1, triangles, (int32_t[6]){0}, &(dat_body_info){0}, .tet_count = 0};
        const int expected = reference_violations(x, triangles, triangles + 3);
        dat_audit_result result;
        assert_true(dat_audit_frame(&mesh, *x, &result));
        assert_int_equal(result.violations, expected);
        assert_true(dat_audit_frame(&mesh, *sheared, &result));
        assert_int_equal(result.violations, expected);
        outcomes[expected]++;
    }
    assert_true(outcomes[0] > 10000 && outcomes[1] > 10000 && outcomes[2] > 100);
}

// A value for each pair, so that a pair lost cannot hide behind one visited twice.
static int weigh_pair(const void *context, int32_t a, int32_t b) {
    (void)context;
    return (a * 31 + b * 17) % 1009;
}

static bool copy_item(const void *items, int32_t id, dat_box_item *item) {
    *item = ((const dat_box_item *)items)[id];
    return true;
}

static void box_pairs_match_all_pairs(void **state) {
    (void)state;
    enum { COUNT = 6000 };
    static dat_box_item items[COUNT];
    dat_random random = {3};
    for (int i = 0; i < COUNT; i++) {
        items[i].id = i;
        for (int axis = 0; axis < 3; axis++) {
            const float low = (float)dat_random_integer(&random, 0, 40);
            const float size = (float)dat_random_integer(&random, 0, i % 500 == 499 ? 10000 : 2);
            const float tiny = ldexpf(1, -(i % 149)); // Halving sizes make the deepest tree.
            items[i].box.low[axis] = i < 5500 ? low : tiny;
            items[i].box.high[axis] = i < 5500 ? low + size : tiny;
        }
        if (i % 100 == 50) items[i].box = items[50].box;
    }
    dat_pair_tally expected = {0};
    for (int a = COUNT - 1; a >= 0; a--) {
        for (int b = COUNT - 1; b > a; b--) {
            if (!dat_boxes_meet(&items[a].box, &items[b].box) || weigh_pair(NULL, a, b) == 0) continue;
            expected = (dat_pair_tally){expected.violations + weigh_pair(NULL, a, b), {a, b}};
        }
    }
    assert_true(expected.violations > 0);
    for (int threads = 1; threads <= 3; threads++) {
        omp_set_num_threads(threads);
        dat_pair_tally tally;
        const int32_t slab_items[] = {COUNT + 1, 1000, 1};
        assert_true(
            dat_check_slabs(&(dat_box_source){COUNT, copy_item, weigh_pair, items}, slab_items[threads - 1], &tally));
        assert_memory_equal(&tally, &expected, sizeof tally);
    }
}

static void assert_frame(const dat_mesh *mesh, float (*positions)[3], int violations, const char *first) {
    dat_audit_result result;
    assert_true(dat_audit_frame(mesh, *positions, &result));
    assert_string_equal(result.first, first);
    assert_int_equal(result.violations, violations);
}

static void violations_are_named_in_each_bodys_own_numbers(void **state) {
    (void)state;
    const dat_mesh *mesh = sample_header().mesh;
    float x[SAMPLE_VERTICES][3];
    sample_positions(nextafterf(1, 2), x);
    assert_frame(mesh, x, 0, "");
    sample_positions(1, x);
    assert_frame(mesh, x, 1, "triangle 0 of body 0 meets triangle 0 of body 1");
    sample_positions(2, x);
    memcpy(x[5], x[4], sizeof *x);
    assert_frame(mesh, x, 1, "triangle 0 of body 1 has no area");
    x[4][1] = INFINITY;
    assert_frame(mesh, x, 1, "vertex 1 of body 1 is not finite");
    sample_positions(nextafterf(0.25F, 1), x);
    assert_frame(mesh, x, 0, "");
    x[5][2] = 0.25F;
    assert_frame(mesh, x, 1, "vertex 2 of body 1 is on or behind the plane that is body 2");

    dat_mesh sunken = *mesh;
    const dat_body_info bodies[] = {mesh->bodies[0], {.type = DAT_BODY_STATIC}, mesh->bodies[2]};
    sunken.bodies = bodies;
    assert_frame(&sunken, x, 0, "");
}

static void dat_audit_gives_its_verdict_as_the_exit_status(void **state) {
    (void)state;
    write_sample("run.h5", (float[]){3, 2, 0.5F}, 3);
    assert_outcome(RUN("dat-audit", "run.h5"), 0, "clean: frames 3");
    replace_dataset("run.h5", "/mesh/tets", 2, (int[]){1, 4}, (int[]){1, 0, 2, 3});
    assert_outcome(RUN("dat-audit", "run.h5"), 1, "frame 2 (step 2, 0.2 s): tet 0 of body 0 is flat or inverted");
    assert_outcome(RUN("dat-audit", "run.h5"), 1, "tets 1, bad frames 1");
    write_sample("run.h5", (float[]){3, 1, 2}, 3);
    assert_outcome(RUN("dat-audit", "run.h5"), 1, "frame 1 (step 1, 0.1 s): triangle 0 of body 0 meets");
    replace_dataset("run.h5", "/frames/time", -1, NULL, NULL);
    assert_outcome(RUN("dat-audit", "run.h5"), 2, "run.h5: /frames/time is missing");
    assert_outcome(RUN("dat-audit", "output.txt"), 2, "cannot open it as HDF5");
    assert_outcome(RUN("dat-audit"), 2, "see --help");
    assert_outcome(RUN("dat-audit", "--help"), 0, "usage: dat-audit");
    assert_outcome(RUN("dat-audit", "--version"), 0, "dat-audit ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(predicates_match_integer_arithmetic),
        cmocka_unit_test(lattice_pairs_match_the_reference),
        cmocka_unit_test(box_pairs_match_all_pairs),
        cmocka_unit_test(violations_are_named_in_each_bodys_own_numbers),
        cmocka_unit_test(dat_audit_gives_its_verdict_as_the_exit_status),
    };
    return cmocka_run_group_tests(tests, dat_test_enter_folder, dat_test_leave_folder);
}
