// `slide` and `dap` turn a move that crosses a plane instead of only shortening it. Both project onto one plane after
// another. `dap` does so in the Hessian's metric, and takes back what a plane no longer needs: Dykstra's algorithm.
#ifndef DAT_KERNELS_PROJECT_H
#define DAT_KERNELS_PROJECT_H

#include "kernels/arc.h"
#include "kernels/division.h"

// A vertex's fences come in three runs: its two kinds of pairs, then the planes.
#define DAT_FENCE_RUNS (DAT_PAIR_KINDS + 1)

typedef struct {
    int64_t first[DAT_FENCE_RUNS + 1];
} dat_fence_runs;

// How many items of a kind the vertices before v have.
DAT_FN int64_t items_before(const dat_sim *s, dat_pair_kind kind, int32_t v) {
    return *first_items(s, kind, DAT_CLOSE, v) + *first_items(s, kind, DAT_FAR, v) - *first_items(s, kind, DAT_FAR, 0);
}

DAT_FN dat_fence_runs fence_runs_of(const dat_sim *s, int32_t v) {
    int64_t one[2], other[2], planes = (int64_t)v * s->plane_count;
    for (int k = 0; k < 2; k++)
        one[k] = items_before(s, DAT_PAIR_VERTEX_TRIANGLE, v + k),
        other[k] = items_before(s, DAT_PAIR_EDGE_EDGE, v + k);
    dat_fence_runs runs = {{planes + one[0] + other[0], planes + one[1] + other[0], planes + one[1] + other[1],
                            planes + one[1] + other[1] + s->plane_count}};
    return runs;
}

DAT_FN void put_fence(const dat_sim *s, dat_pass pass, int64_t at, vec away, float room) {
    s->fences[at] = row_of(away, s->gamma * room);
    if (pass.method == DAT_METHOD_DAP) s->multipliers[at] = 0;
}

DAT_FN void fence_pairs(const dat_sim *s, dat_pair_kind kind, dat_pass pass, int32_t v, int64_t first) {
    const dat_pairs *pairs = &s->lists[kind].pairs;
    FOR_EACH_GROUP_OF_ITEMS(items, s, kind, v) {
        wcorners corners = wgather_corners(pairs->corners, items.slot);
        wstand stand = stand_in_pair(s, kind, items, corners, wgather(pairs->axes, items.slot));
        wfloat room = room_in_pair(s, kind, pass, corners, &stand);
        FOR_EACH_LANE(lane, items.filled)
            put_fence(s, pass, first + lane, WVEC_LANE(stand.away, lane), LANE(room, lane));
        first += bit_count(wballot(items.filled));
    }
}

DAT_FN void fence_planes(const dat_sim *s, dat_pass pass, int32_t v, int64_t first) {
    for (int32_t group = 0; group < s->plane_count; group += DAT_LANES) {
        FOR_EACH_LANE(lane, wfilled(s->plane_count - group)) {
            const dat_plane *plane = &s->planes[group + lane];
            put_fence(s, pass, first + group + lane, plane->normal,
                      greater(room_over_plane(s, plane, vec_of(s->x[v])), 0));
        }
    }
}

typedef struct {
    vec move;
    float spare;       // [m]: a projection overshoots by this much, so that rounding leaves the stored end inside.
    dat_factor metric; // For `dap`.
    bool changed;
} dat_projection;

