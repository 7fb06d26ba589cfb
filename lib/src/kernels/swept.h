// `swept` truncation. There is no ball: the candidates hold every pair whose primitives sweep near each other, and only
// a pair that cannot be proved safe in its relative motion shortens anything.
#ifndef DAT_KERNELS_SWEPT_H
#define DAT_KERNELS_SWEPT_H

#include "kernels/candidates.h"
#include "kernels/ccd.h"
#include "kernels/lock.h"

// Of the query radius. Primitives whose sweeps stay this far apart are safe at any shares. It is less than what the
// candidates leave between unlisted ones, so results owe nothing to when those were found.
#define DAT_SWEPT_REACH 0.05f

// One element for each vertex of the pass.
DAT_FN void kernel_open_swept(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t v = pass.first + (int32_t)i;
    dat_arc arc = arc_of(s, pass, v);
    float share = v < s->soft_count ? 1 : share_of_rigid(s, s->vertices[v].rigid);
    s->next[v] = row_of(arc_end(&arc, vec_of(s->x[v]), share), 0);
    s->locks[v] = open_lock(share, (float)arc_bulge(&arc));
    if (i == 0) s->control->latches[DAT_LATCH_LOCKS].open = 1;
}

// Keeps a vertex within `allowed` of approach along -away, under any further shortening. In a band, where rounding
// counts, it stops unless its stored end recedes; in the last round, whose ends nothing checks, it stops outright.
DAT_FN void hold_back(const dat_sim *s, dat_pass pass, int32_t v, dvec away, double allowed, bool in_band) {
    if (!in_pass(pass, v)) return;
    dvec step = stored_step(s, pass, v);
    double error = 4 * DBL_EPSILON * (fabs(away.x * step.x) + fabs(away.y * step.y) + fabs(away.z * step.z));
    if (in_band && (pass.rigour == DAT_LOCK_ALL || dvec_dot(away, step) < error)) lower_share(s, pass, v, 0);
    dat_arc arc = arc_of(s, pass, v);
    lower_share(s, pass, v, share_before_plane(&arc, away, allowed, s->locks[v].applied));
}

// One element for each vertex of the pass.
DAT_FN void kernel_lock_planes(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t v = pass.first + (int32_t)i;
    if (pass.rigour != DAT_LOCK_ALL && s->locks[v].due_round != pass.round) return;
    for (const dat_plane *plane = s->planes; plane < s->planes + s->plane_count; plane++) {
        float room = room_over_plane(s, plane, vec_of(s->x[v])) - 16 * DAT_ROUNDOFF * s->proposal[v].w;
        if (s->gamma * room < s->proposal[v].w)
            hold_back(s, pass, v, dvec_of(plane->normal), s->gamma * greater(room, 0), room <= 0);
    }
}

// A pair along its axis at the start.
typedef struct {
    double free;        // The gap less the band, which may be negative.
    double setback[4];  // How far a vertex starts behind the front of its side.
    double approach[4]; // By its stored end.
    double advance[2];  // Of each side's front; negative if the whole side recedes.
} dat_standoff;

DAT_FN dat_standoff standoff_of(const dat_sim *s, dat_pair_kind kind, dat_pass pass, dat_int4 corners, dvec axis,
                                double band) {
    dat_standoff pair;
    dvec start[4];
    double front[2] = {INFINITY, INFINITY};
    load_exactly(s->x, corners, start);
    for (int k = 0; k < 4; k++) {
        int side = k >= side_a_count(kind);
        pair.setback[k] = (side ? -1 : 1) * dvec_dot(axis, start[k]);
        pair.approach[k] = (side ? 1 : -1) * dvec_dot(axis, stored_step(s, pass, corners.at[k]));
        front[side] = fmin(front[side], pair.setback[k]);
    }
    pair.free = front[0] + front[1] - band;
    pair.advance[0] = pair.advance[1] = -INFINITY;
    for (int k = 0; k < 4; k++) {
        int side = k >= side_a_count(kind);
        pair.setback[k] -= front[side];
        pair.advance[side] = fmax(pair.advance[side], pair.approach[k] - pair.setback[k]);
    }
    return pair;
}

// A side that chases the other may also use the room that the other leaves. That does not hold if the other is
// shortened later, but it keeps one blocked layer from stopping all that follow it. Returns whether it cut anything.
DAT_FN bool follow_at_a_distance(const dat_sim *s, dat_pair_kind kind, dat_pass pass, dat_int4 corners,
                                 const dat_standoff *pair) {
    bool cut = false;
    for (int k = 0; k < 4; k++) {
        double retreat = -pair->advance[k < side_a_count(kind)],
               room = pair->setback[k] + s->gamma * pair->free + retreat;
        if (retreat > 0 && pair->approach[k] > 1.001 * room)
            cut |= cut_short(s, pass, corners.at[k], room / pair->approach[k]);
    }
    return cut;
}

