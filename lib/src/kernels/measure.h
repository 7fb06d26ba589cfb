// What a step left: forces, energies and distances. None of it feeds back into the simulation.
#ifndef DAT_KERNELS_MEASURE_H
#define DAT_KERNELS_MEASURE_H

#include "kernels/axis.h"
#include "kernels/integrate.h"

// A group for each moving vertex. Leaves its force and its share of the energy in `next`.
DAT_FN void kernel_weigh(const dat_sim *s, dat_pass pass, int64_t v) {
    wblock block;
    assemble_block(&block, s, pass, (int32_t)v);
    dat_float4 weighed = row_of(wvec_sum(block.force), wsum(block.energy));
    if (!IS_FIRST_LANE) return;
    s->next[v] = weighed;
    if (v == 0) s->control->distance_bits = bits_of(s->query_radius);
}

// A group for each eight pairs of kind pass.which.
DAT_FN void kernel_least_distance(const dat_sim *s, dat_pass pass, int64_t group) {
    dat_pair_kind kind = (dat_pair_kind)pass.which;
    wint pair = wcount_up(s->control->length[DAT_LIST_PAIRS + kind] - group * DAT_LANES);
    wpoints points = gather_points(s->x, wgather_corners(s->lists[kind].pairs.corners + group * DAT_LANES, pair));
    float distance = sqrtf(wleast(wvec_length_sq(closest_points(kind, &points).offset)));
    if (IS_FIRST_LANE && distance < s->query_radius) atomic_lower(&s->control->distance_bits, bits_of(distance));
}

// One element for each block of moving vertices.
DAT_FN void kernel_total(const dat_sim *s, dat_pass pass, int64_t block) {
    (void)pass;
    dat_totals sum;
    memset(&sum, 0, sizeof sum);
    sum.plane_distance = INFINITY;
    int32_t first = (int32_t)block * DAT_TOTALS_BLOCK;
    for (int32_t v = first; v < first + DAT_TOTALS_BLOCK && v < s->moving_count; v++) {
        double mass = s->vertices[v].mass;
        vec x = vec_of(s->x[v]), velocity = vec_of(s->velocity[v]);
        if (is_pinned(s, v)) {
            sum.lag = greater(sum.lag, vec_length(way_to_script(s, v)));
        } else {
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
