// The public calls of dat/truncate.h: the truncator on a caller's mesh, with no scene or world.
#include "device/open.h"
#include "model/boundary.h"
#include "truncation/exchange.h"
#include "truncation/methods.h"

#include <stdlib.h>

struct dat_truncator {
    dat_model model;
    dat_truncation truncation;
    dat_exchange exchange;
    dat_program legs[2]; // Without the caller's metrics, and with.
    double stage_ms[DAT_STAGE_COUNT];
    int32_t *triangles, triangle_count;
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

// The indices of all its elements are known to be good.
static dat_status check_lone_segments(dat_pool *pool, const dat_truncator_def *def) {
    bool *is_used;
    DAT_TAKE(pool, is_used, def->vertex_count);
    for (int64_t i = 0; i < 3 * (int64_t)def->triangle_count; i++) is_used[def->triangles[i]] = true;
    for (int64_t i = 0; i < 4 * (int64_t)def->tet_count; i++) is_used[def->tets[i]] = true;
    for (int64_t i = 0; i < 2 * (int64_t)def->segment_count; i++) {
        int32_t v = def->segments[i];
        if (is_used[v] || (def->rigid_count > 0 && def->vertex_rigids[v] >= 0))
            return DAT_FAIL(DAT_ERR_ARGUMENT, "segment %d has vertex %d, which is in a triangle, tet or rigid body",
                            (int32_t)(i / 2), v);
    }
    return DAT_OK;
}

// Checks def's mesh, and adds its tets' surface to its triangles.
static dat_status check_mesh(dat_pool *pool, dat_truncator_def *def) {
    DAT_TRY(dat_check_vertices(def->positions, def->vertex_count, DAT_MAX_VERTICES));
    if (def->triangle_count != 0 || (def->tet_count == 0 && def->segment_count == 0))
        DAT_TRY(dat_check_triangles(def->positions, def->vertex_count, def->triangles, def->triangle_count,
                                    DAT_MAX_TRIANGLES));
    if (def->tet_count != 0) {
        int32_t *tets;
        DAT_TRY(dat_check_range("tet_count", def->tet_count, 1, DAT_MAX_TETS));
        DAT_TAKE(pool, tets, 4 * (int64_t)def->tet_count);
        DAT_TRY(dat_wind_tets(def->positions, def->vertex_count, def->tets, def->tet_count, tets));
        DAT_TRY(dat_check_volumes(def->positions, tets, def->tet_count));
        def->tets = tets;
        DAT_TRY(dat_add_missing_boundary(pool, tets, def->tet_count, &def->triangles, &def->triangle_count));
        DAT_TRY(dat_check_triangles(def->positions, def->vertex_count, def->triangles, def->triangle_count,
                                    DAT_MAX_TRIANGLES));
    }
    DAT_TRY(check_rigids(def));
    if (def->segment_count == 0) return DAT_OK;
    DAT_TRY(dat_check_segments(def->positions, def->vertex_count, def->segments, def->segment_count, DAT_MAX_SEGMENTS));
    return check_lone_segments(pool, def);
}

static dat_status describe_mesh(dat_pool *pool, const dat_truncator_def *def, const dat_given_body *body,
                                dat_given_mesh *mesh) {
    int32_t *bodies, *rigids;
    DAT_TAKE(pool, bodies, def->vertex_count);
    DAT_TAKE(pool, rigids, def->vertex_count);
    for (int32_t v = 0; v < def->vertex_count; v++) rigids[v] = def->rigid_count > 0 ? def->vertex_rigids[v] : -1;
    *mesh = (dat_given_mesh){.vertex_count = def->vertex_count,
                             .triangle_count = def->triangle_count,
                             .tet_count = def->tet_count,
                             .body_count = 1,
                             .rigid_count = def->rigid_count,
                             .positions = def->positions,
                             .rest = def->positions,
                             .triangles = def->triangles,
                             .tets = def->tets,
                             .segment_count = def->segment_count,
                             .segments = def->segments,
                             .bodies = body,
                             .vertex_bodies = bodies,
                             .vertex_rigids = rigids};
    return DAT_OK;
}

static dat_status check_settings(const dat_truncator_def *def, dat_truncation_def *settings) {
    DAT_TRY(dat_check_backend(def->backend, def->threads));
    DAT_TRY(dat_check_range("query_radius", def->query_radius, 1e-9f, 1e4));
    DAT_TRY(dat_check_range("radius_cap", def->radius_cap, 0, 0.495f));
    // It has no margin: nothing says that one leg starts near the last.
    dat_collision_def collision = {.query_radius = def->query_radius,
                                   .contact_radius = def->query_radius,
                                   .guards_borders = def->guard_triangles != 0};
    DAT_TRY(dat_truncation_def_init(settings, def->method, def->gamma, def->sweeps, def->lock_rounds, collision));
    if (def->radius_cap > 0) settings->radius_cap = def->radius_cap * def->query_radius;
    return DAT_OK;
}

static dat_status set_up(dat_truncator *truncator, const dat_truncator_def *given, dat_pool *scratch) {
    dat_truncator_def def;
    dat_truncation_def settings;
    dat_given_mesh mesh;
    dat_layout layout;
    dat_truncator_def_init(&def, sizeof def);
    DAT_TRY(dat_import_struct("dat_truncator_def", &def, sizeof def, given));
    DAT_TRY(check_settings(&def, &settings));
    dat_given_body body = {.role = def.triangle_count == 0 ? DAT_ROLE_SOLID : DAT_ROLE_SHEET};
    DAT_TRY(check_mesh(scratch, &def));
    truncator->triangle_count = def.triangle_count;
    DAT_TAKE_COPY(&truncator->model.pool, truncator->triangles, def.triangles, 3 * (int64_t)def.triangle_count);
    DAT_TRY(describe_mesh(scratch, &def, &body, &mesh));
    DAT_TRY(dat_check_sizes(&mesh, def.query_radius));
    DAT_TRY(dat_device_open(def.backend, def.threads, def.vertex_count, &truncator->model.device));
    DAT_TRY(dat_layout_build(scratch, &mesh, false, &layout));
    DAT_TRY(dat_model_create(&truncator->model, &layout));
    DAT_TRY(dat_truncation_create(&truncator->truncation, &truncator->model, &layout, &settings));
    return dat_exchange_create(&truncator->exchange, &truncator->truncation);
}

static dat_status check_start(dat_truncation *t) {
    dat_program program = {0};
    dat_truncation_begin(&program, t);
    dat_truncation_check_tets(&program, t, false);
    dat_truncation_detect(&program, t, t->def.method);
    dat_status status = dat_program_run(&program, t->model->device, NULL);
    dat_program_clear(&program, t->model->device);
    return status;
}

dat_status dat_truncator_create(const dat_truncator_def *def, dat_truncator **out) {
    dat_pool scratch = {0};
    *out = calloc(1, sizeof **out);
    dat_status status = *out ? set_up(*out, def, &scratch) : DAT_FAIL_MEMORY();
    dat_pool_free(&scratch);
    if (status == DAT_OK) status = check_start(&(*out)->truncation);
    if (status != DAT_OK) {
        dat_truncator_destroy(*out);
        *out = NULL;
    }
    return status;
}

void dat_truncator_destroy(dat_truncator *truncator) {
    if (!truncator) return;
    for (int i = 0; i < 2; i++) dat_program_clear(&truncator->legs[i], truncator->model.device);
    dat_device_close(truncator->model.device);
    dat_pool_free(&truncator->model.pool);
    free(truncator);
}

const int32_t *dat_truncator_triangles(const dat_truncator *truncator, int32_t *count) {
    *count = truncator->triangle_count;
    return truncator->triangles;
}

dat_backend dat_truncator_backend(const dat_truncator *truncator) { return truncator->model.device->backend; }

const char *dat_truncator_device_name(const dat_truncator *truncator) { return truncator->model.device->name; }

const char *dat_truncator_fallback_reason(const dat_truncator *truncator) {
    return dat_device_fallback_reason(truncator->model.device);
}

static dat_status run_leg(dat_truncator *truncator, bool with_metrics) {
    dat_program *program = &truncator->legs[with_metrics];
    if (program->ops.count == 0)
        dat_exchange_write_leg(program, &truncator->exchange, &truncator->truncation, with_metrics);
    memset(truncator->stage_ms, 0, sizeof truncator->stage_ms);
    dat_status status = dat_program_run(program, truncator->model.device, truncator->stage_ms);
    if (status != DAT_OK) DAT_TRY(dat_memory_reset_controls(truncator->model.device));
    return status;
}

dat_status dat_truncate(dat_truncator *truncator, const dat_leg *given) {
    dat_leg leg = {0};
    DAT_TRY(dat_import_struct("dat_leg", &leg, sizeof leg, given));
    dat_device *device = truncator->model.device;
    const dat_exchange *exchange = &truncator->exchange;
    int32_t count = truncator->model.vertices.count, rigid_count = truncator->model.vertices.rigid_count;
    bool with_metrics = leg.metrics && exchange->metrics;
    if (!leg.positions || !leg.displacements || !leg.ends)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "positions, displacements or ends is NULL");
    if (rigid_count && !leg.motions) return DAT_FAIL(DAT_ERR_ARGUMENT, "motions is NULL, but there are rigid bodies");

