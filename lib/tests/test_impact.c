// The CCD baseline's pair test misses no collision. Given files of Wang et al.'s Sample-Queries as arguments, this
// program checks those instead, and counts its false alarms.
#include "geometry/impact.h"
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

// As `ccd` sees a pair: rounded to floats, with the bands that it would use.
static bool collides(dat_pair_kind kind, const dvec points[8], double *impact) {
    dat_float4 x[4];
    dat_arc arcs[4];
    float sweep[2] = {0, 0};
    for (int k = 0; k < 4; k++) {
        x[k] = row_of(vec_rounded(points[k]), 0);
        vec move = vec_rounded(dvec_sub(points[4 + k], points[k]));
        arcs[k] = straight_arc(dvec_of(move));
        sweep[k >= side_a_count(kind)] = greater(sweep[k >= side_a_count(kind)], vec_length(move));
    }
    wcorners corners = {{wsplat_int(0), wsplat_int(1), wsplat_int(2), wsplat_int(3)}};
    wpoints wide = gather_points(x, corners);
    wfloat band = band_for_any_axis(&wide);
    dvec start[4];
    load_exactly(x, corners_in_lane(corners, 0), start);
    *impact =
        first_impact(kind, start, arcs, wfirst(band), wfirst(band_all_along(band, wsplat(sweep[0] + sweep[1]))), 1);
    // A pair that starts inside its band is in contact already: the leg stops or goes on by the check of its ends.
    return *impact < 1 || careful_axis(kind, start).w <= wfirst(band);
}

// Small whole numbers make parallel, coplanar and zero-length cases common, and keep the arithmetic exact.
static dvec lattice_point(rig_random *random, int flat) {
    double x = floor(rig_uniform(random, -2, 3)), y = floor(rig_uniform(random, -2, 3));
    return dvec_make(4 * x, 4 * y, flat ? 0 : 4 * floor(rig_uniform(random, -2, 3)));
}

static void planted_collisions_are_all_found(void **state) {
    (void)state;
    rig_random random = 1;
    int apart_at_first = 0;
    for (int trial = 0; trial < 20000; trial++) {
        dat_pair_kind kind = trial % 2;
        dvec at[4], points[8];
        for (int k = 0; k < 4; k++) at[k] = lattice_point(&random, trial % 3 == 0);
        double when = floor(rig_uniform(&random, 1, 9)) / 8, u = floor(rig_uniform(&random, 0, 5)) / 4;
        double w = floor(rig_uniform(&random, 0, 5)) / 4, impact;
        dvec on_b = dvec_add_scaled(at[2], dvec_sub(at[3], at[2]), u);
        dvec offset = kind == DAT_PAIR_EDGE_EDGE ? dvec_sub(on_b, dvec_add_scaled(at[0], dvec_sub(at[1], at[0]), w))
                                                 : dvec_sub(dvec_add_scaled(on_b, dvec_sub(at[1], on_b), w), at[0]);
        for (int k = 0; k < 4; k++) {
            dvec meeting = k < side_a_count(kind) ? dvec_add(at[k], offset) : at[k],
                 move = lattice_point(&random, trial % 3 == 0);
            points[k] = dvec_add_scaled(meeting, move, -when);
            points[4 + k] = dvec_add(points[k], move);
        }
        assert_true(collides(kind, points, &impact));
        assert_between(impact, 0, when);
        apart_at_first += impact > 0;
    }
    assert_true(apart_at_first > 10000);
}

static void near_misses_are_let_through(void **state) {
    (void)state;
    double impact;
    const dvec sliding[8] = {{-5, 0.2, 1e-3}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0},
                             {5, 0.2, 1e-3},  {0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const dvec passing[8] = {{0, 0, 1},  {1, 0, 1},  {1.001, -1, 0}, {1.001, 1, 0},
                             {0, 0, -1}, {1, 0, -1}, {1.001, -1, 0}, {1.001, 1, 0}};
    assert_false(collides(DAT_PAIR_VERTEX_TRIANGLE, sliding, &impact));
    assert_false(collides(DAT_PAIR_EDGE_EDGE, passing, &impact));
}

// A row is x, y and z as fractions, then whether the query collides.
static bool read_row(FILE *file, dvec *point, bool *truth) {
    char line[4096], *at = line;
    double numbers[7];
    if (!fgets(line, sizeof line, file)) return false;
    for (int i = 0; i < 7; i++) numbers[i] = strtod(at + (i > 0), &at);
    *point = dvec_make(numbers[0] / numbers[1], numbers[2] / numbers[3], numbers[4] / numbers[5]);
    *truth = numbers[6] != 0;
    return true;
}

static int check_queries(int count, char **paths) {
    int collisions = 0, missed = 0, clear = 0, false_alarms = 0;
    for (int i = 0; i < count; i++) {
        FILE *file = fopen(paths[i], "r");
        if (!file) return perror(paths[i]), 2;
        dat_pair_kind kind = strstr(paths[i], "edge-edge") ? DAT_PAIR_EDGE_EDGE : DAT_PAIR_VERTEX_TRIANGLE;
        dvec points[8];
        bool truth;
        for (int row = 0; read_row(file, &points[row % 8], &truth); row++) {
            double impact;
            if (row % 8 < 7) continue;
            bool found = collides(kind, points, &impact);
            collisions += truth, missed += truth && !found;
            clear += !truth, false_alarms += !truth && found;
        }
        fclose(file);
    }
    printf("missed %d of %d collisions; %d false alarms in %d clear queries\n", missed, collisions, false_alarms,
           clear);
    return missed > 0 || collisions == 0;
}

int main(int argc, char **argv) {
    if (argc > 1) return check_queries(argc - 1, argv + 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_collisions_are_all_found),
        cmocka_unit_test(near_misses_are_let_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
