#include "rig_features.h"

#include <stdlib.h>

rig rig_make_for(void **state) {
    rig r = rig_make();
    r.def.solver = *(const dat_solver *)*state;
    return r;
}

void rig_step_for(rig *r, double seconds) { rig_step(r, (int)lround(seconds / r->def.dt)); }

static void audit_end(void *context, const float *before, const float *after) {
    rig *r = context;
    dat_audit_result result;
    if (memcmp(before, after, (size_t)r->vertex_count * sizeof(float[3])) == 0) return;
    assert_true(dat_audit_frame(&r->mesh, after, &result));
    if (result.violations && !r->bad_legs) print_error("leg %lld: %s\n", (long long)r->legs, result.first);
    r->legs++, r->bad_legs += result.violations > 0;
}

void rig_audit_simulated(rig *r) {
    dat_body_info *bodies = (dat_body_info *)r->mesh.bodies;
    for (int32_t i = 0; i < r->mesh.body_count; i++)
        if (bodies[i].type == DAT_BODY_SCRIPTED || bodies[i].type == DAT_BODY_ANIMATED)
            bodies[i].type = DAT_BODY_STATIC;
    assert_ok(dat_world_observe_legs(r->world, audit_end, r));
}

dat_joint_def rig_hinge(int32_t body, int32_t other, dvec anchor, dvec axis) {
    dat_joint_def joint;
    dat_joint_def_init(&joint, sizeof joint);
    joint.body = body, joint.other = other;
    memcpy(joint.anchor, &anchor, sizeof anchor), memcpy(joint.axis, &axis, sizeof axis);
    return joint;
}

void rig_join(rig *r, dat_joint_def joint) { assert_ok(dat_scene_add_joint(r->scene, &joint)); }

dat_joint_stats rig_joint_stats(rig *r, int32_t joint) {
    dat_joint_stats *all = calloc((size_t)dat_scene_joint_count(r->scene), sizeof *all);
    assert_ok(dat_world_measure_joints(r->world, all, sizeof *all));
    dat_joint_stats own = all[joint];
    free(all);
    return own;
}

void rig_stitch(rig *r, const int32_t bodies[2], const int32_t first[2], int32_t count) {
    int32_t *vertices = malloc((size_t)count * sizeof(int32_t[2]));
    for (int32_t i = 0; i < 2 * count; i++) vertices[i] = first[i % 2] + i / 2;
    dat_stitch_def def;
    dat_stitch_def_init(&def, sizeof def);
    def.bodies[0] = bodies[0], def.bodies[1] = bodies[1], def.vertices = vertices, def.count = count;
    assert_ok(dat_scene_add_stitches(r->scene, &def));
    free(vertices);
}

enum { PLATES, STEERED_PINS = 1, PLATE_VERTICES = 8 };

// One animated body of two plates, the second of which comes down through the first.
static void place_plates(float positions[3 * PLATE_VERTICES], int step) {
    for (int32_t v = 0; v < PLATE_VERTICES; v++) {
        double size = v < 4 ? 0.1 : 0.012;
        rig_put(positions, v,
                dvec_make(size * (v % 2 - 0.4) + 2e-4 * step, size * (v / 2 % 2 - 0.45),
                          v < 4 ? 0 : 0.0052 - 0.0019 * step));
    }
}

static void add_panels(rig *r) {
    float rest[27];
    for (int32_t v = 0; v < 9; v++) rig_put(rest, v, dvec_make(0.011 * (v - v % 3) / 3, 0.0095 * (v % 3), 1));
    r->body.type = DAT_BODY_CLOTH, r->body.rest_positions = rest, r->body.friction = 0.6f;
    rig_add_sheet(r, 3, 3, 0.01, rig_at(0, 0, 0.0026));
    r->body.rest_positions = NULL, r->body.friction = DAT_WORLD_FRICTION;
    rig_add_sheet(r, 3, 3, 0.01, rig_at(0.024, 0, 0.0024));
    rig_stitch(r, (int32_t[]){6, 7}, (int32_t[]){6, 0}, 3);
    const int32_t leaders[] = {PLATES, DAT_NO_BODY, 3, 5, DAT_NO_BODY};
    for (int32_t set = 0; set < 5; set++) {
        dat_pin_def pins = rig_still_pins(set < 2 ? 6 : 7);
        pins.follow = leaders[set], pins.steered = set == STEERED_PINS;
        rig_pin(r, pins, set < 2 ? 2 * set : 4 + set, 1);
    }
    dat_phase_def phase = {.size = sizeof phase, .time = 0.002, .velocity = {0, 0.1, 0}};
    assert_ok(dat_scene_add_pin_phase(r->scene, 4, &phase));
}

