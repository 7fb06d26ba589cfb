// Elastic solids against theory, and the meshes that a scene takes for them.
#include "rig.h"

#include <stdlib.h>

static const dvec unit_size = {1, 1, 1};

static void a_cube_wound_either_way_has_its_mass_and_surface(void **state) {
    (void)state;
    rig r = rig_make();
    rig_use_solid(&r, 1000, 1e4f, 1e4f);
    rig_add_block(&r, 2, 3, 2, unit_size, rig_at(0, 0, 0));
    int32_t tets[72][4];
    memcpy(tets, dat_scene_tets(r.scene), sizeof tets);
    for (int t = 0; t < 72; t++) {
        int32_t first = tets[t][0];
        tets[t][0] = tets[t][1], tets[t][1] = first;
    }
    rig mirrored = rig_make();
    mirrored.body = r.body, mirrored.body.tets = tets[0], mirrored.body.tet_count = 72;
    rig_add_mesh(&mirrored, dat_scene_positions(r.scene), r.vertex_count, NULL, 0);
    rig_start(&mirrored);
    dat_body_stats cube = rig_body_stats(&mirrored, 0);
    assert_near(cube.mass, 1000, 1e-3);
    assert_near(cube.volume, 1, 1e-6);
    assert_near(cube.least_j, 1, 1e-6);
    assert_int_equal(dat_scene_triangle_count(mirrored.scene), 4 * (6 + 6 + 4));
    double enclosed = 0;
    for (const int32_t *t = mirrored.mesh.triangles;
         t < mirrored.mesh.triangles + 3 * (int64_t)mirrored.mesh.triangle_count; t += 3)
        enclosed += tet_volume(mirrored.x, (int32_t[]){0, t[0], t[1], t[2]});
    assert_near(enclosed, 1, 1e-6);
    rig_free(&mirrored);
    rig_free(&r);
}

static void bad_tets_are_refused_by_number(void **state) {
    (void)state;
    rig r = rig_make();
    rig_use_solid(&r, 1000, 1e4f, 1e4f);
    r.body.positions = (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0.2f, 0.2f, 0.5f, 1, 1, 0};
    r.body.vertex_count = 6, r.body.tet_count = 2;
    assert_refused(dat_scene_add_body(r.scene, &r.body), DAT_ERR_ARGUMENT, "body 0: tets is NULL");
    r.body.tets = (int32_t[]){0, 1, 2, 3, 0, 1, 2, 6};
    assert_refused(dat_scene_add_body(r.scene, &r.body), DAT_ERR_ARGUMENT, "tet 1 has vertex 6");
    r.body.tets = (int32_t[]){0, 1, 2, 5, 0, 1, 2, 5};
    assert_refused(dat_scene_add_body(r.scene, &r.body), DAT_ERR_ARGUMENT, "tet 0 has no volume");
    r.body.tets = (int32_t[]){0, 1, 2, 3, 0, 2, 1, 4};
    assert_refused(dat_scene_add_body(r.scene, &r.body), DAT_ERR_ARGUMENT, "tets 0 and 1 overlap");
    r.body.tet_count = 1, r.body.mu = 0;
    assert_refused(dat_scene_add_body(r.scene, &r.body), DAT_ERR_ARGUMENT, "mu is 0");
    assert_int_equal(dat_scene_body_count(r.scene) + dat_scene_tet_count(r.scene), 0);
    r.body.mu = 1, r.body.stiff = 1;
    assert_ok(dat_scene_add_body(r.scene, &r.body));
    dat_pin_def pins = rig_still_pins(0);
    assert_refused(dat_scene_add_pins(r.scene, &pins), DAT_ERR_ARGUMENT, "stiff");
    rig_free(&r);
}

