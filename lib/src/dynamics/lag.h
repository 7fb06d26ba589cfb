// How far a pin, or a vertex of a scripted or animated body, is from where it is due.
#ifndef DAT_DYNAMICS_LAG_H
#define DAT_DYNAMICS_LAG_H

#include "dynamics/pins.h"
#include "dynamics/rigids.h"

DAT_FN float lag_of(const dat_vertices *vertices, const dat_pins *pins, const dat_rigids *rigids, int32_t v) {
    if (is_pinned(pins, v)) return vec_length(way_to_script(vertices, pins, v));
    if (v < rigids->first_scripted) return 0;
    int32_t rigid = vertices->rigids[v];
    vec due = vec_rounded(placed(&vertices->placements[rigid], due_pose(rigids, rigid), vec_of(vertices->rest[v])));
    return vec_length(vec_sub(due, vec_of(vertices->x[v])));
}

#endif
