// The near pairs at the trial: how many touches each has, and their barriers' energy.
#include "solver/converged/near.h"

#include "device/kernel.h"
#include "geometry/exact_offset.h"
#include "geometry/impact.h"

// Whether the pair stays apart on the straight leg from its stored floats to the trial's.
DAT_RARE_FN bool is_clean_leg(const dat_vertices *vertices, const dat_near *near, const dat_iterate *iterate,
                              const dat_near_pair *pair) {
    if (pair->kind == DAT_PAIR_VERTEX_PLANE) {
        const dat_plane *plane = &near->contacts.planes.at[pair->plane];
        dvec end = dvec_of(vec_rounded(iterate->trial[pair->corners.at[0]]));
        return exact_height(plane, end) > 8 * DBL_EPSILON * taxicab_length(dvec_sub(end, dvec_of(plane->point)));
    }
    dvec start[4], end[4];
    dat_arc arcs[4];
    load_exactly(vertices->x, pair->corners, start);
    for (int k = 0; k < 4; k++) {
        int32_t v = pair->corners.at[k];
        arcs[k] = straight_arc(dvec_sub(dvec_of(vec_rounded(iterate->trial[v])), dvec_of(vec_of(vertices->x[v]))));
        end[k] = dvec_add(start[k], dvec_sub(arcs[k].shift, arcs[0].shift));
    }
    double clear = careful_axis((dat_pair_kind)pair->kind, start).w / 16;
    return clear > 0 && first_impact((dat_pair_kind)pair->kind, start, arcs, clear, clear, 1) >= 1 &&
           careful_axis((dat_pair_kind)pair->kind, end).w > 0;
}

DAT_RARE_FN double exact_distance(const dat_near *near, const dat_near_pair *pair, const dvec *x) {
    dvec origin = x[pair->corners.at[0]], to[4];
    if (pair->kind == DAT_PAIR_VERTEX_PLANE) return exact_height(&near->contacts.planes.at[pair->plane], origin);
    DAT_UNROLL
    for (int k = 0; k < 4; k++) to[k] = dvec_sub(x[pair->corners.at[k]], origin);
    return dvec_length(exact_offset((dat_pair_kind)pair->kind, to));
}

// Whether a pair that has this gap at the trial is outside the radius at the iterate. Most have moved too little.
DAT_FN bool is_fresh(const dat_near *near, const dat_iterate *iterate, const dat_near_pair *pair, dat_barrier barrier,
                     double gap) {
    const int32_t *corners = pair->corners.at;
    double room = (barrier.radius - gap) / 2, most_sq = pair->kind == DAT_PAIR_VERTEX_PLANE ? INFINITY : 0;
    dvec first = dvec_sub(iterate->trial[corners[0]], iterate->x[corners[0]]);
    for (int k = 1; k < 4 && pair->kind != DAT_PAIR_VERTEX_PLANE; k++)
        most_sq = dmax(most_sq,
                       dvec_length_sq(dvec_sub(dvec_sub(iterate->trial[corners[k]], iterate->x[corners[k]]), first)));
    return most_sq >= room * room && exact_distance(near, pair, iterate->x) - barrier.thickness >= barrier.radius;
}

// Infinite where the centre lines meet.
DAT_FN pdouble touch_energy(pbarrier barrier, pdouble gap, pdouble count) {
    return pchoose(gap + barrier.thickness > 0, count * barrier_energy(barrier, gap), psplat(INFINITY));
}

DAT_FN void note_touches(const dat_near *near, const dat_iterate *iterate, const dat_near_pair *pair, int count,
                         double energy, dat_barrier barrier, double gap) {
    dat_change *change = &near->pairs.changes[pair - near->pairs.at];
    change->energy += energy, change->is_fresh = is_fresh(near, iterate, pair, barrier, gap);
    near->pairs.touches.counts[pair - near->pairs.at] = count;
}

