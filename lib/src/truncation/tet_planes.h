// Keeping a vertex's tets from inverting while that vertex alone moves. Their volumes are then linear in the move, so
// each is one more plane.
#ifndef DAT_TRUNCATION_TET_PLANES_H
#define DAT_TRUNCATION_TET_PLANES_H

#include "model/tets.h"
#include "truncation/leg.h"

// Whether a move is too short to matter to the vertex's tets, by what the solver noted.
DAT_FN bool spares_tets(const dat_vertices *vertices, const dat_tets *tets, const dat_leg_data *leg, int32_t v,
                        vec move) {
    if (!has_tets(tets, v)) return true;
    return vec_length(move) + 4 * DAT_ROUNDOFF * vec_length(vec_of(vertices->x[v])) <=
           0.98f * leg->gamma * leg->leeways[v];
}

// How much of the move uses at most `most` of the room that each tet leaves.
DAT_FN float share_before_tets(const dat_vertices *vertices, const dat_tets *tets, int32_t v, vec move, float most) {
    vec x = vec_of(vertices->x[v]);
    wfloat t = wsplat(1);
    for (int32_t at = tets->first[v]; at < tets->first[v + 1]; at++) {
        wtet tet = load_tet(vertices->x, &tets->groups[at], x);
        wfloat room = most * wmax(tet.det - det_band(tet.size_sq, wsplat(vec_length(x))), wsplat(0));
        wfloat approach = wvec_dot(tet.normal, wvec_splat(move));
        t = wselect(approach > room, wmin(room / approach, t), t);
    }
    return wleast(t);
}

DAT_RARE_FN bool surely_swells(const dat_vertices *vertices, const dat_tet_group *group, uint32_t lane, dvec step) {
    dvec first = dvec_of(vec_of(vertices->x[group->others[0][lane]]));
    dvec one = dvec_sub(dvec_of(vec_of(vertices->x[group->others[1][lane]])), first);
    dvec other = dvec_sub(dvec_of(vec_of(vertices->x[group->others[2][lane]])), first);
    return det_of(one, other, step) <= -16 * DBL_EPSILON * dvec_length(one) * dvec_length(other) * dvec_length(step);
}

// What counts is the stored end point. Deep in its band a tet may not shrink at all.
DAT_FN bool end_spares_tets(const dat_vertices *vertices, const dat_tets *tets, int32_t v, vec end) {
    dvec step = dvec_sub(dvec_of(end), dvec_of(vec_of(vertices->x[v])));
    for (int32_t at = tets->first[v]; at < tets->first[v + 1]; at++) {
        wtet tet = load_tet(vertices->x, &tets->groups[at], end);
        wint thin = (tet.det > 0.5f * det_band(tet.size_sq, wsplat(vec_length(end)))) == 0;
        FOR_EACH_LANE(lane, thin) {
            if (surely_swells(vertices, &tets->groups[at], lane, step)) LANE(thin, lane) = 0;
        }
        if (wany(thin)) return false;
    }
    return true;
}

#endif
