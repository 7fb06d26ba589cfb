// The narrow phase: lists the candidates that are within the query radius, each with its axis.
// The list depends only on the positions, never on when the candidates were found.
#ifndef DAT_KERNELS_PAIRS_H
#define DAT_KERNELS_PAIRS_H

#include "kernels/axis.h"
#include "kernels/vicinity.h"

DAT_FN dat_int4 corners_of(const dat_sim *s, dat_pair_kind kind, dat_couple candidate) {
    if (kind == DAT_PAIR_EDGE_EDGE) {
        dat_int4 ends = {
            {s->edges[candidate.a].a, s->edges[candidate.a].b, s->edges[candidate.b].a, s->edges[candidate.b].b}};
        return ends;
    }
    const int32_t *triangle = s->triangles[candidate.b].at;
    dat_int4 corners = {{candidate.a, triangle[0], triangle[1], triangle[2]}};
    return corners;
}

DAT_FN void halt_if_touching(const dat_sim *s, dat_pair_kind kind) {
    dat_control *control = s->control;
    if (control->touching == DAT_NO_ONE) return;
    dat_int4 corners = corners_of(s, kind, s->lists[kind].candidates[control->touching]);
    control->touching_pair.kind = kind;
    for (int k = 0; k < 4; k++) control->touching_pair.vertices[k] = corners.at[k];
    control->halt = DAT_HALT_TOUCHING;
}

// One element. Takes the length of list pass.which from what feeds it, and halts if it does not fit.
DAT_FN void kernel_size_list(const dat_sim *s, dat_pass pass, int64_t i) {
    (void)i;
    dat_control *control = s->control;
    int32_t list = pass.which;
    int64_t length;
    if (list == DAT_LIST_PATCH_PAIRS) {
        length = s->of_patch.offsets[s->moving_patch_count];
    } else if (list < DAT_LIST_PAIRS) {
        int32_t kind = list - DAT_LIST_CANDIDATES;
        length = s->lists[kind].of_bundle.offsets[control->bundle_count];
        if (kind == DAT_PAIR_EDGE_EDGE) length += s->border_count;
    } else {
        length = control->length[list - DAT_PAIR_KINDS];
    }
    if (length > s->capacity[list]) {
        control->needed = length, control->full_at = pass.op;
        control->full_list = (dat_list)list;
        control->halt = DAT_HALT_FULL;
        return;
    }
    control->length[list] = length;
    if (list >= DAT_LIST_PAIRS) {
        control->bin_count[list - DAT_LIST_PAIRS] = bins_for(length);
        control->stale = control->all_disturbed = 0;
    } else if (list >= DAT_LIST_CANDIDATES) {
        control->candidate_groups[list - DAT_LIST_CANDIDATES] = groups_for(length);
    } else {
        control->bundle_count = bundles_for(length);
    }
}

typedef struct {
    wint filled, second; // The triangle, or the second edge.
    wcorners corners;
} wcandidates;

DAT_FN wcandidates load_candidates(const dat_sim *s, dat_pair_kind kind, int64_t group) {
    int64_t remaining = s->control->length[DAT_LIST_CANDIDATES + kind] - group * DAT_LANES;
    const dat_couple *first = s->lists[kind].candidates + group * DAT_LANES;
    wcouple couples = remaining >= DAT_LANES ? wload_couples(first) : wgather_couples(first, wcount_up(remaining));
    wcandidates loaded;
    loaded.filled = wfilled(remaining), loaded.second = couples.b;
    if (kind == DAT_PAIR_EDGE_EDGE) {
        wcouple a = wgather_couples(s->edges, couples.a), b = wgather_couples(s->edges, couples.b);
        wcorners ends = {{a.a, a.b, b.a, b.b}};
        loaded.corners = ends;
    } else {
        wcorners triangle = wgather_corners(s->triangles, couples.b);
        wcorners corners = {{couples.a, triangle.at[0], triangle.at[1], triangle.at[2]}};
        loaded.corners = corners;
    }
    return loaded;
}

DAT_FN wint is_excluded_at_rest(const dat_sim *s, dat_pair_kind kind, wcorners corners) {
    wint one_body = gather_bodies(s, corners.at[0]) == gather_bodies(s, corners.at[3]);
    if (!wany(one_body)) return one_body;
    wpoints rest = gather_points(s->rest, corners);
    return one_body & (wvec_length_sq(closest_offset(kind, &rest)) < s->rest_exclusion * s->rest_exclusion);
}

// Edges push only where they cross, and there the offset between their closest points is square to both. Until then,
// its lean along an edge is at most how far they have yet to move, plus the gap times how far they turn.
DAT_FN wint is_close(const dat_sim *s, dat_pair_kind kind, const wpoints *points, const wseparation *found,
                     wfloat band) {
    wfloat drift = band + calm_drift(s);
    wint close = found->gap < s->contact_radius + drift;
    if (kind == DAT_PAIR_VERTEX_TRIANGLE) return close;
    wvec a = points->to[1], b = wvec_sub(points->to[3], points->to[2]);
    wfloat per_a = 1.0f / wsqrt(wvec_length_sq(a)), per_b = 1.0f / wsqrt(wvec_length_sq(b));
    wfloat lean = wmax(wabs(wvec_dot(found->offset, a)) * per_a, wabs(wvec_dot(found->offset, b)) * per_b);
    return close & (lean < wfma(drift * s->contact_radius, per_a + per_b, drift));
}

