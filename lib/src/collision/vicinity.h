// A vertex is calm while no vertex of its pairs has strayed far from where detection saw it. Then only its close pairs
// can push, and its least gap is known, so it need not read the others. Results are the same either way.
#ifndef DAT_COLLISION_VICINITY_H
#define DAT_COLLISION_VICINITY_H

#include "collision/pairs.h"

// Of the contact radius. Detection notes only the gaps that are less.
#define DAT_WIDE_GAP 0.75f

// The most that a calm pair's sides have moved between them [m], with a little to spare for rounding.
DAT_FN float calm_drift(const dat_pairs *pairs) { return 1.02f * DAT_CLOSE_SHARE * pairs->contact_radius; }

DAT_FN bool is_calm(const dat_pairs *pairs, int32_t v) {
    return !pairs->control->all_disturbed && !pairs->vicinities[v].disturbed;
}

// A lower bound on the free gap of the vertex's pairs [m], or 0.
DAT_FN float known_clearance(const dat_pairs *pairs, int32_t v) {
    return is_calm(pairs, v) ? greater(float_of(pairs->vicinities[v].gap_bits) - calm_drift(pairs), 0) : 0;
}

DAT_FN void open_vicinity(const dat_pairs *pairs, int64_t v) {
    dat_vicinity calm = {bits_of(DAT_WIDE_GAP * pairs->contact_radius), 0, 0};
    pairs->vicinities[v] = calm;
}

DAT_FN wint is_narrow(const dat_pairs *pairs, wfloat free) { return free < DAT_WIDE_GAP * pairs->contact_radius; }

DAT_FN void note_gaps(const dat_pairs *pairs, wint listed, const wcorners *corners, wfloat free) {
    FOR_EACH_LANE(lane, listed & is_narrow(pairs, free)) {
        dat_int4 own = corners_in_lane(*corners, lane);
        DAT_UNROLL
        for (int k = 0; k < 4; k++)
            if (own.at[k] < pairs->kinds[0].incidence.vertex_count)
                atomic_lower(&pairs->vicinities[own.at[k]].gap_bits, bits_of(greater(LANE(free, lane), 0)));
    }
}

// Whether the vertex strays for the first time by moving to `end`.
DAT_FN bool begins_to_stray(const dat_pairs *pairs, int32_t v, vec end) {
    float allowed = 0.5f * DAT_CLOSE_SHARE * pairs->contact_radius;
    if (vec_length_sq(vec_sub(end, vec_of(pairs->anchors[v]))) <= allowed * allowed || pairs->vicinities[v].strayed)
        return false;
    pairs->vicinities[v].strayed = 1;
    return true;
}

DAT_FN void disturb_partners(const dat_pairs *pairs, int32_t v) {
    for (int which = 0; which < DAT_PAIR_KINDS; which++) {
        dat_pair_kind kind = (dat_pair_kind)which;
        const dat_pair_list *list = &pairs->kinds[kind];
        FOR_EACH_GROUP_OF_ITEMS(items, pairs, kind, v) {
            FOR_ALL_LANES(lane) {
                dat_int4 corners = list->incidence.corners[LANE(items.slot, lane)];
                DAT_UNROLL
                for (int k = 0; k < 4; k++) raise_flag(&pairs->vicinities[corners.at[k]].disturbed);
            }
        }
    }
}

#endif
