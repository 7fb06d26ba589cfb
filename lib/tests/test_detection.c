// The pair lists, against a search of all pairs.
#include "geometry/closest.h"
#include "reference.h"
#include "world/parts.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    dat_pair *pairs;
    int64_t count;
} pair_list;

static int compare_ints(const void *a, const void *b) { return *(const int32_t *)a - *(const int32_t *)b; }

// The kind and the vertices, in an order that does not depend on how the pair was found.
static dat_pair sorted(dat_pair pair) {
    int32_t *v = pair.vertices;
    if (pair.kind == DAT_PAIR_VERTEX_TRIANGLE) {
        qsort(v + 1, 3, sizeof *v, compare_ints);
        return pair;
    }
    qsort(v, 2, sizeof *v, compare_ints);
    qsort(v + 2, 2, sizeof *v, compare_ints);
    return v[0] < v[2] ? pair
                       : (dat_pair){pair.kind, {v[2], v[3], v[0], v[1]}, {-pair.axis[0], -pair.axis[1], -pair.axis[2]}};
}

static int compare_pairs(const void *a, const void *b) { return memcmp(a, b, offsetof(dat_pair, axis)); }

static pair_list listed_pairs(rig *r) {
    pair_list list;
    assert_ok(dat_world_get_pairs(r->world, NULL, 0, &list.count));
    list.pairs = malloc((size_t)(list.count + 1) * sizeof *list.pairs);
    assert_ok(dat_world_get_pairs(r->world, list.pairs, list.count, &list.count));
    for (int64_t i = 0; i < list.count; i++) list.pairs[i] = sorted(list.pairs[i]);
    qsort(list.pairs, (size_t)list.count, sizeof *list.pairs, compare_pairs);
    return list;
}

static bool is_static(const rig *r, int32_t v) {
    return r->mesh.bodies[r->mesh.vertex_bodies[v]].type == DAT_BODY_STATIC;
}

static void expect_if_near(const rig *r, const pair_list *list, dat_pair pair) {
    const int32_t *v = pair.vertices;
    int side_a = pair.kind == DAT_PAIR_EDGE_EDGE ? 2 : 1;
    for (int a = 0; a < side_a; a++)
        for (int b = side_a; b < 4; b++)
            if (v[a] == v[b]) return;
    if (is_static(r, v[0]) && is_static(r, v[3])) return;
    for (int k = 0; k < 6; k++) {
        pair.axis[0] = pair.axis[1] = pair.axis[2] = 0;
        pair.axis[k / 2] = k % 2 ? 1 : -1;
        if (reference_gap(&pair, r->x) > r->def.query_radius) return; // Only to save time.
    }
    if (reference_distance(pair.kind, r->x, v) > r->def.query_radius * (1 - 1e-5)) return;
    pair = sorted(pair);
    assert_non_null(bsearch(&pair, list->pairs, (size_t)list->count, sizeof pair, compare_pairs));
}

// Returns the number of pairs.
static int64_t check_against_all_pairs(rig *r) {
    pair_list list = listed_pairs(r);
    for (int64_t i = 0; i < list.count; i++) {
        const dat_pair *pair = &list.pairs[i];
        double distance = reference_distance(pair->kind, r->x, pair->vertices);
        assert_true(i == 0 || compare_pairs(pair - 1, pair) != 0);
        assert_false(is_static(r, pair->vertices[0]) && is_static(r, pair->vertices[3]));
        assert_between(distance, 0, 1.011 * r->def.query_radius);
        assert_near(dvec_length(rig_get(pair->axis, 0)), 1, 1e-6);
        assert_between(reference_gap(pair, r->x) / distance, 0.9, 1 + 1e-5);
    }
    for (int32_t t = 0; t < r->mesh.triangle_count; t++) {
        const int32_t *a = r->mesh.triangles + 3 * t;
        for (int32_t v = 0; v < r->vertex_count; v++)
            expect_if_near(r, &list, (dat_pair){DAT_PAIR_VERTEX_TRIANGLE, {v, a[0], a[1], a[2]}, {0}});
        for (const int32_t *b = r->mesh.triangles; b < a; b += 3)
            for (int k = 0; k < 9; k++)
                expect_if_near(
                    r, &list,
                    (dat_pair){DAT_PAIR_EDGE_EDGE, {a[k / 3], a[(k / 3 + 1) % 3], b[k % 3], b[(k + 1) % 3]}, {0}});
    }
    free(list.pairs);
    return list.count;
}