// A group of candidates on its way to the list.
typedef struct {
    wcandidates candidates;
    wpoints points;
    wseparation found;
    wfloat band;
    wint close;
} wsifted;

typedef struct {
    int64_t bin;
    int32_t close_count, far_count;
} dat_filling;

DAT_FN void judge_candidates(wsifted *sifted, const dat_sim *s, dat_pair_kind kind) {
    sifted->band = rounding_band(&sifted->points, sifted->found.axis, s->query_radius);
    sifted->close = is_close(s, kind, &sifted->points, &sifted->found, sifted->band);
}

DAT_FN void fill_bin(dat_filling *filling, const dat_sim *s, dat_pair_kind kind, int64_t group, const wsifted *sifted) {
    const wseparation *found = &sifted->found;
    const wcorners *corners = &sifted->candidates.corners;
    wint listed = sifted->candidates.filled & (found->gap < s->query_radius), close = listed & sifted->close;
    wfloat band = sifted->band;
    if (wany(listed & is_narrow(s, found->gap - band))) {
        uint32_t touching = wballot(listed & ((found->gap > 0.0f) == 0));
        if (touching && IS_FIRST_LANE && s->method != DAT_METHOD_NONE)
            atomic_lower(&s->control->touching, (uint32_t)group * DAT_LANES + lowest_bit(touching));
        note_gaps(s, listed, corners, found->gap - band);
    }
    if (s->rest_exclusion > 0) {
        wint excluded = is_excluded_at_rest(s, kind, *corners);
        band = wselect(excluded, -band, band), close &= excluded == 0;
    }

    wint far = listed & (close == 0);
    wint front = wcount_before(close) + filling->close_count,
         back = (DAT_BIN - 1 - filling->far_count) - wcount_before(far);
    filling->close_count += bit_count(wballot(close)), filling->far_count += bit_count(wballot(far));
    wint slot = wselect_int(close, front, wselect_int(far, back, wsplat_int(filling->close_count)));
    int64_t first = filling->bin * DAT_BIN;
    wscatter_corners(s->lists[kind].pairs.corners + first, slot, listed, *corners);
    wscatter(s->lists[kind].pairs.axes + first, slot, listed, wrow_of(found->axis, band));
    if (kind == DAT_PAIR_VERTEX_TRIANGLE)
        wscatter_int(s->pair_triangles + first, slot, listed, sifted->candidates.second);
}

DAT_FN void list_pairs(const dat_sim *s, dat_pair_kind kind, int64_t bin) {
    dat_filling filling = {bin, 0, 0};
    int64_t length = s->control->length[DAT_LIST_CANDIDATES + kind],
            end = (bin + 1) * DAT_BIN < length ? (bin + 1) * DAT_BIN : length;
    prefetch_ahead(s->lists[kind].pairs.corners + bin * DAT_BIN, DAT_BIN * sizeof(dat_int4), 1);
    for (int64_t first = bin * (DAT_BIN / DAT_LANES); first * DAT_LANES < end; first += DAT_BATCH) {
        int32_t groups = batch_for(end - first * DAT_LANES);
        wsifted batch[DAT_BATCH];
        for (int32_t g = 0; g < groups; g++) batch[g].candidates = load_candidates(s, kind, first + g);
        for (int32_t g = 0; g < groups; g++) batch[g].points = gather_points(s->x, batch[g].candidates.corners);
        for (int32_t g = 0; g < groups; g++) batch[g].found.offset = closest_offset(kind, &batch[g].points);
        prefetch_ahead(s->lists[kind].pairs.axes + bin * DAT_BIN, DAT_BIN * sizeof(dat_float4), 1);
        for (int32_t g = 0; g < groups; g++)
            find_axis(&batch[g].found, kind, s->x, &batch[g].candidates.corners, &batch[g].points, s->query_radius);
        for (int32_t g = 0; g < groups; g++) judge_candidates(&batch[g], s, kind);
        for (int32_t g = 0; g < groups; g++) fill_bin(&filling, s, kind, first + g, &batch[g]);
    }
    if (!IS_FIRST_LANE) return;
    s->lists[kind].pairs.of_bin.counts[bin] = filling.close_count + filling.far_count;
    s->lists[kind].pairs.close_counts[bin] = (uint8_t)filling.close_count;
}

// A group for each bin of kind pass.which.
DAT_FN void kernel_list_pairs(const dat_sim *s, dat_pass pass, int64_t bin) {
    if (pass.which == DAT_PAIR_EDGE_EDGE) list_pairs(s, DAT_PAIR_EDGE_EDGE, bin);
    if (pass.which == DAT_PAIR_VERTEX_TRIANGLE) list_pairs(s, DAT_PAIR_VERTEX_TRIANGLE, bin);
}

// One element. Takes the number of pairs of kind pass.which from the running sums, and halts if one touches.
DAT_FN void kernel_count_pairs(const dat_sim *s, dat_pass pass, int64_t i) {
    (void)i;
    s->control->pair_count[pass.which] = s->lists[pass.which].pairs.of_bin.offsets[s->control->bin_count[pass.which]];
    halt_if_touching(s, (dat_pair_kind)pass.which);
}

#endif
