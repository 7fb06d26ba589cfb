// Isotropic-DAT: a ball about each vertex, sized by its nearest pair.
#include "collision/detected.h"
#include "device/kernel.h"
#include "truncation/methods.h"

// One element for each moving vertex. Pairs that the detection left out are at least the query radius apart.
DAT_THREAD_KERNEL(open_reach, DAT_STAGE_TRUNCATE, (dat_pairs, pairs), (dat_leg_data, leg)) {
    dat_reach open = {bits_of(pairs->query_radius), 0};
    leg->reaches[i] = open;
}

// Isotropic balls leave at least (1 - gamma) / 2 of a gap. Where that is less than the rounding band the pair is
// `tight`: its vertices get a ball large enough to leave the band, and are held by its plane instead.
DAT_FN void lower_reaches(const dat_vertices *vertices, const dat_pairs *pairs, const dat_leg_data *leg,
                          dat_pair_kind kind, wwalk *walk) {
    int32_t count = 0;
    FOR_EACH_DETECTED(pair, walk, vertices, pairs, kind, DAT_WALK_LEADS) {
        count += note_pairs(pairs, kind, pair, pair->items.filled);
        wfloat gap = gap_along(kind, &pair->points, pair->found.axis), least = pair->band * (4 / (1 - leg->gamma));
        wint reach = wbits(wmax(gap, least)), tight = gap < least;
        DAT_UNROLL
        for (int k = 0; k < 4; k++) {
            wint v = pair->corners.at[k], counts = pair->items.filled & pair->within & (v < vertices->moving_count);
            FOR_EACH_LANE(lane, counts)
                atomic_lower(&leg->reaches[LANE(v, lane)].distance_bits, (uint32_t)LANE(reach, lane));
            FOR_EACH_LANE(lane, counts & tight) raise_flag(&leg->reaches[LANE(v, lane)].heeds_planes);
        }
    }
    tally_pairs(pairs, count);
}

// A group for each run of primitives.
DAT_GROUP_KERNEL(find_reaches, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_pairs, pairs), (dat_leg_data, leg)) {
    WALK_RUN(pairs, i, lower_reaches, vertices, pairs, leg);
}

#ifdef DAT_HOST_CODE

static dat_status create(dat_truncation *t) {
    DAT_ALLOCATE(t->model->device, t->own_leg.reaches, t->model->vertices.moving_count);
    return DAT_OK;
}

static void size_balls(dat_program *program, dat_truncation *t) {
    const dat_pairs *pairs = &t->collision.pairs;
    launch_open_reach(program, dat_times(t->model->vertices.moving_count), pairs, &t->own_leg);
    launch_find_reaches(program, dat_each_run(pairs), &t->model->vertices, pairs, &t->own_leg);
    dat_pairs_end_pass(program, pairs, t->model);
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
