// The shortcuts that drift allows, against reading all of a vertex's pairs.
#include "rig.h"
#include "truncation/pair_limits.h"
#include "truncation/planes.h"
#include "world/parts.h"

#include <stdlib.h>
#include <string.h>

// Layers about a contact radius apart, on cells of 2 to 10 mm. In every third trial they are flat, and their vertices
// are within about the snap of lying over each other; otherwise they are rough, and turned a little or a lot.
static rig layers(int trial) {
    rig r = rig_make();
    bool is_aligned = trial % 3 == 2;
    r.random = (uint64_t)trial, r.def.backend = DAT_BACKEND_CPU, r.def.threads = 1 + trial % 3;
    r.roughness = is_aligned ? 0 : trial % 2 ? 2e-4 : 1e-5, r.def.rest_exclusion = 0.003f;
    double cell = 0.002 + 0.002 * (trial % 5), turn = pow(10, rig_uniform(&r.random, -3, 0) - 4 * is_aligned);
    double shift = is_aligned ? rig_uniform(&r.random, 0, 1.5e-6) : 1e-4;
    for (int layer = 0; layer < 4; layer++) {
        r.body.type = layer == 3 ? DAT_BODY_STATIC : DAT_BODY_CLOTH;
        rig_frame frame = rig_at(shift * layer, 0, layer * (trial % 4 == 0 ? 0.0012 : is_aligned ? 0.0024 : 0.0025));
        rig_add_sheet(&r, 7, 7, cell, rig_turned(frame, dvec_make(0, 0, 1), turn * layer));
    }
    rig_start(&r);
    return r;
}

static float least_free_gap(const dat_vertices *vertices, const dat_pairs *pairs, int32_t v) {
    wfloat least = wsplat(INFINITY);
    FOR_EACH_PAIR_OF(pair, kind, vertices, pairs, v)
    least = wselect(pair->within, wmin(least, stand_in_pair(vertices, kind, pair, v).free), least);
    return wleast(least);
}

// From the drifts that the positions of all its pairs hold.
static float clearance_by_drifts(const dat_vertices *vertices, const dat_pairs *pairs, int32_t v) {
    wdop drifts = drift_of(wsplat(vertices->x[v].w));
    FOR_EACH_PAIR_OF(pair, kind, vertices, pairs, v)
    for (int k = 0; k < 4; k++) drifts = both_dops(drifts, drift_of(wgather(vertices->x, pair->corners.at[k]).at[3]));
    return clearance_despite(pairs, v, reach_of_drifts(pairs, drifts));
}

static int64_t count_due(const dat_vertices *vertices, const dat_pairs *pairs) {
    int64_t due = 0;
    for (int32_t v = 0; v < vertices->moving_count; v++) {
        for (dat_pair_kind kind = 0; kind < DAT_PAIR_KINDS; kind++) {
            wwalk walk;
            start_walk_of(&walk, pairs, kind, v);
            FOR_EACH_BATCH(groups, &walk, pairs, DAT_WALK_DUE)
            for (int32_t g = 0; g < groups; g++) due += bit_count(wballot(queued_items(&walk, g).filled));
        }
    }
    return due;
}

// Returns the share of the items that are due.
static double check_shortcuts(rig *r) {
    const dat_vertices *vertices = &r->world->system.model.vertices;
    const dat_pairs *pairs = &r->world->system.truncation.collision.pairs;
    for (int32_t v = 0; v < vertices->moving_count; v += 5) {
        float least = least_free_gap(vertices, pairs, v);
        assert_between(known_clearance(pairs, v), 0, least);
        assert_between(clearance_by_drifts(vertices, pairs, v), 0, least);
    }
    int64_t due = count_due(vertices, pairs);
    r->world->is_reckoned = false;
    assert_ok(dat_world_get_forces(r->world, r->scratch));
    float *forces = rig_copy(r, r->scratch);

    size_t bytes = (size_t)pairs->primitives.count * sizeof *pairs->levels;
    uint8_t *levels = memcpy(malloc(bytes), pairs->levels, bytes);
    uint32_t top = pairs->control->top_level;
    for (int32_t p = 0; p < pairs->primitives.count; p++) pairs->levels[p] = DAT_TOP_LEVEL;
    pairs->control->top_level = DAT_TOP_LEVEL, r->world->is_reckoned = false;
    assert_ok(dat_world_get_forces(r->world, r->scratch));
    assert_memory_equal(forces, r->scratch, (size_t)r->vertex_count * sizeof(float[3]));
    int64_t all = count_due(vertices, pairs);
    memcpy(pairs->levels, levels, bytes), pairs->control->top_level = top;
    free(levels), free(forces);
    return (double)due / (double)all;
}

