// Stitches: springs that only pull, and whose length is drawn in over time. They end at the contact radius, where
// contact begins to hold their ends apart, so a seam at rest has no force in it.
#ifndef DAT_FORCES_STITCHES_STITCHES_H
#define DAT_FORCES_STITCHES_STITCHES_H

#include "forces/element.h"
#include "math/precise.h"

typedef struct {
    int32_t ends[2];
    double stiffness;        // [N/m]
    double length, drawn_in; // [m] in the end, and how much longer at first
    double duration;         // [s]
} dat_stitch;

// With no stitches the arrays are null.
typedef struct {
    int32_t count;
    double duration; // [s] until all have closed
    dat_stitch *at;
    double *time;   // [s] at the end of the step
    int32_t *first; // By moving vertex, and one more, into items
    int32_t *items; // 2 * stitch + end
} dat_stitches;

// The force on an end is `tension` along `toward`.
typedef struct {
    dvec toward;
    double tension, energy; // [N], [J]
    double along, across;   // [N/m] its stiffness
} dat_thread;

// `offset` leads from an end to the other.
DAT_FN dat_thread thread_of(const dat_stitches *stitches, const dat_stitch *stitch, dvec offset) {
    double done = dmin(*stitches->time / stitch->duration, 1), distance = dvec_length(offset);
    double stretch = distance - (stitch->length + stitch->drawn_in * (1 - done * done * (3 - 2 * done)));
    dat_thread thread = {{0, 0, 0}, 0, 0, 0, 0};
    if (!(stretch > 0)) return thread;
    thread.toward = dvec_scale(offset, 1 / distance), thread.tension = stitch->stiffness * stretch;
    thread.energy = thread.tension * stretch / 2;
    thread.along = stitch->stiffness, thread.across = thread.tension / distance;
    return thread;
}

DAT_FN void add_stitches_forces(const dat_vertices *vertices, const dat_stitches *stitches, dat_tile tile) {
    if (!stitches->at) return;
    wfloat once = wkeep(wlane() == 0, wsplat(1));
    for (int32_t j = 0, v = tile.first; j < tile.count; j++, v++) {
        wblock *block = &tile.blocks[in_batch(j)];
        for (int32_t at = stitches->first[v]; at < stitches->first[v + 1]; at++) {
            const dat_stitch *stitch = &stitches->at[stitches->items[at] / 2];
            vec offset =
                vec_sub(vec_of(vertices->x[stitch->ends[1 - stitches->items[at] % 2]]), vec_of(vertices->x[v]));
            dat_thread thread = thread_of(stitches, stitch, dvec_of(offset));
            wvec toward = wvec_splat(vec_rounded(thread.toward));
            block->force = wvec_add_scaled(block->force, toward, once * (float)thread.tension);
            block->isotropic += once * (float)thread.across;
            add_square(block, toward, once * (float)(thread.along - thread.across));
            tile.energy->stored += once * (float)(thread.energy / 2);
        }
    }
}

dat_status dat_stitches_set_time(const dat_stitches *stitches, dat_device *device, double time);

#endif
