#include "truncation/pair_limits.h"

#include "collision/narrow_phase.h"
#include "device/kernel.h"
#include "truncation/division.h"

// As limit_by_pairs does for one corner, and with its bits.
DAT_FN void limit_corners(const dat_vertices *vertices, const dat_leg_data *leg, dat_pair_kind kind,
                          const wdetected *pair) {
    wheights heights = heights_along(kind, &pair->points, pair->found.axis);
    wfloat rises[4], lengths[4], free = free_gap(&heights, pair->band);
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        wrow proposal = gather_proposals(&leg->moves, pair->corners.at[k]);
        rises[k] = wvec_dot(pair->found.axis, wrow_xyz(proposal)), lengths[k] = proposal.at[3];
    }
    wfloat share_b = share_of_side_b(kind, rises);
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        bool side_a = k < side_a_count(kind);
        wint v = pair->corners.at[k], counts = pair->items.filled & pair->within & win_range(leg->moves.range, v);
        wfloat height = (side_a ? heights.at[k] - heights.most_b : heights.least_a - heights.at[k]) - pair->band;
        wfloat allowed = leg->gamma * room_at(height, free, side_a ? share_b : 1.0f - share_b);
        // An arc may come as near as it is long.
        wint is_rigid = v >= vertices->soft_count;
        wfloat approach = wselect(is_rigid, lengths[k], side_a ? -rises[k] : rises[k]);
        wint holds = counts & (approach > allowed), in_band = counts & (height <= 0.0f);
        if (!wany(holds | in_band)) continue;
        wint share = wbits(wselect(is_rigid, wsplat(0), allowed / approach));
        FOR_EACH_LANE(lane, holds) atomic_lower(&leg->limits[LANE(v, lane)].share, (uint32_t)LANE(share, lane));
        FOR_EACH_LANE(lane, in_band) raise_flag(&leg->limits[LANE(v, lane)].in_band);
    }
}

DAT_FN void limit_run(const dat_vertices *vertices, const dat_pairs *pairs, const dat_leg_data *leg, dat_pair_kind kind,
                      wwalk *walk) {
    int32_t count = 0;
    FOR_EACH_DETECTED(pair, walk, vertices, pairs, kind, DAT_WALK_LEADS) {
        count += note_pairs(pairs, kind, pair, pair->items.filled);
        limit_corners(vertices, leg, kind, pair);
    }
    tally_pairs(pairs, count);
}

// A group for each run of primitives.
DAT_GROUP_KERNEL(limit_by_each_pair, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_pairs, pairs),
                 (dat_leg_data, leg)) {
    WALK_RUN(pairs, i, limit_run, vertices, pairs, leg);
}

#ifdef DAT_HOST_CODE

void dat_pair_limits_find(dat_program *program, dat_model *model, const dat_pairs *pairs, const dat_leg_data *leg) {
    launch_limit_by_each_pair(program, dat_each_run(pairs), &model->vertices, pairs, leg);
    dat_pairs_end_pass(program, pairs, model);
}

#endif
