#include "linear/coarse.h"

#include "device/kernel.h"

// An element is one row of a pair's blocks.
DAT_KERNEL(sum_coarse_blocks, DAT_STAGE_SOLVE, 1, DAT_MODES, 1, (dat_coarse_level, level), (dat_matrix, matrix)) {
    int64_t pair = i / DAT_MODES;
    int32_t mode = (int32_t)(i % DAT_MODES);
    dmat sums[DAT_MODES];
    DAT_UNROLL
    for (int m = 0; m < DAT_MODES; m++) sums[m] = dmat_isotropic(0);
    for (int32_t f = level->first_of_pair[pair]; f < level->first_of_pair[pair + 1]; f++) {
        dat_fine_block fine = level->fine_blocks[f];
        dmat block = matrix->blocks[fine.code >> 1];
        if (fine.code & 1) block = dmat_transposed(block);
        DAT_UNROLL
        for (int m = 0; m < DAT_MODES; m++)
            sums[m] =
                dmat_add_scaled(sums[m], block, level->modes[fine.row].at[mode] * level->modes[fine.column].at[m]);
    }
    DAT_UNROLL
    for (int m = 0; m < DAT_MODES; m++) {
        level->blocks[DAT_MODES * (level->aggregates.count + i) + m] = sums[m];
        if (m == mode && pair < level->aggregates.count) level->blocks[i] = sums[m];
    }
}

DAT_KERNEL(restrict_residual, DAT_STAGE_SOLVE, 1, 4 * DAT_MODES, 1, (dat_coarse_level, level), (dat_factor, fine)) {
    const dat_sets *aggregates = &level->aggregates;
    dvec sum = dvec_make(0, 0, 0);
    for (int32_t k = aggregates->first[i / DAT_MODES]; k < aggregates->first[i / DAT_MODES + 1]; k++) {
        int32_t node = aggregates->members[k];
        sum = dvec_add_scaled(sum, fine->right_side[node], level->modes[node].at[i % DAT_MODES]);
    }
    level->residual[i] = sum;
}

#ifdef DAT_HOST_CODE

#define FLATNESS 1e-8 // An aggregate has no mode along an axis whose square spread is less than this of its own.

void dat_coarse_launch_factoring(dat_program *program, const dat_coarse *coarse, const dat_matrix *matrix) {
    launch_sum_coarse_blocks(program, dat_times(DAT_MODES * (int64_t)coarse->pair_count), &coarse->level, matrix);
    dat_cholesky_launch_factoring(program, &coarse->cholesky);
}

void dat_coarse_launch_solving(dat_program *program, const dat_coarse *coarse, const dat_factor *fine) {
    launch_restrict_residual(program, dat_times(DAT_MODES * (int64_t)coarse->level.aggregates.count), &coarse->level,
                             fine);
    dat_cholesky_launch_substitution(program, &coarse->cholesky);
}

// The level on the host.
typedef struct {
    const dat_graph *fine;
    dat_pool *pool;
    dat_coarse_level level;
    int32_t *mode_counts, pair_count;
    dat_graph touching, graph; // Of the aggregates, with pairs for codes, and of the coarse nodes.
    dat_elimination tree;
} draft;

static dat_status find_aggregates(draft *d, const dat_subdomains *subdomains, const int32_t *body_of) {
    int32_t n = d->fine->count, *aggregate_of, *latest, count = 0;
    dat_sets owned;
    DAT_TRY(dat_sets_collect(subdomains->owners, n, subdomains->count, d->pool, &owned));
    DAT_TAKE_UNSET(d->pool, aggregate_of, n);
    DAT_TAKE_UNSET(d->pool, latest, n); // By body
    for (int32_t s = 0; s < owned.count; s++)
        for (int32_t k = owned.first[s], before = count; k < owned.first[s + 1]; k++) {
            int32_t *own = &latest[body_of ? body_of[owned.members[k]] : 0];
            if (*own < before) *own = count++;
            aggregate_of[owned.members[k]] = *own;
        }
    return dat_sets_collect(aggregate_of, n, count, d->pool, &d->level.aggregates);
}

