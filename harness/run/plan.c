#include "run/plan.h"

#include "audit/audit.h"

#include <math.h>

int64_t dat_run_plan_moving_vertices(const dat_run_plan *plan) {
    const dat_scene *scene = plan->scene;
    int64_t count = 0;
    for (int32_t body = 0; body < dat_scene_body_count(scene); ++body)
        if (dat_body_moves(dat_scene_body(scene, body)->type)) count += dat_scene_body(scene, body)->vertex_count;
    return count;
}

bool dat_run_plan_has_strains(const dat_run_plan *plan) {
    for (int32_t body = 0; body < dat_scene_body_count(plan->scene); ++body) {
        const dat_body_def *def = dat_scene_body(plan->scene, body);
        if (def->type == DAT_BODY_SOLID && isfinite(def->yield_stress)) return true;
    }
    return false;
}

const char *dat_run_plan_body_name(const dat_run_plan *plan, int32_t body) {
    const char *given = plan->body_names ? plan->body_names[body] : NULL;
    return given ? given : dat_body_type_name(dat_scene_body(plan->scene, body)->type);
}
