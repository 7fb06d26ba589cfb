// How cloth is stored: each vertex has its own copy of its triangles and hinges, which it reads straight through.
#ifndef DAT_KERNELS_FAN_DATA_H
#define DAT_KERNELS_FAN_DATA_H

#include "lanes/base.h"

// A triangle's hinges, as one of its vertices sees them: along its edge to the first end, and between the two ends.
enum { DAT_SPOKE, DAT_RIM, DAT_FAN_HINGES };

// Eight of a vertex's triangles. A hinge that finds no room in its triangle goes with a copy, whose area is negated.
typedef struct {
    int32_t ends[2][DAT_LANES];                    // The triangle's other corners.
    int32_t wings[DAT_FAN_HINGES][DAT_LANES];      // Across each hinge; with no hinge, the triangle's own third corner.
    float cot[3][DAT_LANES];                       // Of the angles at rest: the vertex's, then the ends'.
    float area[DAT_LANES];                         // [m^2] at rest
    float slack_angles[DAT_FAN_HINGES][DAT_LANES]; // Where bending and its damping cancel in this step.
} dat_fan;

#endif
