// The coarse level of the Schwarz preconditioner. An aggregate, the nodes of one body that one subdomain owns, moves by
// any affine function of their places at rest. That holds its rigid motions, however it has turned since.
#ifndef DAT_LINEAR_COARSE_H
#define DAT_LINEAR_COARSE_H

#include "linear/assembly.h"
#include "linear/cholesky.h"
#include "linear/subdomains.h"

#define DAT_MODES 4 // Aggregate g has the coarse nodes from DAT_MODES g on. A small or flat one leaves some unused.

typedef struct {
    double at[DAT_MODES];
} dat_modes;

typedef struct {
    int32_t row, column, code;
} dat_fine_block;

typedef struct {
    dat_sets aggregates;
    dat_modes *modes; // By node: its share in each of its aggregate's.
    // Pair g is aggregate g with itself, and the others are those that touch. Each sums a run of the fine blocks.
    int32_t *first_of_pair;
    dat_fine_block *fine_blocks;
    dmat *blocks; // The diagonal, and then DAT_MODES rows of as many blocks for each pair.
    dvec *residual;
    int32_t *column_of; // By coarse node, in the factor; -1 if unused.
} dat_coarse_level;

// Starts as all zeros. Its owner frees the pool of its factor.
typedef struct {
    dat_coarse_level level;
    dat_cholesky cholesky;
    int32_t pair_count;
} dat_coarse;

// If its factor would cost more than `most_cost`, the bodies in a subdomain share one aggregate.
dat_status dat_coarse_plan(dat_coarse *coarse, dat_device *device, const dat_graph *graph, const dat_ordering *ordering,
                           const dat_subdomains *subdomains, double most_cost);

void dat_coarse_launch_factoring(dat_program *program, const dat_coarse *coarse, const dat_matrix *matrix);

// Solves for the right side of `fine`.
void dat_coarse_launch_solving(dat_program *program, const dat_coarse *coarse, const dat_factor *fine);

DAT_FN dvec coarse_correction(const dat_coarse_level *level, const dat_factor *factor, int32_t node) {
    dvec sum = dvec_make(0, 0, 0);
    int32_t aggregate = level->aggregates.set_of[node];
    for (int m = 0; m < DAT_MODES && aggregate >= 0; m++) {
        int32_t column = level->column_of[DAT_MODES * aggregate + m];
        if (column >= 0) sum = dvec_add_scaled(sum, factor->solution[column], level->modes[node].at[m]);
    }
    return sum;
}

#endif
