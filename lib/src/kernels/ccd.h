// The global CCD baseline: every swept pair is tested, and the whole leg stops short of the first impact.
// The candidates serve as the swept pairs for as long as every sweep stays within what they allow for.
#ifndef DAT_KERNELS_CCD_H
#define DAT_KERNELS_CCD_H

#include "kernels/division.h"
#include "kernels/impact.h"
#include "kernels/pairs.h"
#include "kernels/survey.h"
#include "kernels/tet.h"

#define DAT_IMPACT_SHARE 0.99f

// One element for each vertex of the pass.
DAT_FN void kernel_check_sweep(const dat_sim *s, dat_pass pass, int64_t i) {
    int64_t v = pass.first + i;
    float farthest = vec_length(vec_sub(vec_of(s->x[v]), vec_of(s->surveyed[v]))) + s->proposal[v].w;
    if (!(farthest <= sweep_allowance(s))) s->control->stale = 1;
}

// One element, once the candidates are good.
DAT_FN void kernel_open_sweep(const dat_sim *s, dat_pass pass, int64_t i) {
    (void)pass, (void)i;
    s->control->stale = s->control->in_band = s->control->vetoed = 0;
    s->control->impact_bits = bits_of(1);
}

DAT_FN wfloat band_for_any_axis(const wpoints *points) {
    return rounding_band(points, wvec_splat(vec_make(1, 1, 1)), 0);
}

// The band, wherever sweeps of this total length may take the pair.
DAT_FN wfloat band_all_along(wfloat band, wfloat sweeps) { return band + sweeps * (128 * DAT_ROUNDOFF); }

typedef struct {
    wcandidates candidates;
    wint doubtful; // It moves, and its first axis does not clear it.
    wseparation start;
    wfloat band, clear; // For any axis; and all along.
} wswept;

DAT_FN bool load_swept(wswept *swept, const dat_sim *s, dat_pair_kind kind, dat_pass pass, int64_t group) {
    swept->candidates = load_candidates(s, kind, group);
    wcorners corners = swept->candidates.corners;
    wrow moves[4];
    wfloat sweep[2] = {wsplat(0), wsplat(0)};
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        moves[k] = gather_proposals(s, pass, corners.at[k]);
        sweep[k >= side_a_count(kind)] = wmax(sweep[k >= side_a_count(kind)], moves[k].at[3]);
    }
    wfloat both = sweep[0] + sweep[1];
    swept->doubtful = swept->candidates.filled & (both > 0.0f);
    if (!wany(swept->doubtful)) return false;

    wpoints points = gather_points(s->x, corners);
    swept->start = separate(kind, s->x, corners, &points, FLT_MAX);
    swept->band = band_for_any_axis(&points);
    swept->clear = band_all_along(swept->band, both);
    wint cleared = swept->start.gap > both + 2.0f * swept->clear;
    wint curved = wsplat_int(0);
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        if (k > 0) points.to[k] = wvec_add(points.to[k], wvec_sub(wrow_xyz(moves[k]), wrow_xyz(moves[0])));
        curved |= (corners.at[k] >= s->soft_count) & (moves[k].at[3] > 0.0f);
    }
    cleared |=
        (curved == 0) & (wmin(swept->start.gap, gap_along(kind, &points, swept->start.axis)) > 2.0f * swept->clear);
    swept->doubtful &= cleared == 0;
    return true;
}

DAT_RARE_FN void lower_impact(const dat_sim *s, dat_pair_kind kind, dat_pass pass, dat_int4 corners, float band,
                              float clear) {
    dvec start[4];
    dat_arc arcs[4];
    load_exactly(s->x, corners, start);
    for (int k = 0; k < 4; k++) arcs[k] = arc_of(s, pass, corners.at[k]);
    // Giving up past the least so far cannot change the least, whenever it is read.
    double enough = float_of(atomic_read(&s->control->impact_bits)) * (1 + 1e-6);
    atomic_lower(&s->control->impact_bits,
                 bits_of(share_as_float(first_impact(kind, start, arcs, band, clear, enough < 1 ? enough : 1))));
}

DAT_FN void find_impacts(const dat_sim *s, dat_pair_kind kind, dat_pass pass, int64_t group) {
    wswept swept;
    if (!load_swept(&swept, s, kind, pass, group)) return;
    FOR_EACH_LANE(lane, swept.doubtful) {
        if (LANE(swept.start.gap, lane) <= 0) atomic_lower(&s->control->touching, (uint32_t)group * DAT_LANES + lane);
        if (LANE(swept.start.gap, lane) <= 2 * LANE(swept.clear, lane)) s->control->in_band = 1;
        lower_impact(s, kind, pass, corners_in_lane(swept.candidates.corners, lane), LANE(swept.band, lane),
                     LANE(swept.clear, lane));
    }
}

