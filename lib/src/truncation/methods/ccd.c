// The global CCD baseline: every swept pair is tested, and the whole leg stops short of the first impact.
#include "device/kernel.h"
#include "geometry/impact.h"
#include "truncation/division.h"
#include "truncation/methods.h"
#include "truncation/tet_planes.h"

#define DAT_IMPACT_SHARE 0.99f

typedef struct {
    uint32_t impact_bits; // The share of the leg at the first impact, or 1, as a float's bits.
    int32_t in_band;      // A moving pair starts inside its rounding band.
} dat_ccd_control;

typedef struct {
    dat_ccd_control *control;
} dat_ccd;

DAT_THREAD_KERNEL(open_impacts, DAT_STAGE_TRUNCATE, (dat_leg_data, leg), (dat_ccd, ccd)) {
    ccd->control->in_band = leg->control->vetoed = 0;
    ccd->control->impact_bits = bits_of(1);
}

typedef struct {
    wcandidates loaded;
    wint doubtful; // It moves, and its first axis does not clear it.
    wseparation start;
    wfloat band, clear; // For any axis; and all along.
} wswept;

DAT_FN bool load_swept(wswept *swept, const dat_vertices *vertices, const dat_candidates *candidates,
                       const dat_leg_data *leg, dat_pair_kind kind, int64_t group) {
    swept->loaded = load_candidates(candidates, kind, group);
    wcorners corners = swept->loaded.corners;
    wrow moves[4];
    wfloat length[2] = {wsplat(0), wsplat(0)};
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        moves[k] = gather_proposals(&leg->moves, corners.at[k]);
        length[k >= side_a_count(kind)] = wmax(length[k >= side_a_count(kind)], moves[k].at[3]);
    }
    wfloat both = length[0] + length[1];
    swept->doubtful = swept->loaded.filled & (both > 0.0f);
    if (!wany(swept->doubtful)) return false;

    wpoints points = gather_points(vertices->x, corners);
    swept->start = separate(kind, vertices->x, corners, &points, FLT_MAX);
    swept->band = band_for_any_axis(&points);
    swept->clear = band_all_along(swept->band, both);
    wint cleared = swept->start.gap > both + 2.0f * swept->clear;
    wint curved = wsplat_int(0);
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        if (k > 0) points.to[k] = wvec_add(points.to[k], wvec_sub(wrow_xyz(moves[k]), wrow_xyz(moves[0])));
        curved |= (corners.at[k] >= vertices->soft_count) & (moves[k].at[3] > 0.0f);
    }
    cleared |=
        (curved == 0) & (wmin(swept->start.gap, gap_along(kind, &points, swept->start.axis)) > 2.0f * swept->clear);
    swept->doubtful &= cleared == 0;
    return true;
}

DAT_RARE_FN void lower_impact(const dat_vertices *vertices, const dat_leg_data *leg, const dat_ccd *ccd,
                              dat_pair_kind kind, dat_int4 corners, float band, float clear) {
    dvec start[4];
    dat_arc arcs[4];
    load_exactly(vertices->x, corners, start);
    for (int k = 0; k < 4; k++) arcs[k] = arc_of(vertices, &leg->moves, corners.at[k]);
    // Giving up past the least so far cannot change the least, whenever it is read.
    double enough = float_of(atomic_read(&ccd->control->impact_bits)) * (1 + 1e-6);
    atomic_lower(&ccd->control->impact_bits,
                 bits_of(share_as_float(first_impact(kind, start, arcs, band, clear, enough < 1 ? enough : 1))));
}

DAT_FN void find_impacts(const dat_vertices *vertices, const dat_candidates *candidates, const dat_leg_data *leg,
                         const dat_ccd *ccd, dat_pair_kind kind, int64_t group) {
    wswept swept;
    if (!load_swept(&swept, vertices, candidates, leg, kind, group)) return;
    FOR_EACH_LANE(lane, swept.doubtful) {
        if (LANE(swept.start.gap, lane) <= 0)
            atomic_lower(&candidates->control->touching, (uint32_t)group * DAT_LANES + lane);
        if (LANE(swept.start.gap, lane) <= 2 * LANE(swept.clear, lane)) ccd->control->in_band = 1;
        lower_impact(vertices, leg, ccd, kind, corners_in_lane(swept.loaded.corners, lane), LANE(swept.band, lane),
                     LANE(swept.clear, lane));
    }
}

// A group for each eight candidates of the kind.
DAT_GROUP_KERNEL(find_impacts, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_candidates, candidates),
                 (dat_leg_data, leg), (dat_ccd, ccd), (dat_pair_kind, kind)) {
    if (*kind == DAT_PAIR_EDGE_EDGE) find_impacts(vertices, candidates, leg, ccd, DAT_PAIR_EDGE_EDGE, i);
    if (*kind == DAT_PAIR_VERTEX_TRIANGLE) find_impacts(vertices, candidates, leg, ccd, DAT_PAIR_VERTEX_TRIANGLE, i);
}

