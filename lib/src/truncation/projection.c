#include "truncation/projection.h"

#include "device/kernel.h"
#include "truncation/planes.h"

// A vertex's half-spaces come in three runs: its two kinds of pairs, then the planes.
#define DAT_HALF_SPACE_RUNS (DAT_PAIR_KINDS + 1)

typedef struct {
    int64_t first[DAT_HALF_SPACE_RUNS + 1];
} dat_half_space_runs;

// How many items of a kind the vertices before v have.
DAT_FN int64_t items_before(const dat_pairs *pairs, dat_pair_kind kind, int32_t v) {
    return *first_items(pairs, kind, DAT_CLOSE, v) + *first_items(pairs, kind, DAT_FAR, v) -
           *first_items(pairs, kind, DAT_FAR, 0);
}

DAT_FN dat_half_space_runs runs_of(const dat_pairs *pairs, const dat_leg_data *leg, int32_t v) {
    int64_t one[2], other[2], planes = (int64_t)v * leg->planes.count;
    for (int k = 0; k < 2; k++)
        one[k] = items_before(pairs, DAT_PAIR_VERTEX_TRIANGLE, v + k),
        other[k] = items_before(pairs, DAT_PAIR_EDGE_EDGE, v + k);
    dat_half_space_runs runs = {{planes + one[0] + other[0], planes + one[1] + other[0], planes + one[1] + other[1],
                                 planes + one[1] + other[1] + leg->planes.count}};
    return runs;
}

DAT_FN void put_half_space(const dat_leg_data *leg, const dat_projection *projection, int64_t at, vec away,
                           float room) {
    projection->half_spaces[at] = row_of(away, leg->gamma * room);
    if (leg->metrics) projection->multipliers[at] = 0;
}

DAT_FN void bound_by_pairs(const dat_vertices *vertices, const dat_pairs *pairs, const dat_leg_data *leg,
                           const dat_projection *projection, dat_pair_kind kind, int32_t v, int64_t first) {
    const dat_pair_list *list = &pairs->kinds[kind];
    FOR_EACH_GROUP_OF_ITEMS(items, pairs, kind, v) {
        wcorners corners = wgather_corners(list->incidence.corners, items.slot);
        wstand stand = stand_in_pair(vertices, kind, items, corners, wgather(list->axes, items.slot));
        wfloat room = room_in_pair(leg, kind, corners, &stand);
        FOR_EACH_LANE(lane, items.filled)
            put_half_space(leg, projection, first + lane, WVEC_LANE(stand.away, lane), LANE(room, lane));
        first += bit_count(wballot(items.filled));
    }
}

DAT_FN void bound_by_planes(const dat_vertices *vertices, const dat_pairs *pairs, const dat_leg_data *leg,
                            const dat_projection *projection, int32_t v, int64_t first) {
    for (int32_t group = 0; group < leg->planes.count; group += DAT_LANES) {
        FOR_EACH_LANE(lane, wfilled(leg->planes.count - group)) {
            const dat_plane *plane = &leg->planes.at[group + lane];
            put_half_space(leg, projection, first + group + lane, plane->normal,
                           leg->planes.exempt[v] ? FLT_MAX
                                                 : greater(room_over_plane(pairs, plane, vec_of(vertices->x[v])), 0));
        }
    }
}

typedef struct {
    vec move;
    float spare; // [m]: a projection overshoots by this much, so that rounding leaves the stored end inside.
    dat_factor metric;
    bool changed;
} dat_projecting;

// Up to eight half-spaces, in order.
DAT_FN void project_on_group(dat_projecting *p, const dat_projection *projection, bool dykstra, int64_t at,
                             int64_t remaining) {
    wint ahead = wfilled(remaining);
    wrow half_space = wgather(projection->half_spaces + at, wcount_up(remaining));
    wfloat multiplier = wsplat(0);
    if (dykstra)
        FOR_EACH_LANE(lane, ahead) LANE(multiplier, lane) = projection->multipliers[at + lane];
    for (;;) {
        wfloat excess = -wvec_dot(wrow_xyz(half_space), wvec_splat(p->move)) - half_space.at[3];
        uint32_t due = wballot(ahead & ((excess > 0.0f) | (multiplier > 0.0f)));
        if (!due) return;
        uint32_t next = lowest_bit(due);
        vec away = vec_make(wat(half_space.at[0], next), wat(half_space.at[1], next), wat(half_space.at[2], next)),
            steer = away;
        float pushed = wat(multiplier, next), push = greater(wat(excess, next) + p->spare, -pushed);
        if (dykstra) {
            steer = solve_with(&p->metric, away);
            steer = vec_scale(steer, 1 / vec_dot(steer, away));
            FOR_EACH_LANE(lane, wlane() == (int32_t)next) projection->multipliers[at + lane] = pushed + push;
        }
        p->move = vec_add_scaled(p->move, steer, push);
        p->changed |= fabsf(push) > 0.5f * p->spare;
        ahead &= wlane() > (int32_t)next;
    }
}

// The largest share of a move that stays behind every half-space.
DAT_FN float share_within_half_spaces(const dat_projection *projection, const dat_half_space_runs *runs, vec move) {
    wfloat t = wsplat(1);
    for (int run = 0; run < DAT_HALF_SPACE_RUNS; run++) {
        for (int64_t at = runs->first[run], end = runs->first[run + 1]; at < end; at += DAT_LANES) {
            wrow half_space = wgather(projection->half_spaces + at, wcount_up(end - at));
            wfloat approach = -wvec_dot(wrow_xyz(half_space), wvec_splat(move));
            t = wselect(wfilled(end - at) & (approach > half_space.at[3]), wmin(half_space.at[3] / approach, t), t);
        }
    }
    return wleast(t);
}

