// No truncation, and no guarantee.
#include "device/kernel.h"
#include "truncation/methods.h"

// One element for each vertex of the leg.
DAT_THREAD_KERNEL(keep_proposal, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_leg_data, leg)) {
    int32_t v = leg->moves.range.first + (int32_t)i;
    dat_arc arc = arc_of(vertices, &leg->moves, v);
    vec x = vec_of(vertices->x[v]);
    leg->ends[v] =
        row_of(v < vertices->soft_count ? vec_add(x, vec_of(leg->moves.proposals[v])) : arc_end(&arc, x, 1), 0);
}

#ifdef DAT_HOST_CODE

static void truncate_leg(dat_program *program, dat_truncation *t, const dat_leg_data *leg) {
    launch_keep_proposal(program, dat_each_vertex(leg), &t->model->vertices, leg);
}

const dat_method_descriptor dat_none_method = {
    .name = "none", .bound = DAT_BOUND_NONE, .truncate = truncate_leg, .is_unsafe = true};

#endif