// Divides the gap as `planar` does. Each side may use gamma of its share, and a vertex all of its setback too.
DAT_RARE_FN void lock_pair(const dat_sim *s, dat_pair_kind kind, dat_pass pass, dat_int4 corners, vec axis,
                           float band) {
    dat_standoff pair = standoff_of(s, kind, pass, corners, dvec_of(axis), 2.0 * band);
    if (pass.rigour == DAT_LOCK_GENTLY && pair.free > 0 && follow_at_a_distance(s, kind, pass, corners, &pair)) return;
    double a = fmax(pair.advance[0], 0.0), b = fmax(pair.advance[1], 0.0);
    double share_b = a + b > 0 ? lesser(greater((float)(b / (a + b)), DAT_LEAST_SHARE), 1 - DAT_LEAST_SHARE) : 0.5;
    for (int k = 0; k < 4; k++) {
        bool side_a = k < side_a_count(kind);
        double height = pair.setback[k] + pair.free, own_share = side_a ? 1 - share_b : share_b;
        double allowed =
            pair.free > 0 ? pair.setback[k] + s->gamma * pair.free * own_share : s->gamma * fmax(height, 0.0);
        hold_back(s, pass, corners.at[k], dvec_scale(dvec_of(axis), side_a ? 1 : -1), allowed, height <= 0);
    }
}

// By conservative advancement: between the stored ends, and along the arcs too if there are any.
DAT_RARE_FN bool advances_to_the_end(const dat_sim *s, dat_pair_kind kind, dat_pass pass, dat_int4 corners, float band,
                                     float floor) {
    dvec start[4];
    dat_arc arcs[4];
    bool curved = false;
    load_exactly(s->x, corners, start);
    for (int k = 0; k < 4; k++) arcs[k] = straight_arc(stored_step(s, pass, corners.at[k]));
    if (first_impact(kind, start, arcs, band / 2, floor, 1) < 1) return false;
    for (int k = 0; k < 4; k++) {
        int32_t v = corners.at[k];
        if (!in_pass(pass, v) || s->locks[v].bulge == 0) continue;
        arcs[k] = arc_of(s, pass, v);
        arcs[k].shift = dvec_scale(arcs[k].shift, s->locks[v].applied), arcs[k].angle *= s->locks[v].applied;
        curved = true;
    }
    return !curved || first_impact(kind, start, arcs, band / 2, floor, 1) >= 1;
}

// Of each side, summed.
typedef struct {
    wfloat sweep, bulge, bulge_now;
    wint due;
} wsweeps;

DAT_FN wsweeps gather_sweeps(const dat_sim *s, dat_pair_kind kind, dat_pass pass, wcorners corners) {
    wfloat zero = wsplat(0), sweep[2] = {zero, zero}, bulge[2] = {zero, zero}, bulge_now[2] = {zero, zero};
    wint due = wsplat_int(0);
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        int side = k >= side_a_count(kind);
        sweep[side] = wmax(sweep[side], gather_proposals(s, pass, corners.at[k]).at[3]);
        if (pass.round == 0 && pass.last <= s->soft_count) continue;
        wrow lock = gather_in_pass((const dat_float4 *)s->locks, pass, corners.at[k]);
        bulge[side] = wmax(bulge[side], lock.at[2]);
        bulge_now[side] = wmax(bulge_now[side], lock.at[2] * lock.at[1]);
        due |= wbits(lock.at[3]) == pass.round;
    }
    wsweeps sweeps = {sweep[0] + sweep[1], bulge[0] + bulge[1], bulge_now[0] + bulge_now[1], due};
    return sweeps;
}

// The broad phase's own test, at a shorter range.
DAT_FN wint sweeps_come_near(const dat_sim *s, dat_pair_kind kind, dat_pass pass, wcorners corners, wfloat range) {
    whull a = gather_hull(s, pass, true, corners.at, side_a_count(kind));
    whull b = gather_hull(s, pass, true, corners.at + side_a_count(kind), 4 - side_a_count(kind));
    return boxes_within_each(box_of(&a, 2 * side_a_count(kind)), box_of(&b, 8 - 2 * side_a_count(kind)), range) &
           may_be_within(kind, true, &a, &b, range);
}

