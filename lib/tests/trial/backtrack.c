// A trial method: a vertex halves its proposal until that stops short of every plane.
#include "device/kernel.h"
#include "truncation/methods.h"
#include "truncation/planes.h"

// A group for each soft vertex of the leg.
DAT_GROUP_KERNEL(backtrack, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_tets, tets), (dat_pairs, pairs),
                 (dat_leg_data, leg)) {
    int32_t v = leg->moves.range.first + (int32_t)i;
    dat_limit limit = limit_by_planes(vertices, pairs, leg, v);
    float t = 1;
    while (t > limit.t) t /= 2;
    vec end = guarded_end(vertices, tets, pairs, leg, v, vec_scale(vec_of(leg->moves.proposals[v]), t), limit.in_band);
    if (IS_FIRST_LANE) leg->ends[v] = row_of(end, 0);
}

#ifdef DAT_HOST_CODE

static void truncate_leg(dat_program *program, dat_truncation *t, const dat_leg_data *leg) {
    const dat_model *model = t->model;
    launch_backtrack(program, dat_each_soft_vertex(&model->vertices, leg), &model->vertices, &model->tets,
                     &t->collision.pairs, leg);
}

const dat_method_descriptor dat_backtrack_method = {
    .name = "backtrack", .bound = DAT_BOUND_BALL, .truncate = truncate_leg};

#endif