DAT_FN void try_vertex(const dat_near *near, const dat_iterate *iterate, const dat_near_pair *pair) {
    dat_touch touches[DAT_MOST_TOUCHES];
    dat_barrier barrier = barrier_of(&near->surfaces, pair);
    int count = find_touches(near, pair, barrier, iterate->trial, touches);
    double energy = 0;
    for (int k = count; k-- > 0;)
        energy += pat(touch_energy(pbarrier_splat(barrier), psplat(touches[k].gap), psplat(touches[k].count)), 0);
    if (count == 1) near->pairs.lone[pair - near->pairs.at] = touches[0];
    if (count > 0) note_touches(near, iterate, pair, count, energy, barrier, touches[0].gap);
}

// Leaves those that may touch.
DAT_FN void keep_crossing(const dat_near *near, const dvec *x, dat_pair_choice *edges) {
    int32_t kept = 0;
    for (int32_t first = 0; first < edges->count; first += DAT_PACK) {
        ppairs pairs = pack_pairs(edges, first);
        pdouble thickness = psplat(0);
        if (near->surfaces.strands) PACK(thickness, j, usual_thickness(&near->surfaces, pairs.corners[j]));
        pcrossing crossing = crossing_of(x, pairs.corners);
        uint32_t crosses =
            pballot(crosses_within(&crossing, DAT_EDGE_RADIUS_SHARE * near->surfaces.radius + thickness));
        FOR_FILLED_PLACES(j, pairs.filled) edges->at[DAT_PACK == 1 ? 0 : kept] = pairs.at[j], kept += crosses >> j & 1;
    }
    edges->count = kept;
}

DAT_FN bool is_inner_crossing(const dat_near *near, const dvec *x, const dat_near_pair *pair, dat_touch touch) {
    return is_inner_touch(&near->stars, x, &pair->corners, true, &touch);
}

DAT_FN void try_edges(const dat_near *near, const dat_iterate *iterate, const ppairs *pairs) {
    pbarrier barrier;
    pedge_touch touch = find_edge_touches(near, pairs, iterate->trial, &barrier);
    pdouble energy = touch_energy(barrier, touch.gap, touch.count);
    FOR_EACH_BIT(j, touch.found & ((1u << pairs->filled) - 1)) {
        const dat_near_pair *pair = pairs->at[DAT_PACK == 1 ? 0 : j];
        if (is_idle(&near->surfaces, pair) || (is_within_solid(&near->surfaces, pair->corners) &&
                                               is_inner_crossing(near, iterate->trial, pair, edge_touch_at(&touch, j))))
            continue;
        note_touches(near, iterate, pair, 1, pat(energy, j), barrier_at(barrier, j), pat(touch.gap, j));
    }
}

DAT_KERNEL(try_near, DAT_STAGE_SOLVE, 1, DAT_PAIR_TILE, DAT_PAIR_TILE, (dat_vertices, vertices), (dat_near, near),
           (dat_iterate, iterate)) {
    dat_pair_choice edges;
    edges.count = 0;
    for (int64_t at = i; at < i + tile_size; at++) {
        const dat_near_pair *pair = &near->pairs.at[at];
        dat_change change = {pair->is_delicate && !is_clean_leg(vertices, near, iterate, pair) ? INFINITY : 0,
                             moving_body_of(&near->surfaces, pair->corners), false};
        near->pairs.changes[at] = change, near->pairs.touches.counts[at] = 0;
        if (pair->kind == DAT_PAIR_EDGE_EDGE)
            edges.at[edges.count++] = pair;
        else
            try_vertex(near, iterate, pair);
    }
    keep_crossing(near, iterate->trial, &edges);
    for (int32_t first = 0; first < edges.count; first += DAT_PACK) {
        ppairs pairs = pack_pairs(&edges, first);
        try_edges(near, iterate, &pairs);
    }
}

#ifdef DAT_HOST_CODE

void dat_near_count(dat_program *program, const dat_near *near, const dat_vertices *vertices,
                    const dat_iterate *iterate) {
    dat_iterate still = *iterate;
    still.trial = still.x;
    dat_near_try(program, near, vertices, dat_program_keep(program, &still, sizeof still));
}

void dat_near_try(dat_program *program, const dat_near *near, const dat_vertices *vertices,
                  const dat_iterate *iterate) {
    launch_try_near(program, dat_each_entry(&near->pairs.buffer), vertices, near, iterate);
}

#endif
