// The whole matrix on the device: the fixed blocks, the links that couplings add, and the couplings summed into both.
#ifndef DAT_LINEAR_ASSEMBLY_H
#define DAT_LINEAR_ASSEMBLY_H

#include "linear/equations.h"
#include "linear/graph.h"

// A node's place in a coupling.
typedef struct {
    int32_t coupling, place;
    int32_t blocks[DAT_COUPLING_NODES]; // With each of the coupling's nodes, or -1 if that one's row has the block.
} dat_membership;

// A node's row has its links to later nodes. Each of these goes up to the next node's.
typedef struct {
    int32_t fixed, added, membership;
} dat_row_starts;

typedef struct {
    dmat *blocks; // As in dat_equations, and then the added links.
    dat_graph graph;
    dat_row_starts *starts;
    dat_membership *memberships;
} dat_matrix;

// Starts as all zeros.
typedef struct {
    dat_matrix matrix;
    dat_pool fixed_pool, pool;
    dat_graph fixed, graph; // On the host, like all that follows. The second has the added links too.
    int32_t fixed_blocks, block_count;
    dat_row_starts *starts;
    dat_couple *added; // Ascending
    int32_t added_count;
    dat_coupled_nodes *nodes; // Of the couplings that the lists are for
    int64_t coupling_count;   // Or -1, if they are for none.
} dat_assembly;

dat_status dat_assembly_create(dat_assembly *assembly, const dat_pattern *pattern);
void dat_assembly_destroy(dat_assembly *assembly);

// Brings the lists up to date. Sets *is_changed if the graph has changed, or may have.
dat_status dat_assembly_update(dat_assembly *assembly, dat_device *device, const dat_couplings *couplings,
                               bool *is_changed);

void dat_assembly_launch(dat_program *program, const dat_assembly *assembly, const dat_equations *equations,
                         const dat_couplings *couplings);

// The block that a graph's code stands for, times x, added to `sum`.
DAT_FN dvec add_block_times(dvec sum, const dmat *blocks, int32_t code, dvec x) {
    const dmat *m = &blocks[code >> 1];
    if (!(code & 1)) return dvec_add(sum, dmat_times(*m, x));
    return dvec_add(sum,
                    dvec_add_scaled(dvec_add_scaled(dvec_scale(m->rows[0], x.x), m->rows[1], x.y), m->rows[2], x.z));
}

#endif
