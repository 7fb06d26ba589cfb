// A soup of separate triangles. Triangle t has the vertices 3t, 3t + 1 and 3t + 2.
#ifndef DAT_RETENTION_SOUP_H
#define DAT_RETENTION_SOUP_H

#include "base/random.h"
#include "dat/truncate.h"

typedef struct {
    float corners[3][3]; // [m]
} dat_triangle;

// Centres are uniform in a cube of `side` [m] about the origin, and corners normal about them with `sigma` [m]. A
// triangle that meets an earlier one is drawn again. Returns an exit status.
int dat_soup_draw(dat_random stream, double side, double sigma, int32_t count, dat_triangle *soup);

// Scales a triangle about its centroid. Up to 1 it stays within itself, so separate triangles stay separate.
dat_triangle dat_triangle_shrink(const dat_triangle *triangle, double shrink);

// A shift [m] and a turn [rad] about the centroid, of the given lengths, in independent random directions.
dat_rigid_motion dat_triangle_draw_motion(const dat_triangle *triangle, dat_random *stream, double shift, double turn);

// The triangle at a share of its motion.
dat_triangle dat_triangle_pose(const dat_triangle *triangle, const dat_rigid_motion *motion, double share);

#endif
