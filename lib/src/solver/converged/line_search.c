#include "solver/converged/line_search.h"

#include <stdlib.h>

#define MOST_TRIALS 64
#define MOST_REFINEMENTS 10
// Of what its slope promises. A move that gives less has overshot, and the next would only come back.
#define ENOUGH 0.2

dat_status dat_line_search_create(dat_line_search *search, const dat_problem *problem) {
    dat_model *model = &problem->system->model;
    DAT_TAKE(&model->pool, search->parts, model->body_count);
    DAT_TAKE(&model->pool, search->limits, model->body_count);
    DAT_TAKE(&model->pool, search->orders, model->body_count);
    DAT_TAKE(&model->pool, search->sums, problem->elasticity.energy.chunks.count);
    return DAT_OK;
}

void dat_line_search_destroy(dat_line_search *search) { free(search->changes); }

static dat_status open_search(dat_line_search *search, const dat_problem *problem) {
    const dat_model *model = &problem->system->model;
    DAT_TRY(dat_download(model->device, search->limits, problem->iterate.limits, model->body_count,
                         sizeof *search->limits));
    DAT_TRY(dat_islands_find(&problem->islands, problem->system));
    for (int32_t body = 0; body < model->body_count; body++) {
        const dat_body_limits *limits = &search->limits[body];
        dat_search_part *own = &search->parts[body], *island = &search->parts[problem->islands.leaders[body]];
        *own = (dat_search_part){
            own->negligible, own->licence,    float_of(limits->longest), float_of(limits->longest_driven),
            .safe = 1,       .by_contact = 1, .least_share = 1,          .island_licence = DAT_MAY_CLIMB};
        island->by_contact = dmin(island->by_contact, float_of(limits->by_contact));
        island->share = island->safe = dmin(island->safe, dmin(island->by_contact, float_of(limits->by_elements)));
        island->is_driven |= own->longest_driven > 0;
        if (own->licence < island->island_licence) island->island_licence = own->licence;
        island->island_longest = dmax(island->island_longest, own->longest);
        if (own->longest > 0) island->least_share = dmin(island->least_share, own->negligible / own->longest);
    }
    const dat_chunks *chunks = &problem->equilibrium.chunks;
    DAT_TRY(
        dat_download(model->device, search->sums, problem->equilibrium.promises, chunks->count, sizeof *search->sums));
    for (int32_t i = 0; i < chunks->count; i++)
        search->parts[problem->islands.leaders[chunks->host[i].body]].promise += search->sums[i];
    return DAT_OK;
}

// The barriers' energies at the trial and at the iterate are summed apart, and nearly cancel. Knuth's sum of two.
static void add_exactly(double *sum, double *lost, double term) {
    double before = *sum, taken = (*sum += term) - before;
    *lost += (before - (*sum - taken)) + (term - taken);
}

static dat_status add_changes(dat_line_search *search, const dat_buffer *list, const dat_change *changes) {
    dat_buffer_size size;
    DAT_TRY(dat_buffer_read_size(list, &size));
    if (size.length > search->change_capacity) {
        if (!dat_resize(&search->changes, list->capacity, sizeof *changes)) return DAT_FAIL_MEMORY();
        search->change_capacity = list->capacity;
    }
    DAT_TRY(dat_download(list->device, search->changes, changes, size.length, sizeof *changes));
    for (const dat_change *change = search->changes, *end = change + size.length; change < end;) {
        int32_t body = change->body;
        dat_search_part *part = &search->parts[body];
        double sum = part->change, lost = part->lost;
        for (; change < end && change->body == body; change++) {
            if (change->is_fresh)
                part->fresh += change->energy;
            else
                add_exactly(&sum, &lost, change->energy);
        }
        part->change = sum, part->lost = lost;
    }
    return DAT_OK;
}

static dat_status try_shares(dat_line_search *search, dat_problem *problem) {
    const dat_model *model = &problem->system->model;
    const dat_change_sums *energy = &problem->elasticity.energy;
    for (int32_t body = 0; body < model->body_count; body++) {
        dat_search_part *part = &search->parts[body];
        search->orders[body].share = search->parts[problem->islands.leaders[body]].share;
        part->change = part->lost = part->fresh = part->island_change = part->island_fresh = 0;
    }
    DAT_TRY(
        dat_upload(model->device, problem->nodes.orders, search->orders, model->body_count, sizeof *search->orders));
    DAT_TRY(dat_problem_run(problem, DAT_TASK_TRY));
    DAT_TRY(dat_download(model->device, search->sums, energy->sums, energy->chunks.count, sizeof *search->sums));
    for (int32_t i = 0; i < energy->chunks.count; i++)
        search->parts[energy->chunks.host[i].body].change += search->sums[i];
    DAT_TRY(add_changes(search, &problem->near.pairs.buffer, problem->near.pairs.changes));
    DAT_TRY(add_changes(search, &problem->contacts.list.buffer, problem->contacts.list.changes));
    for (int32_t body = 0; body < model->body_count; body++) {
        dat_search_part *island = &search->parts[problem->islands.leaders[body]];
        if (isfinite(search->parts[body].change)) search->parts[body].change += search->parts[body].lost;
        island->island_change += search->parts[body].change, island->island_fresh += search->parts[body].fresh;
    }
    return DAT_OK;
}

double dat_search_deficit(const dat_search_part *island) {
    return island->island_change + ENOUGH * island->share * dmax(island->promise, 0);
}

// Settles the island, or gives it another share to try. Halving could stop short of a stiff new contact for ever, so
// where that alone is in the way it closes in on the longest move that will do.
static void judge(dat_search_part *island, bool is_last) {
    double change =
        dat_search_deficit(island) + (island->island_licence == DAT_MUST_DESCEND ? island->island_fresh : 0);
    bool unjudged = island->is_driven || island->share <= island->least_share ||
                    (island->island_licence == DAT_MAY_CLIMB && island->share == island->safe);
    bool will_do =
        island->share == 0 || (isfinite(island->island_change + island->island_fresh) && (unjudged || change <= 0));
    if (will_do) {
        island->accepted = island->share;
        island->is_settled = island->refinements == 0 || island->island_fresh > 0 || is_last;
    } else {
        if (island->accepted == 0) island->refinements = dat_search_deficit(island) <= 0 ? MOST_REFINEMENTS : 0;
        island->refused = island->share;
    }
    if (island->is_settled) return;
    if (island->accepted > 0 && island->refinements > 0) island->refinements--;
    bool gives_up = is_last || (island->accepted > 0 && island->refinements == 0);
    island->share = gives_up ? island->accepted : (island->accepted + island->refused) / 2;
}

dat_status dat_line_search_run(dat_line_search *search, dat_problem *problem) {
    DAT_TRY(open_search(search, problem));
    for (int trial = 0, open = 1; open > 0; trial++) {
        DAT_TRY(try_shares(search, problem));
        open = 0;
        for (int32_t body = 0; body < problem->system->model.body_count; body++) {
            dat_search_part *island = &search->parts[body];
            if (problem->islands.leaders[body] != body || island->is_settled) continue;
            judge(island, trial >= MOST_TRIALS);
            open += !island->is_settled;
        }
    }
    return DAT_OK;
}
