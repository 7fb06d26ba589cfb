#include "solver/converged/newton.h"

#define MOST_JAMMED_ITERATIONS 8
#define LINEAR_ACCURACY 1e-2
// Relaxation is this rough while a body is that many times the tolerance off, and at most when moves are very short.
#define FAR_OFF 3
#define ROUGH_ACCURACY 0.3
// Of a solve that is refined. The refinement may end the step if no body is more than the second times the tolerance
// off.
#define DRAFT_ACCURACY 1.0
#define WITHIN_REACH 10
// A draft within this many times the tolerance hardly moves the contacts, so it is refined twice. That is given up
// after so many iterations, since it is then the contacts' places that do not settle.
#define SHORT_DRAFT 50
#define MOST_TWICE_REFINED 10
// Of the tolerance: a body's net force and torque must be this much closer than its vertices' accelerations.
#define NET_SHARE 0.1
// The method is asked for its own shares where contact leaves an island less than this. That takes as long as two or
// three iterations that need no factor, so those wait for a worse cut.
#define POOR_SHARE 0.9
#define POOR_SHARE_IF_RELAXED 0.25
// An island may stay over its least energy for this many iterations. It swings if the move after a climb is more than
// this share of the climb.
#define MOST_IN_DEBT 4
#define SWING 0.7
// Friction's loads are held from this iteration. Once that is solved they are let go for a while, a few times.
#define FIRST_HOLD 30
#define NEXT_HOLD 6
#define MOST_RELEASES 2
// The tolerance that the true loads must then still meet.
#define HELD_TOLERANCE 1.0

dat_status dat_newton_create(dat_newton *newton, const dat_problem *problem) {
    dat_model *model = &problem->system->model;
    DAT_TAKE(&model->pool, newton->progress, model->body_count);
    DAT_TAKE(&model->pool, newton->sums, model->body_count);
    DAT_TAKE(&model->pool, newton->island_debts, model->body_count);
    DAT_TRY(dat_driving_create(&newton->driving, model));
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
    if (newton->driving.of_body[body].yields) blame(verdict, DAT_UNARRIVED, body, 2);
    if (sum->mass == 0) return;
    double per_h_sq = problem->timing.per_h_sq, finest = DAT_FINEST_MOVE * sum->reach;
    double acceleration = dmax(vec_length(vec_at(def->gravity, 0)), sqrt(sum->acceleration_sq / sum->mass));
    double length = def->tolerance * acceleration / per_h_sq + finest;
    double force = NET_SHARE * def->tolerance * (sum->mass * acceleration + sum->load + sum->pulled) +
                   sum->mass * per_h_sq * finest + sum->rounding;
    dvec center = dvec_scale(sum->moment, 1 / sum->mass),
         torque = dvec_sub(sum->torque, dvec_cross(center, sum->force));
    double gyration = sqrt(dmax(sum->spread / sum->mass - dvec_length_sq(center), 0)) + 1e3 * finest;
    newton->search.parts[body].negligible = 1e-4 * length;
    blame(verdict, DAT_UNBALANCED, body, (dvec_length(sum->force) + dvec_length(torque) / gyration) / force);
    blame(verdict, DAT_UNGRIPPED, body, NET_SHARE * sum->lag / force);
    // Inertia alone bounds the next step by `worst`, which may spare a solve.
    double last = dmax(progress->longest, sqrt(progress->fresh / (sum->mass * per_h_sq)));
    newton->longest = dmax(newton->longest, last / length);
    newton->tightest = dmin(newton->tightest, length), newton->loosest = dmax(newton->loosest, length);
    // A rough move counts only if its error is within what an accurate one of the full length may have. The error of
    // a refined one goes with its parts, which may be longer than their sum.
    last = dmax(last, dmin(dmax(last, progress->longest_part) * newton->roughness, 2 * length));
    blame(verdict, DAT_UNSETTLED, body, dmin(last, sum->worst) / length);
}

