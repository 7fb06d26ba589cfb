// What the caller of linear.h provides.
#ifndef DAT_LINEAR_EQUATIONS_H
#define DAT_LINEAR_EQUATIONS_H

#include "device/buffer.h"
#include "math/matrix.h"

#define DAT_COUPLING_NODES 5

typedef struct {
    double xx, yy, zz, yz, zx, xy;
} dat_symmetric;

DAT_FN dat_symmetric symmetric_of(dmat m) {
    dat_symmetric made = {m.rows[0].x, m.rows[1].y, m.rows[2].z, m.rows[1].z, m.rows[2].x, m.rows[0].y};
    return made;
}

DAT_FN dmat whole_of(dat_symmetric s) {
    return dmat_make(dvec_make(s.xx, s.xy, s.zx), dvec_make(s.xy, s.yy, s.yz), dvec_make(s.zx, s.yz, s.zz));
}

// It adds J^T stiffness J, where J x is the sum over its nodes of weight x[node] + x[node] cross arm. It adds K^T K
// too, where K x is the sum of lever axis . x[node]. Summing these is bound by memory, so one fills two cache lines.
typedef struct {
    dat_symmetric stiffness; // Positive semidefinite.
    double weights[DAT_COUPLING_NODES];
    float axis[3], levers[DAT_COUPLING_NODES];
    bool has_arms; // If not, they count as zeros, and are never read.
} dat_coupling;

typedef struct {
    dvec at[DAT_COUPLING_NODES];
} dat_arms;

typedef struct {
    int32_t at[DAT_COUPLING_NODES]; // All different. The unused come last, as -1; all may be.
} dat_coupled_nodes;

// The caller sizes this with fit_buffer, and fills it.
typedef struct {
    dat_buffer buffer;
    dat_coupled_nodes *nodes;
    dat_coupling *at;
    dat_arms *arms;
    dvec *forces; // Only for dat_linear_refine.
} dat_couplings;

// The caller fills all but `solution` and `longest_parts` before each solve, which leaves them as they are.
typedef struct {
    int32_t node_count;
    int64_t block_count;
    dmat *blocks; // The diagonal, by node; then the block at row a and column b of each link.
    dvec *right_side, *solution;
    // By node: the longest that relaxation has added to its solution at once. A refined one's error goes with these.
    float *longest_parts;
    // By node: the matrix is about this times the identity, plus one that is positive semidefinite. They start as
    // zeros, for unknown, which rules out relaxation.
    double *inertias;
    uint8_t *held; // By node: its solution is its right side, and its equation is left out.
} dat_equations;

// On the host.
typedef struct {
    int32_t node_count;
    int64_t link_count;
    const dat_couple *links; // With a < b, ascending, and none twice.
    const dvec *places;      // Of each node at rest, to guide the ordering.
} dat_pattern;

// Costs are in products of two blocks.
typedef struct {
    double cost_per_node;        // A connected part whose factor would cost more is cut into subdomains.
    double coarse_cost_per_node; // Past this, the coarse level is made smaller.
    double fill;                 // [blocks]: up to this, parts are factored whole after all if iterations are slow.
    int32_t least_relaxed;       // [nodes]: a smaller system is always factored.
    int32_t subdomain;           // [nodes], at most
} dat_linear_limits;

#endif