static void no_pair_pushes_below_its_tier(void **state) {
    (void)state;
    skip_if_sanitized();
    for (int trial = 0; trial < 15; trial++) {
        rig r = layers(trial);
        const dat_vertices *vertices = &r.world->system.model.vertices;
        const dat_pairs *pairs = &r.world->system.truncation.collision.pairs;
        for (int level = 0; level < DAT_TOP_LEVEL; level += 1 + (trial + level) % 3) {
            // Each body as a whole, or each vertex on its own, goes as far as the level allows.
            dvec common = rig_direction(&r.random);
            float farthest = 0.97f * DAT_LEAST_DRIFT * (float)(1 << level) * pairs->contact_radius;
            for (int32_t v = 0; v < vertices->moving_count; v++) {
                dvec way = (trial / 3 + level) % 2 ? rig_direction(&r.random)
                                                   : dvec_scale(common, vertices->bodies[v] % 2 ? 1 : -1);
                vec x = vec_add_scaled(vec_of(pairs->anchors[v]), vec_rounded(way), farthest);
                vertices->x[v] =
                    row_of(x, wfirst(note_drifts(pairs, wsplat_int(v), wsplat_int(-1), wvec_splat(x), v % 2)));
            }
            assert_int_equal(pairs->control->top_level, level);
            double due = check_shortcuts(&r);
            if (level == 0) assert_between(due, 0, 0.7);
        }
        rig_free(&r);
    }
}

typedef struct {
    rig *r;
    int32_t mixed; // Sweeps after which some vertex had drifted far, and yet many items were not due.
} watcher;

static void check_sweep(void *context, dat_world *world, int32_t iteration) {
    watcher *w = context;
    if (iteration == 0) return; // A swept prediction has no ball.
    double due = check_shortcuts(w->r);
    w->mixed += due < 0.8 && world->system.truncation.collision.pairs.control->top_level > DAT_QUIET_LEVEL;
}

static void a_vertex_that_drifts_wakes_all_its_pairs(void **state) {
    (void)state;
    skip_if_sanitized();
    watcher w = {0};
    for (int trial = 0; trial < 10; trial++) {
        rig r = layers(trial);
        w.r = &r, r.def.method = trial % 2 ? DAT_METHOD_SWEPT : DAT_METHOD_PLANAR;
        rig_start(&r);
        float *velocities = calloc((size_t)r.vertex_count, sizeof(float[3]));
        rig_put(velocities, 50 + 4 * trial, dvec_make(0.5, 0.3, trial % 3 ? 0.9 : -0.9));
        assert_ok(dat_world_set_state(r.world, r.x, velocities, 0));
        dat_world_observe_iterations(r.world, check_sweep, &w);
        rig_step(&r, 1);
        free(velocities);
        rig_free(&r);
    }
    assert_true(w.mixed > 30);
}