static dat_status evaluate(dat_newton *newton, dat_problem *problem, int32_t iteration, dat_verdict *verdict) {
    const dat_system *system = problem->system;
    int32_t body_count = system->model.body_count;
    dat_timing timing = problem->timing;
    timing.holds_friction = newton->holds_friction, timing.iteration = iteration;
    timing.drives = dat_driving_order(&newton->driving, system, newton->search.orders);
    DAT_TRY(
        dat_upload(system->model.device, problem->nodes.orders, newton->search.orders, body_count, sizeof(dat_order)));
    DAT_TRY(dat_problem_set_timing(problem, timing));
    DAT_TRY(dat_problem_run(problem, DAT_TASK_EVALUATE));
    DAT_TRY(dat_equilibrium_read(&problem->equilibrium, system, newton->sums));
    *verdict = (dat_verdict){DAT_SOLVED, -1, 1}, newton->longest = newton->loosest = 0, newton->tightest = INFINITY;
    for (int32_t body = 0; body < body_count; body++) {
        if (iteration == 0) newton->progress[body].stored = newton->sums[body].stored;
        judge_body(newton, problem, body, verdict);
    }
    return DAT_OK;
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
    double poor = newton->was_relaxed ? POOR_SHARE_IF_RELAXED : POOR_SHARE;
    bool is_cut = false, is_driven = false;
    for (const dat_search_part *part = search->parts; part < search->parts + body_count; part++)
        is_cut |= part->by_contact < poor && part->share == part->by_contact, is_driven |= part->is_driven;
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
    for (int32_t body = 0; body < system->model.body_count; body++) {
        note_step(&newton->progress[body], &system->bodies[body].def, search->parts[body].longest);
        newton->progress[body].longest_part = float_of(search->limits[body].longest_part);
    }
    DAT_TRY(try_own_shares(newton, problem, asking));
    DAT_TRY(dat_driving_try_alone(&newton->driving, search, problem));
    DAT_TRY(dat_problem_run(problem, DAT_TASK_ACCEPT));
    problem->has_near_pairs = true;
    *jammed = -1, newton->was_shortened = false;
    settle_debts(newton, problem);
    for (int32_t body = 0; body < system->model.body_count; body++) {
        dat_search_part *part = &search->parts[body];
        const dat_search_part *island = &search->parts[problem->islands.leaders[body]];
        dat_body_progress *progress = &newton->progress[body];
        progress->was_driven |= part->longest_driven > 0;
        progress->fresh = dmax(part->fresh, 0);
        if (island->is_driven) progress->longest = dmax(progress->longest, part->longest_driven);
        newton->was_shortened |= island->share < island->safe;
        if (island->share < 1e-9 && !island->is_driven && part->longest > 0) *jammed = body;
    }
    dat_driving_advance(&newton->driving, search->parts, newton->sums, problem);
    if (!system->of_legs.call) return DAT_OK;
    return system->of_legs.call(system->of_legs.context, (int64_t[4]){DAT_LEG_TAKEN});
}

// The first solve gives a motor at its limit too little torque. That may be within the tolerance, but it would add up.
static bool has_motor(const dat_joints *joints) {
    for (int32_t joint = 0; joint < joints->count; joint++)
        if (joints->host_motors[joint].torque > 0) return true;
    return false;
}

// For a move that may be the last, and is taken to be at most twice `longest` times what the tolerance allows.
static double closing_accuracy(double longest) {
    return dmin(dmax(LINEAR_ACCURACY / (2 * longest), LINEAR_ACCURACY), ROUGH_ACCURACY);
}

static double relaxed_accuracy(const dat_newton *newton, double excess) {
    return excess > FAR_OFF ? ROUGH_ACCURACY : closing_accuracy(newton->longest);
}

// Where contacts outnumber nodes, finding them is most of an iteration, and their laws are what is far from linear.
static dat_status is_worth_refining(const dat_newton *newton, const dat_problem *problem, bool *is_worth) {
    dat_buffer_size size;
    DAT_TRY(dat_buffer_read_size(&problem->contacts.list.buffer, &size));
    *is_worth = size.length >= problem->nodes.count && !newton->was_shortened && !newton->holds_friction;
    return DAT_OK;
}

// Solves again with the pushes and grips that the solution leads to.
static dat_status refine(dat_newton *newton, dat_problem *problem, double accuracy, dat_linear_report *report) {
    DAT_TRY(dat_problem_run(problem, DAT_TASK_ADVANCE));
    DAT_TRY(dat_linear_refine(&problem->linear, accuracy, problem->stage_ms, report));
    if (report->is_relaxed) newton->roughness = accuracy / LINEAR_ACCURACY;
    return DAT_OK;
}

