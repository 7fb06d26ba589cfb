// How far things have drifted from their anchors, which tells what work on their pairs can be skipped. Results are the
// same either way.
//
// A primitive's `level` bounds the drift of its vertices, and doubles from one to the next. An item's tier is the first
// level of either side at which it could push.
//
// The w of a position holds its drift too, as three signed bytes. So whoever loads some pairs learns how far they have
// moved against each other, and from that how much of their gaps is sure to be left.
#ifndef DAT_COLLISION_DRIFT_H
#define DAT_COLLISION_DRIFT_H

#include "collision/pairs.h"
#include "geometry/dop.h"

#define DAT_LEAST_DRIFT (1.0f / 16384) // Of the contact radius: level 0 goes up to this.
#define DAT_SPARE_DRIFT 1.02f          // For rounding.
#define DAT_WIDE_GAP 0.75f             // Of the contact radius. Detection notes only the gaps that are less.

// The most that two vertices within a level have moved against each other [m].
DAT_FN float reach_of_level(const dat_pairs *pairs, int32_t level) {
    return level < DAT_TOP_LEVEL ? (float)(2 << level) * (DAT_SPARE_DRIFT * DAT_LEAST_DRIFT) * pairs->contact_radius
                                 : INFINITY;
}

DAT_FN wint tier_for_slack(const dat_pairs *pairs, wfloat slack) {
    wfloat ratio = wclamp(slack * (1 / reach_of_level(pairs, 0)), 0.5f, 1 << (DAT_TOP_LEVEL - 1));
    return (wbits(ratio) >> 23) - 126;
}

// Of all that hold a vertex. If it `is_alone`, no other vertex of theirs moves with it.
DAT_FN void raise_levels(const dat_pairs *pairs, int32_t v, uint32_t level, bool is_alone) {
    atomic_raise(&pairs->control->top_level, level);
    for (int kind = 0; kind < DAT_PAIR_KINDS; kind++) {
        for (int32_t at = pairs->holders.first[kind][v], end = pairs->holders.first[kind][v + 1]; at < end; at++) {
            uint8_t *own = &pairs->levels[pairs->holders.at[kind][at]];
            if (is_alone)
                *own = (uint8_t)(level > *own ? level : *own);
            else
                atomic_raise_byte(own, level);
        }
    }
}

DAT_FN void note_gaps(const dat_pairs *pairs, wint listed, const wcorners *corners, wfloat free) {
    wint bits = wbits(wmax(free, wsplat(0)));
    FOR_EACH_LANE(lane, listed & (free < DAT_WIDE_GAP * pairs->contact_radius)) {
        dat_int4 own = corners_in_lane(*corners, lane);
        DAT_UNROLL
        for (int k = 0; k < 4; k++) atomic_lower(&pairs->least_gaps[own.at[k]], (uint32_t)LANE(bits, lane));
    }
}

// A lower bound on the free gap of a vertex's pairs [m], or 0, if their vertices have moved this far against each
// other.
DAT_FN float clearance_despite(const dat_pairs *pairs, int32_t v, float reach) {
    return greater(float_of(pairs->least_gaps[v]) - reach, 0);
}

// Likewise, from the levels alone. It is one lane's work.
DAT_FN float known_clearance(const dat_pairs *pairs, int32_t v) {
    if (pairs->lists.loads[v] == 0) return pairs->query_radius;
    if (!pairs->control->are_sorted) return 0;
    uint32_t top = pairs->control->top_level;
    if (top <= DAT_QUIET_LEVEL) return clearance_despite(pairs, v, reach_of_level(pairs, (int32_t)top));
    top = 0;
    for (int kind = 0; kind < DAT_PAIR_KINDS; kind++) {
        for (int32_t at = pairs->holders.first[kind][v]; at < pairs->holders.first[kind][v + 1]; at++) {
            int32_t own = pairs->holders.at[kind][at];
            const uint8_t *others = pairs->levels + first_other(&pairs->primitives, own);
            for (int32_t n = pairs->lists.spans[own].a; n < pairs->lists.spans[own].b; n++) {
                uint32_t level = others[(uint32_t)pairs->lists.items[n] >> DAT_OTHER_SHIFT];
                level = level > pairs->levels[own] ? level : pairs->levels[own], top = level > top ? level : top;
            }
        }
    }
    return clearance_despite(pairs, v, reach_of_level(pairs, (int32_t)top));
}

// Of the query radius. A byte holds whatever stays within its ball.
#define DAT_DRIFT_UNIT (1.0f / 254)

DAT_FN wint drift_byte(wfloat drift, float per_unit) {
    return wtruncated(wclamp(drift * per_unit + 128.5f, 1, 255)) ^ 0x80;
}

// For the moves of the `watched` to their ends, as raise_levels. Returns the w of their positions.
DAT_FN wfloat note_drifts(const dat_pairs *pairs, wint v, wint watched, wvec end, bool is_alone) {
    wvec drift = wvec_sub(end, wgather_xyz(pairs->anchors, v));
    wfloat size_sq = wvec_length_sq(wvec_scale(drift, wsplat(1 / (DAT_LEAST_DRIFT * pairs->contact_radius))));
    wint level = ((wbits(wclamp(size_sq, 0.5f, 1 << 2 * (DAT_TOP_LEVEL - 1))) >> 23) - 125) >> 1;
    FOR_EACH_LANE(lane, watched & (level > wgather_bytes(pairs->levels, v)))
        raise_levels(pairs, LANE(v, lane), (uint32_t)LANE(level, lane), is_alone);
    float per_unit = 1 / (DAT_DRIFT_UNIT * pairs->query_radius);
    return wkeep(watched, wfrom_bits(drift_byte(drift.x, per_unit) | drift_byte(drift.y, per_unit) << 8 |
                                     drift_byte(drift.z, per_unit) << 16));
}

// A box about some vertices' drifts. Those are stored signed, so that a w of 0 is none.
DAT_FN wdop drift_of(wfloat w) {
    wdop drifts = {wbits(w) ^ 0x808080, wbits(w) ^ 0x808080};
    return drifts;
}

// The most that they have moved against each other [m]. They must have kept to their balls.
DAT_FN float reach_of_drifts(const dat_pairs *pairs, wdop drifts) {
    drifts = dop_of_all(drifts);
    int32_t sides = wat_int(drifts.high, 0) - wat_int(drifts.low, 0);
    const float rounded = 1.1f; // Each drift is within half a unit, and a little is to spare.
    vec size = vec_make((float)(sides & 0xff) + rounded, (float)(sides >> 8 & 0xff) + rounded,
                        (float)(sides >> 16 & 0xff) + rounded);
    return vec_length(size) * (DAT_DRIFT_UNIT * pairs->query_radius);
}

#endif
