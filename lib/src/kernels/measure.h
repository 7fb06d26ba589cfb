// What a step left: forces, energies and distances. None of it feeds back into the simulation.
#ifndef DAT_KERNELS_MEASURE_H
#define DAT_KERNELS_MEASURE_H

#include "kernels/axis.h"
#include "kernels/integrate.h"

typedef struct {
    float volume; // A quarter of each.
    float least_j;
} dat_swelling;

DAT_FN dat_swelling swelling_at(const dat_sim *s, int32_t v) {
    dat_swelling swelling = {0, INFINITY};
    if (s->tet_count == 0 || v >= s->soft_count) return swelling;
    wfloat dets = wsplat(0), least = wsplat(INFINITY);
    for (int32_t at = s->tet_first[v]; at < s->tet_first[v + 1]; at++) {
        wfloat det = load_tet(s->x, &s->tet_groups[at], vec_of(s->x[v])).det,
               per_det = wload(s->tet_groups[at].per_det);
        dets += wkeep(per_det > 0.0f, det);
        least = wselect(per_det > 0.0f, wmin(det * per_det, least), least);
    }
    swelling.volume = wsum(dets) / 24, swelling.least_j = wleast(least);
    return swelling;
}

DAT_FN float lag_of(const dat_sim *s, int32_t v) {
    if (is_pinned(s, v)) return vec_length(way_to_script(s, v));
    if (v < s->first_scripted) return 0;
    int32_t rigid = s->vertices[v].rigid;
    vec due = vec_rounded(placed(&s->rigids[rigid], due_pose(s, rigid), vec_of(s->rest[v])));
    return vec_length(vec_sub(due, vec_of(s->x[v])));
}

// A group for each moving vertex. Leaves its force and its share of the energy in `next`, and its least J in
// `proposal`.
DAT_FN void kernel_weigh(const dat_sim *s, dat_pass pass, int64_t v) {
    wblock block;
    wenergy energy;
    float unused;
    dat_tile tile = tile_of_one(s, pass, (int32_t)v, &block, &energy);
    add_elasticity(tile, &unused);
    add_contacts(tile, false, &unused);
    dat_float4 weighed = row_of(wvec_sum(block.force), wsum(energy.stored));
    float least_j = swelling_at(s, (int32_t)v).least_j;
    if (!IS_FIRST_LANE) return;
    s->next[v] = weighed;
    s->proposal[v].w = least_j;
    if (v == 0) s->control->distance_bits = bits_of(s->query_radius);
}

DAT_FN void note_neighbour(dat_figures *figures, const dat_sim *s, int32_t body, float gap) {
    figures->contacts[s->materials[body].type]++;
    if (gap < figures->nearest_gap) figures->nearest_gap = gap, figures->nearest_body = body;
}

// The first vertex of each side counts a pair for its body.
DAT_FN void count_contacts(dat_figures *figures, const dat_sim *s, dat_pair_kind kind, int32_t v) {
    const dat_pairs *pairs = &s->lists[kind].pairs;
    FOR_EACH_GROUP_OF_ITEMS(items, s, kind, v) {
        wcorners corners = wgather_corners(pairs->corners, items.slot);
        wint others = gather_bodies(s, vertex_across(kind, items.corner, corners));
        wint counts = items.filled & (others != s->vertices[v].body) &
                      ((items.corner == 0) | (items.corner == side_a_count(kind)));
        if (!wany(counts)) continue;
        wpoints points = gather_points(s->x, corners);
        wfloat gap = wsqrt(wvec_length_sq(closest_offset(kind, &points)));
        FOR_EACH_BIT(lane, wballot(counts & (gap < s->contact_radius)))
            note_neighbour(figures, s, (int32_t)bits_of(wat(wfrom_bits(others), lane)), wat(gap, lane));
    }
}

