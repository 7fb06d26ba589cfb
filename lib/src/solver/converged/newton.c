#include "solver/converged/newton.h"

#define MOST_ITERATIONS 200
#define MOST_JAMMED_ITERATIONS 8
#define MOST_RETRIES 16
#define LINEAR_ACCURACY 1e-2
// Of the tolerance: a body's net force and torque must be this much closer than its vertices' accelerations.
#define NET_SHARE 0.1
// Of the tolerance: the share of its kinetic energy that an island may gain in a step.
#define GAIN_SHARE 0.01
// Of the coordinates: no move need be known more closely.
#define FINEST_MOVE 1e-12
// Of the contact radius: a script that gets no farther than this in an iteration has stalled.
#define LEAST_ADVANCE 0.01
// An animated body yields until it takes a whole move under this share of the radius, or for this many iterations.
#define SETTLED_YIELD 0.1
#define MOST_YIELDS 30
// The method is asked for its own shares where contact leaves an island less than this.
#define POOR_SHARE 0.9
// An island may stay over its least energy for this many iterations. It swings if the move after a climb is more than
// this share of the climb.
#define MOST_IN_DEBT 4
#define SWING 0.7
// Friction's loads are held from this iteration. Once that is solved they are let go for a while, a few times.
#define FIRST_HOLD 30
#define NEXT_HOLD 6
#define MOST_RELEASES 2

dat_status dat_newton_create(dat_newton *newton, const dat_problem *problem) {
    dat_model *model = &problem->system->model;
    DAT_TAKE(&model->pool, newton->progress, model->body_count);
    DAT_TAKE(&model->pool, newton->sums, model->body_count);
    DAT_TAKE(&model->pool, newton->island_debts, model->body_count);
    DAT_TAKE(&model->pool, newton->island_gains, model->body_count);
    DAT_TAKE(&model->pool, newton->has_yielded, model->body_count);
    return dat_line_search_create(&newton->search, problem);
}

void dat_newton_destroy(dat_newton *newton) { dat_line_search_destroy(&newton->search); }

static void blame(dat_verdict *verdict, dat_shortfall shortfall, int32_t body, double excess) {
    if (!isfinite(excess)) shortfall = DAT_OVERFLOWED, excess = INFINITY;
    if (excess > verdict->excess) *verdict = (dat_verdict){shortfall, body, excess};
}

// A short Newton step is not enough: stiff friction makes every step short, though the body should slide.
static void judge_body(dat_newton *newton, const dat_problem *problem, int32_t body, dat_verdict *verdict) {
    const dat_world_def *def = &problem->system->def;
    const dat_equilibrium_sum *sum = &newton->sums[body];
    const dat_body_progress *progress = &newton->progress[body];
    if (progress->yields) blame(verdict, DAT_UNARRIVED, body, 2);
    if (sum->mass == 0) return;
    double per_h_sq = problem->timing.per_h_sq, finest = FINEST_MOVE * sum->reach;
    double acceleration = dmax(vec_length(vec_at(def->gravity, 0)), sqrt(sum->acceleration_sq / sum->mass));
    double length = def->tolerance * acceleration / per_h_sq + finest;
    double force = NET_SHARE * def->tolerance * (sum->mass * acceleration + sum->load) + sum->mass * per_h_sq * finest +
                   sum->rounding;
    dvec center = dvec_scale(sum->moment, 1 / sum->mass),
         torque = dvec_sub(sum->torque, dvec_cross(center, sum->force));
    double gyration = sqrt(dmax(sum->spread / sum->mass - dvec_length_sq(center), 0)) + 1e3 * finest;
    newton->search.parts[body].negligible = 1e-4 * length;
    blame(verdict, DAT_UNBALANCED, body, (dvec_length(sum->force) + dvec_length(torque) / gyration) / force);
    blame(verdict, DAT_UNGRIPPED, body, NET_SHARE * sum->lag / force);
    // Inertia alone bounds the next step by `worst`, which may spare a solve.
    double last = dmax(progress->longest, sqrt(progress->fresh / (sum->mass * per_h_sq)));
    blame(verdict, DAT_UNSETTLED, body, dmin(last, sum->worst) / length);
}

