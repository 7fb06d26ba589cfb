#include "world/settings.h"

#include "device/open.h"

const char *dat_contact_name(dat_contact contact) {
    static const char *const names[] = {"ogc", "ipc"};
    return (size_t)contact < sizeof names / sizeof *names ? names[contact] : NULL;
}

void dat_world_def_init(dat_world_def *def, size_t size) {
    dat_world_def defaults = {
        .iterations = 10,
        .detect_every = 5,
        .predict_legs = 1,
        .dt = 1.0 / 600,
        .gravity = {0, 0, -9.81f},
        .gamma = 0.85f,
        .contact_radius = 0.0025f,
        .query_radius = 0.00375f,
        .contact_stiffness = 50,
        .friction = 0.1f,
        .friction_speed = 0.01f,
        .candidate_margin = 0.25f,
        .tolerance = 0.01,
    };
    dat_export_struct(def, size, &defaults, sizeof defaults);
}

dat_status dat_settings_import(dat_world_def *def, dat_truncation_def *truncation, const dat_world_def *given) {
    dat_world_def_init(def, sizeof *def);
    DAT_TRY(dat_import_struct("dat_world_def", def, sizeof *def, given));
    DAT_TRY(dat_check_backend(def->backend, def->threads));
    if (!dat_contact_name(def->contact))
        return DAT_FAIL(DAT_ERR_ARGUMENT, "contact %d is not a dat_contact", (int)def->contact);
    DAT_TRY(dat_check_range("memory_limit", (double)def->memory_limit, 0, FLT_MAX));
    DAT_TRY(dat_check_range("iterations", def->iterations, 1, DAT_MAX_ITERATIONS));
    DAT_TRY(dat_check_range("detect_every", def->detect_every, 1, FLT_MAX));
    DAT_TRY(dat_check_range("predict_legs", def->predict_legs, 1, DAT_MAX_ITERATIONS));
    DAT_TRY(dat_check_range("dt", def->dt, 1e-12, 1e3));
    DAT_TRY(dat_check_vector("gravity", def->gravity));
    DAT_TRY(dat_check_range("contact_radius", def->contact_radius, 1e-9f, 1e4));
    DAT_TRY(dat_check_range("query_radius", def->query_radius, 1e-9f, 1e4));
    if (def->query_radius < def->contact_radius)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "query_radius is %g, expected at least contact_radius, %g", def->query_radius,
                        def->contact_radius);
    DAT_TRY(dat_check_range("contact_stiffness", def->contact_stiffness, 0, FLT_MAX));
    DAT_TRY(dat_check_range("contact_damping", def->contact_damping, 0, FLT_MAX));
    DAT_TRY(dat_check_range("friction", def->friction, 0, FLT_MAX));
    DAT_TRY(dat_check_range("friction_speed", def->friction_speed, 1e-9f, 1e9));
    DAT_TRY(dat_check_range("rest_exclusion", def->rest_exclusion, 0, FLT_MAX));
    DAT_TRY(dat_check_range("candidate_margin", def->candidate_margin, 0, 4));
    DAT_TRY(dat_check_range("list_capacity", (double)def->list_capacity, 0, 1e9));
    dat_collision_def collision = {.query_radius = def->query_radius,
                                   .contact_radius = def->contact_radius,
                                   .rest_exclusion = def->rest_exclusion,
                                   .candidate_margin = def->candidate_margin,
                                   .list_capacity = def->list_capacity,
                                   .guards_borders = true};
    return dat_truncation_def_init(truncation, def->method, def->gamma, def->sweeps, def->lock_rounds, collision);
}