// A group for each eight candidates of kind pass.which.
DAT_FN void kernel_find_impacts(const dat_sim *s, dat_pass pass, int64_t group) {
    if (pass.which == DAT_PAIR_EDGE_EDGE) find_impacts(s, DAT_PAIR_EDGE_EDGE, pass, group);
    if (pass.which == DAT_PAIR_VERTEX_TRIANGLE) find_impacts(s, DAT_PAIR_VERTEX_TRIANGLE, pass, group);
}

// One element.
DAT_FN void kernel_report_touching(const dat_sim *s, dat_pass pass, int64_t i) {
    (void)i;
    halt_if_touching(s, (dat_pair_kind)pass.which);
}

// One element for each vertex of the pass.
DAT_FN void kernel_find_plane_impacts(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t v = pass.first + (int32_t)i;
    dat_arc arc = arc_of(s, pass, v);
    for (const dat_plane *plane = s->planes; plane < s->planes + s->plane_count; plane++) {
        double t = share_before_plane(&arc, dvec_of(plane->normal), room_over_plane(s, plane, vec_of(s->x[v])), 1);
        if (t < 1) atomic_lower(&s->control->impact_bits, bits_of(share_as_float(t)));
    }
}

// A group for each vertex of a colour: the tets that it alone would flatten.
DAT_FN void kernel_find_colour_impacts(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t v = pass.first + (int32_t)i;
    if (spares_tets(s, v, vec_of(s->proposal[v]))) return;
    float t = share_before_tets(s, v, vec_of(s->proposal[v]), 1);
    if (IS_FIRST_LANE) atomic_lower(&s->control->impact_bits, bits_of(t));
}

DAT_FN float share_of_scene(const dat_sim *s) {
    float impact = float_of(s->control->impact_bits);
    return impact < 1 ? DAT_IMPACT_SHARE * impact : 1;
}

// A group for each vertex of the pass.
DAT_FN void kernel_end_sweep(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t v = pass.first + (int32_t)i;
    dat_arc arc = arc_of(s, pass, v);
    vec x = vec_of(s->x[v]), end = arc_end(&arc, x, share_of_scene(s));
    for (const dat_plane *plane = s->planes; plane < s->planes + s->plane_count; plane++) {
        if (room_over_plane(s, plane, end) > 0 ||
            wany(surely_recedes(wvec_splat(plane->normal), wvec_splat(vec_sub(end, x)))))
            continue;
        if (IS_FIRST_LANE) s->control->vetoed = 1;
    }
    bool flattens = pass.one_colour && !spares_tets(s, v, vec_of(s->proposal[v])) && !end_spares_tets(s, v, end);
    if (IS_FIRST_LANE && flattens) s->control->vetoed = 1;
    if (IS_FIRST_LANE) s->next[v] = row_of(end, 0);
}

// Whether a pair that starts in its band ends, as stored, nearer along its first axis than it may.
DAT_RARE_FN bool ends_too_near(const dat_sim *s, dat_pair_kind kind, dat_pass pass, dat_int4 corners, float band,
                               float clear) {
    dvec start[4], end[4];
    load_exactly(s->x, corners, start);
    dvec axis = dvec_of(vec_of(careful_axis(kind, start)));
    double gap = gap_between(kind, start, axis);
    if (gap > clear) return false;
    for (int k = 0; k < 4; k++) {
        int32_t v = corners.at[k];
        end[k] = dvec_of(vec_of(in_pass(pass, v) ? s->next[v] : s->x[v]));
    }
    return gap_between(kind, end, axis) < (gap < band / 2 ? gap : band / 2);
}

// A group for each eight candidates of kind pass.which.
DAT_FN void kernel_check_ends(const dat_sim *s, dat_pass pass, int64_t group) {
    dat_pair_kind kind = (dat_pair_kind)pass.which;
    wswept swept;
    if (!load_swept(&swept, s, kind, pass, group)) return;
    FOR_EACH_LANE(lane, swept.doubtful & (swept.start.gap <= 2.0f * swept.clear)) {
        if (ends_too_near(s, kind, pass, corners_in_lane(swept.candidates.corners, lane), LANE(swept.band, lane),
                          LANE(swept.clear, lane)))
            s->control->vetoed = 1;
    }
}

#endif