static bool is_animated(const dat_system *system, int32_t body) {
    return system->bodies[body].def.type == DAT_BODY_ANIMATED;
}

static dat_status evaluate(dat_newton *newton, dat_problem *problem, int32_t iteration, dat_verdict *verdict) {
    const dat_system *system = problem->system;
    int32_t body_count = system->model.body_count;
    dat_timing timing = problem->timing;
    timing.holds_friction = newton->holds_friction;
    timing.iteration = iteration, timing.drives = false;
    for (int32_t body = 0; body < body_count; body++) {
        dat_script_state script = newton->progress[body].script;
        dat_order *order = &newton->search.orders[body];
        order->drives = script == DAT_SCRIPT_DRIVES || script == DAT_SCRIPT_RETRIES;
        order->is_gentle = order->drives && is_animated(system, body) && newton->progress[body].retries == 0;
        order->yields = newton->progress[body].yields > 0;
        timing.drives |= order->drives;
    }
    DAT_TRY(
        dat_upload(system->model.device, problem->nodes.orders, newton->search.orders, body_count, sizeof(dat_order)));
    DAT_TRY(dat_problem_set_timing(problem, timing));
    DAT_TRY(dat_problem_run(problem, DAT_TASK_EVALUATE));
    DAT_TRY(dat_equilibrium_read(&problem->equilibrium, system, newton->sums));
    *verdict = (dat_verdict){DAT_SOLVED, -1, 1};
    for (int32_t body = 0; body < body_count; body++) {
        if (iteration == 0) newton->progress[body].stored = newton->sums[body].stored;
        judge_body(newton, problem, body, verdict);
    }
    return DAT_OK;
}

static bool follows_script(const dat_system *system, int32_t body) {
    for (int32_t i = 0; i < system->pins.set_count; i++)
        if (system->pins.defs[i].body == body) return true;
    return system->bodies[body].def.type == DAT_BODY_SCRIPTED;
}

// Once the rest is solved. Returns whether any was waiting.
static bool retry_scripts(dat_newton *newton, int32_t body_count) {
    bool retries = false;
    for (dat_body_progress *own = newton->progress; own < newton->progress + body_count; own++)
        if (own->script == DAT_SCRIPT_WAITS) own->script = DAT_SCRIPT_RETRIES, retries = true;
    return retries;
}

static bool advances(const dat_search_part *part, double share, double radius) {
    return share * part->longest_driven > LEAST_ADVANCE * radius;
}

// A script goes as far as is safe, and on from there. If it stalls, the rest is solved for where it is; if it then
// stalls again it is impossible, and lags.
static void advance_script(dat_body_progress *progress, const dat_search_part *part, double share, double radius) {
    if (progress->script == DAT_SCRIPT_WAITS || progress->script == DAT_SCRIPT_RESTS) return;
    if (share == 1 || part->longest_driven == 0)
        progress->script = DAT_SCRIPT_RESTS;
    else if (advances(part, share, radius))
        progress->script = DAT_SCRIPT_DRIVES;
    else
        progress->script = progress->script == DAT_SCRIPT_RETRIES || ++progress->retries > MOST_RETRIES
                               ? DAT_SCRIPT_RESTS
                               : DAT_SCRIPT_WAITS;
}

// An animated body that stalls yields until it has roughly found its place, and is then held there: with no mass, it
// would not come to an exact rest however short the step. It tries once more unless it lags by a whole radius, when it
// has surely trapped something. Returns whether it has just stalled.
static bool advance_animation(dat_body_progress *progress, const dat_search_part *part, double share, double radius,
                              double lag) {
    if (progress->yields) {
        progress->yields = share < 1 || part->longest > SETTLED_YIELD * radius ? progress->yields - 1 : 0;
        if (!progress->yields && lag > radius) progress->script = DAT_SCRIPT_RESTS;
        return false;
    }
    advance_script(progress, part, share, radius);
    if (share == 1 || part->longest_driven == 0 || progress->script == DAT_SCRIPT_DRIVES) return false;
    if (progress->retries > 1) progress->script = DAT_SCRIPT_RESTS;
    progress->yields = MOST_YIELDS;
    return true;
}

