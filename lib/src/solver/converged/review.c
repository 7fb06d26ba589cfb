#include "solver/converged/review.h"

// Of the step: a part this short is not halved for a doubt.
#define SHORTEST_IF_DOUBTFUL (1.0 / 8)
// Of the tolerance: the share of its energy that an island may gain in a step of backward Euler.
#define GAIN_SHARE 0.01
// BDF2 passes energy to and fro between its steps, by up to this share while it resolves the motion.
#define BDF2_GAIN 0.01
// [rad] of a rigid body in contact. Friction takes its points to slip along chords, which are 3% off here.
#define MOST_TURN 0.4

dat_status dat_review_create(dat_review *review, const dat_problem *problem) {
    dat_model *model = &problem->system->model;
    DAT_TAKE(&model->pool, review->islands, model->body_count);
    return DAT_OK;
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

// A body that topples gains as much in a step as one in free fall loses.
static void sum_energies(dat_review *review, const dat_newton *newton, const dat_problem *problem) {
    const dat_world_def *def = &problem->system->def;
    int32_t body_count = problem->system->model.body_count;
    double per_h_sq = problem->timing.per_h_sq, fall = vec_length(vec_at(def->gravity, 0)) / per_h_sq;
    double share = problem->timing.past ? BDF2_GAIN : GAIN_SHARE * def->tolerance;
    memset(review->islands, 0, (size_t)body_count * sizeof *review->islands);
    for (int32_t body = 0; body < body_count; body++) {
        const dat_equilibrium_sum *sum = &newton->sums[body];
        const dat_body_progress *progress = &newton->progress[body];
        dat_island_energy *island = &review->islands[problem->islands.leaders[body]];
        double finest = DAT_FINEST_MOVE * sum->reach, rounding = (sum->load + sum->mass * per_h_sq * finest) * finest;
        island->gain += progress->was_driven ? -INFINITY : sum->stored - progress->stored + sum->gained - rounding;
        island->allowed += share * (sum->kinetic + sum->spin + sum->stored) + sum->mass * per_h_sq * fall * fall;
        island->spin += sum->spin;
    }
}

// Backward Euler cannot gain where the potential is convex, but a long step can end on the far side of a corner, which
// then pushes the body on. BDF2 throws back what was stopped within a step, faster than it came.
static bool has_gained(const dat_review *review, int32_t body_count) {
    for (int32_t body = 0; body < body_count; body++)
        if (review->islands[body].gain > review->islands[body].allowed) return true;
    return false;
}

static bool has_turned_far(const dat_newton *newton, int32_t body_count) {
    for (int32_t body = 0; body < body_count; body++)
        if (newton->sums[body].turn > MOST_TURN && newton->sums[body].load > 0) return true;
    return false;
}

// Small gains would add up as a rigid body rolls from corner to corner. They come of its turning, and are taken from
// that, which leaves the momentum as it is.
static dat_status take_gains_back(const dat_review *review, dat_newton *newton, const dat_problem *problem) {
    const dat_model *model = &problem->system->model;
    dat_order *orders = newton->search.orders;
    if (model->vertices.rigid_count == 0) return DAT_OK;
    for (int32_t body = 0; body < model->body_count; body++) {
        const dat_island_energy *island = &review->islands[problem->islands.leaders[body]];
        bool gives = island->gain > 0 && newton->sums[body].load > 0;
        orders[body].spin_lost = gives ? 1 - sqrt(1 - dmin(island->gain / island->spin, 1)) : 0;
    }
    return dat_upload(model->device, problem->nodes.orders, orders, model->body_count, sizeof *orders);
}

dat_status dat_review_step(dat_review *review, dat_newton *newton, dat_problem *problem, double start,
                           dat_verdict *verdict) {
    int32_t body_count = problem->system->model.body_count;
    excuse_driven(newton, problem->system, start);
    sum_energies(review, newton, problem);
    if (problem->timing.dt > SHORTEST_IF_DOUBTFUL * problem->system->def.dt) {
        bool gains = has_gained(review, body_count), is_doubtful = has_turned_far(newton, body_count);
        if (!gains && !is_doubtful) DAT_TRY(dat_newton_check_held(newton, problem, &is_doubtful));
        if (gains || is_doubtful)
            verdict->shortfall = problem->timing.past && !is_doubtful ? DAT_REBOUNDED : DAT_DOUBTFUL;
    }
    return verdict->shortfall == DAT_SOLVED ? take_gains_back(review, newton, problem) : DAT_OK;
}