// In double, from the deformation gradient's invariants.
static double tet_energy(const dvec rest[4], const dvec x[4], double mu, double lambda) {
    dvec edge[3], trace_parts[3] = {{0}};
    for (int k = 0; k < 3; k++) edge[k] = dvec_sub(rest[k + 1], rest[0]);
    double det = dvec_dot(edge[0], dvec_cross(edge[1], edge[2]));
    for (int k = 0; k < 3; k++) {
        dvec gradient = dvec_scale(dvec_cross(edge[(k + 1) % 3], edge[(k + 2) % 3]), 1 / det),
             to = dvec_sub(x[k + 1], x[0]);
        trace_parts[0] = dvec_add_scaled(trace_parts[0], gradient, to.x);
        trace_parts[1] = dvec_add_scaled(trace_parts[1], gradient, to.y);
        trace_parts[2] = dvec_add_scaled(trace_parts[2], gradient, to.z);
    }
    double trace = dvec_length_sq(trace_parts[0]) + dvec_length_sq(trace_parts[1]) + dvec_length_sq(trace_parts[2]);
    double j = dvec_dot(trace_parts[0], dvec_cross(trace_parts[1], trace_parts[2]));
    double barrier = j < 0.2 ? 0.04 / j - j + 0.4 * log(j / 0.2) : 0;
    return det / 6 * (mu / 2 * (trace - 3) - mu * (j - 1) + (lambda + mu) * ((j - 1) * (j - 1) / 2 + barrier));
}

static double block_energy(const rig *r, int32_t nudged, dvec nudge) {
    double energy = 0;
    for (const int32_t *t = r->mesh.tets; t < r->mesh.tets + 4 * (int64_t)r->mesh.tet_count; t += 4) {
        dvec rest[4], x[4];
        for (int k = 0; k < 4; k++) {
            rest[k] = rig_get(dat_scene_positions(r->scene), t[k]);
            x[k] = dvec_add_scaled(rig_get(r->x, t[k]), nudge, t[k] == nudged);
        }
        energy += tet_energy(rest, x, r->body.mu, r->body.lambda);
    }
    return energy;
}

static void forces_are_the_energys_gradient_down_into_the_barrier(void **state) {
    (void)state;
    const double squashes[] = {1.3, 0.7, 0.2, 0.03};
    for (int i = 0; i < 4; i++) {
        rig r = rig_make();
        r.def.gravity[2] = 0, r.roughness = 0.05;
        rig_use_solid(&r, 1000, 2e3f, 7e3f);
        rig_add_block(&r, 2, 2, 2, unit_size, rig_at(0, 0, 0));
        rig_start(&r);
        rig_frame frame = rig_turned(rig_at(0, 0, 0), rig_direction(&r.random), 2);
        for (int32_t v = 0; v < 27; v++) {
            dvec at = dvec_add_scaled(rig_get(r.x, v), rig_direction(&r.random), 0.05);
            rig_put(r.scratch, v, rig_direction_in(&frame, at.x + 0.3 * at.y, at.y, squashes[i] * at.z));
        }
        rig_place(&r, r.scratch);
        double energy = block_energy(&r, -1, unit_size);
        assert_near(rig_stats(&r).potential_energy, energy, 1e-4 * energy);
        assert_near(rig_body_stats(&r, 0).elastic_energy, energy, 1e-4 * energy);
        assert_ok(dat_world_get_forces(r.world, r.scratch));
        for (int32_t v = 0; v < 27; v++) {
            dvec nudge = dvec_scale(rig_direction(&r.random), 1e-7), force = rig_get(r.scratch, v);
            double slope = (block_energy(&r, v, nudge) - block_energy(&r, v, dvec_scale(nudge, -1))) / 2e-7;
            assert_near(dvec_dot(force, nudge) / 1e-7, -slope, 1e-3 * dvec_length(force) + 1e-5 * energy);
        }
        rig_free(&r);
    }
}

// A homogeneous stretch at a steady rate meets a stress of damping * (2 mu + lambda) times that rate.
static void damping_is_a_viscosity_that_spares_rigid_motion(void **state) {
    (void)state;
    for (int turns = 0; turns < 2; turns++) {
        double pull[2];
        for (int damped = 0; damped < 2; damped++) {
            rig r = rig_make();
            r.def.method = DAT_METHOD_NONE;
            rig_use_solid(&r, 1000, 2e3f, 7e3f);
            r.body.damping = damped ? 0.1f : 0;
            rig_add_block(&r, 2, 2, 2, unit_size, rig_at(0, 0, 0));
            rig_start(&r);
            rig_frame frame = rig_turned(rig_at(0, 0, 0), dvec_make(0.6, 0, 0.8), 0.5);
            for (int32_t v = 0; v < 27; v++) {
                dvec x = rig_get(r.x, v);
                rig_put(r.scratch, v,
                        turns ? dvec_sub(rig_direction_in(&frame, x.x, x.y, x.z), x) : dvec_make(1e-3 * x.x, 0, 0));
            }
            rig_move(&r, r.scratch);
            assert_ok(dat_world_get_forces(r.world, r.scratch));
            pull[damped] = 9 * rig_mean(r.scratch, 0, 9).x;
            rig_free(&r);
        }
        assert_near(pull[1] - pull[0], turns ? 0 : 0.1 * 11e3 * 1e-3 * 600, 2);
    }
}

