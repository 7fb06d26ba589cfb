#include "run/body_log.h"

#include <string.h>

static const char BODIES[] = "bodies", JOINTS[] = "joints";

static bool has_type(const dat_scene *scene, dat_body_type type) {
    for (int32_t body = 0; body < dat_scene_body_count(scene); ++body)
        if (dat_scene_body(scene, body)->type == type) return true;
    return false;
}

#define FIELD(type, field) offsetof(type, field), sizeof((type){0}.field)

dat_body_log dat_body_log_plan(const dat_run_plan *plan) {
    dat_body_log log = {0};
    if (!plan->logs_bodies) return log;
    const dat_scene *scene = plan->scene;
    const bool scripted = has_type(scene, DAT_BODY_SCRIPTED), jointed = dat_scene_joint_count(scene) > 0;
    const bool driven = scripted || has_type(scene, DAT_BODY_ANIMATED) || dat_scene_pin_set_count(scene) > 0;
    const struct {
        bool is_logged;
        const char *name, *units, *of;
        size_t offset, size;
    } all[] = {
        {true, "contact_force", "N", BODIES, FIELD(dat_body_stats, force)},
        {true, "contact_torque", "N m", BODIES, FIELD(dat_body_stats, torque)},
        {true, "center", "m", BODIES, FIELD(dat_body_stats, center)},
        {scripted || has_type(scene, DAT_BODY_RIGID), "rotation", "1", BODIES, FIELD(dat_body_stats, rotation)},
        {driven, "lag", "m", BODIES, FIELD(dat_body_stats, lag)},
        {jointed, "joint_angle", "rad", JOINTS, FIELD(dat_joint_stats, angle)},
        {jointed, "joint_force", "N", JOINTS, FIELD(dat_joint_stats, force)},
        {jointed, "joint_torque", "N m", JOINTS, FIELD(dat_joint_stats, torque)},
        {jointed, "motor_torque", "N m", JOINTS, FIELD(dat_joint_stats, motor_torque)},
    };
    _Static_assert(sizeof all / sizeof *all <= DAT_MAX_SERIES, "a log has room for every series");
    for (size_t i = 0; i < sizeof all / sizeof *all; ++i) {
        if (!all[i].is_logged) continue;
        const int32_t count = all[i].of == BODIES ? dat_scene_body_count(scene) : dat_scene_joint_count(scene);
        const size_t width = all[i].size / sizeof(double);
        log.series[log.count] = (dat_run_series){all[i].name, all[i].units, all[i].of, count, (int)width};
        log.offsets[log.count++] = all[i].offset;
        log.width += (size_t)count * width;
    }
    return log;
}

void dat_body_log_fill_row(const dat_body_log *log, const dat_body_stats *bodies, const dat_joint_stats *joints,
                           double *row) {
    for (int s = 0; s < log->count; ++s) {
        const dat_run_series *series = &log->series[s];
        for (int32_t i = 0; i < series->count; ++i, row += series->width) {
            const char *stats = series->of == BODIES ? (const char *)&bodies[i] : (const char *)&joints[i];
            memcpy(row, stats + log->offsets[s], (size_t)series->width * sizeof *row);
        }
    }
}