static void crumpling_sheets_list_every_near_pair_once(void **state) {
    (void)state;
    rig r = rig_make();
    rig_add_medley(&r, 6);
    rig_start(&r);
    for (int round = 0; round < 4; round++) {
        rig_step(&r, 3);
        memset(r.scratch, 0, (size_t)r.vertex_count * sizeof(float[3]));
        rig_move(&r, r.scratch);
        assert_true(check_against_all_pairs(&r) > 500);
    }
    rig_free(&r);
}

// The candidates outlive several of these moves, and must still hold every pair.
static void sheets_that_creep_together_are_listed_in_time(void **state) {
    (void)state;
    rig r = rig_make();
    r.roughness = 2e-4;
    rig_add_sheet(&r, 3, 3, 0.01, rig_at(0, 0, 0));
    rig_add_sheet(&r, 3, 3, 0.01, rig_at(0.001, 0.002, 0.007));
    rig_start(&r);
    float still[18 * 3] = {0};
    int64_t pairs = 0;
    for (int32_t v = 0; v < 18; v++) r.scratch[3 * v + 2] = v < 9 ? 3e-5f : -3e-5f;
    for (int move = 0; move < 70; move++) {
        rig_move(&r, r.scratch);
        rig_move(&r, still);
        pairs = check_against_all_pairs(&r);
    }
    assert_true(pairs > 20);
    rig_free(&r);
}

// The rest of the pile keeps its hits through all these searches.
static void stray_vertices_have_only_their_own_patches_searched(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.backend = DAT_BACKEND_CPU, r.roughness = 2e-4;
    for (int layer = 0; layer < 3; layer++) rig_add_sheet(&r, 7, 7, 0.01, rig_at(0.001 * layer, 0, 0.003 * layer));
    rig_start(&r);
    const dat_collision *collision = &r.world->system.truncation.collision;
    float still[3 * 49][3] = {{0}};
    int partial_searches = 0;
    for (int move = 0; move < 12; move++) {
        memset(r.scratch, 0, sizeof still);
        rig_put(r.scratch, move / 3 * 41, dvec_make(1e-3, 1e-3, 0));
        rig_move(&r, r.scratch);
        rig_move(&r, still[0]);
        check_against_all_pairs(&r);
        int32_t renewed = 0;
        for (int32_t p = 0; p < collision->patches.count; p++) renewed += collision->patches.are_renewed[p];
        partial_searches += renewed <= 6 && collision->kept_hits.buffer.size->length > 0;
    }
    assert_in_range(partial_searches, 9, 12);
    rig_free(&r);
}

// Points lie within the frame's units, and far beyond them.
static void bytes_keep_all_that_is_within_range_and_little_else(void **state) {
    (void)state;
    rig_random random = 5;
    for (int trial = 0; trial < 4000; trial++) {
        dat_dop_frame frame = {.origin = vec_rounded(rig_direction(&random))};
        int axis = trial % DAT_DOP_AXES;
        dvec along = rig_direction(&random);
        double scale = pow(10, rig_uniform(&random, 0, 4)), units = pow(10, rig_uniform(&random, -1, 2.7));
        double from = rig_uniform(&random, -200, 200), apart = trial % 8 < 4 ? units : 1.002 * units + 2.1;
        frame.scales[axis] = (float)scale, frame.axes[axis] = vec_rounded(dvec_scale(along, scale));
        wdop ends[2];
        for (int k = 0; k < 2; k++) {
            dvec end = dvec_add_scaled(dvec_of(frame.origin), along, (from + k * apart) / scale);
            ends[k] = dop_of_points(&frame, wvec_splat(vec_rounded(end)));
        }
        uint32_t by = units_within(&frame, axis, (float)(units / scale + 3e-7)) << 8 * axis;
        bool meet = wany(dops_meet(ends[trial / 8 % 2], grown_dop(ends[1 - trial / 8 % 2], by)));
        if (apart == units) assert_true(meet);
        if (apart > units && from > -DAT_DOP_UNITS && from + apart < DAT_DOP_UNITS) assert_false(meet);
    }
}

