// A symmetric matrix of blocks, as kernels read it.
#ifndef DAT_LINEAR_SPARSE_H
#define DAT_LINEAR_SPARSE_H

#include "linear/equations.h"
#include "linear/graph.h"

// What a coupling adds to the block of two of its nodes.
typedef struct {
    uint32_t source; // The coupling, and in three bits each the places of the row's node and the column's.
    int32_t block;
} dat_term;

DAT_FN uint32_t term_source(int32_t coupling, uint32_t row_place, uint32_t column_place) {
    return (uint32_t)coupling << 6 | row_place << 3 | column_place;
}

// A node's row has its links to later nodes. Each of these goes up to the next node's.
typedef struct {
    int32_t fixed, added, own, term;
} dat_row_starts;

typedef struct {
    dmat *blocks; // As in dat_equations, and then the added links.
    // The links again in floats, for relaxation: two rows for the first eight numbers of each, and then its last.
    dat_float4 *rounded;
    float *ninths;
    dat_graph graph;
    dat_row_starts *starts;
    uint32_t *owns;  // The sources of the terms on the diagonal.
    dat_term *terms; // The others.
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

#endif