static void both_items_of_a_pair_get_its_tier(void **state) {
    (void)state;
    int32_t by_tier[DAT_UNLISTED + 1] = {0}, seen = 0;
    for (int trial = 0; trial < 3; trial++) {
        rig r = layers(trial);
        rig_step(&r, 1);
        const dat_pairs *pairs = &r.world->system.truncation.collision.pairs;
        const dat_couple *spans = pairs->lists.spans;
        for (int32_t own = 0; own < pairs->primitives.count; own++) {
            for (int32_t at = spans[own].a; at < spans[own].b; at++) {
                int32_t item = pairs->lists.items[at], twins = 0;
                int32_t other = first_other(&pairs->primitives, own) + (item >> DAT_OTHER_SHIFT);
                int32_t twin = (own - first_other(&pairs->primitives, other)) << DAT_OTHER_SHIFT |
                               ((item ^ DAT_LEADS) & (DAT_LEADS | DAT_TIER_BITS));
                for (int32_t n = spans[other].a; n < spans[other].b; n++) twins += pairs->lists.items[n] == twin;
                assert_int_equal(twins, spans[other].a < spans[other].b);
                seen += by_tier[item & DAT_TIER_BITS]++ == 0;
            }
        }
        rig_free(&r);
    }
    assert_true(seen > 8);
}

static void levels_are_raised_without_atomics_only_where_no_colour_shares_one(void **state) {
    (void)state;
    for (int is_animated = 0; is_animated < 2; is_animated++) {
        rig r = layers(0);
        r.body.type = is_animated ? DAT_BODY_ANIMATED : DAT_BODY_CLOTH;
        rig_add_sheet(&r, 3, 3, 0.01, rig_at(0, 0, 0.1));
        rig_start(&r);
        assert_int_equal(r.world->system.truncation.collision.pairs.holders.are_coloured, !is_animated);
        rig_free(&r);
    }
}

// A hub has more holders than a shortlist has slots.
static rig hub_under_layers(bool has_shortlists) {
    enum { SPOKES = DAT_SLOTS + 3 };
    float positions[SPOKES + 1][3] = {[SPOKES] = {0.012f, 0.012f, -0.002f}};
    int32_t triangles[SPOKES][3];
    for (int32_t k = 0; k < SPOKES; k++) {
        double angle = 2 * M_PI * k / SPOKES;
        rig_put(positions[0], k, dvec_make(0.012 + 0.02 * cos(angle), 0.012 + 0.02 * sin(angle), -0.002));
        triangles[k][0] = SPOKES, triangles[k][1] = k, triangles[k][2] = (k + 1) % SPOKES;
    }
    rig r = layers(1);
    r.body.type = DAT_BODY_CLOTH;
    rig_add_mesh(&r, positions[0], SPOKES + 1, triangles[0], SPOKES);
    rig_start(&r);
    if (!has_shortlists) r.world->system.truncation.collision.pairs.shortlists.ends = NULL;
    return r;
}

static void shortlists_change_no_bit(void **state) {
    (void)state;
    rig with = hub_under_layers(true), without = hub_under_layers(false);
    rig_step(&with, 3), rig_step(&without, 3);
    assert_true(has_shortlists(&with.world->system.truncation.collision.pairs));
    assert_false(has_shortlists(&without.world->system.truncation.collision.pairs));
    assert_memory_equal(with.x, without.x, (size_t)with.vertex_count * sizeof(float[3]));
    rig_free(&with), rig_free(&without);
}

// Some vertices head for the next layer, and the others go anywhere.
static dat_leg_data propose_all(rig *r, int trial, dat_pair_limit *limits) {
    const dat_vertices *vertices = &r->world->system.model.vertices;
    const dat_pairs *pairs = &r->world->system.truncation.collision.pairs;
    dat_leg_data leg = r->world->system.truncation.own_leg;
    leg.bound = DAT_BOUND_BALL, leg.moves.range.last = vertices->moving_count, leg.limits = limits;
    double longest = rig_uniform(&r->random, 0.1, 0.6) * known_clearance(pairs, 0) + 1e-4 * (trial % 5);
    for (int32_t v = 0; v < vertices->moving_count; v++) {
        dvec way = v % 2 ? rig_direction(&r->random) : dvec_make(0, 0, vertices->bodies[v] % 2 ? 1 : -1);
        propose_plainly(vertices, pairs, &leg, v, vec_rounded(dvec_scale(way, v % 3 ? longest : longest / 20)));
    }
    return leg;
}

