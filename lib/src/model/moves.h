// What a leg proposes: a straight move for each of its soft vertices, and a motion for each of its rigid bodies.
#ifndef DAT_MODEL_MOVES_H
#define DAT_MODEL_MOVES_H

#include "geometry/arc.h"
#include "geometry/hull.h"
#include "model/vertices.h"

typedef struct {
    dat_range range;           // The vertices that move.
    dat_float4 *proposals;     // By moving vertex; of a rigid one, its chord. w: no less than its path's length [m]
    dat_rigid_motion *motions; // By rigid body.
} dat_moves;

DAT_FN dat_arc arc_of(const dat_vertices *vertices, const dat_moves *moves, int32_t v) {
    if (!in_range(moves->range, v)) return straight_arc(dvec_make(0, 0, 0));
    if (v < vertices->soft_count) return straight_arc(dvec_of(vec_of(moves->proposals[v])));
    int32_t rigid = vertices->rigids[v];
    dvec stored = dvec_of(vec_of(vertices->x[v]));
    if (!vertices->placements) return rigid_arc(&moves->motions[rigid], stored);
    // The arc starts at the stored point, and makes up for that point's rounding on its way.
    const dat_placement *body = &vertices->placements[rigid];
    dvec exact = placed(body, &body->pose, vec_of(vertices->rest[v]));
    dat_arc arc = rigid_arc(&moves->motions[rigid], exact);
    arc.shift = dvec_add(arc.shift, dvec_sub(exact, stored));
    return arc;
}

// Rows of the vertices in the range; zero for the others.
DAT_FN wrow gather_in_range(const dat_float4 *rows, dat_range range, wint v) {
    wint inside = win_range(range, v);
    wrow row = wgather(rows, wselect_int(inside, v, wsplat_int(range.first)));
    DAT_UNROLL
    for (int k = 0; k < 4; k++) row.at[k] = wkeep(inside, row.at[k]);
    return row;
}

DAT_FN wrow gather_proposals(const dat_moves *moves, wint v) {
    return gather_in_range(moves->proposals, moves->range, v);
}

// `moves` is read only if `swept`.
DAT_FN whull gather_hull(const dat_float4 *x, const dat_moves *moves, bool swept, const wint *v, int corners) {
    whull hull;
    DAT_UNROLL
    for (int k = 0; k < corners; k++) {
        hull.at[k] = wgather_xyz(x, v[k]);
        if (swept) hull.at[corners + k] = wvec_add(hull.at[k], wrow_xyz(gather_proposals(moves, v[k])));
    }
    return hull;
}

#endif
