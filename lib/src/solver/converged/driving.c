#include "solver/converged/driving.h"

#define MOST_RETRIES 16
// Of the contact radius: a script that gets no farther than this in an iteration has stalled.
#define LEAST_ADVANCE 0.01
// An animated body yields until it takes a whole move under this share of the radius, or for this many iterations.
#define SETTLED_YIELD 0.1
#define MOST_YIELDS 30

dat_status dat_driving_create(dat_driving *driving, dat_model *model) {
    DAT_TAKE(&model->pool, driving->of_body, model->body_count);
    DAT_TAKE(&model->pool, driving->has_yielded, model->body_count);
    return DAT_OK;
}

static bool is_animated(const dat_system *system, int32_t body) {
    return system->bodies[body].def.type == DAT_BODY_ANIMATED;
}

static bool follows_script(const dat_system *system, int32_t body) {
    for (int32_t i = 0; i < system->pins.set_count; i++)
        if (system->pins.defs[i].body == body) return true;
    return system->bodies[body].def.type == DAT_BODY_SCRIPTED;
}

void dat_driving_begin(dat_driving *driving, const dat_system *system) {
    for (int32_t body = 0; body < system->model.body_count; body++)
        driving->of_body[body] =
            (dat_drive){.script = follows_script(system, body) ? DAT_SCRIPT_DRIVES : DAT_SCRIPT_RESTS};
}

bool dat_driving_order(const dat_driving *driving, const dat_system *system, dat_order *orders) {
    bool any = false;
    for (int32_t body = 0; body < system->model.body_count; body++) {
        const dat_drive *drive = &driving->of_body[body];
        dat_order *order = &orders[body];
        order->drives = drive->script == DAT_SCRIPT_DRIVES || drive->script == DAT_SCRIPT_RETRIES;
        order->is_gentle = order->drives && is_animated(system, body) && drive->retries == 0;
        order->yields = drive->yields > 0;
        any |= order->drives;
    }
    return any;
}

bool dat_driving_retry(dat_driving *driving, int32_t body_count) {
    bool retries = false;
    for (dat_drive *own = driving->of_body; own < driving->of_body + body_count; own++)
        if (own->script == DAT_SCRIPT_WAITS) own->script = DAT_SCRIPT_RETRIES, retries = true;
    return retries;
}

static bool advances(const dat_search_part *part, double share, double radius) {
    return share * part->longest_driven > LEAST_ADVANCE * radius;
}

// A script goes as far as is safe, and on from there. If it stalls, the rest is solved for where it is; if it then
// stalls again it is impossible, and lags.
static void advance_script(dat_drive *drive, const dat_search_part *part, double share, double radius) {
    if (drive->script == DAT_SCRIPT_WAITS || drive->script == DAT_SCRIPT_RESTS) return;
    if (share == 1 || part->longest_driven == 0)
        drive->script = DAT_SCRIPT_RESTS;
    else if (advances(part, share, radius))
        drive->script = DAT_SCRIPT_DRIVES;
    else
        drive->script = drive->script == DAT_SCRIPT_RETRIES || ++drive->retries > MOST_RETRIES ? DAT_SCRIPT_RESTS
                                                                                               : DAT_SCRIPT_WAITS;
}

// An animated body that stalls yields until it has roughly found its place, and is then held there: with no mass, it
// would not come to an exact rest however short the step. It tries once more unless it lags by a whole radius, when it
// has surely trapped something. Returns whether it has just stalled.
static bool advance_animation(dat_drive *drive, const dat_search_part *part, double share, double radius, double lag) {
    if (drive->yields) {
        drive->yields = share < 1 || part->longest > SETTLED_YIELD * radius ? drive->yields - 1 : 0;
        if (!drive->yields && lag > radius) drive->script = DAT_SCRIPT_RESTS;
        return false;
    }
    advance_script(drive, part, share, radius);
    if (share == 1 || part->longest_driven == 0 || drive->script == DAT_SCRIPT_DRIVES) return false;
    if (drive->retries > 1) drive->script = DAT_SCRIPT_RESTS;
    drive->yields = MOST_YIELDS;
    return true;
}

// An island has one share, so its other scripts are not to blame while an animated body can still yield.
void dat_driving_advance(dat_driving *driving, const dat_search_part *parts, const dat_equilibrium_sum *sums,
                         const dat_problem *problem) {
    const dat_system *system = problem->system;
    const int32_t *leaders = problem->islands.leaders;
    memset(driving->has_yielded, 0, (size_t)system->model.body_count * sizeof *driving->has_yielded);
    for (int32_t body = 0; body < system->model.body_count; body++)
        if (is_animated(system, body))
            driving->has_yielded[leaders[body]] |=
                advance_animation(&driving->of_body[body], &parts[body], parts[leaders[body]].share,
                                  system->def.contact_radius, sums[body].yielded);
    for (int32_t body = 0; body < system->model.body_count; body++)
        if (!is_animated(system, body) && !driving->has_yielded[leaders[body]])
            advance_script(&driving->of_body[body], &parts[body], parts[leaders[body]].share,
                           system->def.contact_radius);
}

dat_status dat_driving_try_alone(const dat_driving *driving, dat_line_search *search, dat_problem *problem) {
    const dat_search_part *parts = search->parts;
    for (int32_t body = 0; body < problem->system->model.body_count; body++) {
        double share = parts[problem->islands.leaders[body]].share;
        if (driving->of_body[body].script != DAT_SCRIPT_RETRIES || share == 1 ||
            advances(&parts[body], share, problem->system->def.contact_radius))
            continue;
        DAT_TRY(dat_problem_run(problem, DAT_TASK_AIM_HELD));
        DAT_TRY(dat_line_search_run(search, problem));
        if (parts[problem->islands.leaders[body]].share >= 0.5) return DAT_OK;
        DAT_TRY(dat_problem_run(problem, DAT_TASK_AIM)); // It is still pressing.
        return dat_line_search_run(search, problem);
    }
    return DAT_OK;
}
