// The volume, centre and inertia of the space that a closed surface fills.
#ifndef DAT_SCENE_MASS_PROPERTIES_H
#define DAT_SCENE_MASS_PROPERTIES_H

#include "dat/scene.h"
#include "math/vec.h"

// Of a closed surface, filled at unit density.
typedef struct {
    double volume; // [m^3]
    dvec center;
    dvec inertia[3]; // [m^5] about the centre, by rows
} dat_mass_properties;

// Refuses def's triangles unless they are closed.
dat_status dat_measure_mass_properties(const dat_body_def *def, dat_mass_properties *out);

#endif