// An island has one share, so its other scripts are not to blame while an animated body can still yield.
static void advance_scripts(dat_newton *newton, const dat_problem *problem) {
    const dat_system *system = problem->system;
    const dat_search_part *parts = newton->search.parts;
    const int32_t *leaders = problem->islands.leaders;
    memset(newton->has_yielded, 0, (size_t)system->model.body_count * sizeof *newton->has_yielded);
    for (int32_t body = 0; body < system->model.body_count; body++)
        if (is_animated(system, body))
            newton->has_yielded[leaders[body]] |=
                advance_animation(&newton->progress[body], &parts[body], parts[leaders[body]].share,
                                  system->def.contact_radius, newton->sums[body].yielded);
    for (int32_t body = 0; body < system->model.body_count; body++)
        if (!is_animated(system, body) && !newton->has_yielded[leaders[body]])
            advance_script(&newton->progress[body], &parts[body], parts[leaders[body]].share,
                           system->def.contact_radius);
}

// As the search itself has counted it.
static double total_change(const dat_line_search *search, int32_t body_count) {
    double total = 0;
    for (const dat_search_part *part = search->parts; part < search->parts + body_count; part++)
        total += part->island_change + (part->island_licence == DAT_MUST_DESCEND ? part->island_fresh : 0);
    return total;
}

// An island may climb from its least energy so far. If it is not soon lower than that, it must descend for a while,
// and each time for longer, so it cannot go round in circles.
static void settle_debts(dat_newton *newton, const dat_problem *problem) {
    const int32_t *leaders = problem->islands.leaders;
    int32_t body_count = problem->system->model.body_count;
    dat_search_part *parts = newton->search.parts;
    for (int32_t body = 0; body < body_count; body++) {
        newton->progress[body].debt += parts[body].change + parts[body].fresh;
        newton->island_debts[body] = 0, newton->island_debts[leaders[body]] += newton->progress[body].debt;
    }
    for (int32_t body = 0; body < body_count; body++) {
        dat_body_progress *own = &newton->progress[body];
        const dat_search_part *island = &parts[leaders[body]];
        bool is_free = island->is_driven || island->least_share >= island->share;
        bool swings = own->climb > 0 && island->island_longest > SWING * own->climb;
        own->climb = !is_free && dat_search_deficit(island) > 0 ? island->share * island->island_longest : 0;
        own->in_debt = is_free || newton->island_debts[leaders[body]] <= 0 ? 0 : own->in_debt + 1;
        if (swings || own->in_debt == MOST_IN_DEBT)
            own->probation = own->sentence = 2 * own->sentence + 2, own->in_debt = 0;
        if (own->in_debt == 0) own->debt = 0;
        parts[body].licence = own->probation > 0 ? DAT_MUST_DESCEND : own->in_debt > 0 ? DAT_MAY_LAND : DAT_MAY_CLIMB;
        own->probation -= own->probation > 0;
    }
}

// How often the method is asked. Each time that it does no better, it waits twice as long.
typedef struct {
    int32_t next, wait;
} patience;

