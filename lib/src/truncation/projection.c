#include "truncation/projection.h"

#include "device/kernel.h"

// The sweeps may end with the move outside a half-space, and may turn it out of the ball: it is shortened to both.
DAT_FN vec projected_move(const dat_vertices *vertices, const dat_pairs *pairs, const dat_leg_data *leg,
                          const dat_projection *projection, int32_t v, int32_t *sweep_bin) {
    dat_half_space_run run = list_half_spaces(vertices, pairs, leg, projection, v);
    wsync();

    bool dykstra = leg->metrics != NULL;
    vec move = vec_of(leg->moves.proposals[v]);
    dat_projecting p = {move, spare_for(vec_of(vertices->x[v]), move), dykstra ? leg->metrics[v] : identity_factor(),
                        true};
    int32_t sweeps = sweep_half_spaces(&p, projection, run, dykstra);
    if (!(vec_length_sq(p.move) <= FLT_MAX)) p.move = move; // A metric too lopsided for floats.
    float t = share_within_half_spaces(projection, run, p.move);
    *sweep_bin = t < 1 || sweeps >= DAT_SWEEP_BINS - 1 ? DAT_SWEEP_BINS - 1 : sweeps;
    return vec_scale(p.move, lesser(t, share_within_ball(vertices, pairs, v, p.move)));
}

// For the soft vertices of the leg.
DAT_TILE_KERNEL(project, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_tets, tets), (dat_pairs, pairs),
                (dat_leg_data, leg), (dat_projection, projection)) {
    int32_t first = leg->moves.range.first + (int32_t)i;
    uint32_t hindered = end_free_moves(vertices, tets, pairs, leg, first, tile_size);
    for (int32_t v = first; v < first + tile_size; v++) {
        int32_t sweep_bin = 0;
        if (hindered >> (v - first) & 1) {
            vec move = vec_of(leg->moves.proposals[v]), end = vec_of(vertices->x[v]);
            if (!is_still(move)) {
                dat_limit limit = limit_by_planes(vertices, pairs, leg, v);
                if (limit.t < 1) move = projected_move(vertices, pairs, leg, projection, v, &sweep_bin);
                // Where the pairs were skipped as harmless none is in its band, whichever way the move turns.
                end = guarded_end(vertices, tets, pairs, leg, v, move, limit.in_band);
            }
            if (IS_FIRST_LANE) leg->ends[v] = row_of(end, 0);
        }
        if (IS_FIRST_LANE) leg->sweeps[v].bins[sweep_bin]++;
    }
}

DAT_THREAD_KERNEL(size_half_spaces, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_leg_data, leg),
                  (dat_projection, projection), (dat_stop, stop)) {
    fit_buffer(&projection->buffer, stop, first_half_space(projection, leg, vertices->moving_count));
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
    projection->room.counts = t->collision.pairs.lists.loads;
    DAT_ALLOCATE(t->model->device, projection->room.offsets, t->model->vertices.moving_count + 1);
    DAT_ALLOCATE(t->model->device, projection->counts, t->model->vertices.moving_count);
    return dat_buffer_create(&projection->buffer, t->model->device, &kind,
                             2 * t->collision.pairs.lists.buffer.capacity);
}

void dat_projection_size(dat_program *program, dat_truncation *t) {
    dat_program_scan(program, dat_times(t->model->vertices.moving_count), &((dat_projection *)t->state)->room);
    launch_size_half_spaces(program, dat_times(1), &t->model->vertices, &t->own_leg, t->state,
                            dat_buffer_stop(program, t->state));
}

void dat_projection_truncate(dat_program *program, dat_truncation *t, const dat_leg_data *leg) {
    launch_project(program, dat_each_soft_vertex(&t->model->vertices, leg), &t->model->vertices, &t->model->tets,
                   &t->collision.pairs, leg, t->state);
}

#endif