// The draft's length shows whether the move may be the last. The sum need not descend, so no move is refined after one
// that the line search has shortened.
static dat_status refine_move(dat_newton *newton, dat_problem *problem, double excess, dat_linear_report *report) {
    double draft = report->longest;
    double accuracy = draft < newton->loosest ? relaxed_accuracy(newton, excess) : ROUGH_ACCURACY;
    if (draft < newton->tightest && excess < WITHIN_REACH) accuracy = closing_accuracy(draft / newton->tightest);
    if (draft < SHORT_DRAFT * newton->tightest && problem->timing.iteration < MOST_TWICE_REFINED)
        DAT_TRY(refine(newton, problem, DRAFT_ACCURACY, report));
    return report->is_relaxed ? refine(newton, problem, accuracy, report) : DAT_OK;
}

static dat_status solve_for_move(dat_newton *newton, dat_problem *problem, double excess, dat_linear_report *report) {
    bool refines;
    DAT_TRY(is_worth_refining(newton, problem, &refines));
    double relaxed = refines ? DRAFT_ACCURACY : relaxed_accuracy(newton, excess);
    DAT_TRY(dat_linear_solve(&problem->linear, (dat_accuracy){LINEAR_ACCURACY, relaxed}, problem->stage_ms, report));
    newton->was_relaxed = report->is_relaxed;
    newton->roughness = report->is_relaxed ? relaxed / LINEAR_ACCURACY : 1;
    return refines && report->is_relaxed ? refine_move(newton, problem, excess, report) : DAT_OK;
}

dat_status dat_newton_solve(dat_newton *newton, dat_problem *problem, int32_t most_iterations, int64_t *solves,
                            dat_verdict *verdict) {
    const dat_system *system = problem->system;
    int32_t body_count = system->model.body_count, jams = 0, hold_at = FIRST_HOLD, rounds = 0, jammed = -1;
    int32_t least_iterations = has_motor(&system->joints) ? 2 : 1;
    patience asking = {0, 1};
    newton->roughness = 1, newton->was_shortened = false;
    for (int32_t body = 0; body < body_count; body++) {
        newton->progress[body] = (dat_body_progress){.longest = INFINITY, .before = INFINITY};
        newton->search.parts[body].licence = DAT_MAY_CLIMB;
    }
    dat_driving_begin(&newton->driving, system);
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
        if (verdict->shortfall == DAT_SOLVED && iteration >= least_iterations && !problem->timing.drives) {
            if (!dat_driving_retry(&newton->driving, body_count)) return DAT_OK;
            DAT_TRY(evaluate(newton, problem, iteration, verdict));
        }
        if (jams == MOST_JAMMED_ITERATIONS) *verdict = (dat_verdict){DAT_JAMMED, jammed, INFINITY};
        if (verdict->excess == INFINITY || iteration >= most_iterations) break;
        dat_linear_report report;
        DAT_TRY(solve_for_move(newton, problem, verdict->excess, &report));
        ++*solves;
        DAT_TRY(move(newton, problem, &asking, &jammed));
        jams = jammed < 0 ? 0 : jams + 1;
    }
    for (int32_t body = 0; body < body_count && verdict->shortfall == DAT_SOLVED; body++)
        if (newton->driving.of_body[body].script != DAT_SCRIPT_RESTS) *verdict = (dat_verdict){DAT_UNARRIVED, body, 1};
    return DAT_OK;
}

dat_status dat_newton_check_held(dat_newton *newton, dat_problem *problem, bool *is_far_off) {
    dat_verdict released;
    *is_far_off = false;
    if (!newton->holds_friction) return DAT_OK;
    newton->holds_friction = false;
    DAT_TRY(evaluate(newton, problem, problem->timing.iteration, &released));
    *is_far_off = released.excess * problem->system->def.tolerance > HELD_TOLERANCE;
    newton->holds_friction = true; // So that what is reckoned is the friction that acted.
    return evaluate(newton, problem, problem->timing.iteration, &released);
}