// A group for each moving vertex.
DAT_FN void kernel_figure(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t v = (int32_t)i;
    wblock block;
    wenergy elastic, contact;
    float unused;
    add_elasticity(tile_of_one(s, pass, v, &block, &elastic), &unused);
    add_contacts(tile_of_one(s, pass, v, &block, &contact), false, &unused);
    dat_swelling swelling = swelling_at(s, v);
    dat_figures figures = {wvec_sum(block.force),
                           wsum(elastic.stored),
                           wsum(contact.stored),
                           wsum(contact.friction_work),
                           swelling.volume,
                           swelling.least_j,
                           lag_of(s, v),
                           INFINITY,
                           -1,
                           {0}};
    count_contacts(&figures, s, DAT_PAIR_VERTEX_TRIANGLE, v);
    count_contacts(&figures, s, DAT_PAIR_EDGE_EDGE, v);
    for (const dat_plane *plane = s->planes; plane < s->planes + s->plane_count; plane++) {
        float height = height_over(plane, vec_of(s->x[v]));
        if (height < s->contact_radius) note_neighbour(&figures, s, plane->body, height);
    }
    if (IS_FIRST_LANE) s->figures[v] = figures;
}

// A group for each bin of kind pass.which.
DAT_FN void kernel_least_distance(const dat_sim *s, dat_pass pass, int64_t bin) {
    dat_pair_kind kind = (dat_pair_kind)pass.which;
    const dat_pairs *pairs = &s->lists[kind].pairs;
    wfloat least_sq = wsplat(INFINITY);
    for (int32_t first = 0, count = pairs->of_bin.counts[bin]; first < count; first += DAT_LANES) {
        wint slot = wcount_up(count - first) + first;
        FOR_ALL_LANES(lane) LANE(slot, lane) = slot_in_bin(LANE(slot, lane), pairs->close_counts[bin]);
        wpoints points = gather_points(s->x, wgather_corners(pairs->corners + bin * DAT_BIN, slot));
        least_sq = wmin(wvec_length_sq(closest_offset(kind, &points)), least_sq);
    }
    float distance = sqrtf(wleast(least_sq));
    if (IS_FIRST_LANE && distance < s->query_radius) atomic_lower(&s->control->distance_bits, bits_of(distance));
}

// One element for each block of moving vertices.
DAT_FN void kernel_total(const dat_sim *s, dat_pass pass, int64_t block) {
    (void)pass;
    dat_totals sum;
    memset(&sum, 0, sizeof sum);
    sum.plane_distance = sum.least_j = INFINITY;
    int32_t first = (int32_t)block * DAT_TOTALS_BLOCK;
    for (int32_t v = first; v < first + DAT_TOTALS_BLOCK && v < s->moving_count; v++) {
        double mass = s->vertices[v].mass;
        vec x = vec_of(s->x[v]), velocity = vec_of(s->velocity[v]);
        sum.lag = greater(sum.lag, lag_of(s, v));
        sum.least_j = lesser(sum.least_j, s->proposal[v].w);
        if (v < s->soft_count && !is_pinned(s, v)) {
            float residual = vec_length(vec_add_scaled(vec_of(s->next[v]), s->travel[v].shortfall, inertia_of(s, v)));
            sum.residual += residual;
            sum.residual_sq += (double)residual * residual;
            sum.residual_max = greater(sum.residual_max, residual);
            sum.free_count += 1;
        }
        for (int bin = 0; bin < DAT_SWEEP_BINS; bin++) sum.sweeps[bin] += s->travel[v].sweeps[bin];
        sum.capped_count += s->travel[v].capped;
        sum.proposed += s->travel[v].proposed;
        sum.accepted += s->travel[v].accepted;
        sum.kinetic += 0.5 * mass * dvec_length_sq(dvec_of(velocity));
        sum.potential += s->next[v].w - mass * dvec_dot(dvec_of(s->gravity), dvec_of(x));
        sum.momentum[0] += mass * velocity.x, sum.momentum[1] += mass * velocity.y,
            sum.momentum[2] += mass * velocity.z;
        sum.speed = greater(sum.speed, vec_length(velocity));
        for (int32_t i = 0; i < s->plane_count; i++)
            sum.plane_distance = lesser(sum.plane_distance, fabsf(height_over(&s->planes[i], x)));
    }
    s->totals[block] = sum;
}

#endif
