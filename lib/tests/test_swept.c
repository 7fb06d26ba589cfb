// `swept` has no speed limit. The tests of every method's guarantee cover its safety.
#include "rig.h"

// [m/s] of a vertex that crosses its ball once in a step. `planar` has a ball for the prediction, and one for each of
// the sweeps' two detections.
static double speed_cap(const rig *r) { return r->def.gamma * r->def.query_radius / (2 * r->def.dt); }

static void sheets_fall_freely(void **state) {
    (void)state;
    for (int sheets = 1; sheets <= 5; sheets += 4) {
        for (int swept = 0; swept < 2; swept++) {
            rig r = rig_make();
            r.def.method = swept ? DAT_METHOD_SWEPT : DAT_METHOD_PLANAR;
            for (int i = 0; i < sheets; i++)
                rig_add_sheet(&r, 4, 4, 0.01, rig_turned(rig_at(0, 0, 2.5 + 0.0025 * i), dvec_make(0, 0, 1), 0.07 * i));
            rig_start(&r);
            rig_step(&r, 600);
            double speed = -rig_mean_velocity(&r, 0, r.vertex_count).z;
            if (swept) assert_near(speed, 9.81, 0.01 * 9.81);
            if (!swept) assert_between(speed / speed_cap(&r), 1, 3);
            assert_true(rig_is_clean(&r));
            rig_free(&r);
        }
    }
}

static void every_kind_of_body_keeps_5_m_s_and_other_methods_say_that_they_do_not(void **state) {
    (void)state;
    const dat_body_type types[] = {DAT_BODY_CLOTH, DAT_BODY_SOLID, DAT_BODY_RIGID, DAT_BODY_SCRIPTED};
    for (int i = 0; i < 8; i++) {
        rig r = rig_make();
        r.def.method = i % 2 ? DAT_METHOD_SWEPT : DAT_METHOD_PLANAR, r.def.gravity[2] = 0;
        r.body.type = types[i / 2], r.body.velocity[0] = 4, r.body.velocity[2] = 3;
        rig_add_block(&r, 3, 3, 3, dvec_make(0.015, 0.015, 0.015), rig_at(0, 0, 0));
        rig_start(&r);
        rig_step(&r, 1);
        assert_int_equal(rig_stats(&r).capped_vertices > 0, i % 2 == 0);
        rig_step(&r, 20);
        double speed = dvec_length(dvec_at(rig_body_stats(&r, 0).velocity));
        bool swept = r.def.method == DAT_METHOD_SWEPT;
        bool whole = r.body.type == DAT_BODY_RIGID || r.body.type == DAT_BODY_SCRIPTED;
        if (swept) assert_near(speed, 5, 0.001);
        // A body that steps as a whole crosses all three balls. Vertex by vertex, the sweeps make up only a share of
        // what the prediction lost, so the excess over the cap dies away.
        if (!swept) assert_near(speed / speed_cap(&r), whole ? 3 : 1, whole ? 0.001 : 0.02);
        rig_free(&r);
    }
}

static void a_patch_slides_over_a_fine_mesh_at_2_m_s(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.method = DAT_METHOD_SWEPT, r.def.friction = 0, r.def.contact_stiffness = 1, r.body.velocity[0] = 2;
    rig_add_sheet(&r, 3, 3, 0.008, rig_turned(rig_at(-1.02, 0, 0.0024), dvec_make(0, 0, 1), 0.3));
    r.body.type = DAT_BODY_STATIC;
    rig_add_sheet(&r, 525, 12, 0.004, rig_at(0, 0, 0));
    rig_start(&r);
    rig_step(&r, 600);
    dvec velocity = rig_mean_velocity(&r, 0, 9);
    assert_near(velocity.x, 2, 0.02);
    assert_between(rig_mean(r.x, 0, 9).z, 0.002, 0.0026);
    assert_true(rig_is_clean(&r));
    rig_free(&r);
}

#define LAYERS 40
#define GAP 0.0025
#define DROP 0.012

// Layers that all try to drop in one leg. The lowest few are slower; if none is, the ground stops them.
typedef struct {
    double stagger; // [m] sideways from each layer to the next
    int32_t slow_layers;
    double slow_drop; // [m]
    int64_t rounds;   // That the locks need.
} column;

static rig dropped(column c, int32_t lock_rounds) {
    rig r = rig_make();
    r.def.method = DAT_METHOD_SWEPT, r.def.lock_rounds = lock_rounds;
    for (int i = 0; i < LAYERS; i++) rig_add_sheet(&r, 2, 2, 0.02, rig_at(c.stagger * i, 0, GAP * (i + 1)));
    if (c.slow_layers == 0) rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
    rig_start(&r);
    rig_audit_legs(&r);
    for (int32_t v = 0; v < r.vertex_count; v++)
        r.scratch[3 * v + 2] = (float)-(v / 4 < c.slow_layers ? c.slow_drop : DROP);
    rig_move(&r, r.scratch);
    assert_ok(dat_world_observe_legs(r.world, NULL, NULL)); // The observer points at this copy of the rig.
    assert_true(rig_is_clean(&r));
    return r;
}

static double drop_of(const rig *r, int32_t layer) { return GAP * (layer + 1) - rig_mean(r->x, 4 * layer, 4).z; }

static void locks_spread_only_as_far_as_needed_and_stay_safe_at_their_bound(void **state) {
    (void)state;
    // Where every layer lies over the obstacle, the first round cuts them all. On stairs a layer meets only the next,
    // so each of the four that must be cut takes a round.
    const column columns[] = {{1e-4, 0, 0, 1}, {1e-4, 10, 0.006, 1}, {0.012, 1, 0.002, 4}};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
        column c = columns[i];
        rig r = dropped(c, 0);
        // A layer follows the one below, and closes gamma of their gap.
        double closing = r.def.gamma * GAP;
        for (int32_t layer = 0; layer < LAYERS; layer++) {
            double room = c.slow_drop + closing * fmax(layer + 1 - c.slow_layers, 0);
            assert_near(drop_of(&r, layer), fmin(room, DROP), room < DROP ? 5e-6 : 1e-5 * DROP);
        }
        assert_int_equal(rig_stats(&r).lock_rounds, c.rounds);
        rig_free(&r);

        // Once all are locked, each has only its side of a plane that stands still: at most 95% of the gap.
        r = dropped(c, 1);
        assert_near(drop_of(&r, LAYERS - 1), 0.95 * closing, 5e-6);
        assert_int_equal(rig_stats(&r).lock_rounds, 2);
        rig_free(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sheets_fall_freely),
        cmocka_unit_test(every_kind_of_body_keeps_5_m_s_and_other_methods_say_that_they_do_not),
        cmocka_unit_test(a_patch_slides_over_a_fine_mesh_at_2_m_s),
        cmocka_unit_test(locks_spread_only_as_far_as_needed_and_stay_safe_at_their_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