// The method's move need not descend, and shears a stiff body, so it is taken only if it ends lower.
static dat_status try_own_shares(dat_newton *newton, dat_problem *problem, patience *asking) {
    dat_line_search *search = &newton->search;
    int32_t body_count = problem->system->model.body_count, iteration = problem->timing.iteration;
    bool is_cut = false, is_driven = false;
    for (const dat_search_part *part = search->parts; part < search->parts + body_count; part++)
        is_cut |= part->by_contact < POOR_SHARE && part->share == part->by_contact, is_driven |= part->is_driven;
    if (!is_cut || is_driven || iteration < asking->next) return DAT_OK;
    double common = total_change(search, body_count);
    DAT_TRY(dat_problem_run(problem, DAT_TASK_CUT));
    DAT_TRY(dat_line_search_run(search, problem));
    if (total_change(search, body_count) < common) {
        asking->wait = 1;
        return DAT_OK;
    }
    asking->wait *= 2, asking->next = iteration + asking->wait;
    DAT_TRY(dat_problem_run(problem, DAT_TASK_AIM));
    return dat_line_search_run(search, problem);
}

// What a script has crushed may be what stalls it as it draws back. So before it is given up, it moves alone.
static dat_status try_scripts_alone(dat_newton *newton, dat_problem *problem) {
    const dat_search_part *parts = newton->search.parts;
    for (int32_t body = 0; body < problem->system->model.body_count; body++) {
        double share = parts[problem->islands.leaders[body]].share;
        if (newton->progress[body].script != DAT_SCRIPT_RETRIES || share == 1 ||
            advances(&parts[body], share, problem->system->def.contact_radius))
            continue;
        DAT_TRY(dat_problem_run(problem, DAT_TASK_AIM_HELD));
        return dat_line_search_run(&newton->search, problem);
    }
    return DAT_OK;
}

// A tet that has just reached its yield stress is still stiff for one solve, so a plastic body takes two short steps.
static void note_step(dat_body_progress *progress, const dat_body_def *def, double longest) {
    bool yields = def->type == DAT_BODY_SOLID && isfinite(def->yield_stress);
    progress->longest = dmax(longest, yields ? progress->before : 0), progress->before = longest;
}

// Returns a body that could not move at all, or -1, in *jammed.
static dat_status move(dat_newton *newton, dat_problem *problem, patience *asking, int32_t *jammed) {
    const dat_system *system = problem->system;
    dat_line_search *search = &newton->search;
    problem->has_near_pairs = false;
    DAT_TRY(dat_problem_run(problem, DAT_TASK_REMEMBER));
    DAT_TRY(dat_line_search_run(search, problem));
    for (int32_t body = 0; body < system->model.body_count; body++)
        note_step(&newton->progress[body], &system->bodies[body].def, search->parts[body].longest);
    DAT_TRY(try_own_shares(newton, problem, asking));
    DAT_TRY(try_scripts_alone(newton, problem));
    DAT_TRY(dat_problem_run(problem, DAT_TASK_ACCEPT));
    problem->has_near_pairs = true;
    *jammed = -1;
    settle_debts(newton, problem);
    for (int32_t body = 0; body < system->model.body_count; body++) {
        dat_search_part *part = &search->parts[body];
        const dat_search_part *island = &search->parts[problem->islands.leaders[body]];
        dat_body_progress *progress = &newton->progress[body];
        progress->was_driven |= part->longest_driven > 0;
        progress->fresh = dmax(part->fresh, 0);
        if (island->is_driven) progress->longest = dmax(progress->longest, part->longest_driven);
        if (island->share < 1e-9 && !island->is_driven && part->longest > 0) *jammed = body;
    }
    advance_scripts(newton, problem);
    if (!system->of_legs.call) return DAT_OK;
    return system->of_legs.call(system->of_legs.context, (int64_t[4]){DAT_LEG_TAKEN});
}

