// Isotropic-DAT: a ball about each vertex, sized by its nearest pair.
#include "device/kernel.h"
#include "truncation/methods.h"

// Isotropic balls leave at least (1 - gamma) / 2 of a gap. Where that is less than the rounding band the pair is
// `tight`: its vertices get a ball large enough to leave the band, and are held by its plane instead.
DAT_FN void lower_reach(const dat_vertices *vertices, const dat_pairs *pairs, const dat_leg_data *leg,
                        dat_pair_kind kind, int32_t v, wfloat *reach, wint *tight) {
    const dat_pair_list *list = &pairs->kinds[kind];
    FOR_EACH_GROUP_OF_ITEMS(items, pairs, kind, v) {
        wint pair = items.slot;
        wrow axis = wgather(list->axes, pair);
        wpoints points = gather_points(vertices->x, wgather_corners(list->incidence.corners, pair));
        wfloat gap = gap_along(kind, &points, wrow_xyz(axis)), least = wabs(axis.at[3]) * (4 / (1 - leg->gamma));
        *reach = wmin(*reach, wmax(gap, least));
        *tight |= gap < least;
    }
}

// A group for each moving vertex. Pairs that the detection left out are at least the query radius apart.
DAT_GROUP_KERNEL(find_reach, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_pairs, pairs), (dat_leg_data, leg)) {
    wfloat least = wsplat(pairs->query_radius);
    wint tight = wsplat_int(0);
    lower_reach(vertices, pairs, leg, DAT_PAIR_VERTEX_TRIANGLE, (int32_t)i, &least, &tight);
    lower_reach(vertices, pairs, leg, DAT_PAIR_EDGE_EDGE, (int32_t)i, &least, &tight);
    dat_reach reach = {wleast(least), wany(tight)};
    if (IS_FIRST_LANE) leg->reaches[i] = reach;
}

#ifdef DAT_HOST_CODE

static dat_status create(dat_truncation *t) {
    DAT_ALLOCATE(t->model->device, t->own_leg.reaches, t->model->vertices.moving_count);
    return DAT_OK;
}

static void size_balls(dat_program *program, dat_truncation *t) {
    launch_find_reach(program, dat_times(t->model->vertices.moving_count), &t->model->vertices, &t->collision.pairs,
                      &t->own_leg);
}

// The balls have done the work, but for the tight pairs, the scene's planes and the tets.
static void truncate_leg(dat_program *program, dat_truncation *t, const dat_leg_data *leg) {
    dat_planar_method.truncate(program, t, leg);
}

const dat_method_descriptor dat_isotropic_method = {.name = "isotropic",
                                                    .bound = DAT_BOUND_BALL,
                                                    .truncate = truncate_leg,
                                                    .create = create,
                                                    .after_detection = size_balls};

#endif