static void a_load_on_part_of_a_stiff_body_moves_it_whole(void **state) {
    (void)state;
    double speeds[2], strains[2];
    for (int stiff = 0; stiff < 2; stiff++) {
        rig r = rig_make();
        r.def.gravity[2] = 0;
        rig_use_solid(&r, 1000, 1e9f, 1e9f);
        r.body.stiff = stiff;
        rig_add_block(&r, 8, 2, 2, dvec_make(0.08, 0.02, 0.02), rig_at(0, 0, 0));
        rig_load(&r, 0, 0, 9, dvec_make(1.6e5, 0, 0)); // On a sixteenth of its volume.
        rig_start(&r);
        rig_step(&r, 30);
        dat_body_stats body = rig_body_stats(&r, 0);
        speeds[stiff] = body.velocity[0], strains[stiff] = 1 - body.least_j;
        if (stiff) assert_near(body.load_work, body.kinetic_energy * 31 / 30, 0.01 * body.load_work);
        rig_free(&r);
    }
    assert_near(speeds[1], 10 * 30 / 600.0, 1e-3);
    assert_between(strains[1], -1e-5, 1e-4);
    assert_between(speeds[0], 0.01, 0.49); // Sweeps alone move it, but lose momentum.
}

static void a_stiff_body_spins_without_strain(void **state) {
    (void)state;
    rig r = rig_make();
    r.def.gravity[2] = 0;
    rig_use_solid(&r, 1000, 1e9f, 1e9f);
    r.body.stiff = 1, r.body.angular_velocity[2] = 10;
    rig_add_block(&r, 8, 2, 2, dvec_make(0.08, 0.02, 0.02), rig_at(0, 0, 0));
    rig_start(&r);
    rig_step(&r, 60);
    dat_body_stats body = rig_body_stats(&r, 0);
    assert_near(body.angular_velocity[2], 10, 0.2); // Backward Euler loses (angle of a step)^2 in each.
    assert_near(dvec_length(dvec_at(body.center)), 0, 1e-5);
    assert_near(body.least_j, 1, 1e-5);
    rig_free(&r);
}

static void a_sliver_is_refused_where_floats_cannot_hold_it(void **state) {
    (void)state;
    for (int far = 0; far < 2; far++) {
        rig r = rig_make();
        rig_use_solid(&r, 1000, 1e4f, 1e4f);
        r.body.tets = (int32_t[]){0, 1, 2, 3}, r.body.tet_count = 1;
        float x = far ? 10 : 0;
        rig_add_mesh(&r, (float[]){x, 0, 0, x + 0.02f, 0, 0, x, 0.02f, 0, x + 0.02f, 0.02f, 1e-5f}, 4, NULL, 0);
        if (far)
            assert_refused(dat_world_create(&r.def, r.scene, &r.world), DAT_ERR_ARGUMENT,
                           "tet 0 of body 0 is too thin");
        if (!far) rig_start(&r);
        rig_free(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_wound_either_way_has_its_mass_and_surface),
        cmocka_unit_test(bad_tets_are_refused_by_number),
        cmocka_unit_test(forces_are_the_energys_gradient_down_into_the_barrier),
        cmocka_unit_test(damping_is_a_viscosity_that_spares_rigid_motion),
        cmocka_unit_test(a_stiff_body_spins_without_strain),
        cmocka_unit_test(a_load_on_part_of_a_stiff_body_moves_it_whole),
        cmocka_unit_test(a_sliver_is_refused_where_floats_cannot_hold_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