// Up to eight fences, in order.
DAT_FN void project_on_group(dat_projection *p, const dat_sim *s, bool dykstra, int64_t at, int64_t remaining) {
    wint ahead = wfilled(remaining);
    wrow fence = wgather(s->fences + at, wcount_up(remaining));
    wfloat multiplier = wsplat(0);
    if (dykstra)
        FOR_EACH_LANE(lane, ahead) LANE(multiplier, lane) = s->multipliers[at + lane];
    for (;;) {
        wfloat excess = -wvec_dot(wrow_xyz(fence), wvec_splat(p->move)) - fence.at[3];
        uint32_t due = wballot(ahead & ((excess > 0.0f) | (multiplier > 0.0f)));
        if (!due) return;
        uint32_t next = lowest_bit(due);
        vec away = vec_make(wat(fence.at[0], next), wat(fence.at[1], next), wat(fence.at[2], next)), steer = away;
        float pushed = wat(multiplier, next), push = greater(wat(excess, next) + p->spare, -pushed);
        if (dykstra) {
            steer = solve_with(&p->metric, away);
            steer = vec_scale(steer, 1 / vec_dot(steer, away));
            FOR_EACH_LANE(lane, wlane() == (int32_t)next) s->multipliers[at + lane] = pushed + push;
        }
        p->move = vec_add_scaled(p->move, steer, push);
        p->changed |= fabsf(push) > 0.5f * p->spare;
        ahead &= wlane() > (int32_t)next;
    }
}

// The largest share of a move that stays behind every fence.
DAT_FN float share_within_fences(const dat_sim *s, const dat_fence_runs *runs, vec move) {
    wfloat t = wsplat(1);
    for (int run = 0; run < DAT_FENCE_RUNS; run++) {
        for (int64_t at = runs->first[run], end = runs->first[run + 1]; at < end; at += DAT_LANES) {
            wrow fence = wgather(s->fences + at, wcount_up(end - at));
            wfloat approach = -wvec_dot(wrow_xyz(fence), wvec_splat(move));
            t = wselect(wfilled(end - at) & (approach > fence.at[3]), wmin(fence.at[3] / approach, t), t);
        }
    }
    return wleast(t);
}

DAT_FN float share_within_ball(const dat_sim *s, int32_t v, vec move) {
    dvec strayed = dvec_of(vec_sub(vec_of(s->x[v]), vec_of(s->anchor[v])));
    double spare = (double)s->radius_cap * s->radius_cap - dvec_length_sq(strayed);
    return share_as_float(safe_advance(spare, 2 * dvec_dot(strayed, dvec_of(move)), 2 * dvec_length_sq(dvec_of(move))));
}

// The sweeps may end before the move is behind every fence, and may turn it out of the ball: it is shortened to both.
DAT_FN vec projected_move(const dat_sim *s, dat_pass pass, int32_t v, int32_t *sweep_bin) {
    dat_fence_runs runs = fence_runs_of(s, v);
    fence_pairs(s, DAT_PAIR_VERTEX_TRIANGLE, pass, v, runs.first[0]);
    fence_pairs(s, DAT_PAIR_EDGE_EDGE, pass, v, runs.first[1]);
    fence_planes(s, pass, v, runs.first[2]);
    wsync();

    bool dykstra = pass.method == DAT_METHOD_DAP;
    vec wish = vec_of(s->proposal[v]);
    float spare = DAT_ROUNDOFF * (16 * vec_length(wish) + 2 * vec_length(vec_of(s->x[v])));
    dat_projection p = {wish, spare, dykstra ? s->metrics[v] : identity_factor(), true};
    int32_t sweeps = 0;
    while (sweeps < s->sweeps && p.changed) {
        p.changed = false;
        for (int run = 0; run < DAT_FENCE_RUNS; run++) {
            for (int64_t at = runs.first[run], end = runs.first[run + 1]; at < end; at += DAT_LANES)
                project_on_group(&p, s, dykstra, at, end - at);
        }
        sweeps += p.changed;
    }
    if (!(vec_length_sq(p.move) <= FLT_MAX)) p.move = wish; // A metric too lopsided for floats.
    float t = share_within_fences(s, &runs, p.move);
    *sweep_bin = t < 1 || sweeps >= DAT_SWEEP_BINS - 1 ? DAT_SWEEP_BINS - 1 : sweeps;
    return vec_scale(p.move, lesser(t, share_within_ball(s, v, p.move)));
}

#endif