// One element for each vertex of the leg.
DAT_THREAD_KERNEL(find_plane_impacts, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_pairs, pairs),
                  (dat_leg_data, leg), (dat_ccd, ccd)) {
    int32_t v = leg->moves.range.first + (int32_t)i;
    dat_arc arc = arc_of(vertices, &leg->moves, v);
    FOR_EACH_PLANE(plane, &leg->planes, v) {
        double t =
            share_before_plane(&arc, dvec_of(plane->normal), room_over_plane(pairs, plane, vec_of(vertices->x[v])), 1);
        if (t < 1) atomic_lower(&ccd->control->impact_bits, bits_of(share_as_float(t)));
    }
}

// A group for each vertex of a colour: the tets that it alone would flatten.
DAT_GROUP_KERNEL(find_colour_impacts, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_tets, tets),
                 (dat_leg_data, leg), (dat_ccd, ccd)) {
    int32_t v = leg->moves.range.first + (int32_t)i;
    if (spares_tets(vertices, tets, leg, v, vec_of(leg->moves.proposals[v]))) return;
    float t = share_before_tets(vertices, tets, v, vec_of(leg->moves.proposals[v]), 1);
    if (IS_FIRST_LANE) atomic_lower(&ccd->control->impact_bits, bits_of(t));
}

DAT_FN float share_of_scene(const dat_ccd *ccd) {
    float impact = float_of(ccd->control->impact_bits);
    return impact < 1 ? DAT_IMPACT_SHARE * impact : 1;
}

// A group for each vertex of the leg.
DAT_GROUP_KERNEL(end_at_impact, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_tets, tets), (dat_pairs, pairs),
                 (dat_leg_data, leg), (dat_ccd, ccd)) {
    int32_t v = leg->moves.range.first + (int32_t)i;
    dat_arc arc = arc_of(vertices, &leg->moves, v);
    vec x = vec_of(vertices->x[v]), end = arc_end(&arc, x, share_of_scene(ccd));
    FOR_EACH_PLANE(plane, &leg->planes, v) {
        if (room_over_plane(pairs, plane, end) > 0 ||
            wany(surely_recedes(wvec_splat(plane->normal), wvec_splat(vec_sub(end, x)))))
            continue;
        if (IS_FIRST_LANE) leg->control->vetoed = 1;
    }
    bool flattens = leg->kind == DAT_LEG_COLOUR &&
                    !spares_tets(vertices, tets, leg, v, vec_of(leg->moves.proposals[v])) &&
                    !end_spares_tets(vertices, tets, v, end);
    if (IS_FIRST_LANE && flattens) leg->control->vetoed = 1;
    if (IS_FIRST_LANE) leg->ends[v] = row_of(end, 0);
}

// Whether a pair that starts in its band ends, as stored, nearer along its first axis than it may.
DAT_RARE_FN bool ends_too_near(const dat_vertices *vertices, const dat_leg_data *leg, dat_pair_kind kind,
                               dat_int4 corners, float band, float clear) {
    dvec start[4], end[4];
    load_exactly(vertices->x, corners, start);
    dvec axis = dvec_of(vec_of(careful_axis(kind, start)));
    double gap = gap_between(kind, start, axis);
    if (gap > clear) return false;
    for (int k = 0; k < 4; k++) {
        int32_t v = corners.at[k];
        end[k] = dvec_of(vec_of(in_leg(leg, v) ? leg->ends[v] : vertices->x[v]));
    }
    return gap_between(kind, end, axis) < (gap < band / 2 ? gap : band / 2);
}

// A group for each eight candidates of the kind.
DAT_GROUP_KERNEL(check_ends, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_candidates, candidates),
                 (dat_leg_data, leg), (dat_pair_kind, kind)) {
    wswept swept;
    if (!load_swept(&swept, vertices, candidates, leg, *kind, i)) return;
    FOR_EACH_LANE(lane, swept.doubtful & (swept.start.gap <= 2.0f * swept.clear)) {
        if (ends_too_near(vertices, leg, *kind, corners_in_lane(swept.loaded.corners, lane), LANE(swept.band, lane),
                          LANE(swept.clear, lane)))
            leg->control->vetoed = 1;
    }
}

DAT_RARE_FN void lower_tet_impact(const dat_vertices *vertices, const dat_leg_data *leg, const dat_ccd *ccd,
                                  dat_int4 corners) {
    dat_moving_tet tet = tet_at_start(vertices->x, corners);
    for (int k = 0; k < 4; k++) tet.step[k] = dvec_of(vec_of(leg->moves.proposals[corners.at[k]]));
    double shares[4] = {1, 1, 1, 1};
    if (least_along_leg(&tet, shares) >= fmin(tet.det, moving_band(&tet, shares, true))) return;
    bisect_shares(&tet, 15, 1, false, shares);
    atomic_lower(&ccd->control->impact_bits, bits_of(share_as_float(shares[0])));
}