void rig_add_feature_medley(rig *r) {
    const dvec size = {0.02, 0.01, 0.01};
    float plates[3 * PLATE_VERTICES];
    r->def.fit_radius = 0, r->def.air_density = 1.2f, r->def.wind[0] = 2, r->def.wind[2] = 1;
    place_plates(plates, 0);
    r->body.type = DAT_BODY_ANIMATED;
    rig_add_mesh(r, plates, PLATE_VERTICES, (int32_t[]){0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6}, 4);
    r->body.friction = 0.3f;
    rig_add_plane(r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
    r->body.type = DAT_BODY_STATIC;
    rig_add_block(r, 1, 1, 1, size, rig_at(0.1, 0.0127, 0.004));
    r->body.type = DAT_BODY_RIGID, r->body.density = 500, r->body.velocity[1] = 0.2f, r->body.velocity[2] = -0.2f;
    rig_add_block(r, 1, 1, 1, size, rig_at(0.08, 0, 0.0074));
    rig_add_block(r, 1, 1, 1, size, rig_at(0.095, 0.0001, 0.0075));
    r->body.type = DAT_BODY_SCRIPTED, r->body.velocity[1] = r->body.velocity[2] = 0, r->body.angular_velocity[0] = 1;
    rig_add_block(r, 1, 1, 1, size, rig_at(0.08, 0, 0.1));
    dat_joint_def hinge = rig_hinge(4, 3, dvec_make(0.088, 0, 0.007), dvec_make(0, 1, 0.1));
    hinge.motor_torque = 1e-4;
    rig_join(r, hinge);
    add_panels(r);
    r->body.type = DAT_BODY_RIGID;
    rig_add_block(r, 1, 1, 1, size, rig_at(0.08, 0, 0.105));
    dat_joint_def weld = rig_hinge(8, 5, size, size);
    weld.type = DAT_JOINT_FIXED;
    rig_join(r, weld);
}

void rig_steer_feature_medley(rig *r, int step) {
    float plates[3 * PLATE_VERTICES];
    place_plates(plates, step + 1);
    assert_ok(dat_world_animate(r->world, PLATES, plates));
    assert_ok(dat_world_move_pins(r->world, STEERED_PINS, (float[]){-0.01f, 0.01f, 0.0027f + 1e-4f * (float)step}));
    assert_ok(dat_world_set_motor(r->world, 0, step + 1, 1e-4));
}

rig rig_make_pile(int cells, double gap) {
    rig r = rig_make();
    r.def.solver = DAT_SOLVER_CONVERGED, r.def.dt = 0.01, r.def.friction = 0.1f, r.def.contact_radius = 0.0025f;
    r.def.query_radius = 0.00375f, r.def.contact_stiffness = 50, r.def.contact_damping = 1e-4f;
    r.body.density = 0.2f, r.body.mu = r.body.lambda = 10, r.body.bending = 1e-4f, r.body.membrane_damping = 1e-3f;
    for (int layer = 1; layer <= 4; layer++) {
        r.body.velocity[0] = layer % 2 ? 0 : 0.05f;
        rig_add_sheet(&r, cells, cells, 0.01, rig_turned(rig_at(0, 0, gap * layer), dvec_make(0, 0, 1), 0.07 * layer));
    }
    r.body.type = DAT_BODY_RIGID, r.body.density = 50;
    rig_add_block(&r, 1, 1, 1, dvec_make(0.02, 0.02, 0.01), rig_at(0.003, 0.002, 5 * gap + 0.005));
    rig_add_plane(&r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
    rig_pin(&r, rig_still_pins(0), 0, 1);
    return r;
}