// Gram and Schmidt's orthonormal basis of 1 and the coordinates. Returns how many modes it has.
static int32_t find_modes(const int32_t *nodes, int32_t count, const dvec *places, dat_modes *modes) {
    int32_t found = 1;
    double spread = 0;
    for (int32_t k = 0; k < count; k++) {
        modes[nodes[k]].at[0] = 1 / sqrt(count);
        spread += dvec_length_sq(dvec_sub(places[nodes[k]], places[nodes[0]]));
    }
    for (int axis = 0; axis < 3; axis++) {
        dvec along = dvec_make(axis == 0, axis == 1, axis == 2);
        for (int32_t k = 0; k < count; k++)
            modes[nodes[k]].at[found] = dvec_dot(along, dvec_sub(places[nodes[k]], places[nodes[0]]));
        double dot = 0;
        for (int32_t m = 0; m <= found; m++) {
            dot = 0;
            for (int32_t k = 0; k < count; k++) dot += modes[nodes[k]].at[found] * modes[nodes[k]].at[m];
            for (int32_t k = 0; k < count && m < found; k++) modes[nodes[k]].at[found] -= dot * modes[nodes[k]].at[m];
        }
        bool is_new = dot > FLATNESS * spread;
        for (int32_t k = 0; k < count; k++)
            modes[nodes[k]].at[found] = is_new ? modes[nodes[k]].at[found] / sqrt(dot) : 0;
        found += is_new;
    }
    return found;
}

// Numbers the pairs, and counts the fine blocks of each, two places on.
static dat_status find_pairs(draft *d) {
    const dat_sets *aggregates = &d->level.aggregates;
    const dat_graph *fine = d->fine;
    dat_graph *touching = &d->touching;
    int32_t count = d->pair_count = touching->count = aggregates->count, kept = 0, *link_to;
    DAT_TAKE(d->pool, touching->first, count + 1);
    DAT_TAKE(d->pool, touching->to, fine->first[fine->count]);
    DAT_TAKE(d->pool, touching->codes, fine->first[fine->count]);
    DAT_TAKE(d->pool, d->level.first_of_pair, count + fine->first[fine->count] / 2 + 2);
    DAT_TAKE_UNSET(d->pool, link_to, count);
    int32_t *counts = d->level.first_of_pair + 2;
    for (int32_t g = 0; g < count; touching->first[++g] = kept)
        for (int32_t k = aggregates->first[g]; k < aggregates->first[g + 1]; k++, counts[g]++)
            for (int32_t e = fine->first[aggregates->members[k]]; e < fine->first[aggregates->members[k] + 1]; e++) {
                int32_t other = aggregates->set_of[fine->to[e]];
                if (other >= 0 && other != g && link_to[other] < touching->first[g]) {
                    touching->to[kept] = other, touching->codes[kept] = other > g ? d->pair_count++ : -1;
                    link_to[other] = kept++;
                }
                if (other >= g) counts[other == g ? g : touching->codes[link_to[other]]]++;
            }
    for (int32_t g = 0; g < count; g++)
        for (int32_t e = touching->first[g]; e < touching->first[g + 1]; e++)
            for (int32_t back = touching->first[touching->to[e]]; touching->codes[e] < 0; back++)
                if (touching->to[back] == g) touching->codes[e] = touching->codes[back];
    if ((int64_t)DAT_MODES * DAT_MODES * (count + d->pair_count) < INT32_MAX / 2) return DAT_OK;
    return DAT_FAIL(DAT_ERR_MEMORY, "the linear system is too large to factor");
}

static dat_status list_fine_blocks(draft *d) {
    const dat_sets *aggregates = &d->level.aggregates;
    const dat_graph *fine = d->fine;
    int32_t *next = d->level.first_of_pair + 1, *pair_with;
    for (int32_t pair = 0; pair < d->pair_count; pair++) next[pair + 1] += next[pair];
    DAT_TAKE(d->pool, d->level.fine_blocks, next[d->pair_count]);
    DAT_TAKE(d->pool, pair_with, aggregates->count);
    for (int32_t g = 0; g < aggregates->count; g++) {
        pair_with[g] = g;
        for (int32_t e = d->touching.first[g]; e < d->touching.first[g + 1]; e++)
            pair_with[d->touching.to[e]] = d->touching.codes[e];
        for (int32_t k = aggregates->first[g]; k < aggregates->first[g + 1]; k++) {
            int32_t a = aggregates->members[k];
            d->level.fine_blocks[next[g]++] = (dat_fine_block){a, a, 2 * a};
            for (int32_t e = fine->first[a]; e < fine->first[a + 1]; e++) {
                int32_t other = aggregates->set_of[fine->to[e]];
                if (other >= g)
                    d->level.fine_blocks[next[pair_with[other]]++] = (dat_fine_block){a, fine->to[e], fine->codes[e]};
            }
        }
    }
    return DAT_OK;
}

// Adds the links from coarse node `a` to the modes of another aggregate, or to the other modes of its own.
static void link_modes(draft *d, int32_t a, int32_t other, int32_t pair) {
    int32_t own = a % DAT_MODES, first_block = DAT_MODES * (d->touching.count + DAT_MODES * pair);
    for (int32_t m = 0; m < d->mode_counts[other]; m++) {
        int32_t b = DAT_MODES * other + m, *end = &d->graph.first[a + 1];
        if (b == a) continue;
        d->graph.to[*end] = b;
        d->graph.codes[(*end)++] =
            a < b ? 2 * (first_block + DAT_MODES * own + m) : 2 * (first_block + DAT_MODES * m + own) + 1;
    }
}