// These two take a group for each eight tets. One that would go flat is an impact.
DAT_GROUP_KERNEL(find_tet_impacts, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_tets, tets), (dat_leg_data, leg),
                 (dat_ccd, ccd)) {
    wtets eight = load_tets(tets, i);
    wpoints start = gather_points(vertices->x, eight.corners), end = gather_points(leg->moves.proposals, eight.corners);
    end.origin = wvec_add(end.origin, start.origin);
    DAT_UNROLL
    for (int k = 1; k < 4; k++) end.to[k] = wvec_add(end.to[k], start.to[k]);
    FOR_EACH_LANE(lane, eight.filled & (stays_plump(&start, &end) == 0))
        lower_tet_impact(vertices, leg, ccd, corners_in_lane(eight.corners, lane));
}

DAT_GROUP_KERNEL(check_tet_ends, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_tets, tets), (dat_leg_data, leg)) {
    wtets eight = load_tets(tets, i);
    wpoints start = gather_points(vertices->x, eight.corners), end = gather_points(leg->ends, eight.corners);
    FOR_EACH_LANE(lane, eight.filled & (stays_plump(&start, &end) == 0)) {
        dat_moving_tet tet = tet_in_leg(vertices, leg, corners_in_lane(eight.corners, lane));
        bool moves = false;
        for (int k = 0; k < 4; k++) moves |= dvec_length_sq(tet.step[k]) > 0;
        if (moves && !ends_keep_volume(&tet, 1)) leg->control->vetoed = 1;
    }
}

// One element for each rigid body.
DAT_THREAD_KERNEL(share_impact, DAT_STAGE_TRUNCATE, (dat_leg_data, leg), (dat_ccd, ccd)) {
    leg->rigid_shares[i].by_planes = bits_of(share_of_scene(ccd));
}

#ifdef DAT_HOST_CODE

static dat_status create(dat_truncation *t) {
    DAT_ALLOCATE_CONTROL(t->model->device, ((dat_ccd *)t->state)->control, (dat_ccd_control){0});
    return DAT_OK;
}

static void truncate_leg(dat_program *program, dat_truncation *t, const dat_leg_data *leg) {
    const dat_vertices *vertices = &t->model->vertices;
    const dat_tets *tets = &t->model->tets;
    const dat_candidates *candidates = &t->collision.candidates;
    const dat_pairs *pairs = &t->collision.pairs;
    const dat_ccd *ccd = t->state;
    dat_extent each = dat_each_vertex(leg), tet_groups = dat_each_tet_group(t->model, leg);
    dat_collision_search_swept(program, &t->collision, &leg->moves, false);
    launch_open_impacts(program, dat_times(1), leg, ccd);
    for (dat_pair_kind kind = 0; kind < DAT_PAIR_KINDS; kind++) {
        launch_find_impacts(program, dat_buffer_units(&candidates->kinds[kind].buffer), vertices, candidates, leg, ccd,
                            &dat_pair_kinds[kind]);
        dat_candidates_refuse_touching(program, candidates, t->model, kind);
    }
    if (leg->planes.count > 0) launch_find_plane_impacts(program, each, vertices, pairs, leg, ccd);
    if (tets->count > 0 && leg->kind == DAT_LEG_COLOUR)
        launch_find_colour_impacts(program, each, vertices, tets, leg, ccd);
    launch_find_tet_impacts(program, tet_groups, vertices, tets, leg, ccd);
    launch_end_at_impact(program, each, vertices, tets, pairs, leg, ccd);
    if (leg->kind != DAT_LEG_COLOUR) launch_share_impact(program, dat_times(vertices->rigid_count), leg, ccd);
    launch_check_tet_ends(program, tet_groups, vertices, tets, leg);

    // Behind a closed outer gate this only repeats the last leg's check, whose verdict the next leg clears.
    const int32_t *outer_gate = program->gate;
    program->gate = &ccd->control->in_band;
    for (dat_pair_kind kind = 0; kind < DAT_PAIR_KINDS; kind++)
        launch_check_ends(program, dat_buffer_units(&candidates->kinds[kind].buffer), vertices, candidates, leg,
                          &dat_pair_kinds[kind]);
    program->gate = outer_gate;
}

const dat_method_descriptor dat_ccd_method = {
    .name = "ccd", .bound = DAT_BOUND_NONE, .truncate = truncate_leg, .state_size = sizeof(dat_ccd), .create = create};

#endif
