#include "audit/audit.h"
#include "audit/separation.h"
#include "audit/violations.h"
#include "base/random.h"
#include "run_file/tests/fixture.h"

#include <math.h>
#include <string.h>

// Vertex 0 against the triangle 1 2 3, or the edge 0 1 against the edge 2 3.
static bool stays_apart(bool edges, float before[4][3], float after[4][3]) {
    return edges ? dat_edges_stay_apart(*before, *after, (int32_t[]){0, 1}, (int32_t[]){2, 3})
                 : dat_vertex_stays_off_triangle(*before, *after, 0, (int32_t[]){1, 2, 3});
}

// Whole numbers, so the touch is exact. Small ranges make it a graze, coplanar or parallel; large ones make it round.
static void a_touch_at_any_time_is_never_missed(void **state) {
    (void)state;
    dat_random random = {4};
    for (int trial = 0; trial < 20000; trial++) {
        const bool edges = trial % 2;
        const int range = trial % 3 == 0 ? 100000 : trial % 3;
        const int earlier = dat_random_integer(&random, 0, 7), later = dat_random_integer(&random, 0, 7);
        const int s = dat_random_integer(&random, 0, 3), t = dat_random_integer(&random, 0, 3);
        float before[4][3], after[4][3];
        for (int axis = 0; axis < 3; axis++) {
            const int at = dat_random_integer(&random, -range, range);
            const int u = dat_random_integer(&random, -range, range), v = dat_random_integer(&random, -range, range);
            const int on_edges[] = {s * u, -u, t * v, -v}, on_face[] = {0, u, v, -s * u - t * v};
            for (int p = 0; p < 4; p++) {
                const int touch = at + (edges ? on_edges : on_face)[p],
                          speed = dat_random_integer(&random, -range, range);
                before[p][axis] = (float)(touch - earlier * speed);
                after[p][axis] = (float)(touch + later * speed);
            }
        }
        assert_false(stays_apart(edges, before, after));
    }
}

// Each side keeps to its own side of the tilted plane z = x / 2, a few units in the last place away, while it slides.
// Both lie near the line x = 0, where floats leave room for gaps of 1e-9 m between edges 100 m long.
static void narrow_gaps_between_nearly_parallel_edges_are_proved(void **state) {
    (void)state;
    dat_random random = {5};
    for (int trial = 0; trial < 50000; trial++) {
        const bool edges = trial % 2;
        const double length = pow(10, (float)dat_random_between(&random, -2, 2)),
                     width = length * pow(10, (float)dat_random_between(&random, -9, 0));
        const float gap = (float)pow(10, (float)dat_random_between(&random, -9, -6));
        float x[2][4][3];
        for (int i = 0; i < 8; i++) {
            float *point = x[i / 4][i % 4];
            const float side = i % 4 < (edges ? 2 : 1) ? 1 : -1;
            point[0] = (float)dat_random_between(&random, -width, width);
            point[1] = (float)dat_random_between(&random, -length, length);
            point[2] =
                nextafterf(point[0] / 2 + side * gap * (float)dat_random_integer(&random, 1, 2), side * INFINITY);
        }
        assert_true(stays_apart(edges, x[0], x[1]));
    }
}

// An edge turns a quarter about a hinge and carries another round with it, so that no one axis serves the whole leg.
static void a_pair_that_turns_together_is_proved_in_parts(void **state) {
    (void)state;
    const float gap = 1e-7F;
    float before[4][3] = {{1, -1, gap}, {1, 1, gap}, {0, 0, 0}, {2, 0, 0}};
    float after[4][3] = {{-gap, -1, 1}, {-gap, 1, 1}, {0, 0, 0}, {0, 0, 2}};
    assert_true(stays_apart(true, before, after));
    after[0][0] = after[1][0] = gap;
    assert_false(stays_apart(true, before, after));
}

static void assert_leg(float from_height, float to_height, const char *first) {
    float before[SAMPLE_VERTICES][3], after[SAMPLE_VERTICES][3];
    sample_positions(from_height, before);
    sample_positions(to_height, after);
    dat_audit_result result;
    assert_true(dat_audit_leg(sample_header().mesh, *before, *after, &result));
    assert_string_equal(result.first, first);
    assert_int_equal(result.violations > 0, first[0] != '\0');
}

