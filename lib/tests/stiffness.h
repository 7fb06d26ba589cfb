// A vertex's Hessian block, and the finite differences to hold it against. The world must be on the CPU.
#ifndef DAT_TESTS_STIFFNESS_H
#define DAT_TESTS_STIFFNESS_H

#include "rig.h"

// The block times a vector, from the kernels' own assembly.
dvec block_times(rig *r, int32_t v, dvec direction);

void move_one(rig *r, int32_t v, dvec move);

// How fast the force on the vertex falls along `direction`, once it has made `move` in this step. Leaves it where it
// was.
dvec force_slope(rig *r, int32_t v, dvec move, dvec direction, double step);

// At the start of a step, within a share of its size.
void assert_block_is_slope(rig *r, int32_t v, dvec direction, double step, double tolerance);

#endif
