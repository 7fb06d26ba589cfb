// The gear and the lattice solids, against their volumes in closed form.
#include "gear.h"
#include "lattice.h"
#include "tests/asserts.h"

#include <math.h>

static dat_body_def body_of_unit_density(dat_body_type type, dat_scene **scene) {
    assert_int_equal(dat_scene_create(scene), DAT_OK);
    dat_body_def def;
    dat_body_def_init(&def, sizeof def);
    def.type = type, def.density = def.mu = 1;
    return def;
}

// The library refuses flat tets, touching faces, and a rigid body that is not closed and wound one way.
static dat_body_stats weigh_and_destroy(dat_scene *scene) {
    dat_world_def def;
    dat_world_def_init(&def, sizeof def);
    def.backend = DAT_BACKEND_CPU, def.threads = 1;
    dat_world *world;
    dat_body_stats stats;
    assert_int_equal(dat_world_create(&def, scene, &world), DAT_OK);
    assert_int_equal(dat_world_measure_bodies(world, &stats, sizeof stats), DAT_OK);
    dat_world_destroy(world);
    dat_scene_destroy(scene);
    return stats;
}

static double volume_of_solid(dat_mesh_data *mesh) {
    dat_scene *scene;
    dat_body_def def = body_of_unit_density(DAT_BODY_SOLID, &scene);
    assert_int_equal(dat_mesh_add_body(mesh, def, scene), DAT_OK);
    dat_mesh_free(mesh);
    return weigh_and_destroy(scene).mass;
}

static void a_gear_has_the_area_of_its_profile(void **state) {
    (void)state;
    const dat_gear gear = {0.36, 0.4, 1.6, 0.7, 16, 3, {1, 2, 3}, {0.5, 0, 2}};
    dat_scene *scene;
    dat_body_def def = body_of_unit_density(DAT_BODY_RIGID, &scene);
    assert_int_equal(dat_add_gear(scene, def, &gear), DAT_OK);
    dat_body_stats stats = weigh_and_destroy(scene);
    double pitch = 2 * M_PI / 16;
    double tooth =
        (0.4 * 0.4 * sin(0.7 * pitch) + 2 * 0.4 * 0.36 * sin(0.05 * pitch) + 0.36 * 0.36 * sin(0.2 * pitch)) / 2;
    assert_near(stats.mass, 16 * tooth * 1.6, 1e-5);
    for (int axis = 0; axis < 3; axis++) assert_near(stats.center[axis], gear.center[axis], 1e-5);
}

static void a_cube_is_filled(void **state) {
    (void)state;
    dat_mesh_data mesh;
    assert_int_equal(dat_lattice_cube(3, &mesh), 0);
    assert_int_equal(mesh.vertex_count, 64);
    assert_near(volume_of_solid(&mesh), 1, 1e-5);
}

// This one reaches into two corners of the region that capsules may fill.
static void a_capsule_nears_its_volume_as_the_tets_shrink(void **state) {
    (void)state;
    const dat_capsule capsule = {{-0.3, -0.3, -0.3}, {0.3, 0.3, 0.3}, 0.2};
    const double exact = M_PI * 0.2 * 0.2 * (0.6 * sqrt(3) + 4 * 0.2 / 3);
    for (int fine = 0; fine < 2; fine++) {
        dat_mesh_data mesh;
        assert_int_equal(dat_lattice_capsules(&capsule, 1, fine ? 0.04 : 0.1, &mesh), 0);
        assert_near(volume_of_solid(&mesh) / exact, 1, fine ? 0.02 : 0.08);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gear_has_the_area_of_its_profile),
        cmocka_unit_test(a_cube_is_filled),
        cmocka_unit_test(a_capsule_nears_its_volume_as_the_tets_shrink),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