static void uneven_slivers_at_any_scale_and_place_are_listed(void **state) {
    (void)state;
    const double scales[] = {1e-4, 1, 1e3};
    for (int trial = 0; trial < 9; trial++) {
        rig r = rig_make();
        double scale = scales[trial % 3];
        r.random = (uint64_t)trial;
        r.def.method = DAT_METHOD_NONE; // The triangles may cross; their vertices and edges still keep apart.
        r.def.contact_radius = r.def.query_radius = (float)(0.1 * scale);
        dvec far = dvec_scale(rig_direction(&r.random), trial < 3 ? 0 : 30);
        for (int t = 0; t < 60; t++) {
            dvec center = dvec_add_scaled(far, rig_direction(&r.random), rig_uniform(&r.random, 0, 0.6));
            dvec along = dvec_scale(rig_direction(&r.random), pow(10, rig_uniform(&r.random, -1.5, 1.5)));
            dvec across = dvec_scale(rig_direction(&r.random), pow(10, rig_uniform(&r.random, -3, -0.5)));
            float corners[9];
            rig_put(corners, 0, dvec_scale(dvec_sub(center, along), scale));
            rig_put(corners, 1, dvec_scale(dvec_add(center, along), scale));
            rig_put(corners, 2, dvec_scale(dvec_add(center, across), scale));
            r.body.type = t % 5 == 4 ? DAT_BODY_STATIC : DAT_BODY_CLOTH;
            rig_add_mesh(&r, corners, 3, (int32_t[]){0, 1, 2}, 1);
        }
        rig_start(&r);
        assert_true(check_against_all_pairs(&r) > 200);
        rig_free(&r);
    }
}

static void tiny_gaps_far_from_the_origin_have_good_axes(void **state) {
    (void)state;
    for (int trial = 0; trial < 12; trial++) {
        rig r = rig_make();
        r.random = (uint64_t)trial;
        rig_frame frame = rig_turned(rig_at(0.6, -0.5, 0.7), rig_direction(&r.random), 1);
        rig_add_sheet(&r, 4, 4, 0.01, frame);
        frame.origin = dvec_add_scaled(frame.origin, frame.axes[2], trial % 2 ? 1e-5 : 5e-7);
        rig_add_sheet(&r, 4, 4, 0.01, rig_turned(frame, frame.axes[2], trial < 4 ? 0 : pow(10, 3 - trial / 1.5)));
        rig_start(&r);
        assert_true(check_against_all_pairs(&r) > 100);
        rig_free(&r);
    }
}

static void nearly_collinear_edges_are_apart(void **state) {
    (void)state;
    const float scales[] = {1e-3f, 1, 1e3f};
    for (int i = 0; i < 3; i++) {
        float s = scales[i];
        rig r = rig_make();
        r.def.contact_radius = r.def.query_radius = 2e-3f * s;
        rig_add_mesh(&r, (float[]){0, 0, 0, s, 0, 0, 0, s, 0}, 3, (int32_t[]){0, 1, 2}, 1);
        rig_add_mesh(&r, (float[]){1.001f * s, 0, 0, 2 * s, 1e-9f * s, 0, 2 * s, 0, s}, 3, (int32_t[]){0, 1, 2}, 1);
        rig_start(&r);
        check_against_all_pairs(&r);
        pair_list list = listed_pairs(&r);
        const dat_pair *pair = bsearch(&(dat_pair){DAT_PAIR_EDGE_EDGE, {0, 1, 3, 4}, {0}}, list.pairs,
                                       (size_t)list.count, sizeof *pair, compare_pairs);
        assert_non_null(pair);
        assert_near(reference_gap(pair, r.x) / s, 1e-3, 2e-7);
        assert_near(rig_stats(&r).min_distance / s, 1e-3, 2e-7);
        free(list.pairs);
        rig_free(&r);
    }
}

// From well-shaped triangles to obtuse slivers a million times as long as they are high.
static void closest_points_on_any_triangle_match_the_reference(void **state) {
    (void)state;
    rig_random random = 3;
    for (int trial = 0; trial < 1400; trial++) {
        rig_frame frame = rig_turned(rig_at(0, 0, 0), rig_direction(&random), rig_uniform(&random, 0, 3));
        double apex = rig_uniform(&random, -0.6, 0.6), height = pow(10, -(trial % 7));
        dvec points[4] = {dvec_add_scaled(dvec_make(apex + rig_uniform(&random, -0.01, 0.01), height * (trial % 2), 0),
                                          rig_direction(&random), 0.002),
                          {-0.5, 0, 0},
                          {0.5, 0, 0},
                          {apex, height, 0}};
        float xyz[12];
        wpoints p;
        for (int k = 0; k < 4; k++) {
            dvec at = points[k ? 1 + (k + trial) % 3 : 0];
            rig_put(xyz, k, rig_direction_in(&frame, at.x, at.y, at.z));
            p.to[k] = wvec_splat(vec_sub(vec_at(xyz, k), vec_at(xyz, 0)));
        }
        assert_near(sqrtf(wfirst(wvec_length_sq(closest_vertex_triangle(&p).offset))),
                    reference_distance(DAT_PAIR_VERTEX_TRIANGLE, xyz, (int32_t[]){0, 1, 2, 3}), 1e-4);
    }
}