static void legs_catch_a_pass_straight_through_that_frames_miss(void **state) {
    (void)state;
    static const float heights[] = {2, 0.5F};
    for (int frame = 0; frame < 2; frame++) {
        float positions[SAMPLE_VERTICES][3];
        sample_positions(heights[frame], positions);
        dat_audit_result result;
        assert_true(dat_audit_frame(sample_header().mesh, *positions, &result));
        assert_int_equal(result.violations, 0);
    }
    assert_leg(2, 0.5F, "vertex 0 of body 0 meets triangle 0 of body 1 on the way");
    assert_leg(2, nextafterf(1, 2), "");
}

static void the_end_of_a_leg_is_checked_against_planes_and_for_nan(void **state) {
    (void)state;
    assert_leg(0.5F, 0.26F, "");
    assert_leg(0.5F, 0.25F, "vertex 0 of body 1 is on or behind the plane that is body 2");
    assert_leg(2, NAN, "vertex 0 of body 1 is not finite");
}

enum { SIDE = 9, VERTICES = SIDE * SIDE, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };

static int64_t all_pairs_violations(int32_t (*triangles)[3], const bool *moves, const float *before,
                                    const float *after) {
    static bool joined[VERTICES][VERTICES];
    int32_t edges[3 * TRIANGLES][2];
    int edge_count = 0;
    int64_t violations = 0;
    memset(joined, 0, sizeof joined);
    for (int t = 0; t < TRIANGLES; t++) {
        const int32_t *c = triangles[t];
        for (int32_t v = 0; v < VERTICES; v++)
            if (!dat_has_corner(c, v) && (moves[v] || moves[c[0]] || moves[c[1]] || moves[c[2]]))
                violations += !dat_vertex_stays_off_triangle(before, after, v, c);
        for (int i = 0; i < 3; i++) {
            const int32_t a = c[i], b = c[(i + 1) % 3];
            if (joined[a][b]) continue;
            joined[a][b] = joined[b][a] = true;
            edges[edge_count][0] = a;
            edges[edge_count++][1] = b;
        }
    }
    for (int i = 0; i < edge_count; i++) {
        for (int j = 0; j < i; j++) {
            const int32_t *a = edges[i], *b = edges[j];
            if (a[0] == b[0] || a[0] == b[1] || a[1] == b[0] || a[1] == b[1]) continue;
            if (moves[a[0]] || moves[a[1]] || moves[b[0]] || moves[b[1]])
                violations += !dat_edges_stay_apart(before, after, a, b);
        }
    }
    return violations;
}

static void a_crumpling_sheet_matches_all_pairs(void **state) {
    (void)state;
    int32_t triangles[TRIANGLES][3];
    for (int t = 0; t < TRIANGLES; t++) {
        const int32_t corner = t / 2 + t / 2 / (SIDE - 1);
        triangles[t][0] = t % 2 ? corner + SIDE + 1 : corner;
        triangles[t][1] = t % 2 ? corner + SIDE : corner + 1;
        triangles[t][2] = t % 2 ? corner + 1 : corner + SIDE;
    }
    const dat_mesh mesh = {VERTICES,      TRIANGLES, 1, *triangles, (int32_t[VERTICES]){0}, &(dat_body_info){0},
                           .tet_count = 0};
    dat_random random = {6};
    int clean_legs = 0, bad_legs = 0;
    for (int trial = 0; trial < 30; trial++) {
        float before[VERTICES][3], after[VERTICES][3];
        bool moves[VERTICES];
        for (int v = 0; v < VERTICES; v++) {
            const int grid[3] = {v % SIDE, v / SIDE, 0};
            moves[v] = dat_random_integer(&random, 0, 3) == 0;
            for (int axis = 0; axis < 3; axis++) {
                before[v][axis] = (float)grid[axis] + (float)dat_random_between(&random, -0.2, 0.2);
                after[v][axis] = before[v][axis] +
                                 (moves[v] ? (float)dat_random_between(&random, -0.1, 0.1) * (float)(trial + 1) : 0);
            }
        }
        dat_audit_result result;
        assert_true(dat_audit_leg(&mesh, *before, *after, &result));
        assert_int_equal(result.violations, all_pairs_violations(triangles, moves, *before, *after));
        clean_legs += result.violations == 0;
        bad_legs += result.violations > 0;
    }
    assert_true(clean_legs >= 3 && bad_legs >= 15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_touch_at_any_time_is_never_missed),
        cmocka_unit_test(narrow_gaps_between_nearly_parallel_edges_are_proved),
        cmocka_unit_test(a_pair_that_turns_together_is_proved_in_parts),
        cmocka_unit_test(legs_catch_a_pass_straight_through_that_frames_miss),
        cmocka_unit_test(the_end_of_a_leg_is_checked_against_planes_and_for_nan),
        cmocka_unit_test(a_crumpling_sheet_matches_all_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