static dat_status order_modes(draft *d) {
    const dat_graph *touching = &d->touching;
    int32_t count = touching->count, *aggregates, *scratch, *order, used = 0;
    dat_elimination rough;
    d->graph.count = DAT_MODES * count;
    DAT_TAKE(d->pool, d->graph.first, d->graph.count + 1);
    DAT_TAKE(d->pool, d->graph.to, DAT_MODES * DAT_MODES * (count + touching->first[count]));
    DAT_TAKE(d->pool, d->graph.codes, DAT_MODES * DAT_MODES * (count + touching->first[count]));
    for (int32_t a = 0; a < d->graph.count; a++) {
        int32_t g = a / DAT_MODES;
        d->graph.first[a + 1] = d->graph.first[a];
        if (a % DAT_MODES >= d->mode_counts[g]) continue;
        link_modes(d, a, g, g);
        for (int32_t e = touching->first[g]; e < touching->first[g + 1]; e++)
            link_modes(d, a, touching->to[e], touching->codes[e]);
    }
    DAT_TAKE(d->pool, aggregates, count);
    DAT_TAKE(d->pool, order, d->graph.count);
    DAT_TAKE_UNSET(d->pool, scratch, count);
    for (int32_t g = 0; g < count; g++) aggregates[g] = g;
    DAT_TRY(dat_elimination_take(d->pool, count, &rough));
    DAT_TRY(dat_order_nodes(touching, aggregates, count, true, scratch, &rough));
    for (int32_t i = 0; i < count; i++)
        for (int32_t m = 0; m < d->mode_counts[rough.nodes[i]]; m++) order[used++] = DAT_MODES * rough.nodes[i] + m;
    return dat_eliminate(&d->graph, order, used, d->pool, &d->tree);
}

// Without `body_of`, the aggregates are whole subdomains.

static dat_status make_draft(draft *d, const dat_subdomains *subdomains, const int32_t *body_of, const dvec *places) {
    const dat_sets *aggregates = &d->level.aggregates;
    DAT_TRY(find_aggregates(d, subdomains, body_of));
    DAT_TAKE(d->pool, d->level.modes, d->fine->count);
    DAT_TAKE(d->pool, d->mode_counts, aggregates->count);
    for (int32_t g = 0; g < aggregates->count; g++)
        d->mode_counts[g] = find_modes(aggregates->members + aggregates->first[g],
                                       aggregates->first[g + 1] - aggregates->first[g], places, d->level.modes);
    DAT_TRY(find_pairs(d));
    return order_modes(d);
}

static dat_status upload(dat_coarse *coarse, dat_device *device, draft *d) {
    dat_coarse_level *level = &coarse->level;
    int32_t n = d->fine->count, count = d->graph.count;
    DAT_TRY(list_fine_blocks(d));
    DAT_TRY(dat_cholesky_plan(&coarse->cholesky, device, &d->graph, NULL, &d->tree));
    DAT_TAKE_UNSET(d->pool, d->level.column_of, count);
    for (int32_t j = 0; j < d->tree.count; j++) d->level.column_of[coarse->cholesky.nodes[j]] = j;
    coarse->pair_count = d->pair_count;
    DAT_TRY(dat_sets_upload(device, &level->aggregates, &d->level.aggregates, n));
    DAT_RESERVE_COPY(device, level->modes, d->level.modes, n);
    DAT_RESERVE_COPY(device, level->first_of_pair, d->level.first_of_pair, d->pair_count + 1);
    DAT_RESERVE_COPY(device, level->fine_blocks, d->level.fine_blocks, d->level.first_of_pair[d->pair_count]);
    DAT_RESERVE_COPY(device, level->column_of, d->level.column_of, count);
    DAT_RESERVE(device, level->blocks, count + DAT_MODES * DAT_MODES * d->pair_count);
    DAT_RESERVE(device, level->residual, count);
    coarse->cholesky.factor.blocks = level->blocks, coarse->cholesky.factor.right_side = level->residual;
    return DAT_OK;
}

dat_status dat_coarse_plan(dat_coarse *coarse, dat_device *device, const dat_graph *graph, const dat_ordering *ordering,
                           const dat_subdomains *subdomains, double most_cost) {
    dat_pool pool = {0};
    draft d = {.fine = graph, .pool = &pool};
    dat_status status = make_draft(&d, subdomains, ordering->body_of, ordering->places);
    if (status == DAT_OK && dat_elimination_cost(&d.tree, 0, d.tree.count) > most_cost) {
        dat_pool_free(&pool);
        status = make_draft(&d, subdomains, NULL, ordering->places);
    }
    if (status == DAT_OK) status = upload(coarse, device, &d);
    dat_pool_free(&pool);
    return status;
}

#endif