DAT_FN float share_within_ball(const dat_vertices *vertices, const dat_pairs *pairs, const dat_leg_data *leg, int32_t v,
                               vec move) {
    dvec strayed = dvec_of(vec_sub(vec_of(vertices->x[v]), vec_of(pairs->anchors[v])));
    double spare = (double)leg->radius_cap * leg->radius_cap - dvec_length_sq(strayed);
    return share_as_float(safe_advance(spare, 2 * dvec_dot(strayed, dvec_of(move)), 2 * dvec_length_sq(dvec_of(move))));
}

// The sweeps may end with the move outside a half-space, and may turn it out of the ball: it is shortened to both.
DAT_FN vec projected_move(const dat_vertices *vertices, const dat_pairs *pairs, const dat_leg_data *leg,
                          const dat_projection *projection, int32_t v, int32_t *sweep_bin) {
    dat_half_space_runs runs = runs_of(pairs, leg, v);
    bound_by_pairs(vertices, pairs, leg, projection, DAT_PAIR_VERTEX_TRIANGLE, v, runs.first[0]);
    bound_by_pairs(vertices, pairs, leg, projection, DAT_PAIR_EDGE_EDGE, v, runs.first[1]);
    bound_by_planes(vertices, pairs, leg, projection, v, runs.first[2]);
    wsync();

    bool dykstra = leg->metrics != NULL;
    vec move = vec_of(leg->moves.proposals[v]);
    float spare = DAT_ROUNDOFF * (16 * vec_length(move) + 2 * vec_length(vec_of(vertices->x[v])));
    dat_projecting p = {move, spare, dykstra ? leg->metrics[v] : identity_factor(), true};
    int32_t sweeps = 0;
    while (sweeps < projection->most_sweeps && p.changed) {
        p.changed = false;
        for (int run = 0; run < DAT_HALF_SPACE_RUNS; run++) {
            for (int64_t at = runs.first[run], end = runs.first[run + 1]; at < end; at += DAT_LANES)
                project_on_group(&p, projection, dykstra, at, end - at);
        }
        sweeps += p.changed;
    }
    if (!(vec_length_sq(p.move) <= FLT_MAX)) p.move = move; // A metric too lopsided for floats.
    float t = share_within_half_spaces(projection, &runs, p.move);
    *sweep_bin = t < 1 || sweeps >= DAT_SWEEP_BINS - 1 ? DAT_SWEEP_BINS - 1 : sweeps;
    return vec_scale(p.move, lesser(t, share_within_ball(vertices, pairs, leg, v, p.move)));
}

// A group for each soft vertex of the leg.
DAT_GROUP_KERNEL(project, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_tets, tets), (dat_pairs, pairs),
                 (dat_leg_data, leg), (dat_projection, projection)) {
    int32_t v = leg->moves.range.first + (int32_t)i, sweep_bin = 0;
    vec move = vec_of(leg->moves.proposals[v]), end = vec_of(vertices->x[v]);
    if (!is_still(move)) {
        dat_limit limit = limit_by_planes(vertices, pairs, leg, v);
        // Where the pairs were skipped as harmless none is in its band, whichever way the move turns.
        end = guarded_end(vertices, tets, pairs, leg, v,
                          limit.t < 1 ? projected_move(vertices, pairs, leg, projection, v, &sweep_bin) : move,
                          limit.in_band);
    }
    if (IS_FIRST_LANE) leg->ends[v] = row_of(end, 0), leg->travel[v].sweeps[sweep_bin]++;
}

DAT_THREAD_KERNEL(size_half_spaces, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_pairs, pairs), (dat_leg_data, leg),
                  (dat_projection, projection), (dat_stop, stop)) {
    fit_buffer(&projection->buffer, stop, runs_of(pairs, leg, vertices->moving_count - 1).first[DAT_HALF_SPACE_RUNS]);
}

#ifdef DAT_HOST_CODE

static dat_status allocate(dat_buffer *buffer) {
    dat_projection *projection = (dat_projection *)buffer;
    DAT_ALLOCATE(buffer->device, projection->half_spaces, buffer->capacity);
    if (projection->has_metrics) DAT_ALLOCATE(buffer->device, projection->multipliers, buffer->capacity);
    return DAT_OK;
}

dat_status dat_projection_create(dat_truncation *t, int32_t sweeps) {
    static const dat_buffer_kind kind = {1, INT64_MAX, DAT_LIST_ADVICE, allocate};
    dat_projection *projection = t->state;
    projection->has_metrics = t->own_leg.metrics != NULL;
    projection->most_sweeps = t->def.sweeps > 0 ? t->def.sweeps : sweeps;
    return dat_buffer_create(&projection->buffer, t->model->device, &kind,
                             4 * t->collision.pairs.kinds[0].buffer.capacity);
}

void dat_projection_size(dat_program *program, dat_truncation *t) {
    launch_size_half_spaces(program, dat_times(1), &t->model->vertices, &t->collision.pairs, &t->own_leg, t->state,
                            dat_buffer_stop(program, t->state));
}

void dat_projection_truncate(dat_program *program, dat_truncation *t, const dat_leg_data *leg) {
    launch_project(program, dat_each_soft_vertex(&t->model->vertices, leg), &t->model->vertices, &t->model->tets,
                   &t->collision.pairs, leg, t->state);
}

#endif
