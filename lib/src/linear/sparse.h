// A symmetric matrix of blocks, as kernels read it.
#ifndef DAT_LINEAR_SPARSE_H
#define DAT_LINEAR_SPARSE_H

#include "linear/equations.h"
#include "linear/graph.h"

// A node's row has its links to later nodes. Each of these goes up to the next node's.
typedef struct {
    int32_t fixed, added, own, term;
} dat_row_starts;

// A block in floats: its symmetric part, in the order of dat_symmetric, and then the yz and zx of its skew part.
typedef struct {
    float at[DAT_LANES];
} dat_rounded_block;

// A factor takes the blocks, and relaxation the rounded ones. Each is summed only for that.
typedef struct {
    dmat *blocks; // As in dat_equations, and then the added links.
    dat_rounded_block *rounded;
    float *ninths; // The xy of their skew parts.
    dat_graph graph;
    dat_row_starts *starts;
    // A row owns what its couplings add to its diagonal and to its links. For each of those couplings: its number, and
    // in three bits each how many later nodes it has, and the place of the row's node.
    uint32_t *owns;
    uint32_t *terms; // For each of those later nodes: its link's block, and in three bits its place.
} dat_matrix;

// By node, for a kernel's argument.
typedef struct {
    dvec *at;
} dat_vector;

// The block that a graph's code stands for, times x, added to `sum`.
DAT_FN dvec add_block_times(dvec sum, const dmat *blocks, int32_t code, dvec x) {
    const dmat *m = &blocks[code >> 1];
    if (!(code & 1)) return dvec_add(sum, dmat_times(*m, x));
    return dvec_add(sum,
                    dvec_add_scaled(dvec_add_scaled(dvec_scale(m->rows[0], x.x), m->rows[1], x.y), m->rows[2], x.z));
}

DAT_FN dmat unrounded(const dat_matrix *matrix, int32_t block) {
    const float *own = matrix->rounded[block].at;
    double yz = own[6], zx = own[7], xy = matrix->ninths[block];
    return dmat_make(dvec_make(own[0], own[5] + xy, own[4] - zx), dvec_make(own[5] - xy, own[1], own[3] + yz),
                     dvec_make(own[4] + zx, own[3] - yz, own[2]));
}

#endif