// At 0.25 mm a step a vertex would leave its half of the margin every second step, were its reference where it is.
static void a_steady_motion_has_its_references_ahead(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.backend = DAT_BACKEND_CPU, r.def.gravity[2] = 0, r.body.velocity[0] = 0.15f;
    r.def.method = DAT_METHOD_NONE; // Its margin never widens.
    rig_add_sheet(&r, 3, 3, 0.01, rig_at(0, 0, 0));
    rig_start(&r);
    int searches = 0;
    for (int step = 0; step < 40; step++) {
        float before = r.world->system.truncation.collision.references.at[0].x;
        rig_step(&r, 1);
        searches += r.world->system.truncation.collision.references.at[0].x != before;
    }
    assert_in_range(searches, 9, 10);
    rig_free(&r);
}

// Time follows the lengths of the lists, which unlike time can be tested.
static void a_huge_floor_is_no_more_work_than_a_small_one(void **state) {
    (void)state;
    skip_if_sanitized();
    dat_buffer_size work[2][2];
    for (int huge = 0; huge < 2; huge++) {
        rig r = rig_make();
        r.body.velocity[2] = -0.5f;
        rig_add_sheet(&r, 20, 20, 0.01, rig_turned(rig_at(0.003, 0, 0.006), dvec_make(1, 0, 0), 0.02));
        r.body.type = DAT_BODY_STATIC;
        rig_add_sheet(&r, 2, 2, huge ? 100 : 0.3, rig_at(0, 0, 0));
        rig_start(&r);
        rig_step(&r, 90);
        assert_true(rig_is_clean(&r));
        assert_between(rig_mean(r.x, 0, 400).z, 0.002, 0.0035);
        const dat_collision *collision = &r.world->system.truncation.collision;
        assert_ok(dat_buffer_read_size(&collision->patch_pairs.buffer, &work[huge][0]));
        assert_ok(dat_buffer_read_size(&collision->pairs.lists.buffer, &work[huge][1]));
        rig_free(&r);
    }
    for (int list = 0; list < 2; list++)
        assert_near((double)work[1][list].length / (double)work[0][list].length, 1, 0.2);
}

static void a_patch_has_its_pairs_in_order_however_many_they_are(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.backend = DAT_BACKEND_CPU;
    rig_add_sheet(&r, 2, 2, 0.5, rig_at(0, 0, 0));
    rig_add_sheet(&r, 41, 41, 0.01, rig_at(0.05, 0.05, 0.003));
    rig_start(&r);
    const dat_patch_pairs *pairs = &r.world->system.truncation.collision.patch_pairs;
    assert_true(pairs->of_patch.counts[0] > 300);
    for (const dat_couple *pair = pairs->at + 1; pair < pairs->at + pairs->buffer.size->length; pair++)
        assert_true(pair->a == pair[-1].a ? pair->b > pair[-1].b : pair->a == pair[-1].a + 1 && pair->b == pair->a);
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crumpling_sheets_list_every_near_pair_once),
        cmocka_unit_test(sheets_that_creep_together_are_listed_in_time),
        cmocka_unit_test(stray_vertices_have_only_their_own_patches_searched),
        cmocka_unit_test(bytes_keep_all_that_is_within_range_and_little_else),
        cmocka_unit_test(uneven_slivers_at_any_scale_and_place_are_listed),
        cmocka_unit_test(tiny_gaps_far_from_the_origin_have_good_axes),
        cmocka_unit_test(nearly_collinear_edges_are_apart),
        cmocka_unit_test(closest_points_on_any_triangle_match_the_reference),
        cmocka_unit_test(a_steady_motion_has_its_references_ahead),
        cmocka_unit_test(a_huge_floor_is_no_more_work_than_a_small_one),
        cmocka_unit_test(a_patch_has_its_pairs_in_order_however_many_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