static void a_vertex_that_skips_its_planes_would_not_have_been_held_by_them(void **state) {
    (void)state;
    int32_t skipped = 0, held = 0;
    for (int trial = 0; trial < 20; trial++) {
        rig r = layers(trial);
        rig_add_plane(&r, dvec_make(0, 0, -5e-4), dvec_make(0, 0, 1));
        rig_start(&r);
        const dat_model *model = &r.world->system.model;
        const dat_pairs *pairs = &r.world->system.truncation.collision.pairs;
        dat_leg_data leg = propose_all(&r, trial, NULL);
        for (int32_t v = 0; v < model->vertices.moving_count; v++) {
            wvec ends;
            bool skips = clears_every_pair(&leg, v) || clears_its_partners(pairs, &leg, v),
                 is_free = wany(go_freely(&model->vertices, &model->tets, pairs, &leg, wsplat_int(v), &ends));
            leg.clearances[v] = 0;
            dat_limit limit = limit_by_pairs(&model->vertices, pairs, &leg, v);
            assert_false(skips && (limit.t < 1 || limit.in_band));
            limit = limit_by_planes(&model->vertices, pairs, &leg, v);
            vec move = vec_scale(vec_of(leg.moves.proposals[v]), limit.t);
            vec end = guarded_end(&model->vertices, &model->tets, pairs, &leg, v, move, limit.in_band);
            assert_true(!is_free || is_still(vec_sub(end, WVEC_LANE(ends, 0))));
            skipped += is_free, held += limit.t < 1;
        }
        rig_free(&r);
    }
    assert_true(skipped > 500 && held > 200);
}

static void dividing_each_pair_once_limits_its_vertices_as_they_would_themselves(void **state) {
    (void)state;
    int32_t held = 0;
    for (int trial = 0; trial < 20; trial++) {
        rig r = layers(trial);
        dat_model *model = &r.world->system.model;
        const dat_truncation *t = &r.world->system.truncation;
        dat_leg_data leg = propose_all(&r, trial, t->own_leg.limits);
        dat_program program = {0};
        dat_pair_limits_find(&program, model, &t->collision.pairs, &leg);
        assert_ok(dat_program_run(&program, model->device, NULL));
        dat_program_clear(&program, model->device);
        for (int32_t v = 0; v < model->vertices.moving_count; v++) {
            leg.clearances[v] = 0;
            dat_limit limit = limit_by_pairs(&model->vertices, &t->collision.pairs, &leg, v);
            assert_int_equal(leg.limits[v].share, bits_of(limit.t));
            held += limit.t < 1;
        }
        rig_free(&r);
    }
    assert_true(held > 100);
}

static void the_margin_widens_only_where_little_is_near(void **state) {
    (void)state;
    skip_if_sanitized();
    for (int is_dense = 0; is_dense < 2; is_dense++) {
        rig r = rig_make();
        r.def.backend = DAT_BACKEND_CPU, r.body.velocity[0] = 0.3f;
        for (int layer = 0; layer < 3; layer++)
            rig_add_sheet(&r, 7, 7, 0.05, rig_at(0, 0, layer * (is_dense ? 0.003 : 0.1)));
        rig_start(&r);
        rig_step(&r, 30);
        const dat_collision *collision = &r.world->system.truncation.collision;
        assert_between(collision->references.control->widening / collision->pairs.query_radius, !is_dense,
                       2 * !is_dense);
        rig_free(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_pair_pushes_below_its_tier),
        cmocka_unit_test(a_vertex_that_drifts_wakes_all_its_pairs),
        cmocka_unit_test(both_items_of_a_pair_get_its_tier),
        cmocka_unit_test(levels_are_raised_without_atomics_only_where_no_colour_shares_one),
        cmocka_unit_test(shortlists_change_no_bit),
        cmocka_unit_test(a_vertex_that_skips_its_planes_would_not_have_been_held_by_them),
        cmocka_unit_test(dividing_each_pair_once_limits_its_vertices_as_they_would_themselves),
        cmocka_unit_test(the_margin_widens_only_where_little_is_near),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
