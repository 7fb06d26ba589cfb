// Truncating rigid bodies: the least share that any vertex allows goes for the whole body.
// Unless it says otherwise, a kernel here has an element for each rigid vertex of the pass.
#ifndef DAT_KERNELS_RIGID_H
#define DAT_KERNELS_RIGID_H

#include "kernels/arc.h"
#include "kernels/division.h"

DAT_FN void kernel_limit_rigid_by_ball(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t v = first_rigid_vertex(s, pass) + (int32_t)i, rigid = s->vertices[v].rigid;
    dat_arc arc = arc_of(s, pass, v);
    double t = pass.method == DAT_METHOD_SWEPT
                   ? share_within_floats(s, v, (float)arc_sweep(&arc))
                   : share_within_radius(&arc, dvec_of(vec_sub(vec_of(s->x[v]), vec_of(s->anchor[v]))),
                                         ball_radius(s, pass.method, v));
    atomic_lower(&s->rigid_shares[rigid].by_balls, bits_of(share_as_float(t)));
}

// The chord stands for the arc when a gap is divided. pass.which is set in a prediction.
DAT_FN void kernel_propose_rigid(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t v = first_rigid_vertex(s, pass) + (int32_t)i, rigid = s->vertices[v].rigid;
    dat_arc arc = arc_of(s, pass, v);
    float t = float_of(s->rigid_shares[rigid].by_balls);
    vec chord = vec_rounded(arc_at(&arc, t).offset);
    s->proposal[v] = row_of(chord, has_ball(pass.method) ? known_clearance(s, v) : t * (float)arc_sweep(&arc));
    note_length(s, vec_length(chord));
    s->travel[v].proposed += vec_length(t < 1 ? vec_rounded(arc_at(&arc, 1).offset) : chord);
    if (pass.which) s->travel[v].capped = t < 1 && ball_radius(s, pass.method, v) == s->radius_cap;
}

DAT_FN void limit_arc_by_pairs(wfloat *t, const dat_sim *s, dat_pair_kind kind, dat_pass pass, int32_t v,
                               const dat_arc *arc) {
    const dat_pairs *pairs = &s->lists[kind].pairs;
    float sweep = (float)arc_sweep(arc);
    FOR_EACH_GROUP_OF_ITEMS(items, s, kind, v) {
        wcorners corners = wgather_corners(pairs->corners, items.slot);
        wstand stand = stand_in_pair(s, kind, items, corners, wgather(pairs->axes, items.slot));
        wfloat allowed = s->gamma * room_in_pair(s, kind, pass, corners, &stand);
        FOR_EACH_LANE(lane, items.filled & (*t * sweep > allowed)) {
            double own =
                share_before_plane(arc, dvec_of(WVEC_LANE(stand.away, lane)), LANE(allowed, lane), LANE(*t, lane));
            if (own < LANE(*t, lane)) LANE(*t, lane) = share_as_float(own);
        }
    }
}

// A group for each vertex.
DAT_FN void kernel_limit_rigid_by_planes(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t v = first_rigid_vertex(s, pass) + (int32_t)i, rigid = s->vertices[v].rigid;
    dat_arc arc = arc_of(s, pass, v);
    wfloat t = wsplat(float_of(s->rigid_shares[rigid].by_balls));
    if (heeds_planes(s, pass.method, v) && !(arc_sweep(&arc) < harmless_approach(s, v))) {
        limit_arc_by_pairs(&t, s, DAT_PAIR_VERTEX_TRIANGLE, pass, v, &arc);
        limit_arc_by_pairs(&t, s, DAT_PAIR_EDGE_EDGE, pass, v, &arc);
    }
    float least = wleast(t);
    for (const dat_plane *plane = s->planes; plane < s->planes + s->plane_count; plane++) {
        float allowed = s->gamma * room_over_plane(s, plane, vec_of(s->x[v]));
        if (allowed > arc_sweep(&arc)) continue;
        double own = share_before_plane(&arc, dvec_of(plane->normal), allowed, least);
        if (own < least) least = share_as_float(own);
    }
    if (IS_FIRST_LANE) atomic_lower(&s->rigid_shares[rigid].by_planes, bits_of(least));
}

DAT_FN float share_of_rigid(const dat_sim *s, int32_t rigid) {
    return lesser(float_of(s->rigid_shares[rigid].by_balls), float_of(s->rigid_shares[rigid].by_planes));
}

// A group for each vertex.
DAT_FN void kernel_end_rigid(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t v = first_rigid_vertex(s, pass) + (int32_t)i, rigid = s->vertices[v].rigid;
    dat_arc arc = arc_of(s, pass, v);
    vec end = arc_end(&arc, vec_of(s->x[v]), share_of_rigid(s, rigid));
    bool safe = pass.method == DAT_METHOD_NONE ||
                is_safe_end(s, pass.method, v, end, heeds_planes(s, pass.method, v) && !(s->proposal[v].w > 0));
    if (!IS_FIRST_LANE) return;
    s->next[v] = row_of(end, 0);
    // A body that something holds falls far behind its script, but the cap is not to blame.
    if (s->rigid_shares[rigid].by_planes < s->rigid_shares[rigid].by_balls) s->travel[v].capped = 0;
    if (!safe) s->rigid_shares[rigid].vetoed = 1;
}

#endif
