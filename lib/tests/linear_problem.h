// Systems for the linear solver, and the truth about them, from the matrix as its interface defines it.
#ifndef DAT_TESTS_LINEAR_PROBLEM_H
#define DAT_TESTS_LINEAR_PROBLEM_H

#include "linear/linear.h"
#include "rig.h"

#define MOST_NODES 2200
#define MOST_LINKS (8 * MOST_NODES)
#define MOST_COUPLINGS 1000

// Its nodes' inertia and its springs make the fixed part.
typedef struct {
    rig_random random;
    int32_t node_count, link_count, coupling_count;
    dvec places[MOST_NODES], right_side[MOST_NODES], solution[MOST_NODES];
    double masses[MOST_NODES];
    bool tells_masses; // Which allows relaxation.
    uint8_t held[MOST_NODES];
    dat_couple links[MOST_LINKS];
    dmat diagonal[MOST_NODES], off_diagonal[MOST_LINKS];
    dat_coupled_nodes nodes[MOST_COUPLINGS];
    dat_coupling couplings[MOST_COUPLINGS];
    dat_arms arms[MOST_COUPLINGS];
    dat_device *device;
    dat_linear linear;
} problem;

problem *make_problem(uint64_t seed);
void free_problem(problem *p);
void open_solver(problem *p, dat_backend backend, int32_t threads);
int32_t random_below(problem *p, int32_t count);
int32_t add_node(problem *p, dvec place, double mass);
// A lattice with the links of a block of tets. Returns its first node.
int32_t add_body(problem *p, const int32_t size[3], double mass, double stiffness, double skew);
// Of `count` different nodes, from `first` up to `last`. Some have arms.
void add_coupling(problem *p, int32_t count, int32_t first, int32_t last, double stiffness);
// Gives the last coupling levers, up to this long.
void add_levers(problem *p, double longest);
// It then has none.
void drop_arms(problem *p, int32_t coupling);
dat_status try_to_solve(problem *p, double accuracy, dat_linear_report *report);
dat_linear_report solve(problem *p, double accuracy);
// y = A x, with held nodes like any other.
void multiply(const problem *p, const dvec *x, dvec *y);
// As `accuracy` measures it, among the nodes from `first` up to `last`.
double error_of(const problem *p, const dvec *truth, int32_t first, int32_t last);
double error_from_dense(const problem *p);
// For systems too large for the dense factor: sets the right side from a solution that is smooth, with some noise.
const dvec *plant_solution(problem *p);
dat_linear_report assert_solves(problem *p, double accuracy);
// Ties each node of a range to a hub.
void add_spokes(problem *p, int32_t hub, int32_t first, int32_t last, double stiffness);
void force_cuts(problem *p, int32_t subdomain, double fill);
void assert_descends(const problem *p);
// J x of a coupling.
dvec coupled_sum(const problem *p, int32_t coupling, const dvec *x);

#endif
