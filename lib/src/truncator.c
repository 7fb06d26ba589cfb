// Stand-alone truncation: a private world of one body, which only ever takes legs on its caller's arrays.
#include "world/world.h"

#include <stdlib.h>

DAT_ASSERT_ENDS_WITH(dat_truncator_def, lock_rounds);
DAT_ASSERT_ENDS_WITH(dat_leg, rigid_shares);

struct dat_truncator {
    dat_world *world;
};

void dat_truncator_def_init(dat_truncator_def *def, size_t size) {
    dat_truncator_def defaults = {.gamma = 0.85f, .guard_triangles = 1};
    dat_export_struct(def, size, &defaults, sizeof defaults);
}

void dat_leg_init(dat_leg *leg, size_t size) {
    dat_leg defaults = {0};
    dat_export_struct(leg, size, &defaults, sizeof defaults);
}

// The triangles' and tets' indices are known to be good.
static dat_status check_rigids(const dat_truncator_def *def) {
    DAT_TRY(dat_check_range("rigid_count", def->rigid_count, 0, def->vertex_count));
    if (def->rigid_count == 0) return DAT_OK;
    const int32_t *rigids = def->vertex_rigids;
    if (!rigids) return DAT_FAIL(DAT_ERR_ARGUMENT, "vertex_rigids is NULL, but rigid_count is %d", def->rigid_count);
    for (int32_t v = 0; v < def->vertex_count; v++) {
        if (rigids[v] < -1 || rigids[v] >= def->rigid_count)
            return DAT_FAIL(DAT_ERR_ARGUMENT, "vertex %d is in rigid body %d, expected -1 to %d", v, rigids[v],
                            def->rigid_count - 1);
    }
    for (int32_t t = 0; t < def->triangle_count; t++) {
        const int32_t *corners = def->triangles + 3 * (int64_t)t;
        if (rigids[corners[0]] != rigids[corners[1]] || rigids[corners[0]] != rigids[corners[2]])
            return DAT_FAIL(DAT_ERR_ARGUMENT, "triangle %d is only partly in a rigid body, or is in two", t);
    }
    for (int64_t i = 0; i < 4 * (int64_t)def->tet_count; i++) {
        if (rigids[def->tets[i]] >= 0)
            return DAT_FAIL(DAT_ERR_ARGUMENT, "tet %d has a vertex of a rigid body", (int32_t)(i / 4));
    }
    return DAT_OK;
}

static dat_status set_up(dat_truncator *truncator, const dat_truncator_def *given, dat_scene *scene) {
    dat_truncator_def def;
    dat_truncator_def_init(&def, sizeof def);
    DAT_TRY(dat_import_struct("dat_truncator_def", &def, sizeof def, given));
    DAT_TRY(dat_check_range("query_radius", def.query_radius, 1e-9f, 1e4));
    DAT_TRY(dat_check_range("radius_cap", def.radius_cap, 0, 0.495f));

    dat_body_def body;
    dat_body_def_init(&body, sizeof body);
    body.positions = def.positions, body.vertex_count = def.vertex_count;
    body.triangles = def.triangles, body.triangle_count = def.triangle_count;
    body.tets = def.tets, body.tet_count = def.tet_count;
    if (def.triangle_count == 0 && def.tet_count != 0) body.type = DAT_BODY_SOLID;
    DAT_TRY(dat_scene_add_guarded_body(scene, &body));
    DAT_TRY(check_rigids(&def));
    scene->truncates_only = true;
    scene->rigid_count = def.rigid_count;
    scene->vertex_rigids = def.rigid_count > 0 ? def.vertex_rigids : NULL;
    scene->lets_triangles_flatten = !def.guard_triangles;

    dat_world_def world;
    dat_world_def_init(&world, sizeof world);
    world.backend = def.backend, world.threads = def.threads;
    world.method = def.method, world.gamma = def.gamma, world.sweeps = def.sweeps, world.lock_rounds = def.lock_rounds;
    world.contact_radius = world.query_radius = def.query_radius;
    world.candidate_margin = 0; // Nothing says that one leg starts near the last.
    DAT_TRY(dat_world_create(&world, scene, &truncator->world));
    if (def.radius_cap > 0) truncator->world->sim.radius_cap = def.radius_cap * def.query_radius;
    return dat_memory_add_exchange(truncator->world);
}

dat_status dat_truncator_create(const dat_truncator_def *def, dat_truncator **out) {
    dat_scene *scene = NULL;
    *out = calloc(1, sizeof **out);
    dat_status status = *out ? dat_scene_create(&scene) : DAT_FAIL_MEMORY();
    if (status == DAT_OK) status = set_up(*out, def, scene);
    dat_scene_destroy(scene);
    if (status != DAT_OK) {
        dat_truncator_destroy(*out);
        *out = NULL;
    }
    return status;
}

void dat_truncator_destroy(dat_truncator *truncator) {
    if (truncator) dat_world_destroy(truncator->world);
    free(truncator);
}

dat_backend dat_truncator_backend(const dat_truncator *truncator) { return dat_world_backend(truncator->world); }

const char *dat_truncator_device_name(const dat_truncator *truncator) {
    return dat_world_device_name(truncator->world);
}

dat_status dat_truncate(dat_truncator *truncator, const dat_leg *given) {
    dat_leg leg = {0};
    DAT_TRY(dat_import_struct("dat_leg", &leg, sizeof leg, given));
    return dat_exchange_leg(truncator->world, &leg);
}

dat_status dat_truncator_measure(dat_truncator *truncator, dat_leg_stats *out, size_t size) {
    dat_world *world = truncator->world;
    dat_leg_stats stats = {.detect_ms = world->stage_ms[DAT_STAGE_DETECT],
                           .truncate_ms = world->stage_ms[DAT_STAGE_TRUNCATE],
                           .lock_rounds = world->control.lock_rounds};
    const int64_t *counts =
        has_ball(world->def.method) ? world->control.pair_count : &world->control.length[DAT_LIST_CANDIDATES];
    if (world->def.method != DAT_METHOD_NONE) stats.pairs = counts[0] + counts[1];
    if (dat_method_projects(world->def.method)) {
        dat_world_stats whole;
        DAT_TRY(dat_world_measure(world, &whole, sizeof whole));
        memcpy(stats.sweeps, whole.sweeps, sizeof stats.sweeps);
    }
    dat_export_struct(out, size, &stats, sizeof stats);
    return DAT_OK;
}
