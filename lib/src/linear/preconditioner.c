#include "linear/preconditioner.h"

#include "device/kernel.h"

DAT_THREAD_KERNEL(take_columns, DAT_STAGE_SOLVE, (dat_factor, factor), (dat_copies, copies)) {
    copies->result[factor->lists.nodes[i]] = factor->solution[i];
}

DAT_THREAD_KERNEL(sum_copies, DAT_STAGE_SOLVE, (dat_factor, factor), (dat_copies, copies), (dat_coarse_level, level),
                  (dat_factor, coarse)) {
    dvec sum = coarse_correction(level, coarse, (int32_t)i);
    for (int32_t k = copies->columns.first[i]; k < copies->columns.first[i + 1]; k++)
        sum = dvec_add(sum, factor->solution[copies->columns.members[k]]);
    copies->result[i] = sum;
}

#ifdef DAT_HOST_CODE

// Iterations are less likely to be quick where a factor's cost comes of couplings, so that cost is divided by this.
#define COUPLED_DISCOUNT 3

void dat_preconditioner_launch_factoring(dat_program *program, const dat_preconditioner *preconditioner,
                                         const dat_matrix *matrix) {
    dat_cholesky_launch_factoring(program, &preconditioner->cholesky);
    if (preconditioner->has_cuts) dat_coarse_launch_factoring(program, &preconditioner->coarse, matrix);
}

void dat_preconditioner_launch(dat_program *program, const dat_preconditioner *preconditioner) {
    const dat_factor *factor = &preconditioner->cholesky.factor;
    const dat_copies *copies = &preconditioner->copies;
    const dat_coarse *coarse = &preconditioner->coarse;
    dat_cholesky_launch_substitution(program, &preconditioner->cholesky);
    if (preconditioner->has_cuts) {
        dat_coarse_launch_solving(program, coarse, factor);
        launch_sum_copies(program, dat_times(copies->columns.count), factor, copies, &coarse->level,
                          &coarse->cholesky.factor);
    } else {
        launch_take_columns(program, dat_times(preconditioner->cholesky.column_count), factor, copies);
    }
}

static void choose_cuts(dat_preconditioner *preconditioner, const dat_preconditioner_def *def,
                        const dat_elimination *tree, uint8_t *is_cut) {
    double fill = 0, exact_cost = 0;
    for (int32_t p = 0; p < def->parts->count; p++) {
        int32_t first = def->parts->first[p], last = def->parts->first[p + 1];
        double cost = dat_elimination_cost(tree, first, last), uncoupled = 0;
        for (int32_t j = first; j < last; j++) uncoupled += def->ordering->fixed.costs[tree->nodes[j]];
        is_cut[p] =
            fmin(cost, uncoupled + (cost - uncoupled) / COUPLED_DISCOUNT) > def->limits.cost_per_node * (last - first);
        if (!is_cut[p]) continue;
        exact_cost += cost;
        for (int32_t j = first; j < last; j++) fill += tree->below[j] + 1;
    }
    preconditioner->exact_cost = fill > def->limits.fill ? INFINITY : exact_cost;
    preconditioner->has_cuts = exact_cost > 0 && (!def->avoids_cuts || fill > def->limits.fill);
    if (!preconditioner->has_cuts) memset(is_cut, 0, (size_t)def->parts->count);
}

static dat_status plan_cuts(dat_preconditioner *preconditioner, dat_device *device, const dat_preconditioner_def *def,
                            const dat_elimination *tree, const uint8_t *is_cut, dat_pool *scratch) {
    const dat_graph *graph = &def->assembly->graph;
    dat_cholesky *cholesky = &preconditioner->cholesky;
    dat_subdomains subdomains;
    dat_sets columns;
    DAT_TRY(dat_subdomains_make(graph, def->ordering, def->parts, tree, is_cut, def->limits.subdomain, scratch,
                                &subdomains));
    DAT_TRY(dat_cholesky_plan(cholesky, device, &subdomains.graph, subdomains.originals, &subdomains.tree));
    DAT_TRY(dat_sets_collect(cholesky->nodes, cholesky->column_count, graph->count, scratch, &columns));
    DAT_TRY(dat_sets_upload(device, &preconditioner->copies.columns, &columns, cholesky->column_count));
    return dat_coarse_plan(&preconditioner->coarse, device, graph, def->ordering, &subdomains,
                           def->limits.coarse_cost_per_node * tree->count);
}

static dat_status plan(dat_preconditioner *preconditioner, dat_device *device, const dat_preconditioner_def *def,
                       uint8_t *is_cut, dat_pool *scratch) {
    const dat_graph *graph = &def->assembly->graph;
    dat_cholesky *fine = &preconditioner->cholesky, *coarse = &preconditioner->coarse.cholesky;
    dat_elimination tree;
    double most_per_node = def->avoids_cuts ? INFINITY : COUPLED_DISCOUNT * def->limits.cost_per_node;
    DAT_TRY(dat_ordering_update(def->ordering, graph, def->parts, def->is_afresh, most_per_node, scratch, &tree));
    choose_cuts(preconditioner, def, &tree, is_cut);
    DAT_TRY(preconditioner->has_cuts ? plan_cuts(preconditioner, device, def, &tree, is_cut, scratch)
                                     : dat_cholesky_plan(fine, device, graph, NULL, &tree));
    fine->factor.right_side = def->arrays.residual, preconditioner->copies.result = def->arrays.result;
    fine->factor.least_pivot = coarse->factor.least_pivot = def->arrays.least_pivot;
    preconditioner->factoring_cost = fine->factoring_cost + (preconditioner->has_cuts ? coarse->factoring_cost : 0);
    preconditioner->applying_cost =
        fine->substitution_cost + (preconditioner->has_cuts ? coarse->substitution_cost : 0);
    return DAT_OK;
}

dat_status dat_preconditioner_plan(dat_preconditioner *preconditioner, dat_device *device,
                                   const dat_preconditioner_def *def, uint8_t *is_cut) {
    dat_pool scratch = {0};
    dat_status status = plan(preconditioner, device, def, is_cut, &scratch);
    dat_pool_free(&scratch);
    return status;
}

void dat_preconditioner_destroy(dat_preconditioner *preconditioner) {
    dat_pool_free(&preconditioner->cholesky.pool), dat_pool_free(&preconditioner->coarse.cholesky.pool);
}

#endif
