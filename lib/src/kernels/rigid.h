// Truncating rigid bodies: the least share that any vertex allows goes for the whole body.
// Unless it says otherwise, a kernel here has an element for each moving vertex, and skips those in no rigid body.
#ifndef DAT_KERNELS_RIGID_H
#define DAT_KERNELS_RIGID_H

#include "kernels/arc.h"
#include "kernels/division.h"

DAT_FN void kernel_limit_rigid_by_ball(const dat_sim *s, dat_pass pass, int64_t v) {
    int32_t rigid = s->vertices[v].rigid;
    if (rigid < 0) return;
    dat_arc arc = arc_of(s, pass, (int32_t)v);
    dvec strayed = dvec_of(vec_sub(vec_of(s->x[v]), vec_of(s->anchor[v])));
    double t = share_within_radius(&arc, strayed, ball_radius(s, pass.method, (int32_t)v));
    atomic_lower(&s->rigid_shares[rigid].by_balls, bits_of(share_as_float(t)));
}

// The chord stands for the arc when a gap is divided.
DAT_FN void kernel_propose_rigid(const dat_sim *s, dat_pass pass, int64_t v) {
    int32_t rigid = s->vertices[v].rigid;
    if (rigid < 0) return;
    dat_arc arc = arc_of(s, pass, (int32_t)v);
    dvec chord = arc_at(&arc, float_of(s->rigid_shares[rigid].by_balls)).offset;
    s->proposal[v] = row_of(vec_rounded(chord), pass.method == DAT_METHOD_CCD ? (float)arc_sweep(&arc) : 0);
}

DAT_FN void limit_arc_by_pairs(wfloat *t, const dat_sim *s, dat_pair_kind kind, dat_pass pass, int32_t v,
                               const dat_arc *arc) {
    const dat_stencils *pairs = &s->lists[kind].pairs;
    float sweep = (float)arc_sweep(arc);
    FOR_EACH_GROUP_OF_ITEMS(at, pairs, v) {
        witems items = load_items(pairs, v, at);
        wcorners corners = wgather_corners(pairs->corners, items.element);
        wstand stand = stand_in_pair(s, kind, items, corners, wgather(pairs->data, items.element));
        wfloat allowed = s->gamma * room_in_pair(s, kind, pass, corners, &stand);
        FOR_EACH_LANE(lane, items.filled & (*t * sweep > allowed)) {
            double own =
                share_before_plane(arc, dvec_of(WVEC_LANE(stand.away, lane)), LANE(allowed, lane), LANE(*t, lane));
            if (own < LANE(*t, lane)) LANE(*t, lane) = share_as_float(own);
        }
    }
}

// A group for each vertex.
DAT_FN void kernel_limit_rigid_by_planes(const dat_sim *s, dat_pass pass, int64_t v) {
    int32_t rigid = s->vertices[v].rigid;
    if (rigid < 0 || !heeds_planes(s, pass.method, (int32_t)v)) return;
    dat_arc arc = arc_of(s, pass, (int32_t)v);
    wfloat t = wsplat(float_of(s->rigid_shares[rigid].by_balls));
    limit_arc_by_pairs(&t, s, DAT_PAIR_VERTEX_TRIANGLE, pass, (int32_t)v, &arc);
    limit_arc_by_pairs(&t, s, DAT_PAIR_EDGE_EDGE, pass, (int32_t)v, &arc);
    float least = wleast(t);
    if (IS_FIRST_LANE) atomic_lower(&s->rigid_shares[rigid].by_planes, bits_of(least));
}

DAT_FN float share_of_rigid(const dat_sim *s, int32_t rigid) {
    return lesser(float_of(s->rigid_shares[rigid].by_balls), float_of(s->rigid_shares[rigid].by_planes));
}

// A group for each vertex.
DAT_FN void kernel_end_rigid(const dat_sim *s, dat_pass pass, int64_t v) {
    int32_t rigid = s->vertices[v].rigid;
    if (rigid < 0) return;
    dat_arc arc = arc_of(s, pass, (int32_t)v);
    vec end = arc_end(&arc, vec_of(s->x[v]), share_of_rigid(s, rigid));
    bool safe = pass.method == DAT_METHOD_NONE ||
                is_safe_end(s, pass.method, (int32_t)v, end, heeds_planes(s, pass.method, (int32_t)v));
    if (!IS_FIRST_LANE) return;
    s->next[v] = row_of(end, 0);
    if (!safe) s->rigid_shares[rigid].vetoed = 1;
}

#endif