DAT_FN wpoints gather_ends(const dat_sim *s, dat_pass pass, wcorners corners) {
    wpoints ends;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        wvec end = wvec_select(moves_in(pass, corners.at[k]), wrow_xyz(gather_in_pass(s->next, pass, corners.at[k])),
                               wgather_xyz(s->x, corners.at[k]));
        if (k == 0) ends.origin = end;
        ends.to[k] = wvec_sub(end, ends.origin);
    }
    return ends;
}

// The face normal, or the edges' cross product, on the side of `axis`. It clears a pair that slides.
DAT_FN wvec flat_axis(dat_pair_kind kind, const wpoints *p, wvec axis) {
    wvec normal =
        wvec_cross(kind == DAT_PAIR_EDGE_EDGE ? p->to[1] : wvec_sub(p->to[2], p->to[1]), wvec_sub(p->to[3], p->to[2]));
    wfloat inverse = 1.0f / wsqrt(wvec_length_sq(normal) + DAT_TINY);
    return wvec_scale(normal, wselect(wvec_dot(normal, axis) < 0.0f, -inverse, inverse));
}

// The first round notes the candidates that some shares could bring together.
DAT_FN void lock_pairs(const dat_sim *s, dat_pair_kind kind, dat_pass pass, int64_t group) {
    uint8_t *noted = &s->lists[kind].noted[group];
    if (pass.round > 0 && !*noted) return;
    wcandidates candidates = load_candidates(s, kind, group);
    wcorners corners = candidates.corners;
    wsweeps sweeps = gather_sweeps(s, kind, pass, corners);
    wint doubtful = candidates.filled & (sweeps.sweep > 0.0f);
    if (pass.round > 0) {
        doubtful = (wsplat_int(*noted) >> wlane() & 1) != 0;
        if (pass.rigour != DAT_LOCK_ALL) doubtful &= sweeps.due;
        if (!wany(doubtful)) return;
    }
    wpoints points = gather_points(s->x, corners);
    wseparation start = separate(kind, s->x, corners, &points, FLT_MAX);
    if (pass.round == 0) {
        float reach = DAT_SWEPT_REACH * s->query_radius;
        uint32_t touching = wballot(doubtful & (start.gap <= 0.0f));
        doubtful &= (start.gap > 0.0f) & (start.gap < sweeps.sweep + reach);
        if (wany(doubtful)) doubtful &= sweeps_come_near(s, kind, pass, corners, reach + sweeps.bulge);
        uint32_t bits = wballot(doubtful);
        if (IS_FIRST_LANE) *noted = (uint8_t)bits;
        if (IS_FIRST_LANE && touching)
            atomic_lower(&s->control->touching, (uint32_t)group * DAT_LANES + lowest_bit(touching));
        if (!bits) return;
    }

    // A pair passes only if it keeps a little of its gap: from the band, contact would take many sweeps to part it.
    wfloat band = band_all_along(band_for_any_axis(&points), sweeps.sweep);
    wfloat floor = wmax(band, wmin(start.gap, wsplat(s->contact_radius)) * ((1 - s->gamma) / 4));
    if (pass.rigour != DAT_LOCK_ALL) {
        wpoints ends = gather_ends(s, pass, corners);
        wvec flat = flat_axis(kind, &points, start.axis);
        wfloat proven = wmax(wmin(gap_along(kind, &points, flat), gap_along(kind, &ends, flat)),
                             wmin(start.gap, gap_along(kind, &ends, start.axis)));
        doubtful &= (proven > floor + 0.5f * band + sweeps.bulge_now) == 0;
    }
    FOR_EACH_LANE(lane, doubtful) {
        dat_int4 own = corners_in_lane(corners, lane);
        if (pass.rigour == DAT_LOCK_ALL ||
            !advances_to_the_end(s, kind, pass, own, LANE(band, lane), LANE(floor, lane)))
            lock_pair(s, kind, pass, own, WVEC_LANE(start.axis, lane), LANE(band, lane));
    }
}

// A group for each eight candidates of kind pass.which.
DAT_FN void kernel_lock_pairs(const dat_sim *s, dat_pass pass, int64_t group) {
    if (pass.which == DAT_PAIR_EDGE_EDGE) lock_pairs(s, DAT_PAIR_EDGE_EDGE, pass, group);
    if (pass.which == DAT_PAIR_VERTEX_TRIANGLE) lock_pairs(s, DAT_PAIR_VERTEX_TRIANGLE, pass, group);
}

#endif
