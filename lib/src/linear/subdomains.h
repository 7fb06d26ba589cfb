// Cutting a connected part into overlapping subdomains, for a preconditioner that solves each by itself and adds the
// results: additive Schwarz. The two sides of a cut both get its separator, so every coupling is whole in some
// subdomain.
#ifndef DAT_LINEAR_SUBDOMAINS_H
#define DAT_LINEAR_SUBDOMAINS_H

#include "linear/ordering.h"

// Its graph has a copy of each node for each subdomain that it is in. A part that is not cut is one subdomain.
typedef struct {
    dat_graph graph;
    int32_t *originals; // By copy
    dat_elimination tree;
    int32_t *owners; // By node: one of its subdomains, or -1 if its part is not cut.
    int32_t count;
} dat_subdomains;

// `whole` is as dat_ordering_update gives it. A subdomain of a part that `is_cut` has at most `largest` nodes.
dat_status dat_subdomains_make(const dat_graph *graph, const dat_ordering *ordering, const dat_sets *parts,
                               const dat_elimination *whole, const uint8_t *is_cut, int32_t largest, dat_pool *pool,
                               dat_subdomains *out);

#endif
