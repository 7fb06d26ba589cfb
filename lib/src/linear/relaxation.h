// Conjugate gradients with symmetric Gauss-Seidel, for a matrix that inertia keeps well conditioned. It needs no
// factor.
//
// Scaled to a diagonal of identities, the matrix is L + I + U. Conjugate gradients then solve with
// (I + L)^-1 (L + I + U) (I + U)^-1, whose product takes only one sweep through each triangle (Eisenstat 1981). The
// sweeps are bound by memory, so all is in floats. Rows are sorted by colour, and no two of a colour are linked.
#ifndef DAT_LINEAR_RELAXATION_H
#define DAT_LINEAR_RELAXATION_H

#include "linear/assembly.h"
#include "linear/recurrence.h"

// Rows are sorted only among nodes whose numbers are this near, since their neighbours are near too.
#define DAT_ROW_WINDOW 1024

enum { DAT_LOWER, DAT_UPPER, DAT_TRIANGLES };

// One block of each of a group's rows.
typedef struct {
    float at[9][DAT_LANES];
} dat_block_group;

// They are of one colour and one part.
typedef struct {
    float root[6][DAT_LANES]; // What scales a row: the inverse of its diagonal's Cholesky factor, row after row.
    float residual[3][DAT_LANES], direction[3][DAT_LANES], image[3][DAT_LANES];
    float way[3][DAT_LANES];      // (I + U)^-1 times the direction, which is the scaled matrix's own.
    float solution[3][DAT_LANES]; // Likewise
} dat_row_group;

typedef struct {
    int32_t row_count; // A spare row of zeros follows, for padding.
    int32_t *nodes;    // By row; -1 for padding.
    int32_t *row_of;   // By node; the spare row if it is held.
    dat_row_group *groups;
    int32_t *by_place; // The groups again, so that the cache holds the links of those that follow each other.
    int32_t *first[DAT_TRIANGLES]; // By group, and one more, into `blocks`
    dat_block_group *blocks;
    int32_t *columns, *codes; // By block and lane. The second are as in dat_graph; -1 for padding.
    dat_float4 *swept;        // By row: the latest sweep's result, unscaled.
} dat_rows;

// Starts as all zeros. Its owner frees the pool.
typedef struct {
    dat_rows rows;
    dat_recurrence recurrence; // Its members are groups of rows.
    dat_pool pool;
    int32_t colour_count, *first_group; // By colour, and one more, on the host
} dat_relaxation;

// It outdates the launches that were written before.
dat_status dat_relaxation_plan(dat_relaxation *relaxation, dat_device *device, const dat_graph *graph,
                               const dat_sets *parts);

// Completes that plan.
void dat_relaxation_launch_listing(dat_program *program, const dat_relaxation *relaxation, const dat_matrix *matrix);
// Raises the ratios, which are on the device. It needs no plan.
void dat_relaxation_launch_weighing(dat_program *program, const dat_matrix *matrix, const dat_equations *equations,
                                    dat_stiffness_ratios *ratios);

// Takes from a right side, which is by node, what the held nodes' solutions give. It needs no plan.
void dat_relaxation_launch_holding(dat_program *program, const dat_matrix *matrix, const dat_equations *equations,
                                   dvec *right_side);

// Vectors are by node, and those of held nodes are left alone. The first takes in the matrix and a right side.
void dat_relaxation_launch_start(dat_program *program, const dat_relaxation *relaxation, const dat_matrix *matrix,
                                 dvec *right_side);
void dat_relaxation_launch_iteration(dat_program *program, const dat_relaxation *relaxation);
void dat_relaxation_launch_adding(dat_program *program, const dat_relaxation *relaxation,
                                  const dat_equations *equations);
// After that: gives what the iterations have left of the right side.
void dat_relaxation_launch_residual(dat_program *program, const dat_relaxation *relaxation, dvec *residual);

#endif
