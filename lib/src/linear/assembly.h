// The whole matrix on the device: the fixed blocks, the links that couplings add, and the couplings summed into both.
#ifndef DAT_LINEAR_ASSEMBLY_H
#define DAT_LINEAR_ASSEMBLY_H

#include "linear/sparse.h"

// A coupling's, descending. Each is its number plus 1, and in three bits its place; the unused have only the place.
typedef struct {
    uint32_t at[DAT_COUPLING_NODES];
} dat_sorted_nodes;

// Starts as all zeros.
typedef struct {
    dat_matrix matrix;
    dat_pool fixed_pool, pool;
    dat_graph fixed, graph; // On the host, like all that follows. The second has the added links too.
    int32_t fixed_blocks, block_count;
    dat_row_starts *starts;
    dat_couple *added;
    int32_t added_count;
    dat_sorted_nodes *nodes; // Of the couplings that the lists are for
    int64_t coupling_count;  // Or -1, if they are for none.
    // These are kept only since fresh memory is slow.
    dat_sorted_nodes *new_nodes;
    dat_couple *new_added;
    uint32_t *owns, *terms;
} dat_assembly;

dat_status dat_assembly_create(dat_assembly *assembly, const dat_pattern *pattern);
void dat_assembly_destroy(dat_assembly *assembly);

// Brings the lists up to date. Sets *is_changed if the graph has changed, or may have.
dat_status dat_assembly_update(dat_assembly *assembly, dat_device *device, const dat_couplings *couplings,
                               bool *is_changed);

void dat_assembly_launch(dat_program *program, const dat_assembly *assembly, const dat_equations *equations,
                         const dat_couplings *couplings);
// Sums the rounded blocks. Unless `forces` is null, each node's gains J^T force of its couplings.
void dat_assembly_launch_rounded(dat_program *program, const dat_assembly *assembly, const dat_equations *equations,
                                 const dat_couplings *couplings, dvec *forces);

#endif