    DAT_TRY(dat_memory_check_not_lost(device));
    DAT_TRY(dat_upload(device, exchange->positions, leg.positions, count, sizeof(float[3])));
    DAT_TRY(dat_upload(device, exchange->displacements, leg.displacements, count, sizeof(float[3])));
    if (with_metrics) DAT_TRY(dat_upload(device, exchange->metrics, leg.metrics, count, sizeof(float[6])));
    DAT_TRY(
        dat_upload(device, truncator->truncation.own_leg.moves.motions, leg.motions, rigid_count, sizeof *leg.motions));
    DAT_TRY(run_leg(truncator, with_metrics));
    if (leg.rigid_shares)
        DAT_TRY(dat_download(device, leg.rigid_shares, exchange->rigid_shares, rigid_count, sizeof(float)));
    return dat_download(device, leg.ends, exchange->ends, count, sizeof(float[3]));
}

static dat_status count_sweeps(const dat_truncation *t, int64_t sweeps[DAT_SWEEP_BINS]) {
    int32_t count = t->model->vertices.moving_count;
    dat_sweeps *own = malloc((size_t)count * sizeof *own);
    dat_status status =
        own ? dat_download(t->model->device, own, t->own_leg.sweeps, count, sizeof *own) : DAT_FAIL_MEMORY();
    for (int32_t v = 0; v < count && status == DAT_OK; v++)
        for (int bin = 0; bin < DAT_SWEEP_BINS; bin++) sweeps[bin] += own[v].bins[bin];
    free(own);
    return status;
}

dat_status dat_truncator_measure(dat_truncator *truncator, dat_leg_stats *out, size_t size) {
    const dat_truncation *t = &truncator->truncation;
    const dat_method_descriptor *method = t->def.method;
    dat_leg_control control;
    DAT_TRY(dat_download(t->model->device, &control, t->own_leg.control, 1, sizeof control));
    dat_leg_stats stats = {.detect_ms = truncator->stage_ms[DAT_STAGE_DETECT],
                           .truncate_ms = truncator->stage_ms[DAT_STAGE_TRUNCATE],
                           .lock_rounds = control.lock_rounds};
    if (method->bound == DAT_BOUND_BALL)
        DAT_TRY(dat_collision_read_pairs(&t->collision, NULL, 0, &stats.pairs));
    else if (!method->is_unsafe)
        DAT_TRY(dat_collision_count_candidates(&t->collision, &stats.pairs));
    if (method->counts_sweeps) DAT_TRY(count_sweeps(t, stats.sweeps));
    dat_export_struct(out, size, &stats, sizeof stats);
    return DAT_OK;
}
