// Moving point masses, taken as one body.
#ifndef DAT_MATH_POINT_MASSES_H
#define DAT_MATH_POINT_MASSES_H

#include "math/vec.h"

// Starts as all zeros. Its sums are about the origin.
typedef struct {
    double mass, kinetic_energy;
    dvec moment, momentum, angular_momentum;
    dvec inertia[3];
} dat_point_masses;

typedef struct {
    dvec center, velocity;
    dvec angular_momentum, angular_velocity; // About the centre.
} dat_rigid_fit;

void dat_point_masses_add(dat_point_masses *points, double mass, dvec x, dvec velocity);
dat_rigid_fit dat_point_masses_motion(const dat_point_masses *points); // For points that are not all in a line.

#endif
