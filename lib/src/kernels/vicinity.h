// A vertex is calm while no vertex of its pairs has strayed far from where detection saw it. Then only its close pairs
// can push, and its least gap is known, so it need not read the others. Results are the same either way.
#ifndef DAT_KERNELS_VICINITY_H
#define DAT_KERNELS_VICINITY_H

#include "kernels/stencil.h"

// Of the contact radius. Detection notes only the gaps that are less.
#define DAT_WIDE_GAP 0.75f

// The most that a calm pair's sides have moved between them [m], with a little to spare for rounding.
DAT_FN float calm_drift(const dat_sim *s) { return 1.02f * DAT_CLOSE_SHARE * s->contact_radius; }

DAT_FN bool is_calm(const dat_sim *s, int32_t v) { return !s->control->all_disturbed && !s->vicinities[v].disturbed; }

// A lower bound on the free gap of the vertex's pairs [m], or 0.
DAT_FN float known_clearance(const dat_sim *s, int32_t v) {
    return is_calm(s, v) ? greater(float_of(s->vicinities[v].gap_bits) - calm_drift(s), 0) : 0;
}

DAT_FN void open_vicinity(const dat_sim *s, int64_t v) {
    dat_vicinity calm = {bits_of(DAT_WIDE_GAP * s->contact_radius), 0, 0};
    s->vicinities[v] = calm;
}

DAT_FN wint is_narrow(const dat_sim *s, wfloat free) { return free < DAT_WIDE_GAP * s->contact_radius; }

DAT_FN void note_gaps(const dat_sim *s, wint listed, const wcorners *corners, wfloat free) {
    FOR_EACH_LANE(lane, listed & is_narrow(s, free)) {
        dat_int4 own = corners_in_lane(*corners, lane);
        DAT_UNROLL
        for (int k = 0; k < 4; k++)
            if (own.at[k] < s->moving_count)
                atomic_lower(&s->vicinities[own.at[k]].gap_bits, bits_of(greater(LANE(free, lane), 0)));
    }
}

// Whether the vertex strays for the first time by moving to `end`.
DAT_FN bool begins_to_stray(const dat_sim *s, int32_t v, vec end) {
    float allowed = 0.5f * DAT_CLOSE_SHARE * s->contact_radius;
    if (vec_length_sq(vec_sub(end, vec_of(s->anchor[v]))) <= allowed * allowed || s->vicinities[v].strayed)
        return false;
    s->vicinities[v].strayed = 1;
    return true;
}

DAT_FN void disturb_partners(const dat_sim *s, int32_t v) {
    for (int which = 0; which < DAT_PAIR_KINDS; which++) {
        dat_pair_kind kind = (dat_pair_kind)which;
        const dat_pairs *pairs = &s->lists[kind].pairs;
        FOR_EACH_GROUP_OF_ITEMS(items, s, kind, v) {
            FOR_ALL_LANES(lane) {
                dat_int4 corners = pairs->corners[LANE(items.slot, lane)];
                DAT_UNROLL
                for (int k = 0; k < 4; k++) raise_flag(&s->vicinities[corners.at[k]].disturbed);
            }
        }
    }
}

#endif