dat_status dat_newton_solve(dat_newton *newton, dat_problem *problem, int64_t *solves, dat_verdict *verdict) {
    const dat_system *system = problem->system;
    int32_t body_count = system->model.body_count, jams = 0, hold_at = FIRST_HOLD, rounds = 0, jammed = -1;
    patience asking = {0, 1};
    for (int32_t body = 0; body < body_count; body++) {
        newton->progress[body] =
            (dat_body_progress){.script = follows_script(system, body) ? DAT_SCRIPT_DRIVES : DAT_SCRIPT_RESTS,
                                .longest = INFINITY,
                                .before = INFINITY};
        newton->search.parts[body].licence = DAT_MAY_CLIMB;
    }
    dat_linear_forget(&problem->linear);
    for (int32_t iteration = 0;; iteration++) {
        newton->holds_friction = iteration >= hold_at && system->has_friction;
        DAT_TRY(evaluate(newton, problem, iteration, verdict));
        if (verdict->shortfall == DAT_SOLVED && newton->holds_friction && rounds++ < MOST_RELEASES) {
            newton->holds_friction = false, hold_at = iteration + NEXT_HOLD;
            DAT_TRY(evaluate(newton, problem, iteration, verdict));
        }
        if (system->of_iterations.call)
            DAT_TRY(system->of_iterations.call(system->of_iterations.context, (int64_t[4]){iteration}));
        if (verdict->shortfall == DAT_SOLVED && iteration > 0 && !problem->timing.drives) {
            if (!retry_scripts(newton, body_count)) return DAT_OK;
            DAT_TRY(evaluate(newton, problem, iteration, verdict));
        }
        if (jams == MOST_JAMMED_ITERATIONS) *verdict = (dat_verdict){DAT_JAMMED, jammed, INFINITY};
        if (verdict->excess == INFINITY || iteration >= MOST_ITERATIONS) break;
        dat_linear_report report;
        DAT_TRY(dat_linear_solve(&problem->linear, LINEAR_ACCURACY, problem->stage_ms, &report));
        ++*solves;
        DAT_TRY(move(newton, problem, &asking, &jammed));
        jams = jammed < 0 ? 0 : jams + 1;
    }
    for (int32_t body = 0; body < body_count && verdict->shortfall == DAT_SOLVED; body++)
        if (newton->progress[body].script != DAT_SCRIPT_RESTS) *verdict = (dat_verdict){DAT_UNARRIVED, body, 1};
    return DAT_OK;
}

// A body that topples gains as much in a step as one in free fall loses. That is the integrator's own error.
static double allowed_gain(const dat_equilibrium_sum *sum, const dat_problem *problem) {
    const dat_world_def *def = &problem->system->def;
    double finest = FINEST_MOVE * sum->reach, fall = vec_length(vec_at(def->gravity, 0)) / problem->timing.per_h_sq;
    return GAIN_SHARE * def->tolerance * (sum->kinetic + sum->stored) + sum->load * finest +
           sum->mass * problem->timing.per_h_sq * (fall + finest) * (fall + finest);
}

// Wind, stitches that close and motors that turn all put energy in.
static void excuse_driven(dat_newton *newton, const dat_system *system, double start) {
    const dat_elements *elements = &system->elements;
    bool all = (elements->air.sails && vec_length(elements->air.wind) > 0) || start < elements->stitches.duration;
    for (int32_t body = 0; body < system->model.body_count; body++) newton->progress[body].was_driven |= all;
    for (int32_t joint = 0; joint < system->joints.count; joint++)
        if (system->joints.host_motors[joint].speed != 0)
            newton->progress[system->rigids.host[system->joints.host[joint].rigids[0]].body].was_driven = true;
}

bool dat_newton_has_gained(dat_newton *newton, const dat_problem *problem, double start) {
    int32_t body_count = problem->system->model.body_count;
    double *gains = newton->island_gains;
    if (problem->timing.past) return false; // BDF2 passes energy to and fro between its steps.
    excuse_driven(newton, problem->system, start);
    memset(gains, 0, (size_t)body_count * sizeof *gains);
    for (int32_t body = 0; body < body_count; body++) {
        const dat_equilibrium_sum *sum = &newton->sums[body];
        const dat_body_progress *progress = &newton->progress[body];
        double excess = sum->stored - progress->stored + sum->gained - allowed_gain(sum, problem);
        gains[problem->islands.leaders[body]] += progress->was_driven ? -INFINITY : excess;
    }
    for (int32_t body = 0; body < body_count; body++)
        if (gains[body] > 0) return true;
    return false;
}
